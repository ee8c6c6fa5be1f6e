package render

import (
	"cmp"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/utils/ptr"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/config"
	"github.com/raykeeper/raykeeper/operator/internal/rayversion"
)

const (
	// AutoscalerContainer is the name of the head's sidecar that runs Ray's autoscaler.
	AutoscalerContainer = "autoscaler"
	// AutoscalerV2Env chooses the autoscaler's version, on the head's Ray container.
	AutoscalerV2Env = "RAY_enable_autoscaler_v2"
)

// autoscalerVersion returns autoscalerOptions.version, or "" if that is unset or no autoscaler runs.
func autoscalerVersion(spec *rayv1.RayClusterSpec) rayv1.AutoscalerVersion {
	if !spec.Autoscales() || spec.AutoscalerOptions == nil {
		return ""
	}
	return ptr.Deref(spec.AutoscalerOptions.Version, "")
}

// ChosenAutoscaler returns the version that a spec asks for, by field or by variable, or "" if it leaves that to Ray.
func ChosenAutoscaler(spec *rayv1.RayClusterSpec) rayv1.AutoscalerVersion {
	if options := spec.AutoscalerOptions; options != nil && options.Version != nil {
		return *options.Version
	}
	switch variable := findEnv(rayContainer(&spec.HeadGroupSpec.Template.Spec), AutoscalerV2Env); {
	case variable == nil || variable.ValueFrom != nil:
		return ""
	case variable.Value == "1" || isTrue(variable.Value):
		return rayv1.AutoscalerV2
	default:
		return rayv1.AutoscalerV1
	}
}

// MayRunAutoscalerV2 is false only if the spec chooses v1, or states a release in which v1 is the default.
func MayRunAutoscalerV2(spec *rayv1.RayClusterSpec) bool {
	if chosen := ChosenAutoscaler(spec); chosen != "" {
		return chosen == rayv1.AutoscalerV2
	}
	return !rayversion.DefaultAutoscalerV2.MissingFrom(spec.RayVersion)
}

// ForbidsRestarts reports whether all pods get the restart policy Never. Older releases of autoscaler v2 take a pod
// for one Ray node, and a restarted container would be a second.
func ForbidsRestarts(spec *rayv1.RayClusterSpec) bool {
	return autoscalerVersion(spec) == rayv1.AutoscalerV2 && !rayversion.RestartsUnderV2.In(spec.RayVersion)
}

// SpellOutEmptyKeys writes the keys without which the autoscaler crashes: workerGroupSpecs, and before
// rayversion.OptionalStartParams also rayStartParams. Raykeeper's CRDs add them too, but KubeRay's do not.
// No hash covers an empty key.
func SpellOutEmptyKeys(spec *rayv1.RayClusterSpec) {
	if spec.WorkerGroupSpecs == nil {
		spec.WorkerGroupSpecs = []rayv1.WorkerGroupSpec{}
	}
	spellOut := func(params *map[string]string) {
		if *params == nil {
			*params = map[string]string{}
		}
	}
	spellOut(&spec.HeadGroupSpec.RayStartParams)
	for i := range spec.WorkerGroupSpecs {
		spellOut(&spec.WorkerGroupSpecs[i].RayStartParams)
	}
}

func addAutoscaler(cfg *config.Config, head *corev1.PodSpec, c *rayv1.RayCluster) {
	head.ServiceAccountName = autoscalerAccountName(c)
	ray := rayContainer(head)
	if version := autoscalerVersion(&c.Spec); version != "" {
		ray.Env = append(ray.Env, env(AutoscalerV2Env, strconv.FormatBool(version == rayv1.AutoscalerV2)))
	}
	autoscaler := autoscalerContainer(cfg, ray.Image,
		cmp.Or(c.Spec.AutoscalerOptions.DeepCopy(), &rayv1.AutoscalerOptions{}))
	addAuth(head, &autoscaler, c)
	// The autoscaler writes its log among Ray's, from where Ray shows its events to drivers.
	shareLogs(head, &autoscaler)
	head.Containers = append(head.Containers, autoscaler)
}

func autoscalerContainer(cfg *config.Config, headImage string, options *rayv1.AutoscalerOptions) corev1.Container {
	const start = "ray kuberay-autoscaler --cluster-name $(RAY_CLUSTER_NAME) --cluster-namespace $(RAY_CLUSTER_NAMESPACE)"
	container := corev1.Container{
		Name:            AutoscalerContainer,
		Image:           ptr.Deref(options.Image, headImage),
		ImagePullPolicy: ptr.Deref(options.ImagePullPolicy, corev1.PullIfNotPresent),
		Command:         bash(cfg, "-c"),
		Args:            []string{start},
		Env: append([]corev1.EnvVar{
			labelEnv("RAY_CLUSTER_NAME", rayv1.ClusterLabel),
			fieldEnv("RAY_CLUSTER_NAMESPACE", "metadata.namespace"),
			fieldEnv("RAY_HEAD_POD_NAME", "metadata.name"),
			env("KUBERAY_CRD_VER", rayv1.GroupVersion.Version),
			env("KUBERAY_GEN_AUTOSCALER_START_CMD", start),
		}, options.Env...),
		EnvFrom:         options.EnvFrom,
		VolumeMounts:    options.VolumeMounts,
		SecurityContext: options.SecurityContext,
		Resources:       ptr.Deref(options.Resources, guaranteed("500m", "512Mi")),
	}
	if len(options.Command) > 0 {
		container.Command = options.Command
	}
	if len(options.Args) > 0 {
		container.Args = options.Args
	}
	return container
}

func autoscalerAccountName(c *rayv1.RayCluster) string {
	return cmp.Or(c.Spec.HeadGroupSpec.Template.Spec.ServiceAccountName, CredentialsName(c))
}

// AutoscalerServiceAccount is nil without autoscaling, and if the head's template names an account.
func AutoscalerServiceAccount(c *rayv1.RayCluster) *corev1.ServiceAccount {
	if !c.Spec.Autoscales() || c.Spec.HeadGroupSpec.Template.Spec.ServiceAccountName != "" {
		return nil
	}
	return OwnServiceAccount(c)
}

// OwnServiceAccount is the account that the operator makes for a head whose template names none.
func OwnServiceAccount(c *rayv1.RayCluster) *corev1.ServiceAccount {
	return &corev1.ServiceAccount{ObjectMeta: clusterChild(c, CredentialsName(c), appLabels(c))}
}

// AutoscalerRole is nil without autoscaling.
func AutoscalerRole(c *rayv1.RayCluster) *rbacv1.Role {
	if !c.Spec.Autoscales() {
		return nil
	}
	return &rbacv1.Role{
		ObjectMeta: clusterChild(c, CredentialsName(c), appLabels(c)),
		Rules: []rbacv1.PolicyRule{
			{APIGroups: []string{""}, Resources: []string{"pods"}, Verbs: []string{"get", "list", "watch", "patch"}},
			{APIGroups: []string{""}, Resources: []string{"pods/resize"}, Verbs: []string{"patch"}},
			OwnClusterRule(c),
		},
	}
}

// OwnClusterRule lets the autoscaler resize its cluster, and end it when it is idle. A head runs users' code, so the
// rule covers no other cluster.
func OwnClusterRule(c *rayv1.RayCluster) rbacv1.PolicyRule {
	return rbacv1.PolicyRule{
		APIGroups:     []string{rayv1.GroupVersion.Group},
		Resources:     []string{"rayclusters"},
		ResourceNames: []string{c.Name},
		Verbs:         []string{"get", "patch", "delete"},
	}
}

// AutoscalerRoleBinding is nil without autoscaling.
func AutoscalerRoleBinding(c *rayv1.RayCluster) *rbacv1.RoleBinding {
	if !c.Spec.Autoscales() {
		return nil
	}
	return &rbacv1.RoleBinding{
		ObjectMeta: clusterChild(c, CredentialsName(c), appLabels(c)),
		RoleRef:    rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "Role", Name: CredentialsName(c)},
		Subjects: []rbacv1.Subject{
			{Kind: rbacv1.ServiceAccountKind, Namespace: c.Namespace, Name: autoscalerAccountName(c)},
		},
	}
}

// AutoscalerEndsIdleCluster reports whether Ray's autoscaler carries out idleTerminationOptions. If not, the operator
// does.
func AutoscalerEndsIdleCluster(spec *rayv1.RayClusterSpec) bool {
	return spec.Autoscales() && ChosenAutoscaler(spec) == rayv1.AutoscalerV2 &&
		rayversion.IdleTermination.In(spec.RayVersion)
}
