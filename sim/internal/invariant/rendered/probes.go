package rendered

import (
	"path"
	"regexp"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/sim/internal/rayapi"
)

// probe is what a probe asks and when.
type probe struct {
	// Asks lists ports and paths, all of which have to answer.
	Asks                             string
	Delay, Period, Timeout, Failures int32
}

var question = regexp.MustCompile(`^healthy (\d+) (\S+) \d+$`)

func readProbe(p *corev1.Probe) probe {
	if p == nil {
		return probe{}
	}
	var asks []string
	if p.HTTPGet != nil {
		asks = append(asks, p.HTTPGet.Port.String()+p.HTTPGet.Path)
	} else if p.Exec != nil {
		script := strings.Join(p.Exec.Command, " ")
		for call := range strings.SplitSeq(script[strings.LastIndex(script, "; ")+2:], " && ") {
			asks = append(asks, question.ReplaceAllString(call, "$1$2"))
		}
	}
	return probe{strings.Join(asks, " "), p.InitialDelaySeconds, p.PeriodSeconds, p.TimeoutSeconds, p.FailureThreshold}
}

func (n node) auditProbes(a *audit, ray *corev1.Container) {
	agent := portOr(n.params["dashboard-agent-listen-port"], "52365")
	raylet := agent + "/api/local_raylet_healthz"
	liveness := probe{Asks: raylet, Delay: 30, Period: 5, Timeout: 2, Failures: 120}
	if n.isHead {
		liveness.Asks, liveness.Timeout = raylet+" "+n.listeningDashboardPort()+"/api/gcs_healthz", 5
	}
	if rayapi.IsAtLeast(n.Spec.RayVersion, "2.53") && rayapi.IsAtLeast(officialTag(ray.Image), "2.53") {
		liveness.Asks = agent + "/api/healthz"
	}
	readiness := liveness
	readiness.Delay, readiness.Failures = 10, 10
	if n.runsProxy() {
		proxy := portNamed(n.written(), "serve", rayapi.ServePort(&n.Spec))
		readiness.Asks, readiness.Failures = raylet+" "+strconv.Itoa(int(proxy))+"/-/healthz", 1
	}
	if n.isFor(rayv1.RayJobKind) {
		if readiness.Delay = 2; readiness.Asks == agent+"/api/healthz" {
			readiness.Period, readiness.Failures = 2, 25
		}
	}
	if !n.Config.Pods.InjectProbes {
		liveness, readiness = probe{}, probe{}
	}
	if n.written().LivenessProbe == nil {
		is(a, "the liveness probe", readProbe(ray.LivenessProbe), liveness)
	}
	if n.written().ReadinessProbe == nil {
		is(a, "the readiness probe", readProbe(ray.ReadinessProbe), readiness)
	}
}

// officialTag is "" for an image that is not one of Ray's own, whose tag may be the version of anything.
func officialTag(image string) string {
	image, _, _ = strings.Cut(image, "@")
	if name, tag, _ := strings.Cut(path.Base(image), ":"); name == "ray" || name == "ray-ml" || name == "ray-llm" {
		return tag
	}
	return ""
}
