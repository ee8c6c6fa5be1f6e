package render

import (
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/internal/rayversion"
)

// healthyFunction takes a port, a path and a timeout. It needs nothing of the image but bash. Older releases of Ray
// answer 500 to a request without a User-Agent. A failure prints the status line and the body: the headers have a
// date, which would keep the kubelet from folding repeated events into one.
const healthyFunction = `healthy() { reply=; ` +
	`{ printf 'GET %s HTTP/1.0\r\nHost: localhost\r\nUser-Agent: raykeeper-probe\r\n\r\n' "$2" >&3; ` +
	`read -r -d '' -t "$3" reply <&3; } 3<>"/dev/tcp/localhost/$1"; ` +
	`[[ $reply == HTTP/1.?\ 200*success* ]] || { reply=${reply/$'\r\n'*$'\r\n\r\n'/: }; echo "$2: ${reply:-no ` +
	`answer}"; false; }; }; `

func healthy(port int32, path string, timeoutSeconds int) string {
	return fmt.Sprintf("healthy %d %s %d", port, path, timeoutSeconds)
}

func allOf(checks ...string) corev1.ProbeHandler {
	return corev1.ProbeHandler{
		Exec: &corev1.ExecAction{Command: []string{"bash", "-c", healthyFunction + strings.Join(checks, " && ")}},
	}
}

func (n node) addProbes(ray *corev1.Container, params startParams) {
	agentPort := params.port("dashboard-agent-listen-port", defaultAgentPort)
	raylet := healthy(agentPort, "/api/local_raylet_healthz", 2)

	probe := corev1.Probe{ProbeHandler: allOf(raylet), PeriodSeconds: 5, TimeoutSeconds: 2, SuccessThreshold: 1}
	if n.isHead() {
		probe.TimeoutSeconds = 5
		probe.ProbeHandler = allOf(raylet, healthy(ListeningDashboardPort(n.cluster), "/api/gcs_healthz", 10))
	}
	// A pod whose probe asks for a path that its Ray lacks is never ready, so rayVersion alone is not believed.
	if has := rayversion.UnifiedHealth.In; has(n.cluster.Spec.RayVersion) && has(rayversion.OfImage(ray.Image)) {
		probe.ProbeHandler = corev1.ProbeHandler{
			HTTPGet: &corev1.HTTPGetAction{Path: "/api/healthz", Port: intstr.FromInt32(agentPort)},
		}
	}

	if ray.LivenessProbe == nil {
		ray.LivenessProbe = probe.DeepCopy()
		ray.LivenessProbe.InitialDelaySeconds, ray.LivenessProbe.FailureThreshold = 30, 120
	}
	if ray.ReadinessProbe == nil {
		probe.InitialDelaySeconds, probe.FailureThreshold = 10, 10
		// Readiness decides whether a worker gets requests. The head's must not wait for its proxy,
		// since the Serve config is sent only once the head is ready.
		if n.runsProxy() {
			// Every proxy of a cluster listens on one port, which a worker's template need not repeat.
			proxyPort := namedPort(ray, servePortName, ServePort(&n.cluster.Spec))
			probe.ProbeHandler = allOf(raylet, healthy(proxyPort, "/-/healthz", 10))
			probe.FailureThreshold = 1
		}
		if originKind(n.cluster) == rayv1.RayJobKind {
			hasten(&probe)
		}
		ray.ReadinessProbe = &probe
	}
}

// hasten is for the readiness probe of a job's pod, since the job is not submitted before that passes. A pod still
// turns unready after 50 s of refusals, but after 125 s if each probe times out. A command keeps its period, because
// each run starts processes in the pod.
func hasten(probe *corev1.Probe) {
	probe.InitialDelaySeconds = 2
	if probe.HTTPGet != nil {
		probe.PeriodSeconds, probe.FailureThreshold = 2, 25
	}
}
