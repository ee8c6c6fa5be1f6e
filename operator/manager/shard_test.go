//go:build envtest

package manager_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	coordinationv1 "k8s.io/api/coordination/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
)

func shardedInstall(t *testing.T) *install {
	t.Helper()
	rules := chartRules(t, "shard")
	for i, rule := range rules {
		if slices.Contains(rule.Resources, "leases") && len(rule.ResourceNames) > 0 {
			rules[i].ResourceNames = append(rules[i].ResourceNames, "ray-operator-leader-a", "ray-operator-leader-rest")
		}
	}
	return installWith(t, rules)
}

var (
	shardA    = []string{"--shard-name=a"}
	shardRest = []string{"--shard-name=rest", "--shard-selector=!" + rayv1.ShardLabel}
)

// move sets an object's shard label, or removes it if the value is empty.
func (in *install) move(kind, name, shard string) {
	in.t.Helper()
	value := "null"
	if shard != "" {
		value = fmt.Sprintf("%q", shard)
	}
	patch := fmt.Appendf(nil, `{"metadata": {"labels": {%q: %s}}}`, rayv1.ShardLabel, value)
	must(in.t, in.Patch(in.t.Context(), in.awaitObject(ray, kind, name), client.RawPatch(types.MergePatchType, patch)))
}

// awaitShards waits until each object is settled in the shard that shardOf gives for its name.
func (in *install) awaitShards(shardOf func(name string) string) {
	in.t.Helper()
	in.await("the children to follow their owners", func() (err error) {
		for _, obj := range in.storedObjects() {
			label, mark := obj.GetLabels()[rayv1.ShardLabel], obj.GetAnnotations()["raykeeper.io/shard-of-children"]
			wanted := "no label, in era"
			if label != "" {
				wanted = "label '" + label + "', in era"
			}
			isSettled := obj.GetAPIVersion() != ray || strings.HasPrefix(mark, wanted)
			if obj.GetName() != "operator" && (label != shardOf(obj.GetName()) || !isSettled) {
				err = errors.Join(err, fmt.Errorf("%s %s has %q and %q", obj.GetKind(), obj.GetName(), label, mark))
			}
		}
		return err
	})
}

// identities has what would change if an object were replaced, respecified or rendered differently.
func identities(objects []unstructured.Unstructured) map[string]string {
	found := map[string]string{}
	for _, obj := range objects {
		annotations := obj.GetAnnotations()
		found[obj.GetKind()+" "+obj.GetName()] = fmt.Sprint(obj.GetUID(), obj.GetGeneration(), obj.GetDeletionTimestamp(),
			annotations["raykeeper.io/applied"], annotations["raykeeper.io/revision"], annotations[rayv1.ClusterHashAnnotation])
	}
	return found
}

func TestObjectsMoveBetweenShardsAndNothingRestarts(t *testing.T) {
	in := shardedInstall(t)
	sound := &rememberingRay{Jobs: map[string]rayJob{}, Applications: map[string][]map[string]any{}}
	ofWhole := in.startRelay(sound)
	whole := in.start()
	head := fmt.Sprintf(oneHead, "")
	in.create(example(t, "autoscaling.yaml")...)
	in.create(httpJob(t, "job", "", ""), serviceWith(t, "service", "applications: [{name: app, import_path: 'a:b'}]"),
		rayObject(t, rayv1.RayClusterKind, "lender", head),
		rayObject(t, rayv1.RayJobKind, "submitted", "{entrypoint: run, rayClusterSpec: "+head+"}"),
		rayObject(t, rayv1.RayJobKind, "guest",
			"{entrypoint: run, submissionMode: HTTPMode, clusterSelector: {ray.io/cluster: lender}}"))
	in.awaitPods(5, nil)
	in.startPods(5)
	in.awaitObject(ray, rayv1.RayJobKind, "job", `"jobStatus":"RUNNING"`)
	in.awaitObject(ray, rayv1.RayJobKind, "guest", `"jobStatus":"RUNNING"`)
	in.awaitObject("batch/v1", "Job", "submitted")
	in.awaitObject("v1", "Service", "service-serve-svc")
	ofWhole.awaitPolls(1, "service-.*/serve/")
	moveAllButTheGuest := func(shard string) {
		for _, obj := range in.storedObjects() {
			if obj.GetAPIVersion() == ray && len(obj.GetOwnerReferences()) == 0 && obj.GetName() != "guest" {
				in.move(obj.GetKind(), obj.GetName(), shard)
			}
		}
	}
	inA := func(name string) string {
		if strings.HasPrefix(name, "guest") {
			return ""
		}
		return "a"
	}

	t.Log("Shards wait for an operator without shards, and then find its unlabelled children.")
	moveAllButTheGuest("a")
	ofA := in.startRelayAs(ofWhole.user, sound)
	a := in.start(shardA...)
	a.awaitLog("an operator without shards")
	before := identities(in.storedObjects())
	if sent := ofA.matching(`^(POST|PUT|PATCH|DELETE) `); len(sent) > 0 {
		t.Errorf("beside an operator without shards, a shard sent %q", sent)
	}
	whole.terminate()
	ofRest := in.startRelayAs(ofWhole.user, sound)
	in.start(shardRest...)
	in.awaitShards(inA)
	in.awaitObject(coordinationv1.SchemeGroupVersion.String(), "Lease", "ray-operator-leader", "raykeeper-shards")
	ofA.awaitPolls(1, "jobs/job-", "service-.*/serve/")
	ofRest.awaitPolls(2, "jobs/guest-")

	t.Log("They move while both shards run.")
	moveAllButTheGuest("")
	in.awaitShards(func(string) string { return "" })
	askedByA := len(ofA.matching("/proxy/"))
	ofRest.awaitPolls(2, "jobs/job-", "service-.*/serve/")
	if asked := ofA.matching("/proxy/")[askedByA:]; len(asked) > 0 {
		t.Errorf("the old shard still sent %q", asked)
	}
	moveAllButTheGuest("a")
	in.awaitShards(inA)

	t.Log("A child that is moved alone goes back to its owner.")
	job := in.awaitObject(ray, rayv1.RayJobKind, "job", `"jobDeploymentStatus":"Running"`)
	cluster, _, _ := unstructured.NestedString(job.Object, "status", "rayClusterName")
	in.move(rayv1.RayClusterKind, cluster, "")
	in.awaitShards(inA)

	if diff := cmp.Diff(before, identities(in.storedObjects())); diff != "" {
		t.Errorf("the moves changed objects:\n%s", diff)
	}
	const harm = `^(POST|PUT) .*/proxy/|^DELETE |^POST .*/(pods|services|jobs|rayclusters)$`
	if sent := append(ofA.matching(harm), ofRest.matching(harm)...); len(sent) > 0 {
		t.Errorf("the shards sent %q", sent)
	}

	t.Log("Jobs end, also on another shard's cluster, and finalizers are removed.")
	sound.end("", "SUCCEEDED")
	in.awaitObject(ray, rayv1.RayJobKind, "guest", `"jobDeploymentStatus":"Complete"`)
	in.awaitObject(ray, rayv1.RayJobKind, "job", `"jobDeploymentStatus":"Complete"`)
	in.move(rayv1.RayJobKind, "submitted", "")
	submitted := in.awaitObject(ray, rayv1.RayJobKind, "submitted", rayv1.RayJobFinalizer)
	must(t, in.Delete(t.Context(), submitted))
	in.awaitGone(submitted)
}

func TestWhatAShardMakesHasItsLabel(t *testing.T) {
	in := shardedInstall(t)
	relay := in.startRelay(&rememberingRay{Jobs: map[string]rayJob{}})
	in.start(append(shardA, "--feature-gates=RayCronJob=true")...)
	head := fmt.Sprintf(oneHead, "")
	job := httpJob(t, "job", "", "")
	cron := rayObject(t, rayv1.RayCronJobKind, "cron", "{schedule: '@every 1s', concurrencyPolicy: Forbid, "+
		"jobTemplate: {entrypoint: run, submissionMode: HTTPMode, rayClusterSpec: "+head+"}}")
	for _, obj := range []client.Object{job, cron} {
		obj.SetLabels(map[string]string{rayv1.ShardLabel: "a"})
	}
	in.create(rayObject(t, rayv1.RayClusterKind, "other", head), job, cron)
	in.startPods(2)
	in.awaitObject(ray, rayv1.RayJobKind, "job", `"jobStatus":"RUNNING"`)
	in.awaitPods(2, client.MatchingLabels{rayv1.ShardLabel: "a"})
	if sent := relay.matching(`^PATCH .*/(pods|services)/|/other`); len(sent) > 0 {
		t.Errorf("the shard sent %q", sent)
	}

	in.start(append(shardRest, "--feature-gates=RayCronJob=true")...)
	in.move(rayv1.RayCronJobKind, "cron", "")
	in.awaitShards(func(name string) string {
		if strings.HasPrefix(name, "job") {
			return "a"
		}
		return ""
	})
	in.awaitPods(3, nil)
}
