package shard

import (
	"testing"
	"time"

	"github.com/benbjohnson/clock"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes/fake"
	"k8s.io/client-go/tools/leaderelection/resourcelock"
)

func TestShardsTakeTheCommonLeaseOnlyOnceItsHolderHasFallenSilent(t *testing.T) {
	ctx, api, now := t.Context(), fake.NewSimpleClientset().CoordinationV1(), clock.NewMock()
	lockOf := func(name string) resourcelock.Interface {
		return &resourcelock.LeaseLock{LeaseMeta: metav1.ObjectMeta{Namespace: "n", Name: name}, Client: api}
	}
	heldBy := func(holder string) resourcelock.LeaderElectionRecord {
		return resourcelock.LeaderElectionRecord{
			HolderIdentity: holder, LeaseDurationSeconds: 15, RenewTime: metav1.NewTime(now.Now()),
		}
	}
	succeeds := func(what string, wanted bool, err error) {
		t.Helper()
		if (err == nil) != wanted {
			t.Fatalf("%s: got %v", what, err)
		}
	}
	whole := lockOf("common")
	a := &Lock{Interface: lockOf("a"), Common: lockOf("common"), Clock: now}
	b := &Lock{Interface: lockOf("b"), Common: lockOf("common"), Clock: now}

	succeeds("an operator without shards leads", true, whole.Create(ctx, heldBy("whole")))
	succeeds("a shard starts beside it", false, a.Create(ctx, heldBy("a")))
	now.Add(14 * time.Second)
	succeeds("it renews", true, whole.Update(ctx, heldBy("whole")))
	succeeds("the shard sees that", false, a.Create(ctx, heldBy("a")))
	now.Add(14 * time.Second)
	succeeds("the Lease has not run out", false, a.Create(ctx, heldBy("a")))
	now.Add(time.Second)
	succeeds("it has run out", true, a.Create(ctx, heldBy("a")))
	now.Add(time.Second)
	succeeds("another shard joins", true, b.Create(ctx, heldBy("b")))
	first := a.Era()
	if b.Era() != first {
		t.Errorf("the shards are in the eras %d and %d", first, b.Era())
	}

	succeeds("a shard resigns", true, b.Update(ctx, heldBy("")))
	if common, _, _ := whole.Get(ctx); common.HolderIdentity != jointHolder {
		t.Errorf("that has left the common Lease to %q", common.HolderIdentity)
	}
	succeeds("the first operator comes back", true, whole.Update(ctx, heldBy("whole")))
	succeeds("a shard that was frozen renews", false, a.Update(ctx, heldBy("a")))
	succeeds("the first operator resigns", true, whole.Update(ctx, heldBy("")))
	succeeds("the shard leads again", true, a.Update(ctx, heldBy("a")))
	if a.Era() == first {
		t.Error("the marks from before the other operator's turn would be believed")
	}
}
