//go:build envtest

package manager_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
)

const ray = "ray.io/v1"

// markReady does a kubelet's part, without giving the pod an address that anything could be sent to.
func (in *install) markReady(pods []corev1.Pod) {
	in.t.Helper()
	const ready = `{"status": {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}}`
	for i := range pods {
		must(in.t, in.Status().Patch(in.t.Context(), &pods[i], client.RawPatch(types.MergePatchType, []byte(ready))))
	}
}

func TestTheExamplesRunInOneNamespace(t *testing.T) {
	t.Parallel()
	t.Run("with the chart's rights", func(t *testing.T) { runExamples(t, newInstall(t)) })
	t.Run("with KubeRay's rights", func(t *testing.T) { runExamples(t, installWith(t, kubeRayRules())) })
}

func runExamples(t *testing.T, in *install) {
	operator := in.start("--feature-gates=RayCronJob=true", "--enable-metrics")
	files, _ := filepath.Glob("../../deploy/examples/*.yaml")
	var objects []client.Object
	for _, file := range files {
		objects = append(objects, example(t, filepath.Base(file))...)
	}
	in.create(objects...)

	in.markReady(in.awaitPods(14, client.MatchingLabels{rayv1.IsRayNodeLabel: "yes"}))
	in.awaitObject(ray, "RayCluster", "demo", `"state":"ready"`, `"readyWorkerReplicas":2`)
	in.awaitObject("rbac.authorization.k8s.io/v1", "RoleBinding", "elastic")
	in.awaitObject("v1", "Secret", "elastic", rayv1.AuthTokenKey)
	in.awaitObject(ray, "RayCronJob", "nightly", `"reason":"Scheduled"`)
	in.awaitObject(ray, "RayJob", "squares", `"reason":"DashboardUnreachable"`, "HTTP ")
	in.awaitObject(ray, "RayService", "greeter", `"reason":"DashboardUnreachable"`, "HTTP ")

	// An attempt has to end for its series to exist.
	spot := &rayv1.RayJob{}
	spot.Name = "resume"
	deadline := client.RawPatch(types.MergePatchType, []byte(`{"spec":{"activeDeadlineSeconds":1}}`))
	must(t, in.Patch(t.Context(), spot, deadline))
	in.awaitObject(ray, "RayJob", "resume", `"cause":"DeadlineExceeded"`, `"secretName":"resume-attempt-1-`)

	page := operator.awaitPage(operator.metrics, "/metrics", `raykeeper_waiting_objects{kind="RayJob"`,
		"raykeeper_job_attempts_total{",
		"kuberay_cluster_provisioned_duration_seconds{", `raykeeper_crd_missing_fields{crd="raycronjobs.ray.io"} 0`)
	series := regexp.MustCompile(`\b(kuberay|raykeeper|controller_runtime|workqueue|rest_client)_\w+`)
	for _, file := range []string{"alerts.yaml", "dashboard.json"} {
		text, err := os.ReadFile("../../deploy/chart/files/" + file)
		must(t, err)
		for _, name := range series.FindAllString(string(text), -1) {
			if !strings.Contains(page, "\n"+name+"{") {
				t.Errorf("%s uses %s, which is not exported", file, name)
			}
		}
	}

	for _, obj := range objects {
		must(t, in.Delete(t.Context(), obj))
	}
	for _, obj := range objects {
		in.awaitGone(obj)
	}
}

func TestAStandbyAnswersProbesAndTakesOverAfterSIGTERM(t *testing.T) {
	in := newInstall(t)
	// Far longer than the test may wait, so only a released Lease lets the standby in.
	const lease = "--leader-election-lease-duration=1h"
	leader := in.start(lease)
	in.awaitObject(coordinationv1.SchemeGroupVersion.String(), "Lease", "ray-operator-leader",
		`"leaseDurationSeconds":3600`)
	standby := in.start(lease, "--enable-metrics")
	in.create(example(t, "cluster.yaml")...)
	before := in.awaitPods(3, client.MatchingLabels{rayv1.ClusterLabel: "demo"})

	standby.awaitPage(standby.probes, "/readyz")
	standby.awaitPage(standby.probes, "/healthz")
	for name, operator := range map[string]*process{"a standby": standby, "a leader without --enable-metrics": leader} {
		if strings.Contains(operator.awaitPage(operator.metrics, "/metrics", "raykeeper_build_info"), "kuberay_") {
			t.Errorf("%s describes objects", name)
		}
	}

	leader.terminate()
	standby.awaitPage(standby.metrics, "/metrics", "kuberay_cluster_info")
	in.markReady(before)
	in.awaitObject(ray, "RayCluster", "demo", `"state":"ready"`)
	if strings.Contains(standby.log(), "Created") {
		t.Error("the new leader created something")
	}
}

func TestAnUndecodableObjectAffectsOnlyItself(t *testing.T) {
	in := newInstall(t)
	// The CRD's pattern admits these quantities. The first is met in a list, the second in a watch.
	listed := example(t, "job.yaml", "3Gi", `"1e1.5"`, "kind: RayJob\nmetadata:",
		"kind: RayJob\nmetadata:\n  finalizers: ["+rayv1.RayJobFinalizer+"]")[1]
	in.create(listed)
	operator := in.start()
	operator.awaitPage(operator.probes, "/readyz")
	in.create(example(t, "cluster.yaml", "demo", "watched", "3Gi", `"1e-999999999"`)...)
	in.create(example(t, "cluster.yaml")...)

	in.awaitPods(3, client.MatchingLabels{rayv1.ClusterLabel: "demo"})
	in.awaitObject(ray, "RayJob", "squares", "limits.memory", "not a usable quantity")
	watched := in.awaitObject(ray, "RayCluster", "watched", "not a usable quantity")

	must(t, in.Delete(t.Context(), listed))
	in.awaitGone(listed)
	const repair = `[{"op": "replace", "path": ` +
		`"/spec/headGroupSpec/template/spec/containers/0/resources/limits/memory", "value": "3Gi"}]`
	must(t, in.Patch(t.Context(), watched, client.RawPatch(types.JSONPatchType, []byte(repair))))
	in.awaitPods(3, client.MatchingLabels{rayv1.ClusterLabel: "watched"})
}

func TestAnUndecodableJobThatFinishedBeforeTheStartIsReported(t *testing.T) {
	in := newInstall(t)
	job := example(t, "job.yaml", "3Gi", `"1e1.5"`)[1]
	in.create(job)
	finish := client.RawPatch(types.MergePatchType, []byte(`{"status": {"jobDeploymentStatus": "Complete"}}`))
	must(t, in.Status().Patch(t.Context(), job, finish))
	in.start()
	in.awaitObject(ray, "RayJob", "squares", "SpecValid", "limits.memory", `"jobDeploymentStatus":"Complete"`)
}

func TestStartUpFailuresNameTheirCause(t *testing.T) {
	in := newInstall(t)
	for arg, want := range map[string]struct {
		status int
		text   string
	}{
		"--version":           {0, "raykeeper test"},
		"--qps=0":             {2, "--qps must be"},
		"--kubeconfig=absent": {1, "reading the kubeconfig"},
		"--log-file-path=" + in.kubeconfig + "/log": {2, "log file"},
	} {
		operator := in.start(arg)
		_ = operator.Wait() // The status is checked below.
		if status := operator.ProcessState.ExitCode(); status != want.status || !strings.Contains(operator.log(), want.text) {
			t.Errorf("%s gave status %d, want %d and %q", arg, status, want.status, want.text)
		}
	}
}
