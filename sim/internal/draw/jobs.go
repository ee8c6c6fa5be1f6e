package draw

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/sim/internal/scenario"
)

// replaceJob does what `kubectl replace` of the unchanged manifest does to an object's metadata.
func replaceJob(_ drawing, s subject) []scenario.Step {
	return edit(s, scenario.Set[map[string]string]("metadata.annotations", nil),
		scenario.Set[[]string]("metadata.finalizers", nil))
}

// putDriverOnWorker gives a job a driver that can outlive its head.
func putDriverOnWorker(spec *rayv1.RayJobSpec) {
	cluster := spec.RayClusterSpec
	if len(cluster.WorkerGroupSpecs) == 0 {
		return
	}
	spec.EntrypointNumGpus = 1
	group := &cluster.WorkerGroupSpecs[0]
	group.Replicas = new(max(*group.Replicas, 1))
	group.Template.Spec.Containers[0].Resources.Limits = corev1.ResourceList{"nvidia.com/gpu": resource.MustParse("1")}
	if cluster.GcsFaultToleranceOptions == nil {
		cluster.GcsFaultToleranceOptions = &rayv1.GcsFaultToleranceOptions{RedisAddress: "redis:6379"}
	}
}

// applyTwin applies another RayJob with the id of one that uses a shared cluster, and later suspends or deletes it.
func applyTwin(d drawing, s subject) []scenario.Step {
	job := s.object.(*rayv1.RayJob)
	if job.Spec.JobID == "" || len(job.Spec.ClusterSelector) == 0 {
		return nil
	}
	twin := job.DeepCopy()
	twin.Name, twin.Spec.Entrypoint = "twin", "sleep 45"
	other := subject{object: twin}
	end := pick(d, []scenario.Step{{Delete: other.ref()}}, edit(other, scenario.Set("spec.suspend", true)))
	return d.thenUndo([]scenario.Step{{Apply: scenario.Manifests{twin}}}, end)
}

const unreachableWorkingDir = "working_dir: https://files.invalid/code.zip"

// failingJob fails in one way or another, and has retries or staged cleanup to follow that.
func (d drawing) failingJob() subject {
	s := d.rayJob("")
	spec := &s.object.(*rayv1.RayJob).Spec
	if spec.SubmissionMode == rayv1.InteractiveMode {
		spec.SubmissionMode = rayv1.K8sJobMode
	}
	switch d.below(8) {
	case 0, 1:
		spec.Entrypoint, spec.BackoffLimit = entrypoint(pick(d, 3, 20), 3), new(pick[int32](d, 1, 2, 5, 6, 11))
		s.cluster.WorkerGroupSpecs = nil
		spec.EntrypointNumGpus = 0
	case 2, 7:
		spec.Entrypoint = "sh -c 'echo " + password + pick(d, "", " is wrong") + "; sleep 3; exit 1'"
		pod := &s.cluster.HeadGroupSpec.Template.Spec
		if groups := s.cluster.WorkerGroupSpecs; len(groups) > 0 && d.oneIn(2) {
			pod = &groups[0].Template.Spec
		}
		d.useSecret(pod)
	case 3, 4, 5:
		spec.Entrypoint = entrypoint(pick(d, 3, 20), pick(d, 0, 3))
		d.stageCleanup(spec)
	case 6:
		spec.RuntimeEnvYAML = unreachableWorkingDir
	}
	return s
}

// useSecret gives a pod the user's Secret, in one of the ways that there are.
func (d drawing) useSecret(pod *corev1.PodSpec) {
	mine, optional := corev1.LocalObjectReference{Name: "mine"}, new(true)
	container := &pod.Containers[0]
	if d.oneIn(3) {
		pod.InitContainers = []corev1.Container{{Name: "fetch", Image: "tools"}}
		container = &pod.InitContainers[0]
	}
	var volume corev1.VolumeSource
	switch d.below(6) {
	case 0, 1:
		all := &corev1.SecretEnvSource{LocalObjectReference: mine, Optional: optional}
		container.EnvFrom = []corev1.EnvFromSource{{SecretRef: all}}
		return
	case 2, 3:
		key := &corev1.SecretKeySelector{LocalObjectReference: mine, Key: "password", Optional: optional}
		container.Env = []corev1.EnvVar{{Name: "DATA", ValueFrom: &corev1.EnvVarSource{SecretKeyRef: key}}}
		return
	case 4:
		volume.Secret = &corev1.SecretVolumeSource{SecretName: mine.Name, Optional: optional}
	default:
		projected := &corev1.SecretProjection{LocalObjectReference: mine, Optional: optional}
		volume.Projected = &corev1.ProjectedVolumeSource{Sources: []corev1.VolumeProjection{{Secret: projected}}}
	}
	pod.Volumes = []corev1.Volume{{Name: "keys", VolumeSource: volume}}
}

// correctMistake makes a job invalid before it has begun, and puts that right later.
func correctMistake(d drawing, s *scenario.Scenario, job subject) {
	mistake := scenario.Set("spec.activeDeadlineSeconds", 0)
	s.Steps = slices.Concat(edit(job, mistake), []scenario.Step{d.pause()}, edit(job, undoOf(job, mistake)))
}

// suspendBetweenAttempts suspends a job that is waiting for its next attempt, if it has that many.
func suspendBetweenAttempts(d drawing, s subject) []scenario.Step {
	limit := s.object.(*rayv1.RayJob).Spec.BackoffLimit
	if limit == nil || *limit < 6 {
		return nil
	}
	sixth := await(s, "status.failed", "6")
	sixth.Await.Within = scenario.Duration(10 * time.Minute)
	return append([]scenario.Step{sixth}, suspend(d, s)...)
}

// stageCleanup gives a job rules that fall due one after another, in any order.
func (d drawing) stageCleanup(spec *rayv1.RayJobSpec) {
	cluster := spec.RayClusterSpec
	cluster.EnableInTreeAutoscaling, cluster.AutoscalerOptions = nil, nil
	cluster.WorkerGroupSpecs = []rayv1.WorkerGroupSpec{d.group("a"), d.group("b")}
	cluster.WorkerGroupSpecs[d.below(2)].Suspend = new(d.oneIn(2))
	spec.ShutdownAfterJobFinishes, spec.TTLSecondsAfterFinished, spec.EntrypointNumGpus = false, 0, 0
	spec.DeletionStrategy = &rayv1.DeletionStrategy{}
	for _, when := range []rayv1.DeletionCondition{
		{JobStatus: new(rayv1.JobStatusSucceeded)}, {JobStatus: new(rayv1.JobStatusFailed)},
		{JobDeploymentStatus: new(rayv1.JobDeploymentFailed)},
	} {
		for _, policy := range []rayv1.DeletionPolicyType{
			rayv1.DeleteNone, rayv1.DeleteWorkers, rayv1.DeleteCluster, rayv1.DeleteSelf,
		} {
			if when.TTLSeconds += pick[int32](d, 0, 10, 45); d.oneIn(2) {
				rules := spec.DeletionStrategy.DeletionRules
				spec.DeletionStrategy.DeletionRules = slices.Insert(rules, d.below(len(rules)+1),
					rayv1.DeletionRule{Policy: policy, Condition: when})
			}
		}
	}
}

func shortenJobTimers(d drawing, s *scenario.Scenario, _ []subject) {
	if d.oneIn(2) {
		s.Operator.JobCheckTimeout, s.Operator.SubmitterGracePeriod = new(d.seconds(30, 60)), new(d.seconds(20, 45))
	}
	s.Operator.Gates["SidecarSubmitterRestart"] = d.oneIn(2)
}

func awaitEnd(d drawing, _ subject) []scenario.Step {
	return []scenario.Step{{Wait: new(d.seconds(60, 150))}}
}

// silenceRay takes the dashboard away, and then lets something happen that needs an answer, or the operator go away.
func silenceRay(d drawing, s subject) []scenario.Step {
	silence := &scenario.BreakDashboard{
		Cluster: scenario.Cluster{Of: s.ref()},
		Hang:    d.oneIn(3),
		For:     d.seconds(100, 400, 0),
	}
	meanwhile := pick(d, nil, edit(s, scenario.Set("spec.suspend", true)), []scenario.Step{{Delete: s.ref()}},
		fault(scenario.Fault{Outage: &scenario.Outage{For: d.seconds(70, 320)}}))
	return slices.Concat(
		fault(scenario.Fault{BreakDashboard: silence}),
		[]scenario.Step{{Wait: new(d.seconds(1, 8))}},
		meanwhile,
		[]scenario.Step{{Wait: new(d.seconds(40, 260, 430))}},
	)
}

// failSubmitter kills a job's submitter until it may give up.
func failSubmitter(d drawing, s subject) (steps []scenario.Step) {
	kill := &scenario.KillContainer{Pod: scenario.Pod{Pods: scenario.Pods{Of: s.ref(), Role: scenario.Submitter}}}
	if s.object.(*rayv1.RayJob).Spec.Mode() == rayv1.SidecarMode {
		kill.Role, kill.Container = scenario.Head, rayv1.SubmitterContainer
	}
	for range 1 + d.below(4) {
		steps = append(steps, scenario.Step{KillContainer: kill}, scenario.Step{Wait: new(d.seconds(2, 12, 24))})
	}
	return steps
}

func (d drawing) lenderAndBorrower() []subject {
	lender := d.rayCluster()
	return []subject{lender, d.rayJob(lender.object.GetName())}
}

// staggerStarts sometimes lets a job wait for a cluster that does not exist yet, or come to one that has a past.
func staggerStarts(d drawing, s *scenario.Scenario, subjects []subject) {
	shortenJobTimers(d, s, subjects)
	lender, borrower := subjects[0], subjects[1]
	switch d.below(4) {
	case 0:
		s.Manifests = scenario.Manifests{borrower.object}
		s.Steps = []scenario.Step{d.longPause(), {Apply: scenario.Manifests{lender.object}}}
	case 1:
		crash := []scenario.Step{{CrashHead: &scenario.Cluster{Of: lender.ref()}}}
		s.Manifests = scenario.Manifests{lender.object}
		s.Steps = slices.Concat([]scenario.Step{await(lender, "status.state", "ready")},
			pick(d, crash, crash, disrupt(d, lender)),
			[]scenario.Step{d.longPause(), {Apply: scenario.Manifests{borrower.object}}})
	case 2:
		// The job comes as a new head turns ready, which with fault tolerance the workers may not have found yet.
		if lender.cluster.GcsFaultToleranceOptions == nil && d.oneIn(2) {
			lender.cluster.GcsFaultToleranceOptions = &rayv1.GcsFaultToleranceOptions{RedisAddress: "redis:6379"}
		}
		s.Manifests = scenario.Manifests{lender.object}
		s.Steps = slices.Concat([]scenario.Step{await(lender, "status.state", "ready")}, killHead(d, lender),
			[]scenario.Step{{Wait: new(d.around(8, 20, 30))}, {Apply: scenario.Manifests{borrower.object}}})
	}
}

// suspendUnseen suspends a job just before its next child is due, while the operator's cache of jobs stands still.
func suspendUnseen(d drawing, s *scenario.Scenario, subjects []subject) {
	lag := &scenario.LagCache{Kind: "rayjob", For: d.seconds(30)}
	s.Steps = slices.Concat([]scenario.Step{{Wait: new(d.seconds(10))}}, fault(scenario.Fault{LagCache: lag}),
		edit(subjects[0], scenario.Set("spec.suspend", true)), []scenario.Step{{Wait: &lag.For}},
		edit(subjects[0], scenario.Set("spec.suspend", false)))
}
