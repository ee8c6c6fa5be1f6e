package lifecycle

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/config"
	"github.com/raykeeper/raykeeper/operator/dashboard"
	"github.com/raykeeper/raykeeper/operator/internal/timing"
)

var (
	now       = time.Date(2026, 1, 1, 1, 0, 0, 0, time.UTC)
	errBroken = errors.New("broken")
)

func ago(d time.Duration) *metav1.Time { return &metav1.Time{Time: now.Add(-d)} }

func newJob(mode rayv1.SubmissionMode) *rayv1.RayJob {
	template := corev1.PodTemplateSpec{Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "ray"}}}}
	return &rayv1.RayJob{
		ObjectMeta: metav1.ObjectMeta{Name: "train", UID: "job", Generation: 1},
		Spec: rayv1.RayJobSpec{
			Entrypoint: "run", SubmissionMode: mode,
			RayClusterSpec: &rayv1.RayClusterSpec{HeadGroupSpec: rayv1.HeadGroupSpec{Template: template}},
		},
	}
}

// readyHead returns a head in which Ray has run since a time.
func readyHead(name string, since *metav1.Time) *corev1.Pod {
	return &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Name: name, UID: types.UID(name)},
		Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "ray"}}},
		Status: corev1.PodStatus{
			Phase: corev1.PodRunning, PodIP: name + "-ip",
			Conditions: []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}},
			ContainerStatuses: []corev1.ContainerStatus{
				{Name: "ray", Ready: true, State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: *since}}},
			},
		},
	}
}

// change turns the observation of a healthy job into that of a table's case.
type change = func(*Observation)

// healthy is a job in HTTPMode that Ray has been running for nearly an hour, on a cluster of its own.
func healthy(changes ...change) *Observation {
	job := newJob(rayv1.HTTPMode)
	job.Finalizers = []string{rayv1.RayJobFinalizer}
	job.Status = rayv1.RayJobStatus{
		JobDeploymentStatus: rayv1.JobDeploymentRunning, JobStatus: rayv1.JobStatusRunning, StartTime: ago(time.Hour),
		JobID: "id", RayClusterName: "train-abcde", DashboardURL: "head:8265", ObservedGeneration: 1,
	}
	cluster := &rayv1.RayCluster{
		ObjectMeta: metav1.ObjectMeta{Name: "train-abcde", UID: "cluster"}, Spec: *job.Spec.RayClusterSpec,
		Status: rayv1.RayClusterStatus{
			State: rayv1.ClusterReady, StateTransitionTimes: map[rayv1.ClusterState]*metav1.Time{
				rayv1.ClusterReady: ago(58 * time.Minute),
			},
		},
	}
	head := readyHead("head", ago(59*time.Minute))
	o := &Observation{
		Config: new(config.Default()), Now: now, Job: job, Mode: rayv1.HTTPMode,
		Cluster: cluster, OwnCluster: cluster, Head: head, RecordedHead: head,
		Record: &Record{
			Mode: rayv1.HTTPMode, JobID: "id", Cluster: "cluster", Session: "first", Head: RunOf(head), FirstHeadIP: "head-ip",
		},
		Ray: Answer{Outcome: JobFound, Job: inRay(rayv1.JobStatusRunning)},
	}
	for _, apply := range changes {
		apply(o)
	}
	return o
}

func inRay(status rayv1.JobStatus) dashboard.Job {
	return dashboard.Job{Status: status, StartTime: ago(57 * time.Minute).Time, DriverHost: "head-ip"}
}

func in(state rayv1.JobDeploymentStatus) change {
	return func(o *Observation) { o.Job.Status.JobDeploymentStatus = state }
}

func raySays(status rayv1.JobStatus, since time.Duration) change {
	return func(o *Observation) {
		if o.Ray.Job.Status = status; status.Terminal() {
			o.Ray.Job.EndTime = ago(since).Time
		}
	}
}

func rayLacksJob(session string) change {
	return func(o *Observation) { o.Ray = Answer{Outcome: JobNotFound, Session: session} }
}

func unreachableFor(stored, seen time.Duration, failures int) change {
	return func(o *Observation) {
		o.Job.Status.JobStatusCheckFailureStartTime = ago(stored)
		o.Ray = Answer{
			Outcome: Unreachable, Outage: Failures{timing.Streak{Failures: failures, Since: ago(seen).Time}, errBroken},
		}
	}
}

func submitterIs(state SubmitterState, since time.Duration) change {
	return func(o *Observation) {
		o.Mode, o.Submitter = rayv1.K8sJobMode, Submitter{State: state, EndedAt: ago(since).Time}
	}
}

// newHead replaces the head's pod.
func newHead(since time.Duration) change {
	return func(o *Observation) { o.Head, o.RecordedHead = readyHead("second", ago(since)), nil }
}

// readyToSubmit is an attempt whose cluster has just become ready.
func readyToSubmit(o *Observation) {
	status := &o.Job.Status
	status.JobDeploymentStatus, status.JobStatus, status.DashboardURL = rayv1.JobDeploymentInitializing, "", ""
	o.Record, o.Ray, o.Session = nil, Answer{}, new("first")
}

func neverSeenInRay(o *Observation) { o.Job.Status.JobStatus = rayv1.JobStatusNew }
func withoutRecord(o *Observation)  { o.Record = nil }
func suspended(o *Observation)      { o.Job.Spec.Suspend = true }
func deleted(o *Observation)        { o.Job.DeletionTimestamp = ago(0) }
func withRetry(o *Observation)      { o.Job.Spec.BackoffLimit = new(int32(1)) }
func overdue(o *Observation)        { o.Job.Spec.ActiveDeadlineSeconds = new(int32(60)) }

func withRedis(o *Observation) {
	o.Cluster.Spec.GcsFaultToleranceOptions = &rayv1.GcsFaultToleranceOptions{}
}

func onSharedCluster(o *Observation) {
	o.OwnCluster = nil
	o.Job.Spec.JobID, o.Job.Spec.ClusterSelector = "id", map[string]string{rayv1.ClusterLabel: o.Cluster.Name}
}

var waitsThatShow = []rayv1.Reason{
	rayv1.ReasonJobIDInUse, rayv1.ReasonValidationFailed, rayv1.ReasonWorkersReconnecting,
}

// rule is one row of a table. want has the planned state, the reason of a failure or a wait, and the Steps by type.
type rule struct {
	name string
	seen *Observation
	want string
}

func checkRules(t *testing.T, rules []rule) {
	t.Helper()
	for _, rule := range rules {
		plan := Next(rule.seen)
		words := []string{string(plan.Status.JobDeploymentStatus)}
		if plan.Status.Reason != "" {
			words = append(words, string(failureReason(&plan.Status)))
		} else if slices.Contains(waitsThatShow, plan.Waiting.Reason) {
			words = append(words, string(plan.Waiting.Reason))
		}
		for _, step := range plan.Steps {
			switch step.(type) {
			case StoreStatus, KeepDiagnostics:
			default:
				words = append(words, strings.TrimPrefix(fmt.Sprintf("%T", step), "lifecycle."))
			}
		}
		if got := strings.TrimSpace(strings.Join(words, " ")); got != rule.want {
			t.Errorf("%s:\n  got  %s\n  want %s", rule.name, got, rule.want)
		}
	}
}
