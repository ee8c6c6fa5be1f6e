package render

import (
	"cmp"
	"fmt"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/config"
)

// node is what the head and a worker group have in common.
type node struct {
	cfg       *config.Config
	cluster   *rayv1.RayCluster
	kind      rayv1.NodeType
	group     string
	template  *corev1.PodTemplateSpec
	params    map[string]string
	resources map[string]string
	labels    map[string]string
	labelRefs []rayv1.LabelRef
}

func headNode(cfg *config.Config, c *rayv1.RayCluster) node {
	head := &c.Spec.HeadGroupSpec
	return node{
		cfg: cfg, cluster: c, kind: rayv1.HeadNode, group: rayv1.HeadGroupName,
		template: &head.Template, params: head.RayStartParams, resources: head.Resources, labels: head.Labels,
	}
}

func workerNode(cfg *config.Config, c *rayv1.RayCluster, g *rayv1.WorkerGroupSpec) node {
	return node{
		cfg: cfg, cluster: c, kind: rayv1.WorkerNode, group: g.GroupName,
		template: &g.Template, params: g.RayStartParams, resources: g.Resources, labels: g.Labels, labelRefs: g.LabelRefs,
	}
}

// HeadPod returns a cluster's head. It has a GenerateName, or a Name if heads have fixed names.
func HeadPod(cfg *config.Config, c *rayv1.RayCluster) *corev1.Pod {
	pod := unscheduledHead(cfg, c)
	schedule(cfg, &pod.ObjectMeta, &pod.Spec, c, rayv1.HeadGroupName)
	return pod
}

func unscheduledHead(cfg *config.Config, c *rayv1.RayCluster) *corev1.Pod {
	n := headNode(cfg, c)
	pod := n.newPod()
	if name := podName(c.Name, n.kind); cfg.Pods.DeterministicHeadName {
		pod.Name = name
	} else {
		pod.GenerateName = name + "-"
	}
	pod.Annotations[rayv1.FaultToleranceAnnotation] = strconv.FormatBool(c.GcsBackend() != "")
	addGcsStorage(pod, c)
	if c.Spec.Autoscales() {
		addAutoscaler(cfg, &pod.Spec, c)
	}
	n.addRay(pod)
	addSidecars(&pod.Spec, cfg.Pods.HeadSidecars)
	return pod
}

// WorkerPod returns a worker of a group, with a GenerateName and without index labels.
func WorkerPod(cfg *config.Config, c *rayv1.RayCluster, group *rayv1.WorkerGroupSpec) *corev1.Pod {
	n := workerNode(cfg, c, group)
	pod := n.newPod()
	pod.GenerateName = podName(c.Name+"-"+group.GroupName, n.kind) + "-"
	if cfg.Pods.InjectInitContainer {
		n.addWaitForHead(&pod.Spec)
	}
	if c.GcsBackend() != "" {
		// Ray's own minute is too short for a head to be replaced.
		defaultEnv(rayContainer(&pod.Spec), env(reconnectTimeoutVariable, strconv.Itoa(defaultReconnectSeconds)))
	}
	n.addRay(pod)
	addSidecars(&pod.Spec, cfg.Pods.WorkerSidecars)
	schedule(cfg, &pod.ObjectMeta, &pod.Spec, c, group.GroupName)
	return pod
}

func (n node) isHead() bool { return n.kind == rayv1.HeadNode }

func (n node) servesRayService() bool { return originKind(n.cluster) == rayv1.RayServiceKind }

// runsProxy reports whether the node is a worker that Serve's proxy is expected on.
func (n node) runsProxy() bool {
	return WorkersHaveProxies(n.cluster) && n.servesRayService() && !n.isHead()
}

func (n node) headHost() string {
	return serviceHost(n.cfg, n.cluster.Namespace, HeadServiceName(n.cluster))
}

func (n node) gcsPort() string {
	return cmp.Or(n.cluster.Spec.HeadGroupSpec.RayStartParams["port"], strconv.Itoa(defaultGCSPort))
}

func (n node) podLabels() map[string]string {
	defaults := map[string]string{rayv1.IsRayNodeLabel: "yes", rayv1.IdentifierLabel: identifier(n.cluster.Name, n.kind)}
	fixed := map[string]string{
		rayv1.ClusterLabel:  n.cluster.Name,
		rayv1.NodeTypeLabel: string(n.kind),
		rayv1.GroupLabel:    n.group,
	}
	if n.servesRayService() {
		fixed[rayv1.ServeLabel] = strconv.FormatBool(n.runsProxy())
	}
	return merged(n.cfg.Pods.DefaultLabels, appLabels(n.cluster), defaults, n.template.Labels, n.labels, fixed)
}

// newPod returns a copy of the template with the pod's metadata.
func (n node) newPod() *corev1.Pod {
	template := n.template.DeepCopy()
	pod := &corev1.Pod{ObjectMeta: clusterChild(n.cluster, "", n.podLabels()), Spec: template.Spec}
	pod.Finalizers = template.Finalizers
	pod.Annotations = merged(n.cfg.Pods.DefaultAnnotations, template.Annotations, map[string]string{
		rayv1.VersionAnnotation: n.cfg.Version,
	})
	if isTrue(n.cluster.Annotations[rayv1.OverwriteCommandAnnotation]) {
		pod.Annotations[rayv1.OverwriteCommandAnnotation] = "true"
	}
	if ForbidsRestarts(&n.cluster.Spec) {
		pod.Spec.RestartPolicy = corev1.RestartPolicyNever
	}
	return pod
}

// addRay makes the first container a Ray node.
func (n node) addRay(pod *corev1.Pod) {
	ray := rayContainer(&pod.Spec)
	params := n.startParams()
	start := n.startCommand(params)
	if !isTrue(pod.Annotations[rayv1.OverwriteCommandAnnotation]) {
		runAfterUserCommand(n.cfg, ray, start)
	}
	addLabelRefs(pod, n.labelRefs)
	// The operator's default variables cannot switch off what authOptions asks for, but may choose a mode otherwise.
	addTokenAuth(&pod.Spec, ray, n.cluster)
	n.addEnv(&pod.Spec, start)
	addAttempt(ray, n.cluster)
	addDefaultAuthMode(ray, n.cluster)
	if options := n.cluster.Spec.GracefulTerminationOptions; options != nil && !n.isHead() {
		drainBeforeStopping(n.cfg, &pod.Spec, options)
	}
	fitDrainIntoGracePeriod(&pod.Spec)
	if namedPort(ray, metricsPortName, 0) == 0 {
		ray.Ports = append(ray.Ports, corev1.ContainerPort{Name: metricsPortName, ContainerPort: defaultMetricsPort})
	}
	if _, elsewhere := params["plasma-directory"]; !elsewhere {
		addSharedMemory(&pod.Spec)
	}
	if n.cfg.Pods.InjectProbes {
		n.addProbes(ray, params)
	}
	n.addTLS(&pod.Spec)
	n.addCollector(&pod.Spec)
}

func (n node) addEnv(pod *corev1.PodSpec, start string) {
	ray := rayContainer(pod)
	head := []corev1.EnvVar{env("FQ_RAY_IP", n.headHost()), env("RAY_IP", HeadServiceName(n.cluster))}
	for i := range pod.InitContainers {
		pod.InitContainers[i].Env = append(pod.InitContainers[i].Env, head...)
	}
	defaultEnv(ray, n.cfg.Pods.DefaultEnv...)
	gcsHost := "127.0.0.1"
	if !n.isHead() {
		gcsHost = n.headHost()
		ray.Env = append(ray.Env, head...)
	}
	ray.Env = append(ray.Env,
		labelEnv("RAY_CLUSTER_NAME", rayv1.ClusterLabel),
		fieldEnv("RAY_CLUSTER_NAMESPACE", "metadata.namespace"),
		fieldEnv("RAY_CLOUD_INSTANCE_ID", "metadata.name"),
		labelEnv("RAY_NODE_TYPE_NAME", rayv1.GroupLabel),
		env(StartCommandEnv, start),
	)
	defaultEnv(ray, env("RAY_PORT", n.gcsPort()))
	if n.servesRayService() {
		// Serve keeps answering while the head is away only if its calls to GCS give up quickly.
		defaultEnv(ray,
			env("RAY_timeout_ms_task_wait_for_death_info", "0"),
			env("RAY_gcs_server_request_timeout_seconds", "5"),
			env("RAY_SERVE_KV_TIMEOUT_S", "5"),
		)
	}
	defaultEnv(ray, env("RAY_ADDRESS", gcsHost+":"+n.gcsPort()), env("RAY_USAGE_STATS_KUBERAY_IN_USE", "1"))
	if n.isHead() {
		tags := fmt.Sprintf("kuberay_version=%s;kuberay_crd=%s", n.cfg.Version, originKind(n.cluster))
		ray.Env = append(ray.Env, env("RAY_USAGE_STATS_EXTRA_TAGS", tags))
	}
	defaultEnv(ray, env("RAY_DASHBOARD_ENABLE_K8S_DISK_USAGE", "1"))
}

// addSharedMemory gives Ray's object store more than the 64 MiB of a container's /dev/shm.
func addSharedMemory(pod *corev1.PodSpec) {
	const volume = "shared-mem"
	ray := rayContainer(pod)
	if !mount(ray, corev1.VolumeMount{Name: volume, MountPath: "/dev/shm"}) {
		return
	}
	dir := &corev1.EmptyDirVolumeSource{Medium: corev1.StorageMediumMemory}
	if size, ok := firstOf(corev1.ResourceMemory, ray.Resources.Limits, ray.Resources.Requests); ok {
		dir.SizeLimit = &size
	}
	defaultVolume(pod, volume, corev1.VolumeSource{EmptyDir: dir})
}

func addSidecars(pod *corev1.PodSpec, sidecars []corev1.Container) {
	for i := range sidecars {
		pod.Containers = append(pod.Containers, *sidecars[i].DeepCopy())
	}
}
