package render

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/internal/podstate"
)

// kubernetesTokenDir is where Ray looks for a service account token.
const kubernetesTokenDir = "/var/run/secrets/ray.io/serviceaccount"

// AuthSecretName names the Secret that holds a cluster's token, or is "" if it has no shared token.
func AuthSecretName(c *rayv1.RayCluster) string {
	if !c.Spec.UsesTokenAuth() || ptr.Deref(c.Spec.AuthOptions.EnableK8sTokenAuth, false) {
		return ""
	}
	return cmp.Or(ptr.Deref(c.Spec.AuthOptions.SecretName, ""), CredentialsName(c))
}

// AuthSecret returns the Secret to generate for a cluster, or nil. As with KubeRay, authOptions
// without a mode gets a Secret although nothing reads it yet.
func AuthSecret(c *rayv1.RayCluster, token string) *corev1.Secret {
	auth := c.Spec.AuthOptions
	if auth == nil || auth.Mode == rayv1.AuthModeDisabled || ptr.Deref(auth.SecretName, "") != "" ||
		ptr.Deref(auth.EnableK8sTokenAuth, false) {
		return nil
	}
	return &corev1.Secret{
		ObjectMeta: clusterChild(c, CredentialsName(c), map[string]string{rayv1.ClusterLabel: c.Name}),
		Type:       corev1.SecretTypeOpaque,
		Data:       map[string][]byte{rayv1.AuthTokenKey: []byte(token)},
	}
}

// addAuth lets a container of pod talk to the cluster.
func addAuth(pod *corev1.PodSpec, container *corev1.Container, c *rayv1.RayCluster) {
	addTokenAuth(pod, container, c)
	addDefaultAuthMode(container, c)
}

func addTokenAuth(pod *corev1.PodSpec, container *corev1.Container, c *rayv1.RayCluster) {
	if !c.Spec.UsesTokenAuth() {
		return
	}
	defaultEnv(container, env(authModeEnv, string(rayv1.AuthModeToken)))
	if secret := AuthSecretName(c); secret != "" {
		ref := &corev1.SecretKeySelector{
			LocalObjectReference: corev1.LocalObjectReference{Name: secret}, Key: rayv1.AuthTokenKey,
		}
		defaultEnv(container, corev1.EnvVar{Name: podstate.TokenEnv, ValueFrom: &corev1.EnvVarSource{SecretKeyRef: ref}})
		return
	}
	const volume = "ray-token"
	defaultEnv(container, env(kubernetesAuthEnv, "true"))
	if mount(container, corev1.VolumeMount{Name: volume, MountPath: kubernetesTokenDir, ReadOnly: true}) {
		defaultVolume(pod, volume, corev1.VolumeSource{Projected: &corev1.ProjectedVolumeSource{
			Sources: []corev1.VolumeProjection{{ServiceAccountToken: &corev1.ServiceAccountTokenProjection{Path: "token"}}},
		}})
	}
}
