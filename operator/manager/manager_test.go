//go:build envtest

package manager_test

import (
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/cert"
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

	in.markReady(in.awaitPods(6, client.MatchingLabels{rayv1.IsRayNodeLabel: "yes"}))
	in.awaitObject(ray, "RayCluster", "demo", `"state":"ready"`, `"readyWorkerReplicas":2`)
	in.awaitObject("rbac.authorization.k8s.io/v1", "RoleBinding", "elastic")
	in.awaitObject("v1", "Secret", "elastic", rayv1.AuthTokenKey)
	in.awaitObject(ray, "RayCronJob", "nightly", `"reason":"Scheduled"`)
	in.awaitObject(ray, "RayJob", "squares", `"reason":"DashboardUnreachable"`, "HTTP ")
	in.awaitObject(ray, "RayService", "greeter", `"reason":"DashboardUnreachable"`, "HTTP ")

	page := operator.awaitPage(operator.metrics, "/metrics", `raykeeper_waiting_objects{kind="RayJob"`, "kuberay_cluster_provisioned_duration_seconds{")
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
	in.awaitObject(coordinationv1.SchemeGroupVersion.String(), "Lease", "ray-operator-leader", `"leaseDurationSeconds":3600`)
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
	listed := example(t, "job.yaml", "3Gi", `"1e1.5"`, "kind: RayJob\nmetadata:", "kind: RayJob\nmetadata:\n  finalizers: ["+rayv1.RayJobFinalizer+"]")[1]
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
	const repair = `[{"op": "replace", "path": "/spec/headGroupSpec/template/spec/containers/0/resources/limits/memory", "value": "3Gi"}]`
	must(t, in.Patch(t.Context(), watched, client.RawPatch(types.JSONPatchType, []byte(repair))))
	in.awaitPods(3, client.MatchingLabels{rayv1.ClusterLabel: "watched"})
}

func TestTheWebhookRefusesOnlyNewFaults(t *testing.T) {
	in := newInstall(t)
	invalid := func(name string) client.Object {
		return example(t, "cluster.yaml", "demo", name, "minReplicas: 0", "minReplicas: 11")[0]
	}
	old := invalid("old")
	in.create(old)

	folder, address := t.TempDir(), freeAddress(t)
	host, port, _ := net.SplitHostPort(address)
	certificate, key, err := cert.GenerateSelfSignedCertKey(host, nil, nil)
	must(t, err)
	must(t, os.WriteFile(filepath.Join(folder, "tls.crt"), certificate, 0o600))
	must(t, os.WriteFile(filepath.Join(folder, "tls.key"), key, 0o600))
	operator := in.start("ENABLE_WEBHOOKS=true", "--webhook-cert-dir="+folder, "--webhook-port="+port)
	operator.awaitPage(operator.probes, "/readyz")
	must(t, admin.Create(t.Context(), &admissionv1.ValidatingWebhookConfiguration{
		ObjectMeta: metav1.ObjectMeta{Name: in.namespace},
		Webhooks: []admissionv1.ValidatingWebhook{{
			Name: "vraycluster.kb.io", AdmissionReviewVersions: []string{"v1"}, SideEffects: new(admissionv1.SideEffectClassNone),
			ClientConfig:      admissionv1.WebhookClientConfig{URL: new("https://" + address + "/validate-ray-io-v1-raycluster"), CABundle: certificate},
			NamespaceSelector: &metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: in.namespace}},
			Rules: []admissionv1.RuleWithOperations{{
				Operations: []admissionv1.OperationType{admissionv1.Create, admissionv1.Update},
				Rule:       admissionv1.Rule{APIGroups: []string{"ray.io"}, APIVersions: []string{"v1"}, Resources: []string{"rayclusters"}},
			}},
		}},
	}))

	refusal := func(err error) string {
		if err == nil {
			return "no refusal"
		}
		return err.Error()
	}
	in.await("a refusal", func() error {
		return hasAll(refusal(in.Create(t.Context(), invalid("new"), client.DryRunAll)), []string{"spec.workerGroupSpecs[0].minReplicas"})
	})
	in.create(example(t, "cluster.yaml")...)
	set := func(field, value string) error {
		patch := `[{"op": "replace", "path": "/spec/workerGroupSpecs/0/` + field + `", "value": ` + value + `}]`
		return in.Patch(t.Context(), old, client.RawPatch(types.JSONPatchType, []byte(patch)))
	}
	must(t, set("replicas", "5"))
	must(t, hasAll(refusal(set("groupName", `"no spaces"`)), []string{"spec.workerGroupSpecs[0].groupName"}))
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
