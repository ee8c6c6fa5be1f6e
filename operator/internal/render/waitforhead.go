package render

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
)

// earlyCheckProgram takes the head's host and port, and runs `ray health-check` once that port is open. Loading Ray's
// command takes seconds with this container's fifth of a core, so it is loaded while the head is still starting.
const earlyCheckProgram = `import socket, sys, time
end = time.monotonic() + 120
from ray.scripts.scripts import main
host, port = sys.argv[1:]
while time.monotonic() < end:
    try:
        socket.create_connection((host, int(port)), 2).close()
        break
    except OSError:
        time.sleep(0.5)
sys.argv = ["ray", "health-check", "--address", host + ":" + port]
sys.exit(main())`

// waitForHeadScript takes the head's host and port. The loops are for a GCS that has failed the first check, and for
// an image whose `python` has no Ray. Starting `ray` costs seconds of CPU, so they first poll the port, which costs
// nothing. Only a refusal or a timeout counts as closed, in case the image has no `timeout`.
const waitForHeadScript = `host=%s port=%s
echo "Waiting for Ray's GCS at $host:$port."
python -c '` + earlyCheckProgram + `' "$host" "$port" >/dev/null 2>&1 && exit 0
while [ "$SECONDS" -lt 120 ]; do
  timeout 2 bash -c ': </dev/tcp/$0/$1' "$host" "$port" 2>/dev/null
  case $? in
    1 | 124) ;;
    *) ray health-check --address "$host:$port" >/dev/null 2>&1 && exit 0 ;;
  esac
  sleep 0.5
done
until ray health-check --address "$host:$port"; do
  echo "GCS is not ready after $SECONDS seconds. See the head pod's events and logs."
  sleep 1
done`

// addWaitForHead has to run while the Ray container is still as the user wrote it.
func (n node) addWaitForHead(pod *corev1.PodSpec) {
	ray := rayContainer(pod).DeepCopy()
	wait := corev1.Container{
		Name:            "wait-gcs-ready",
		Image:           ray.Image,
		ImagePullPolicy: ray.ImagePullPolicy,
		Command:         bash(n.cfg, "-c"),
		Args:            []string{fmt.Sprintf(waitForHeadScript, n.headHost(), n.gcsPort())},
		Env:             ray.Env,
		EnvFrom:         ray.EnvFrom,
		VolumeMounts:    ray.VolumeMounts,
		SecurityContext: ray.SecurityContext,
		Resources:       guaranteed("200m", "256Mi"),
	}
	addAuth(pod, &wait, n.cluster)
	pod.InitContainers = append(pod.InitContainers, wait)
}
