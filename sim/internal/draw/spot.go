package draw

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/sim/internal/kinds"
	"github.com/raykeeper/raykeeper/sim/internal/scenario"
)

var (
	spotJobs = theme{
		subjects: only(drawing.spotJob), options: []int{0, 0, 3},
		actions: []action{disrupt, disrupt, disrupt, disruptEachAttempt, awaitEnd, killHead, changeOption},
	}
	startups = theme{
		subjects: only(drawing.impatientJob), prepare: holdStartBack, options: []int{0, 0, 3},
		actions: []action{awaitEnd, awaitEnd, awaitEnd, killWorker, suspend},
	}
	idleClusters = theme{
		subjects: drawing.idleCluster, options: []int{0, 0, 2},
		actions: []action{useBriefly, useBriefly, ofPods(silenceRay), resumeIdleCluster, awaitEnd},
	}
)

// spotJob has a failurePolicy, and an entrypoint that may need all its workers.
func (d drawing) spotJob() subject {
	s := d.rayJob("")
	spec := &s.object.(*rayv1.RayJob).Spec
	if spec.SubmissionMode == rayv1.InteractiveMode {
		spec.SubmissionMode = rayv1.HTTPMode
	}
	spec.Entrypoint = fmt.Sprintf("sh -c 'echo one; echo %s; sleep %d; exit %d'%s",
		pick(d, "two", "NCCL", "NCCL", "ray.exceptions.OutOfMemoryError"),
		pick(d, 15, 40, 40, 170), pick(d, 0, 0, 3, 42), pick(d, "", " --all-workers"))
	if d.oneIn(6) {
		spec.ActiveDeadlineSeconds, spec.BackoffLimit = new(int32(30)), new(int32(1))
	}
	switch d.below(12) {
	case 0:
		spec.RuntimeEnvYAML = unreachableWorkingDir
	case 1:
		spec.EntrypointResources = `{"rare": 1}`
	}
	limit := new(pick[int32](d, 1, 2, 12))
	rules := []rayv1.FailureRule{
		{Action: rayv1.FailureFailJob, OnExitCodes: &rayv1.ExitCodeMatch{
			Operator: pick(d, rayv1.ExitCodeIn, rayv1.ExitCodeNotIn), Values: []int32{2, 42},
		}},
		{Action: rayv1.FailureIgnore, OnMessagePattern: "NCCL|Xid", Limit: new(pick[int32](d, 1, 1, 2, 2, 11))},
		{Action: rayv1.FailureCount, OnCauses: []rayv1.AttemptCause{rayv1.CauseOutcomeUnknown, rayv1.CauseDeadlineExceeded}},
		{Action: rayv1.FailureFailJob, OnCauses: []rayv1.AttemptCause{rayv1.CauseOutOfMemory}},
		{Action: rayv1.FailureCount, OnMessagePattern: "."},
		{
			Action: pick(d, rayv1.FailureFailJob, rayv1.FailureCount), AfterSeconds: new(pick[int32](d, 20, 45)),
			OnCauses: []rayv1.AttemptCause{"ImagePullFailed", "CrashLoop", "Unschedulable", "QuotaExceeded", "PendingInRay"},
		},
	}
	rules = slices.DeleteFunc(rules, func(rayv1.FailureRule) bool { return d.oneIn(2) })
	ignore := rayv1.FailureRule{
		Action: rayv1.FailureIgnore, OnCauses: []rayv1.AttemptCause{rayv1.CauseDisrupted}, Limit: limit,
	}
	spec.FailurePolicy = &rayv1.FailurePolicy{Rules: slices.Insert(rules, d.below(len(rules)+1), ignore)}
	if d.oneIn(3) {
		spec.StartupPolicy = &rayv1.StartupPolicy{WaitFor: pick(d, rayv1.WaitForMinReplicas, rayv1.WaitForHeadReady)}
		spec.StartupPolicy.WaitForAllSeconds = pick(d, nil, new(int32(50)))
	}
	return s
}

// impatientJob has a startupPolicy, and a group of which that may need only a part.
func (d drawing) impatientJob() subject {
	s := d.rayJob("")
	spec := &s.object.(*rayv1.RayJob).Spec
	if spec.SubmissionMode == rayv1.InteractiveMode {
		spec.SubmissionMode = rayv1.HTTPMode
	}
	spec.StartupPolicy = &rayv1.StartupPolicy{
		WaitFor:           pick(d, rayv1.WaitForMinReplicas, rayv1.WaitForMinReplicas, rayv1.WaitForHeadReady),
		WaitForAllSeconds: pick(d, nil, new(int32(50))),
	}
	group := d.group("a")
	group.Replicas, group.MinReplicas, group.MaxReplicas = new(int32(2)), new(pick[int32](d, 1, 1, 2)), nil
	group.NumOfHosts = pick[int32](d, 1, 2)
	if d.oneIn(6) {
		s.cluster.HeadGroupSpec.Template.Spec.SchedulingGates = []corev1.PodSchedulingGate{{Name: "example.com/approval"}}
	}
	s.cluster.WorkerGroupSpecs, s.cluster.AutoscalerOptions = []rayv1.WorkerGroupSpec{group}, nil
	return s
}

// holdStartBack usually leaves room for the head and only some of the workers.
func holdStartBack(d drawing, s *scenario.Scenario, subjects []subject) {
	switch d.below(8) {
	case 0, 1:
		suspendUnseen(d, s, subjects)
	case 2:
		correctMistake(d, s, subjects[0])
	default:
		s.Steps = fault(scenario.Fault{SetWorld: &scenario.World{Capacity: new(scenario.Limit(2 + d.below(3)))}})
	}
}

// disrupt takes a pod away as spot capacity does.
func disrupt(d drawing, s subject) []scenario.Step {
	pod := d.podOf(s)
	return fault(pick(d,
		scenario.Fault{ReclaimNode: &scenario.ReclaimNode{Pod: pod, Notice: d.seconds(2, 30)}},
		scenario.Fault{DrainNode: &scenario.NodeFault{Pod: pod, For: d.seconds(15)}},
		scenario.Fault{LoseNode: &scenario.NodeFault{Pod: pod, For: d.seconds(70)}},
		scenario.Fault{EvictPod: &pod}, scenario.Fault{ExhaustMemory: &pod}))
}

func disruptEachAttempt(d drawing, s subject) (steps []scenario.Step) {
	head := scenario.Pod{Pods: scenario.Pods{Of: s.ref(), Role: scenario.Head}}
	for range 2 + d.below(2) {
		steps = append(steps, await(s, "status.jobStatus", "RUNNING"), fault(scenario.Fault{EvictPod: &head})[0],
			scenario.Step{Wait: new(d.seconds(12))})
	}
	return steps
}

// idleCluster is one that the operator ends, perhaps with a job that selects it.
func (d drawing) idleCluster() []subject {
	lender := d.rayCluster()
	lender.cluster.IdleTerminationOptions = &rayv1.IdleTerminationOptions{
		TimeoutSeconds: pick[int32](d, 0, 45, 90), Policy: pick(d, rayv1.IdleTerminationSuspend, rayv1.IdleTerminationDelete),
	}
	if d.oneIn(2) {
		return []subject{lender}
	}
	return []subject{lender, d.rayJob(lender.object.GetName())}
}

// useBriefly runs a job that may begin and end between two of the operator's polls.
func useBriefly(d drawing, s subject) []scenario.Step {
	if !s.is(kinds.RayCluster) {
		return nil
	}
	submit := &scenario.SubmitJob{
		Cluster: scenario.Cluster{Of: s.ref()}, ID: fmt.Sprint("by-hand-", d.below(64)),
		Entrypoint: entrypoint(pick(d, 2, 100), 0),
	}
	return []scenario.Step{{Wait: new(d.seconds(5, 35))}, {SubmitJob: submit}}
}
