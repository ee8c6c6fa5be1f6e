package simulation

import (
	"encoding/json"
	"io/fs"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/raykeeper/raykeeper/operator"
	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/config"
	"github.com/raykeeper/raykeeper/operator/dashboard"
	"github.com/raykeeper/raykeeper/operator/kube"
	"github.com/raykeeper/raykeeper/scenarios"
	"github.com/raykeeper/raykeeper/sim/internal/host"
	"github.com/raykeeper/raykeeper/sim/internal/invariant"
	"github.com/raykeeper/raykeeper/sim/internal/kernel"
	"github.com/raykeeper/raykeeper/sim/internal/scenario"
)

const (
	aCluster = "manifests: [manifests/cluster.yaml]\n"
	aJob     = "manifests: [{file: manifests/job.yaml, set: {spec.submissionMode: HTTPMode, " +
		"spec.shutdownAfterJobFinishes: true}}]\n"
	aService = "manifests: [manifests/service.yaml]\n"
	// freeze swaps in the release whose controllers do nothing.
	freeze = "steps:\n- wait: 1m\n- restartOperator: {version: frozen}\n"
)

func upgradeWith(strategy string) string {
	return "manifests: [{file: manifests/service.yaml, set: {spec.upgradeStrategy: " + strategy + "}}]\n" +
		"steps: [wait: 1m, edit: {object: rayservice/shop, set: {" + newImage + "}}, wait: 1m]"
}

func isReady(c *rayv1.RayCluster) bool { return c.Status.State == rayv1.ClusterReady }
func isRunning(j *rayv1.RayJob) bool   { return j.Status.JobStatus == rayv1.JobStatusRunning }

// Each case is a story that the real operator passes, and a wrongdoing that one property must catch.
var wrongdoings = []struct {
	want   invariant.Property
	says   string
	story  string
	doneBy host.Build
}{
	{
		"P1", "two heads", aCluster,
		rogue(isReady, func(r rogueClient, c *rayv1.RayCluster) { r.clone(r.pod(c, rayv1.HeadNode)) }),
	},
	{
		"P2", "to 3 pods", aCluster,
		rogue(isReady, func(r rogueClient, c *rayv1.RayCluster) { r.clone(r.pod(c, rayv1.WorkerNode)) }),
	},
	{
		"P3", "living pod", aCluster,
		rogue(isReady, func(r rogueClient, c *rayv1.RayCluster) { r.delete(r.pod(c, rayv1.WorkerNode)) }),
	},
	{"P3", "no cleanup was due", aJob, rogue(isReady, func(r rogueClient, c *rayv1.RayCluster) { r.delete(c) })},
	{"P4", "its user's", aCluster, rogue(isReady, func(r rogueClient, c *rayv1.RayCluster) {
		c.Spec.RayVersion = "2.55.0"
		_ = r.Client.Update(r, c)
	})},
	{
		"P5", "ran twice",
		"manifests: [{file: manifests/job.yaml, set: {spec.submissionMode: HTTPMode}}]\nsteps: [wait: 1m, crashHead: {of: " +
			"rayjob/train}, wait: 3m]",
		rogue(func(j *rayv1.RayJob) bool { return j.Status.Reason == rayv1.AppFailed }, func(r rogueClient, j *rayv1.RayJob) {
			for r.Dashboard.SubmitJob(r, dashboard.Target{Address: j.Status.DashboardURL},
				dashboard.Submission{ID: j.Status.JobID, Entrypoint: j.Spec.Entrypoint}) != nil {
				continue
			}
		}),
	},
	{
		"P6", "alive in Ray", aJob,
		rogue(isRunning, func(r rogueClient, j *rayv1.RayJob) { r.end(j, rayv1.JobDeploymentFailed) }),
	},
	{
		"P7", "and also RUNNING", aJob,
		rogue(isRunning, func(r rogueClient, j *rayv1.RayJob) { r.end(j, rayv1.JobDeploymentComplete) }),
	},
	{
		"P8", "does not declare", aJob,
		withRay(lyingRay{submit: func(job *dashboard.Submission) { job.Entrypoint += " --extra" }}),
	},
	{
		"P9", "while it was serving", aService,
		rogue(func(s *rayv1.RayService) bool { return s.Status.NumServeEndpoints > 0 },
			func(r rogueClient, s *rayv1.RayService) {
				r.delete(&rayv1.RayCluster{
					ObjectMeta: metav1.ObjectMeta{Namespace: s.Namespace, Name: s.Status.ActiveServiceStatus.RayClusterName},
				})
			}),
	},
	{
		"P10", "another cluster config", aService,
		withRay(lyingRay{deploy: json.RawMessage(`{"applications": [{"import_path": "other:app"}]}`)}),
	},
	{"P11", "same spec", aService, rogue(isReady, func(r rogueClient, c *rayv1.RayCluster) { r.clone(c) })},
	{
		"P12", "still writing",
		"manifests: [{file: manifests/cluster.yaml, set: {spec.gcsFaultToleranceOptions.redisAddress: redis}}]",
		rogue(isReady, func(r rogueClient, c *rayv1.RayCluster) {
			cleanup := r.pod(c, rayv1.HeadNode)
			cleanup.Labels[rayv1.NodeTypeLabel] = string(rayv1.RedisCleanupNode)
			r.clone(cleanup)
		}),
	},
	{
		"P22", "nobody has promoted", upgradeWith("{autoPromotionEnabled: false}"),
		rogue(func(s *rayv1.RayService) bool { return s.Status.Reason == rayv1.ReasonAwaitingPromotion },
			func(r rogueClient, s *rayv1.RayService) {
				var serve corev1.Service
				_ = r.Client.Live.Get(r, client.ObjectKey{Namespace: s.Namespace, Name: "shop-serve-svc"}, &serve)
				serve.Spec.Selector[rayv1.ClusterLabel] = s.Status.PendingServiceStatus.RayClusterName
				_ = r.Client.Update(r, &serve)
			}),
	},
	{
		"P23", "is still there", upgradeWith("{type: Recreate}"),
		rogue(func(c *rayv1.RayCluster) bool { return c.Spec.Suspend != nil }, func(r rogueClient, c *rayv1.RayCluster) {
			r.clone(c)
		}),
	},
	{"P13", "illegal name", aCluster, rogue(isReady, func(r rogueClient, c *rayv1.RayCluster) {
		_ = r.Client.Create(r, &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: c.Namespace, Name: c.Name + "-"}})
	})},
	{"P14", "ran twice", "operator: {gates: {RayCronJob: true}}\nmanifests: [manifests/cron.yaml]\nsteps: [wait: 11m]",
		rogue(isRunning, func(r rogueClient, j *rayv1.RayJob) { r.clone(j) })},
	{
		"P15", "nil pointer", aCluster,
		rogue(isReady, func(r rogueClient, c *rayv1.RayCluster) { r.delete(c.Spec.HeadGroupSpec.HeadService) }),
	},
	{"P16", "after a restart", aCluster, rogue(isReady, func(r rogueClient, c *rayv1.RayCluster) { r.stamp(c) })},
	{"P18", "ray start", aCluster, changing(func(pod *corev1.Pod) {
		for i, variable := range pod.Spec.Containers[0].Env {
			pod.Spec.Containers[0].Env[i].Value = strings.Replace(variable.Value, "52365", "52366", 1)
		}
	})},
	{"P24", "has had no event CreatedHeadPod", aCluster + "steps: [wait: 1m]",
		recording(func(kube.Event) int { return 0 }, operator.Controllers)},
	{"P24", "although nothing new has happened", anInvalidCluster, recordingWarnings(2, operator.Controllers)},
	// Without its condition the operator would repeat its warning, which P24 finds first.
	{"L14", "does not say that it is invalid", anInvalidCluster,
		recordingWarnings(0, withStatus(func(status *rayv1.RayClusterStatus) { status.Conditions = nil }))},
	{"L14", "is valid", aCluster, withStatus(func(status *rayv1.RayClusterStatus) {
		meta.RemoveStatusCondition(&status.Conditions, string(rayv1.ConditionSpecValid))
		status.Conditions = append(status.Conditions, metav1.Condition{
			Type: string(rayv1.ConditionSpecValid), Status: metav1.ConditionFalse, Reason: "Refused",
			LastTransitionTime: metav1.NewTime(kernel.Epoch),
		})
	})},
	{"L10", "before that time had run out",
		"operator: {jobCheckTimeout: 2m}\n" + aJob + "steps: [wait: 1m, breakDashboard: {of: rayjob/train}, wait: 3m]",
		misconfigured(func(cfg *config.Config) { cfg.JobCheckTimeout = time.Minute })},
	{"L10", "longer than the check timeout",
		"operator: {jobCheckTimeout: 1m}\n" + aJob + "steps: [wait: 1m, breakDashboard: {of: rayjob/train}, wait: 6m]",
		misconfigured(func(cfg *config.Config) { cfg.JobCheckTimeout = 5 * time.Minute })},
	{"hot-loop", "reconciles within", aCluster, repeating(func(r rogueClient, c *rayv1.RayCluster) { r.stamp(c) })},
	{"hot-loop", "calls", aCluster, rogue(isReady, func(r rogueClient, _ *rayv1.RayCluster) {
		for !r.Clock.Now().IsZero() {
			continue
		}
	})},
	{
		"rbac", "update pods", aCluster,
		rogue(isReady, func(r rogueClient, c *rayv1.RayCluster) { _ = r.Client.Update(r, r.pod(c, rayv1.HeadNode)) }),
	},

	{"L1", "1 usable pods instead of 2", aCluster + freeze + "- deletePod: {of: raycluster/demo, role: worker}", frozen},
	{
		"L2", "generation 1", aCluster + freeze + "- edit: {object: raycluster/demo, set: {spec.rayVersion: 2.55.0}}", frozen,
	},
	{"L3", "SUCCEEDED in Ray", aJob + freeze, frozen},
	{
		"L4", "still running",
		"manifests: [manifests/cluster.yaml, {file: manifests/shared-job.yaml, set: {spec.entrypoint: sleep infinity, " +
			"spec.activeDeadlineSeconds: 60}}]",
		withRay(lyingRay{ignoresStops: true}),
	},
	{
		"L5", "DeleteCluster is due",
		"manifests: [{file: manifests/job.yaml, set: {spec.entrypoint: sleep 1, spec.shutdownAfterJobFinishes: true, " +
			"spec.ttlSecondsAfterFinished: 120}}]\n" + freeze, frozen,
	},
	{"L6", "still being deleted", aJob + freeze + "- delete: rayjob/train", frozen},
	{"L7", "has not moved", aService, withRay(lyingRay{ignoresConfigs: true})},
	{
		"L8",
		"readyWorkerReplicas",
		aCluster,
		withStatus(func(status *rayv1.RayClusterStatus) { status.ReadyWorkerReplicas = 0 }),
	},
	{
		"L9", "Unschedulable", aCluster + "world: {capacity: 1}\nsteps: [wait: 1m]",
		withStatus(func(status *rayv1.RayClusterStatus) {
			for i := range status.Conditions {
				status.Conditions[i].Reason = "Waiting"
			}
		}),
	},
	{
		"L10", "deadline",
		"manifests: [{file: manifests/job.yaml, set: {spec.entrypoint: sleep infinity, " +
			"spec.activeDeadlineSeconds: 120}}]\n" + freeze, frozen,
	},
	{"L12", "has no owner", aCluster + freeze + "- replace: service/demo-head-svc", frozen},
	{"L13", "held by its queue", aService + freeze + "- preempt: rayservice/shop", frozen},
	{
		"L11", "waited", "manifests: [manifests/cluster.yaml, {file: manifests/cluster.yaml, set: {metadata.name: other}}]",
		repeating(func(r rogueClient, c *rayv1.RayCluster) {
			for range 2000 {
				_ = r.Client.Live.Get(r, client.ObjectKeyFromObject(c), c)
			}
		}),
	},
}

func story(t *testing.T, text string) *scenario.Scenario {
	t.Helper()
	s, err := scenario.Load("story.yaml", func(name string) ([]byte, error) {
		if name == "story.yaml" {
			return []byte(text), nil
		}
		return fs.ReadFile(scenarios.Files, name)
	})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestEachPropertyCatchesItsWrongdoing(t *testing.T) {
	for _, c := range wrongdoings {
		t.Run(string(c.want)+" "+c.says, func(t *testing.T) {
			t.Parallel()
			s := story(t, c.story)
			if innocent := Run(s, 1, Options{}); !innocent.Passed() {
				t.Fatalf("the real operator fails the story: %v", innocent.Violation)
			}
			got := Run(s, 1, Options{Build: c.doneBy}).Violation
			if got == nil || got.Property != c.want || !strings.Contains(got.Message, c.says) {
				t.Errorf("got %v", got)
			}
		})
	}
}

func TestAPassThatNeverEndsIsAViolation(t *testing.T) {
	stuck := rogue(isReady, func(rogueClient, *rayv1.RayCluster) { <-t.Context().Done() })
	got := Run(story(t, aCluster), 1, Options{Build: stuck, patience: time.Second}).Violation
	if got == nil || got.Property != "hot-loop" {
		t.Errorf("got %v", got)
	}
}

const anInvalidCluster = "manifests: [{file: manifests/cluster.yaml, " +
	"set: {'spec.workerGroupSpecs[0].minReplicas': 20}}]"
