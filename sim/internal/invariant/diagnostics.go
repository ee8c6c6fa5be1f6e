package invariant

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/sim/internal/apiserver"
	"github.com/raykeeper/raykeeper/sim/internal/ray"
)

// checkDiagnostics wants an attempt that has just ended to leave the driver's last lines, or to say why it could not.
// The run may be nil.
func (m *Monitor) checkDiagnostics(j *job, run *ray.Job, old, status *rayv1.RayJobStatus) {
	options, kept := ptr.Deref(j.latest().Spec.Diagnostics, rayv1.DiagnosticsOptions{}), lastAttempt(status).Diagnostics
	hasFailed := status.JobDeploymentStatus != rayv1.JobDeploymentComplete
	isWanted := options.When == rayv1.DiagnoseAlways || hasFailed && options.When != rayv1.DiagnoseNever
	if old.Diagnostics != nil {
		// They were kept when its suspension began.
		return
	}
	if (kept != nil) != isWanted {
		m.failf(KeptDiagnostics, "rayjob/%s has diagnostics=%t, and its spec asks for %t", j.name(), kept != nil, isWanted)
	}
	if kept == nil || m.hindered >= j.current().began || kept.Missing != "" && m.wasRefusedLately() {
		return
	}
	m.cover(KeptDiagnostics)
	secret := apiserver.Find[*corev1.Secret](m.API, kept.SecretName)
	if secret == nil || m.jobs.ownerOf(secret) != j {
		m.failf(KeptDiagnostics, "rayjob/%s does not own a Secret %q", j.name(), kept.SecretName)
		return
	}
	if run == nil || !slices.Contains(j.current().runs, run) || status.JobStatus == "" || old.JobStatus == "" {
		return
	}
	lines := slices.Collect(strings.Lines(run.Log()))
	tail := strings.Join(lines[max(len(lines)-int(ptr.Deref(options.LogTailLines, 200)), 0):], "")
	isReadable := run.Ended() && run.Node().Alive() && run.Session.Head().Answers() && !m.isRaySlow(m.familyOf(j.latest()))
	if log := string(secret.Data["driver.log"]); isReadable && log != tail {
		m.failf(KeptDiagnostics, "rayjob/%s has kept the log %q in place of %q", j.name(), log, tail)
	}
}

// checkDiagnosticsAreBounded finds the Secret of an attempt that has dropped out of the status.
func (m *Monitor) checkDiagnosticsAreBounded(j *job) *Unmet {
	attempts := j.latest().Status.Attempts
	if len(attempts) < attemptsKept || !isFinal(j.latest().Status.JobDeploymentStatus) || m.interrupted != never {
		return nil
	}
	kept := slices.DeleteFunc(apiserver.All[*corev1.Secret](m.API), func(secret *corev1.Secret) bool {
		return m.jobs.ownerOf(secret) != j
	})
	if len(kept) > attemptsKept {
		return unmet(KeptDiagnostics, "rayjob/%s keeps the diagnostics of %d attempts", j.name(), len(kept))
	}
	return nil
}
