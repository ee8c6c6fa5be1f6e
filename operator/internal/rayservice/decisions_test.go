package rayservice

import (
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/dashboard"
)

func TestChooseMove(t *testing.T) {
	for _, test := range []struct {
		name            string
		active, pending presence
		upgrades        bool
		want            move
	}{
		{"a new service gets a cluster under any strategy", unnamed, unnamed, false, namePending},
		{"a stored name is created", outdated, missing, true, createPending},
		{"a settled service", fitting, unnamed, true, stayOnActive},
		{"a changed spec", outdated, unnamed, true, namePending},
		{"a changed spec with upgrades off", outdated, unnamed, false, refuseUpgrade},
		{"an upgrade under way", outdated, fitting, true, pursuePending},
		{"a second change", outdated, outdated, true, dropPending},
		{"a revert", fitting, outdated, true, dropPending},
		{"a revert before the cluster was made", fitting, missing, true, dropPending},
		{"with upgrades off, the first cluster is kept", unnamed, outdated, false, pursuePending},
	} {
		if got := chooseMove(test.active, test.pending, test.upgrades); got != test.want {
			t.Errorf("%s: got move %d, want %d", test.name, got, test.want)
		}
	}
}

func TestChooseDelivery(t *testing.T) {
	const v1, v2 = "applications: [{name: a, import_path: 'v1:app'}]", "applications: [{import_path: 'v2:app', name: a}]"
	runs := func(module string, status rayv1.ApplicationState) dashboard.Serve {
		echo := json.RawMessage(`{"name": "a", "import_path": "` + module + `:app", "logging_config": {}}`)
		return dashboard.Serve{Applications: map[string]dashboard.Application{"a": {Status: status, Config: echo}}}
	}
	stored := func(accepted, sending string) ledger {
		return ledger{accepted: accepted, sending: sending, secret: &corev1.Secret{}}
	}
	for _, test := range []struct {
		name     string
		capacity *int32
		ledger   ledger
		ray      dashboard.Serve
		want     delivery
	}{
		{"a new cluster", nil, ledger{}, dashboard.Serve{}, sendConfig},
		{"a new cluster that has no capacity yet", new(int32(0)), ledger{}, dashboard.Serve{}, awaitCapacity},
		{"the end of a rollback", new(int32(0)), stored(v2, ""), runs("v2", rayv1.ApplicationRunning), sendCapacity},
		{"a settled one", nil, stored(v2, ""), runs("v2", rayv1.ApplicationRunning), delivered},
		{"an import is not interrupted", nil, stored(v2, ""), runs("v2", rayv1.ApplicationDeploying), delivered},
		{"a failure is not retried", nil, stored(v2, ""), runs("v2", rayv1.ApplicationDeployFailed), delivered},
		{"an edit", nil, stored(v1, ""), runs("v1", rayv1.ApplicationRunning), sendConfig},
		{"a head that has forgotten", nil, stored(v2, ""), dashboard.Serve{}, resendConfig},
		{"a lost answer", nil, stored(v1, v2), runs("v2", rayv1.ApplicationDeploying), noteDelivery},
		{"a lost request", nil, stored(v1, v2), runs("v1", rayv1.ApplicationRunning), resendConfig},
		{"a revert, where the edit had arrived", nil, stored(v2, v1), runs("v1", rayv1.ApplicationDeploying), sendConfig},
		{"a takeover", nil, ledger{}, runs("v2", rayv1.ApplicationRunning), noteDelivery},
		{"a new capacity", new(int32(50)), stored(v2, ""), runs("v2", rayv1.ApplicationRunning), sendCapacity},
		{"no capacity is all of it", new(int32(100)), stored(v2, ""), runs("v2", rayv1.ApplicationRunning), delivered},
	} {
		if got := chooseDelivery(parseServeConfig(v2), test.capacity, test.ledger, test.ray); got != test.want {
			t.Errorf("%s: got delivery %d, want %d", test.name, got, test.want)
		}
	}
}

func TestEveryShiftEndsWithinItsBounds(t *testing.T) {
	for surge := int32(1); surge <= 100; surge++ {
		for step := int32(1); step <= surge; step++ {
			s, taken := shift{from: share{100, 100}, surge: surge, step: step}, raiseCapacity
			for n := 0; taken != shifted; n++ {
				s, taken = s.next()
				if n > 300 || s.from.traffic > s.from.capacity || s.to.traffic > s.to.capacity ||
					s.from.traffic+s.to.traffic != 100 || s.from.capacity+s.to.capacity > 100+surge {
					t.Fatalf("after %d steps: %+v", n, s)
				}
			}
			if s.from != (share{}) || s.to != (share{100, 100}) {
				t.Fatalf("it ends at %+v", s)
			}
		}
	}
}

func TestAnInPlaceUpdateChangesOnlyWhatTheUserDid(t *testing.T) {
	spec := func(replicas, most int32, tolerations ...string) *rayv1.RayClusterSpec {
		group := rayv1.WorkerGroupSpec{GroupName: "a", Replicas: &replicas, MaxReplicas: &most}
		for _, key := range tolerations {
			group.Template.Spec.Tolerations = append(group.Template.Spec.Tolerations, corev1.Toleration{Key: key})
		}
		return &rayv1.RayClusterSpec{EnableInTreeAutoscaling: new(true), WorkerGroupSpecs: []rayv1.WorkerGroupSpec{group}}
	}
	// Running clusters carry this text across an upgrade of the operator.
	const applied = `{"groups":{"a":{"max":5,"admission":{"tolerations":[{"key":"old"}]}}}}`
	live := &rayv1.RayCluster{ObjectMeta: metav1.ObjectMeta{Annotations: map[string]string{"raykeeper.io/applied-in-place": applied}}, Spec: *spec(4, 5, "old", "queue")}
	wanted := inPlaceOf(spec(1, 8, "new"))
	wanted.merge(wanted.appliedTo(live), &live.Spec)
	if diff := cmp.Diff(spec(4, 8, "queue", "new"), &live.Spec); diff != "" {
		t.Error(diff)
	}
}
