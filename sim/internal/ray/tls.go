package ray

import (
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/raykeeper/raykeeper/sim/internal/apiserver"
	"github.com/raykeeper/raykeeper/sim/internal/kubelet"
)

// awaitCertificate ends a process once a Secret that its pod mounts has a certificate for the pod's
// address, and the kubelet, which does so about once a minute, has refreshed the volume.
func (m *Model) awaitCertificate(process *kubelet.Process) {
	valid := func(volume corev1.Volume) bool {
		if volume.Secret == nil {
			return false
		}
		secret := apiserver.Find[*corev1.Secret](m.api, volume.Secret.SecretName)
		return secret != nil && slices.Contains(strings.Fields(string(secret.Data[corev1.TLSCertKey])), process.Address)
	}
	m.await(process, func() bool { return slices.ContainsFunc(process.Pod.Spec.Volumes, valid) },
		func() { process.ExitAfter(m.random.Between(time.Second, time.Minute), 0) })
}
