package draw

import (
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/sim/internal/fieldpath"
	"github.com/raykeeper/raykeeper/sim/internal/kinds"
	"github.com/raykeeper/raykeeper/sim/internal/scenario"
)

// subject is an object that steps can be aimed at.
type subject struct {
	object client.Object
	// cluster is the spec of its cluster, at clusterPath. It is nil for a job that borrows one.
	cluster     *rayv1.RayClusterSpec
	clusterPath fieldpath.Path
}

func (s subject) ref() scenario.Ref {
	return scenario.Ref(kinds.Of(s.object).Name + "/" + s.object.GetName())
}

func (s subject) is(kind *kinds.Kind) bool {
	return kinds.Of(s.object) == kind
}

// name is sometimes as long as is allowed, and sometimes ends like a name that the operator derives.
func (d drawing) name(plain string, longest int) metav1.ObjectMeta {
	if !d.oneIn(8) {
		return metav1.ObjectMeta{Name: plain}
	}
	return metav1.ObjectMeta{
		Name: pick(d, plain[:1], plain+"-head", plain+strings.Repeat("-x", longest)[:longest-len(plain)-1]+"z"),
	}
}

func template(image string) corev1.PodTemplateSpec {
	return corev1.PodTemplateSpec{Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "ray", Image: image}}}}
}

func (d drawing) group(name string) rayv1.WorkerGroupSpec {
	group := rayv1.WorkerGroupSpec{
		GroupName: name, Template: template("ray:1"), Replicas: new(pick[int32](d, 1, 1, 2, 2, 3, 0)),
	}
	if d.oneIn(4) {
		group.MinReplicas, group.MaxReplicas = new(pick[int32](d, 0, 1)), new(pick[int32](d, 2, 5))
	}
	if d.oneIn(7) {
		group.NumOfHosts = 2
	}
	pod := &group.Template.Spec
	if d.oneIn(5) {
		pod.RestartPolicy = corev1.RestartPolicyNever
	}
	if d.oneIn(8) {
		pod.Containers = append(pod.Containers, corev1.Container{Name: "logs", Image: "logs"})
	}
	if d.oneIn(8) {
		pod.Containers[0].Resources.Limits = corev1.ResourceList{"nvidia.com/gpu": resource.MustParse("1")}
	}
	return group
}

func (d drawing) clusterSpec(owner string, leastGroups int) rayv1.RayClusterSpec {
	spec := rayv1.RayClusterSpec{RayVersion: "2.54.0", HeadGroupSpec: rayv1.HeadGroupSpec{Template: template("ray:1")}}
	for i := range max(pick(d, 1, 1, 1, 2, 0), leastGroups) {
		spec.WorkerGroupSpecs = append(spec.WorkerGroupSpecs,
			d.group([]string{"a", pick(d, "b", "headgroup", "a-group-with-a-name-that-is-very-long-indeed")}[i]))
	}
	if d.oneIn(4) {
		spec.EnableInTreeAutoscaling = new(true)
		if d.oneIn(3) {
			spec.AutoscalerOptions = &rayv1.AutoscalerOptions{Version: new(rayv1.AutoscalerV2)}
			for i := range spec.WorkerGroupSpecs {
				spec.WorkerGroupSpecs[i].Template.Spec.RestartPolicy = ""
			}
		}
	}
	switch d.below(16) {
	case 13, 14:
		spec.GcsFaultToleranceOptions = &rayv1.GcsFaultToleranceOptions{RedisAddress: "redis:6379"}
	case 15:
		spec.GcsFaultToleranceOptions = pick(d,
			&rayv1.GcsFaultToleranceOptions{RedisAddress: "redis:6379", ExternalStorageNamespace: owner},
			&rayv1.GcsFaultToleranceOptions{Backend: rayv1.GcsBackendRocksDB})
	}
	if d.oneIn(8) {
		spec.AuthOptions = &rayv1.AuthOptions{Mode: rayv1.AuthModeToken}
	}
	if d.oneIn(8) {
		spec.HeadGroupSpec.Template.Spec.RestartPolicy = corev1.RestartPolicyNever
	}
	if d.oneIn(12) {
		spec.HeadGroupSpec.EnableIngress, spec.HeadGroupSpec.ServiceType = new(true), pick(d, "", corev1.ServiceTypeNodePort)
	}
	return spec
}

func (d drawing) clusterStrategy(autoscales bool) *rayv1.RayClusterUpgradeStrategy {
	strategy := &rayv1.RayClusterUpgradeStrategy{
		Type: new(pick(d, rayv1.ClusterUpgradeNone, rayv1.ClusterUpgradeRecreate, rayv1.ClusterUpgradeRollingUpdate)),
	}
	if *strategy.Type == rayv1.ClusterUpgradeRollingUpdate && d.oneIn(2) {
		strategy.RollingUpdate = &rayv1.RollingUpdateOptions{
			MaxUnavailable: new(pick(d, intstr.FromInt32(2), intstr.FromString("50%"))),
		}
		if !autoscales && d.oneIn(2) {
			strategy.RollingUpdate = &rayv1.RollingUpdateOptions{
				MaxUnavailable: new(intstr.FromInt32(pick[int32](d, 0, 1))), MaxSurge: new(intstr.FromInt32(1)),
			}
		}
	}
	return strategy
}

func (d drawing) rayCluster() subject {
	cluster := &rayv1.RayCluster{ObjectMeta: d.name("demo", 53), Spec: d.clusterSpec("demo", 1)}
	if !d.oneIn(4) {
		cluster.Spec.UpgradeStrategy = d.clusterStrategy(cluster.Spec.Autoscales())
	}
	return subject{cluster, &cluster.Spec, "spec"}
}

func entrypoint(seconds, exitCode int) string {
	if exitCode == 0 {
		return fmt.Sprintf("sleep %d", seconds)
	}
	return fmt.Sprintf("sh -c 'sleep %d; exit %d'", seconds, exitCode)
}

func (d drawing) jobSpec(lender string) rayv1.RayJobSpec {
	spec := rayv1.RayJobSpec{
		Entrypoint: entrypoint(pick(d, 3, 20, 20, 60, 60, 150), pick(d, 0, 0, 0, 3)),
		SubmissionMode: pick(d, rayv1.K8sJobMode, rayv1.K8sJobMode, rayv1.HTTPMode, rayv1.HTTPMode, rayv1.SidecarMode,
			rayv1.SidecarMode, rayv1.InteractiveMode),
	}
	interactive := spec.SubmissionMode == rayv1.InteractiveMode
	if !interactive && d.oneIn(4) {
		spec.JobID = "fixed"
	}
	if spec.SubmissionMode == rayv1.K8sJobMode && d.oneIn(3) {
		spec.SubmitterConfig = &rayv1.SubmitterConfig{BackoffLimit: new(int32(0))}
	}
	if d.oneIn(5) {
		spec.ActiveDeadlineSeconds = new(pick[int32](d, 10, 45, 80, 400))
	}
	if d.oneIn(10) {
		spec.PreRunningDeadlineSeconds = new(pick[int32](d, 5, 22, 120))
	}
	if d.oneIn(10) {
		spec.RuntimeEnvYAML, spec.Metadata = "env_vars: {A: \"$(B) `c` \\\"é\\\"\"}", map[string]string{"note": "it's $HOME"}
	}
	spec.Suspend = d.oneIn(12)
	if lender != "" {
		if spec.ClusterSelector = map[string]string{rayv1.ClusterLabel: lender}; spec.SubmissionMode == rayv1.SidecarMode {
			spec.SubmissionMode = rayv1.HTTPMode
		}
		// A driver that should have been stopped is noticed only if it does not end by itself first.
		if d.oneIn(2) {
			spec.Entrypoint = entrypoint(3000, 0) + pick(d, "", " --all-workers")
		}
		return spec
	}
	spec.RayClusterSpec = new(d.clusterSpec("train", 0))
	if !interactive && d.oneIn(3) {
		spec.BackoffLimit = new(pick[int32](d, 1, 2))
	}
	if !interactive && d.oneIn(8) {
		putDriverOnWorker(&spec)
	}
	d.addCleanup(&spec)
	return spec
}

func (d drawing) addCleanup(spec *rayv1.RayJobSpec) {
	policies := []rayv1.DeletionPolicyType{rayv1.DeleteCluster, rayv1.DeleteSelf, rayv1.DeleteNone}
	if !spec.RayClusterSpec.Autoscales() {
		policies = append(policies, rayv1.DeleteWorkers)
	}
	switch d.below(6) {
	case 1, 2, 3:
		spec.ShutdownAfterJobFinishes, spec.TTLSecondsAfterFinished = true, pick[int32](d, 0, 0, 30)
	case 4:
		spec.DeletionStrategy = &rayv1.DeletionStrategy{
			OnSuccess: &rayv1.DeletionPolicy{Policy: new(pick(d, policies...))},
			OnFailure: &rayv1.DeletionPolicy{Policy: new(pick(d, policies...))},
		}
	case 5:
		failed := pick(d, rayv1.DeletionCondition{JobStatus: new(rayv1.JobStatusFailed)},
			rayv1.DeletionCondition{JobDeploymentStatus: new(rayv1.JobDeploymentFailed), TTLSeconds: 20})
		spec.DeletionStrategy = &rayv1.DeletionStrategy{DeletionRules: []rayv1.DeletionRule{
			{
				Policy:    pick(d, policies...),
				Condition: rayv1.DeletionCondition{JobStatus: new(rayv1.JobStatusSucceeded), TTLSeconds: pick[int32](d, 0, 40)},
			},
			{Policy: pick(d, policies...), Condition: failed},
		}}
	}
}

func (d drawing) rayJob(lender string) subject {
	job := &rayv1.RayJob{ObjectMeta: d.name("train", 47), Spec: d.jobSpec(lender)}
	return subject{job, job.Spec.RayClusterSpec, "spec.rayClusterSpec"}
}

func (d drawing) rayCronJob() subject {
	cron := &rayv1.RayCronJob{ObjectMeta: d.name("nightly", 36), Spec: rayv1.RayCronJobSpec{
		Schedule:          pick(d, schedules...),
		ConcurrencyPolicy: pick(d, "", rayv1.ForbidConcurrent, rayv1.ReplaceConcurrent),
		JobTemplate: rayv1.RayJobSpec{
			Entrypoint: entrypoint(pick(d, 3, 70), pick(d, 0, 0, 3)), SubmissionMode: rayv1.HTTPMode,
			ShutdownAfterJobFinishes: true,
			RayClusterSpec:           &rayv1.RayClusterSpec{HeadGroupSpec: rayv1.HeadGroupSpec{Template: template("ray:1")}},
		},
	}}
	if d.oneIn(2) {
		cron.Spec.JobMetadata = pick(d, &metav1.ObjectMeta{}, &metav1.ObjectMeta{
			Labels:      map[string]string{"team": "vision", rayv1.CronJobLabel: "other"},
			Annotations: map[string]string{"owner": "vision", rayv1.ScheduledTimeAnnotation: "never"},
		})
	}
	if d.oneIn(2) {
		limit := func() *int32 { return pick(d, nil, new(int32(0)), new(int32(1))) }
		cron.Spec.SuccessfulJobsHistoryLimit, cron.Spec.FailedJobsHistoryLimit = limit(), limit()
	}
	if d.oneIn(4) {
		cron.Spec.StartingDeadlineSeconds, cron.Spec.TimeZone = new(int32(20)), new("Asia/Kathmandu")
	}
	return subject{object: cron}
}
