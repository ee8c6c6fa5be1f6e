//go:build envtest

package manager_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
)

// BenchmarkVerdictOnARealAPIServer ends 200 running jobs, one after another. It times each from the moment at which Ray
// has its verdict and the submitter's exit is sent to the API server, until a watch shows the job Complete.
func BenchmarkVerdictOnARealAPIServer(b *testing.B) {
	const jobs = 200
	for _, mode := range []rayv1.SubmissionMode{rayv1.K8sJobMode, rayv1.SidecarMode} {
		b.Run(string(mode), func(b *testing.B) {
			in := shared.install(b, "", chartRules(b))
			ray := &rememberingRay{Jobs: map[string]rayJob{}}
			in.startRelay(ray)
			in.start()
			l := newLoad(b, in)
			changes := observe(b, l.watched, &rayv1.RayJob{})
			var delays []time.Duration
			for b.Loop() {
				for _, job := range l.runJobs(ray, changes, mode, len(delays), jobs) {
					exit := l.exitOfSubmitter(job)
					ended := time.Now()
					ray.end(job.Status.JobID, "SUCCEEDED")
					must(b, l.Status().Update(b.Context(), exit))
					for name := job.Name; job.Name != name || job.Status.JobDeploymentStatus != rayv1.JobDeploymentComplete; {
						job = next(l, changes)
					}
					delays = append(delays, time.Since(ended))
				}
			}
			slices.Sort(delays)
			b.ReportMetric(delays[len(delays)/2].Seconds(), "p50-s")
			b.ReportMetric(delays[len(delays)*99/100].Seconds(), "p99-s")
		})
	}
}

// runJobs creates jobs that are numbered from first, submits them, and returns them once all are running.
func (l *load) runJobs(
	ray *rememberingRay, changes <-chan *rayv1.RayJob, mode rayv1.SubmissionMode, first, count int,
) []*rayv1.RayJob {
	for i := range count {
		must(l.b, l.Create(l.b.Context(), &rayv1.RayJob{
			ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprint("j", first+i)},
			Spec:       rayv1.RayJobSpec{Entrypoint: "run", SubmissionMode: mode, RayClusterSpec: &smallCluster("", 0).Spec},
		}))
	}
	running := map[string]*rayv1.RayJob{}
	for len(running) < count {
		switch job := next(l, changes); {
		case job.Status.JobDeploymentStatus != rayv1.JobDeploymentRunning:
		case job.Status.JobStatus == rayv1.JobStatusRunning:
			running[job.Name] = job
		default:
			ray.submit(rayJob{ID: job.Status.JobID, Status: "RUNNING"})
		}
	}
	return slices.Collect(maps.Values(running))
}

// exitOfSubmitter returns the Job or the head, with the status that Kubernetes gives it when the submitter succeeds.
func (l *load) exitOfSubmitter(job *rayv1.RayJob) client.Object {
	now := metav1.Now()
	if job.Spec.Mode() == rayv1.SidecarMode {
		head := &corev1.Pod{}
		must(l.b, l.Get(l.b.Context(), client.ObjectKey{Name: job.Status.RayClusterStatus.Head.PodName}, head))
		head.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionFalse}}
		head.Status.ContainerStatuses = []corev1.ContainerStatus{{
			Name:  rayv1.SubmitterContainer,
			State: corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{FinishedAt: now}},
		}}
		return head
	}
	submitter := &batchv1.Job{}
	must(l.b, l.Get(l.b.Context(), client.ObjectKeyFromObject(job), submitter))
	submitter.Status = batchv1.JobStatus{StartTime: &now, CompletionTime: &now, Succeeded: 1}
	for _, kind := range []batchv1.JobConditionType{batchv1.JobSuccessCriteriaMet, batchv1.JobComplete} {
		submitter.Status.Conditions = append(submitter.Status.Conditions,
			batchv1.JobCondition{Type: kind, Status: corev1.ConditionTrue, LastTransitionTime: now})
	}
	return submitter
}
