package lint

import (
	"fmt"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/raykeeper/raykeeper/internal/finding"
	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/config"
)

// parts are the pieces of YAML that a case adds to a small object that has no finding.
type parts struct{ spec, cluster, head, headRay, group, workerRay, serve, deployment string }

func (p parts) clusterSpec() string {
	container := func(more string) string {
		if !strings.Contains(more, "image:") {
			more = `image: "rayproject/ray:2.54.0", ` + more
		}
		return "template: {spec: {containers: [{name: ray, " + more + "}]}}"
	}
	if !strings.Contains(p.group, "replicas:") {
		p.group = "replicas: 2, " + p.group
	}
	return fmt.Sprintf("{headGroupSpec: {%s, %s}, workerGroupSpecs: [{groupName: a, %s, %s}], %s}",
		container(p.headRay), p.head, container(p.workerRay), p.group, p.cluster)
}

func parse[T any](t *testing.T, spec string) *T {
	t.Helper()
	var obj T
	if err := yaml.UnmarshalStrict([]byte("{metadata: {name: demo}, spec: "+spec+"}"), &obj); err != nil {
		t.Fatalf("%s: %v", spec, err)
	}
	return &obj
}

func cluster(t *testing.T, p parts) metav1.Object { return parse[rayv1.RayCluster](t, p.clusterSpec()) }

func job(t *testing.T, p parts) metav1.Object {
	if !strings.Contains(p.spec, "entrypoint:") {
		p.spec = "entrypoint: run, " + p.spec
	}
	return parse[rayv1.RayJob](t, "{rayClusterSpec: "+p.clusterSpec()+", "+p.spec+"}")
}

func service(t *testing.T, p parts) metav1.Object {
	s := parse[rayv1.RayService](t, "{rayClusterConfig: "+p.clusterSpec()+", "+p.spec+"}")
	if s.Spec.ServeConfigV2 = p.serve; p.serve == "" {
		s.Spec.ServeConfigV2 = "applications: [{import_path: a.b, deployments: [{name: A, " + p.deployment + "}]}]"
	}
	return s
}

// A lintCase has one finding, of which it gives the severity and a piece of the text, or none.
type lintCase struct {
	parts    parts
	severity finding.Severity
	says     string
}

const (
	invalid = finding.Invalid
	broken  = finding.Broken
	warning = finding.Warning
)

func check(t *testing.T, build func(*testing.T, parts) metav1.Object, cases []lintCase) {
	t.Helper()
	cfg := config.Default()
	for _, c := range cases {
		got := Object(&cfg, build(t, c.parts))
		isRight := len(got) == 0 && c.severity == "" ||
			len(got) == 1 && got[0].Severity == c.severity && strings.Contains(got[0].String(), c.says)
		if !isRight || strings.Contains(fmt.Sprint(got), "hunter") {
			t.Errorf("%+v: got %v, want %s %q", c.parts, got, c.severity, c.says)
		}
	}
}

func onHead(params string) parts { return parts{head: "rayStartParams: {" + params + "}"} }

func onWorker(params string) parts { return parts{group: "rayStartParams: {" + params + "}"} }

func TestTheOptionsOfRayStart(t *testing.T) {
	old := `image: "rayproject/ray:2.37.0"`
	check(t, cluster, []lintCase{
		{parts: onHead(`num-cpus: "0", block: "true", no-monitor: "false", include-dashboard: "True", memory: 1_000`)},
		{parts: onHead(`node-ip-address: $MY_POD_IP, num-cpus: $(nproc), redis-password: "'a b'", unknown: "false"`)},
		{onHead(`num-cpus: "1.5"`), invalid, `rayStartParams[num-cpus]: ray start takes a whole number`},
		{onWorker(`num-gpus: "0.5"`), invalid, `workerGroupSpecs[0].rayStartParams[num-gpus]`},
		{onHead(`object-store-memory: 2Gi`), invalid, `without a unit`},
		{onHead(`object-store-memory: "1000"`), invalid, `counts bytes`},
		{onHead(`num-cpus: "true"`), invalid, `without the value`},
		{onHead(`disable-usage-stats: "1"`), invalid, `takes no value`},
		{onHead(`include-dashboard: maybe`), invalid, `true or false`},
		{onHead(`redis-password: "hunter 2"`), invalid, `one word`},
		{onHead(`redis-password: "hunter&2"`), invalid, `one word`},
		{onHead(`node-name: "{1..999999999}"`), invalid, `one word`},
		{onHead(`num_cpus: "0"`), warning, `write num-cpus`},
		{onHead(`num-cpus: "${CPUS}"`), warning, `sets no CPUS`},
		{parts: parts{head: `rayStartParams: {num-cpus: $CPUS}`, headRay: `env: [{name: CPUS, value: "1"}]`}},
		{onWorker(`port: "6379"`), invalid, `only on a head`},
		{onHead(`storage: /data`), invalid, `no --storage in Ray 2.54.0`},
		{parts: parts{head: `rayStartParams: {storage: /data}`, headRay: old, workerRay: old}},
		{
			parts{head: `rayStartParams: {storage: /data}`, headRay: "image: own",
				cluster: "rayVersion: 2.54.0"}, warning, "storage",
		},
		{onHead(`node-manager-port: "8080"`), invalid, `for both metrics-export-port and node-manager-port`},
		{onHead(`metrics-export-port: "8265"`), invalid, `[metrics-export-port]: ray start refuses port 8265`},
		{onHead(`max-worker-port: "60000"`), invalid, `[max-worker-port]: ray start keeps the ports 10002 to 60000`},
		{onHead(`min-worker-port: "20000"`), invalid, `[min-worker-port]: max-worker-port is 19999`},
		{onHead(`redis-password: "hunter>(2)"`), invalid, `one word`},
		{onHead(`temp-dir: tmp`), invalid, `relative path`},
		{onHead(`log-style: json`), invalid, `auto, record or pretty`},
		{onHead(`address: "redis:6379"`), warning, `address of a Redis`},
		{onWorker(`address: "localhost:6379"`), warning, `the head is not at localhost`},
		{onHead(`node-ip-address: 127.0.0.1`), warning, `no other node`},
		{onHead(`object-manager-port: "12345"`), invalid, `keeps the ports 10002 to 19999`},
		{parts: onHead(`object-manager-port: "12345", min-worker-port: "20000", max-worker-port: "21000"`)},

		{parts: onWorker(`resources: '"{\"slot\": 1}"'`)},
		{parts: onWorker(`resources: "'{\"slot\": 1}'"`)},
		{onWorker(`resources: '{"slot": 1}'`), invalid, `not a JSON object`},
		{onWorker(`resources: '"{\\"slot\\": 1}"'`), invalid, `not a JSON object`},
		{onWorker(`resources: "'{\"GPU\": 1}'"`), invalid, `set it with num-gpus`},
		{parts{group: `resources: {slot: 500m}`}, invalid, `workerGroupSpecs[0].resources: a node offers only whole`},
		{parts: parts{head: `rayStartParams: {num-cpus: many}`, headRay: `args: [ray start --head --block]`}},
	})
}

func TestWhatKeepsAClusterFromStarting(t *testing.T) {
	check(t, cluster, []lintCase{
		{parts: parts{headRay: `command: [echo, hello], args: ["&& tail -f log & true"]`}},
		{parts{headRay: `command: [sleep, infinity]`}, broken, `containers[0].command: ` + "`ray start` runs after"},
		{parts{headRay: `args: ["a; exec b"]`}, broken, `does not return`},
		{parts{headRay: `args: ["while true; do sleep 1; done"]`}, broken, `does not return`},
		{parts: parts{headRay: `args: ["while true; do a && break; sleep 5; done; sleep 30"]`}},
		{parts{workerRay: `readinessProbe: {tcpSocket: {port: serve}}`}, warning, `no port named "serve"`},
		{parts{workerRay: `image: "rayproject/ray:latest"`}, warning, `only one of their tags`},
		{parts: parts{
			head:    `rayStartParams: {object-store-memory: "3000000000", plasma-directory: /data}`,
			headRay: `resources: {limits: {memory: 2Gi}}`,
		}},
		{parts{workerRay: `args: ["pip install a\n"]`}, broken, `cannot follow a line break`},
		{parts{workerRay: `args: ["pip install a # why"]`}, broken, `comment`},
		{parts{workerRay: `command: [bash, -c], args: [pip install a]`}, warning, `only the script's first word`},
		{parts{headRay: `resources: {limits: {memory: 512m}}`}, broken, `m means a thousandth`},
		{parts{headRay: `resources: {limits: {memory: 1Gi}}`}, warning, `likely to be killed`},
		{
			parts{head: `rayStartParams: {object-store-memory: "3000000000"}`, headRay: `resources: {limits: {memory: 2Gi}}`},
			broken, `above the container's limit`,
		},
		{parts{workerRay: `image: "rayproject/ray:2.53.0-gpu"`}, warning, `2.54.0 turns away a worker with Ray 2.53.0`},
		{
			parts{headRay: `image: "ray:2.54.0-py310"`, workerRay: `image: "ray:2.54.0-py311-gpu"`},
			warning, `one release of Python`,
		},
		{parts: parts{workerRay: `image: "trainer:1.2.3"`}},
		{parts{group: `replicas: 0`}, warning, `stays at 0`},
		{parts: parts{group: `replicas: 0`, cluster: `enableInTreeAutoscaling: true`}},
		{parts: parts{group: `replicas: 0, maxReplicas: 0`}},
		{parts{head: `serviceType: NodePort, rayStartParams: {port: "6380"}`}, broken, `workers join on port 6380`},
		{parts: onHead(`port: "6380"`)},
	})
}

func TestFaultsOfRenderedObjectsAreNamedWhereTheyAreWritten(t *testing.T) {
	const tooMuch = `resources: {requests: {cpu: 2}, limits: {cpu: 1}}`
	check(t, cluster, []lintCase{
		{parts{headRay: tooMuch}, invalid, `spec.headGroupSpec.template.spec.containers[0].resources.requests[cpu]`},
		// The container that waits for the head has a copy of the mount.
		{parts{workerRay: `volumeMounts: [{name: a, mountPath: /a}]`}, invalid, `containers[0].volumeMounts[0].name`},
		{parts{workerRay: `env: [{name: PASSWORD=hunter2}]`}, invalid, `containers[0].env[0].name`},
		{parts: parts{workerRay: `volumeMounts: [{name: shared-mem, mountPath: /a}]`}},
		{
			parts{cluster: `enableInTreeAutoscaling: true, autoscalerOptions: {` + tooMuch + `}`},
			invalid, `spec.autoscalerOptions.resources.requests[cpu]`,
		},
		{parts{head: `serviceType: Nodeport`}, invalid, `spec.headGroupSpec.serviceType`},
		{
			parts{head: `headService: {spec: {ports: [{name: a, port: 1, nodePort: 30001}]}}`},
			invalid, `headService.spec.ports[0].nodePort`,
		},
		{parts{head: `headService: {spec: {type: NodePort, ports: [{port: 1, nodePort: 80}]}}`}, warning, `from 30000`},
	})
}

const twoCPUs = `resources: {limits: {cpu: 2}}`

func TestWhatKeepsAJobFromRunning(t *testing.T) {
	const submitter = `submitterPodTemplate: {spec: {containers: [{name: a, image: a, `
	check(t, job, []lintCase{
		{parts{spec: `entrypoint: " "`}, invalid, `entrypoint is missing`},
		{parts: parts{spec: `entrypoint: "", submissionMode: InteractiveMode`}},
		{parts: parts{spec: `entrypoint: "", ` + submitter + `command: [submit]}]}}`}},
		{parts: parts{spec: `submissionMode: SidecarMode`}},
		{parts{spec: submitter + `}], restartPolicy: Always}}`}, invalid, `write Never`},
		{parts{spec: `entrypoint: "python -c 'print(1)'"`}, broken, `drops the quotes`},
		{parts: parts{spec: `entrypoint: "python -c 'print(1)'", submissionMode: HTTPMode`}},
		{parts: parts{spec: `entrypoint: "python -c 'import a; print(1)' \"$(date)\" '{\"a\":1}'"`}},
		{parts{spec: `entrypoint: "run \"{'a':1}\""`}, warning, `loses its inner single quotes`},
		{parts{spec: `entrypoint: "'python a.py'"`}, broken, `name of a program`},
		{parts{spec: `entrypoint: a && b`}, warning, `the rest runs in the submitter`},
		{parts: parts{spec: `entrypoint: a && b, submissionMode: HTTPMode`}},
		{parts{spec: `runtimeEnvYAML: "env_vars: {A: 1}"`}, invalid, `runtimeEnvYAML, at env_vars.A: Ray takes only text`},
		{parts{spec: `runtimeEnvYAML: "{pip: [a], conda: b}"`}, invalid, `conda and pip together`},
		{parts{spec: `runtimeEnvYAML: "envVars: {A: b}"`}, warning, `write env_vars`},
		{parts: parts{spec: `runtimeEnvYAML: "working_dir: /code"`}},
		{parts{spec: `runtimeEnvYAML: "working_dir: /code", submissionMode: HTTPMode`}, invalid, `nothing uploads`},
		{parts{spec: `runtimeEnvYAML: "working_dir: https://hunter2@example.com/a.git"`}, warning, `only archives`},

		{
			parts{spec: `entrypointNumGpus: 1`}, broken,
			`entrypointNumGpus: the entrypoint needs 1 GPU, and the largest node has 0`,
		},
		{parts: parts{spec: `entrypointNumCpus: 64`}},
		{parts{spec: `entrypointResources: '{"TPU": 4}'`}, broken, `"TPU"`},
		{
			parts: parts{spec: `entrypointResources: '{"TPU-v4-8-head": 1}'`,
				workerRay: `resources: {limits: {google.com/tpu: 4}}`},
		},
		{parts{spec: `runtimeEnvYAML: "pip: {requests: 2.0}"`}, invalid, `the key packages`},
		{parts{spec: `entrypointNumCpus: 3`, headRay: twoCPUs, workerRay: twoCPUs}, broken, `3 CPUs`},
		{parts{spec: `entrypointResources: '{"slot": 1}'`}, broken, `"slot"`},
		{parts: parts{spec: `entrypointResources: '{"slot": 1}'`, group: `resources: {slot: "1"}`}},
		{
			parts{
				spec: `entrypointNumCpus: 2, entrypointNumGpus: 1`, headRay: twoCPUs, group: `resources: {CPU: "1", GPU: "1"}`,
			},
			broken, `no one node`,
		},

		{onHead(`dashboard-host: localhost`), warning, `neither the operator nor`},
		{onHead(`include-dashboard: "false"`), broken, `through the dashboard`},
		{onHead(`dashboard-port: "9000"`), broken, `listens on 9000, and the head's Service has it on 8265`},
		{
			parts: parts{head: `rayStartParams: {dashboard-port: "9000"}`,
				headRay: `ports: [{name: dashboard, containerPort: 9000}]`},
		},
		{parts{headRay: `ports: [{name: gcs, containerPort: 6379}]`}, broken, `none is named dashboard`},
	})
}

func TestWhatServeRefuses(t *testing.T) {
	app := func(fields string) parts { return parts{serve: "applications: [{import_path: a.b, " + fields + "}]"} }
	check(t, service, []lintCase{
		{parts: parts{deployment: `num_replicas: auto, autoscaling_config: {min_replicas: 2}`}},
		{parts: parts{serve: `applications: [{import_path: "a:b", route_prefix: null}, {name: b, import_path: a.b}]`}},
		{parts{serve: " "}, invalid, `serveConfigV2 is missing`},
		{parts{serve: "import ray"}, invalid, `not a YAML mapping`},
		{parts{serve: "import_path: a.b"}, invalid, `needs the key applications`},
		{parts{serve: "applications: {import_path: a.b}"}, invalid, `no list`},
		{parts{serve: "applications: [{import_path: main}]"}, invalid, `at applications[0].import_path`},
		{parts{serve: `applications: [{import_path: "src/main.py:app"}]`}, warning, `not a file`},
		{
			parts{serve: "applications: [{import_path: a.b}, {import_path: a.b, route_prefix: /b}]"}, invalid,
			`called "default"`,
		},
		{parts{serve: "applications: [{import_path: a.b}, {import_path: a.b, name: b}]"}, invalid, `the route "/"`},
		{app(`route_prefix: api`), invalid, `as /path`},
		{app(`port: 8000`), invalid, `move it to http_options`},
		{app(`runtime_env: {working_dir: .}`), invalid, `runtime_env.working_dir: nothing uploads`},
		{app(`deployments: [{num_replicas: 1}]`), invalid, `has no name`},
		{parts{deployment: `num_replicas: 2, autoscaling_config: {}`}, invalid, `num_replicas with autoscaling_config`},
		{parts{deployment: `autoscaling_config: {min_replicas: 3}`}, warning, `add max_replicas`},
		{parts{deployment: `autoscaling_config: {min_replica: 1}`}, warning, `write min_replicas`},
		{parts{deployment: `max_queued_requests: 0`}, invalid, `-1 for no limit`},
		{parts{deployment: `placement_group_strategy: pack`}, invalid, `one of PACK`},
		{parts{deployment: `ray_actor_options: {accelerator_type: A100}`}, broken, `accelerator_type:A100`},
		{parts{deployment: `num_replicas: 0`}, invalid, `1 or more`},
		{parts{deployment: `autoscaling_config: {min_replicas: 3, max_replicas: 2}`}, invalid, `below min_replicas`},
		{parts{deployment: `autoscaling_config: {initial_replicas: 3, max_replicas: 2}`}, invalid, `initial_replicas`},
		{parts{deployment: `ray_actor_options: {memory: 2Gi}`}, invalid, `plain number`},
		{parts{deployment: `user_config: [hunter2]`}, invalid, `no mapping`},
		{parts{deployment: `num_gpus: 1`}, warning, `ignores this key`},
		{parts{serve: "{http_options: {port: 9000}, applications: [{import_path: a.b}]}"}, warning, `listens on 9000`},
		{parts{serve: "{http_options: {host: 127.0.0.1}, applications: [{import_path: a.b}]}"}, warning, `write 0.0.0.0`},
		{parts{spec: `serveService: {spec: {type: ClusterIP, externalTrafficPolicy: Local}}`}, invalid, `spec.serveService`},
	})
}

func TestWhatServeCannotPlace(t *testing.T) {
	sized := func(deployment, cluster string) parts {
		return parts{
			head: `rayStartParams: {num-cpus: "0"}`, workerRay: `resources: {limits: {cpu: 2, nvidia.com/gpu: 1}}`,
			group: "maxReplicas: 4", deployment: deployment, cluster: cluster,
		}
	}
	const autoscaled = "enableInTreeAutoscaling: true"
	two := sized("", "")
	two.serve = `applications: [{import_path: a.b, deployments: [{name: A, num_replicas: 2, ray_actor_options: ` +
		`{num_gpus: 1}}, {name: B, ray_actor_options: {num_gpus: 1}}]}]`
	check(t, service, []lintCase{
		{parts: sized(`num_replicas: 20, ray_actor_options: {num_cpus: 0.1, num_gpus: 0.1}`, "")},
		{sized(`num_replicas: 20`, ""), warning, `which makes 20 in all, and the cluster has at most 4`},
		{sized(`placement_group_bundles: [{GPU: 1}, {GPU: 1}, {GPU: 1}]`, ""), broken, `together need 3 GPUs`},
		{sized(`ray_actor_options: {num_gpus: 2}`, autoscaled), broken, `needs 2 GPUs, and the largest node has 1`},
		{sized(`ray_actor_options: {num_cpus: 8}`, ""), broken, `needs 8 CPUs, and the largest node has 2`},
		{sized(`num_replicas: 3, ray_actor_options: {num_gpus: 0.6}`, ""), broken, `room for at most 2`},
		{parts: sized(`num_replicas: 3, ray_actor_options: {num_gpus: 0.6}`, autoscaled)},
		{sized(`num_replicas: 4, max_replicas_per_node: 1`, ""), broken, `room for at most 3`},
		{sized(`placement_group_bundles: [{CPU: 1}, {GPU: 2}]`, ""), broken, `placement_group_bundles[1]`},
		{two, broken, `together need 3 GPUs, and the cluster has at most 2`},
		{
			parts{head: `rayStartParams: {num-cpus: "0"}`,
				group: "replicas: 0, maxReplicas: 0"}, warning, `the cluster has at most 0`,
		},
	})
}

func TestACronJobIsCheckedInBothShapes(t *testing.T) {
	cfg, spec := config.Default(), "{rayClusterSpec: "+parts{}.clusterSpec()+"}"
	for template, want := range map[string]string{
		spec: "spec.jobTemplate.entrypoint", "{spec: " + spec + "}": "spec.jobTemplate.spec.entrypoint",
	} {
		got := Object(&cfg, parse[rayv1.RayCronJob](t, "{schedule: '@daily', jobTemplate: "+template+"}"))
		if len(got) != 1 || got[0].Field != want {
			t.Errorf("got %v, want one finding at %s", got, want)
		}
	}
}

func FuzzAnyTextGivesBoundedFindings(f *testing.F) {
	f.Add(`'{"a": 1}'`, "applications: [null, 1, {deployments: [[], {ray_actor_options: {resources: {a: .inf}}}]}]")
	f.Add("{a,b}{c,d} ~root <(a) \\", "applications: ["+strings.Repeat("{}, ", 500)+"]")
	f.Add("a>(b) @(c) <<d", "pip: {}")
	f.Fuzz(func(t *testing.T, word, document string) {
		cfg, s, j := config.Default(), service(t, parts{}).(*rayv1.RayService), job(t, parts{}).(*rayv1.RayJob)
		head := &s.Spec.RayClusterSpec.HeadGroupSpec
		head.RayStartParams = map[string]string{"resources": word, word: word}
		head.Template.Spec.Containers[0].Args = []string{word}
		s.Spec.ServeConfigV2, j.Spec.RuntimeEnvYAML = document, document
		j.Spec.Entrypoint, j.Spec.EntrypointResources = word, word
		for _, obj := range []metav1.Object{s, j} {
			if got := findingsOf(&cfg, obj); len(got) > 3*mostFindings {
				t.Errorf("got %d findings", len(got))
			}
		}
	})
}

func TestARuleThatPanicsOnlyGivesAWarning(t *testing.T) {
	// The rules render the cluster, which cannot be done without the operator's settings.
	found := Object(nil, cluster(t, parts{}))
	if len(found) != 1 || found[0].Rule != finding.NotChecked || found[0].Severity != finding.Warning {
		t.Errorf("the findings are %v", found)
	}
}

func TestAVariableThatSwitchesOffTheToken(t *testing.T) {
	const token, disabled = "authOptions: {mode: token}", "env: [{name: RAY_AUTH_MODE, value: Disabled}]"
	check(t, cluster, []lintCase{
		{parts{cluster: token, headRay: disabled}, warning, "switches off the token"},
		{parts{cluster: token, workerRay: disabled}, warning, "workerGroupSpecs[0]"},
		{parts{headRay: disabled}, "", ""},
		{parts{cluster: token}, "", ""},
	})
}

func TestAFixedJobIDOnAClaimThatOutlivesTheAttempt(t *testing.T) {
	const claim = "gcsFaultToleranceOptions: {backend: rocksdb, storage: {claimName: mine}}"
	check(t, job, []lintCase{
		{parts{spec: "jobId: fixed", cluster: claim}, warning, "stays on the claim"},
		{parts{spec: "jobId: fixed", cluster: "gcsFaultToleranceOptions: {backend: rocksdb}"}, "", ""},
		{parts{cluster: claim}, "", ""},
	})
}
