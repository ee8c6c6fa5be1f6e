package deploy_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"os"
	"os/exec"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/raykeeper/raykeeper/operator/config"
)

// helm renders the chart with the values in a YAML text.
func helm(t *testing.T, namespace, values string) ([]byte, error) {
	t.Helper()
	if _, err := exec.LookPath("helm"); err != nil {
		t.Skip("helm is not on the PATH")
	}
	command := exec.CommandContext(t.Context(), "helm", "template", "raykeeper", "chart", "--namespace", namespace,
		"--kube-version", "1.34.0", "--values", "-")
	command.Stdin = strings.NewReader(values)
	output, err := command.Output()
	if failure, ok := errors.AsType[*exec.ExitError](err); ok {
		err = errors.New(string(failure.Stderr))
	}
	return output, err
}

// objects returns the JSON of each object, by kind, namespace and name.
func objects(t *testing.T, manifests []byte) map[string]string {
	t.Helper()
	found := map[string]string{}
	for decoder := yaml.NewYAMLToJSONDecoder(bytes.NewReader(manifests)); ; {
		var obj unstructured.Unstructured
		if err := decoder.Decode(&obj.Object); errors.Is(err, io.EOF) {
			return found
		} else if err != nil {
			t.Fatal(err)
		}
		if encoded, _ := json.Marshal(obj.Object); len(obj.Object) > 0 {
			found[obj.GetKind()+"/"+obj.GetNamespace()+"/"+obj.GetName()] = string(encoded)
		}
	}
}

const forwarderGate = "{name: RayNodeEventForwarder, enabled: true}"

func TestValues(t *testing.T) {
	const deployment, role = "Deployment/ops/kuberay-operator", "ClusterRole//kuberay-operator"
	const validating = "ValidatingWebhookConfiguration//kuberay-operator-webhook-ops"
	const mutating = "MutatingWebhookConfiguration//kuberay-operator-webhook-ops"
	const watchEvents = `"resources":["events"],"verbs":["list","watch"]`
	// A text that starts with ! must be absent, and so must an object without texts.
	for values, want := range map[string]map[string][]string{
		"": {
			deployment: {
				`"selector":{"matchLabels":{"app.kubernetes.io/instance":"raykeeper","app.kubernetes.io/name":"kuberay-operator"}}`,
				`"app.kubernetes.io/component":"kuberay-operator"`, `"command":["/manager"]`, "--enable-metrics=true",
				`"runAsNonRoot":true`,
			},
			role: {"rayclusters", "!proxy", "!cert-manager", "!podgroups", "!leases"},
			"Role/ops/kuberay-operator-leader-election": {"ray-operator-leader"},
		},
		"{singleNamespaceInstall: true, watchNamespace: [a, b]}": {
			deployment: {"--watch-namespace=a,b"}, "Role/a/kuberay-operator": {"rayclusters"},
			"RoleBinding/b/kuberay-operator": {`"namespace":"ops"`},
			role:                             nil, "ClusterRole//rayjob-editor-role": nil,
		},
		"{shard: {name: a}, userRoles: false}": {
			deployment + "-a": {"--shard-name=a", "!--shard-selector", `"serviceAccountName":"kuberay-operator-a"`},
			role + "-a":       {`"resources":["roles","rolebindings"],"verbs":["patch"]`},
			"Role/ops/kuberay-operator-a-leader-election": {`["ray-operator-leader","ray-operator-leader-a"]`},
			deployment: nil, role: nil, "ServiceAccount/ops/kuberay-operator": nil, "ClusterRole//rayjob-editor-role": nil,
		},
		"shard: {name: rest, selector: 'raykeeper.io/shard notin (a,b)'}": {
			deployment + "-rest":              {"--shard-selector=raykeeper.io/shard notin (a,b)"},
			"ClusterRole//rayjob-editor-role": {"rayjobs"},
		},
		"{shard: {name: rest, selector: '!raykeeper.io/shard'}, configuration: {enabled: true}}": {
			"ConfigMap/ops/kuberay-operator-rest-config": {"shardName: rest", "shardSelector: '!raykeeper.io/shard'"},
		},
		"singleNamespaceInstall: true": {deployment: {"--watch-namespace=ops"}, "Role/ops/kuberay-operator": {"rayclusters"}},
		"rbacEnable: false":            {role: nil, "Role/ops/kuberay-operator-leader-election": nil},
		"{batchScheduler: {enabled: true}, useKubernetesProxy: true, featureGates: [{name: RayClusterMTLS, enabled: " +
			"true}, {name: KubernetesWAS, enabled: false}]}": {
			deployment: {
				"--batch-scheduler=volcano", "--use-kubernetes-proxy=true",
				"--feature-gates=RayClusterMTLS=true,KubernetesWAS=false",
			},
			role: {"scheduling.volcano.sh", "services/proxy", "cert-manager.io", "!workloads"},
		},
		"{kubeClient: {qps: 0.5, burst: 2000000}, leaderElection: {leaseDuration: 90s}, logging: {baseDir: /logs, " +
			"fileName: a.log}}": {
			deployment: {
				"--qps=0.5", "--burst=2000000", "--leader-election-lease-duration=90s", "--log-file-path=/logs/a.log",
				`"mountPath":"/logs"`,
			},
		},
		"{configuration: {enabled: true, defaultPodLabels: {team: ml}}, reconcileConcurrency: 4}": {
			deployment:                              {"--config=/etc/kuberay/config.yaml", "!--qps", "checksum/config"},
			"ConfigMap/ops/kuberay-operator-config": {"kind: Configuration", "team: ml", "reconcileConcurrency: 4"},
		},
		"{replicas: 2, webhook: {enabled: true}, metrics: {serviceMonitor: {enabled: true, namespace: watch}, " +
			"prometheusRule: {enabled: true}, grafanaDashboard: {enabled: true}}}": {
			deployment: {"ENABLE_WEBHOOKS", `"replicas":2`}, "PodDisruptionBudget/ops/kuberay-operator": {"maxUnavailable"},
			"ValidatingWebhookConfiguration//kuberay-operator-webhook-ops": {"caBundle", "/validate-ray-io-v1-rayservice"},
			"ServiceMonitor/watch/kuberay-operator":                        {`"matchNames":["ops"]`},
			"PrometheusRule/watch/kuberay-operator":                        {"RaykeeperHasNoLeader"},
			"ConfigMap/ops/kuberay-operator-dashboard":                     {"grafana_dashboard"},
		},
		"{webhooks: {enabled: true}, collectorImage: c, configuration: {allowedNodeLabels: [a, b]}}": {
			deployment: {"ENABLE_WEBHOOKS", "--collector-image=c", "--allowed-node-labels=a,b", "!forwarder"},
			validating: {`"failurePolicy":"Ignore"`}, mutating: nil, role: {"!nodes"},
		},
		"{webhook: {enabled: true, failurePolicy: Fail}, featureGates: [{name: NodeLabelDelivery, enabled: true}]}": {
			validating: {`"failurePolicy":"Fail"`}, mutating: {"pods/binding", `"failurePolicy":"Ignore"`}, role: {"nodes"},
		},
		"{webhook: {enabled: true, failurePolicy: Fail}, replicas: 0}": {validating: {`!"failurePolicy":"Fail"`}},
		"featureGates: [{name: NodeLabelDelivery, enabled: true}, {name: DefaultNumGPUsZero, enabled: true}]": {
			mutating: nil, role: {"!nodes"},
		},
		"featureGates: [{name: RayServiceNodeDrain, enabled: true}]": {role: {"nodes"}},
		"nodeEventForwarder: {enabled: true}":                        {role: {"!" + watchEvents}},
		"{nodeEventForwarder: {enabled: true, reasons: [A, B]}, featureGates: [" + forwarderGate + "]}": {
			deployment: {"--enable-node-event-forwarder=true", "-types=Warning", "-reasons=A,B", "!-sources"},
			role:       {watchEvents, "!nodes"},
		},
		"{nodeEventForwarder: {enabled: true}, collectorImage: c, configuration: {enabled: true, allowedNodeLabels: [a]}}": {
			"ConfigMap/ops/kuberay-operator-config": {
				`nodeEventForwarder:\n  enabled: true`, "collectorImage: c", `allowedNodeLabels:\n- a`,
			},
		},
	} {
		manifests, err := helm(t, "ops", values)
		if err != nil {
			t.Fatalf("%s: %v", values, err)
		}
		found := objects(t, manifests)
		for name, texts := range want {
			if (found[name] != "") != (texts != nil) {
				t.Errorf("%s: %s is not as expected among %v", values, name, slices.Sorted(maps.Keys(found)))
			}
			for _, text := range texts {
				if part, absent := strings.CutPrefix(text, "!"); strings.Contains(found[name], part) == absent {
					t.Errorf("%s: want %s in %s", values, text, found[name])
				}
			}
		}
	}
}

// Under --reuse-values the chart gets only the values of the release that it replaces, which may be any of KubeRay's.
func TestTheChartNeedsNoneOfItsOwnDefaults(t *testing.T) {
	text, err := os.ReadFile("chart/values.yaml")
	var values map[string]any
	if err := errors.Join(err, yaml.Unmarshal(text, &values)); err != nil {
		t.Fatal(err)
	}
	// Helm removes a key that is set to null.
	for key := range values {
		values[key] = nil
	}
	values["image"] = map[string]any{"repository": "any", "pullPolicy": nil}
	for _, webhooks := range []bool{false, true} {
		values["webhooks"] = map[string]any{"enabled": webhooks}
		bare, _ := json.Marshal(values)
		manifests, err := helm(t, "ops", string(bare))
		if err != nil {
			t.Fatal(err)
		}
		if found := objects(t, manifests); !strings.Contains(found["Deployment/ops/raykeeper"], `"image":"any:`) {
			t.Errorf("there is no Deployment among %v", slices.Sorted(maps.Keys(found)))
		}
	}
}

func TestEveryGateOfTheOperatorIsAccepted(t *testing.T) {
	var gates []string
	for gate := range reflect.TypeFor[config.Gates]().Fields() {
		gates = append(gates, "{name: "+gate.Name+", enabled: false}")
	}
	if _, err := helm(t, "ops", "featureGates: ["+strings.Join(gates, ", ")+"]"); err != nil {
		t.Error(err)
	}
}

func TestBadValuesAreNamed(t *testing.T) {
	const confined = "singleNamespaceInstall: true\n"
	const forwarding = "nodeEventForwarder: {enabled: true}\nfeatureGates: [" + forwarderGate + "]"
	for values, want := range map[string]string{
		confined + forwarding: "nodeEventForwarder",
		confined + "featureGates: [{name: RayServiceNodeDrain, enabled: true}]":                          "reads Nodes",
		confined + "webhooks: {enabled: true}\nfeatureGates: [{name: NodeLabelDelivery, enabled: true}]": "reads Nodes",

		"nodeEventForwarder: {types: [warning]}":         "nodeEventForwarder",
		"watchNamespace: a,b":                            "watchNamespace",
		"featureGates: [{name: Typo, enabled: true}]":    "featureGates",
		"batchScheduler: {name: volcano, enabled: true}": "batchScheduler.enabled",
		"{replicas: 2, leaderElectionEnabled: false}":    "leaderElectionEnabled",
	} {
		if _, err := helm(t, "ops", values); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want an error about %s", values, err, want)
		}
	}
}

func TestThePlainManifestIsTheChart(t *testing.T) {
	rendered, err := helm(t, "raykeeper-system", "")
	plain, readErr := os.ReadFile("operator.yaml")
	if err := errors.Join(err, readErr); err != nil {
		t.Fatal(err)
	}
	want := objects(t, bytes.ReplaceAll(rendered, []byte("app.kubernetes.io/managed-by: Helm"), nil))
	got := objects(t, plain)
	delete(got, "Namespace//raykeeper-system")
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("run make manifest:\n%s", diff)
	}
}

// Argo CD and `helm template` cannot look up what is installed, so each difference would be applied at every sync.
func TestTwoRenderingsAreEqual(t *testing.T) {
	for _, values := range []string{"", "webhook: {enabled: true, certManager: true}"} {
		first, firstErr := helm(t, "ops", values)
		second, secondErr := helm(t, "ops", values)
		if err := errors.Join(firstErr, secondErr); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(objects(t, first), objects(t, second)); diff != "" {
			t.Errorf("with %q:\n%s", values, diff)
		}
	}
}
