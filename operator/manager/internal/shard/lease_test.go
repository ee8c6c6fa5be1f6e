package shard

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/benbjohnson/clock"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes/fake"
	coordinationclient "k8s.io/client-go/kubernetes/typed/coordination/v1"
	"k8s.io/client-go/tools/leaderelection/resourcelock"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
)

// shardLock takes a selector without its key.
func shardLock(api coordinationclient.LeasesGetter, now clock.Clock, name, selector string) *Lock {
	return &Lock{
		Interface: &resourcelock.LeaseLock{LeaseMeta: metav1.ObjectMeta{Namespace: "n", Name: name}, Client: api},
		Leases:    api.Leases("n"), Common: "common", Clock: now,
		Claim: Claim{Shard: name, Selector: rayv1.ShardLabel + selector},
	}
}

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
	a, b := shardLock(api, now, "a", "=a"), shardLock(api, now, "b", "=b")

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
	succeeds("the shard goes on with what it remembers", false, a.Update(ctx, heldBy("a")))
	a = shardLock(api, now, "a", "=a")
	_, _, err := a.Get(ctx)
	succeeds("it starts afresh and leads again", true, errors.Join(err, a.Update(ctx, heldBy("a"))))
	if a.Era() == first {
		t.Error("the marks from before the other operator's turn would be believed")
	}
}

func TestAShardWaitsWhileAnotherSelectsSomeOfItsObjects(t *testing.T) {
	ctx, api, now := t.Context(), fake.NewSimpleClientset().CoordinationV1(), clock.NewMock()
	held := resourcelock.LeaderElectionRecord{HolderIdentity: "a replica", LeaseDurationSeconds: 15}
	waitsFor := func(what, rival string, err error) {
		t.Helper()
		if (err == nil) != (rival == "") || err != nil && !strings.Contains(err.Error(), "the shard "+rival) {
			t.Fatalf("%s: got %v", what, err)
		}
	}
	rest, a := shardLock(api, now, "rest", " notin (b)"), shardLock(api, now, "a", "=a")

	waitsFor("the first shard starts", "", rest.Create(ctx, held))
	waitsFor("one with other objects starts", "", shardLock(api, now, "b", "=b").Create(ctx, held))
	waitsFor("one with some of the first's starts", "rest", a.Create(ctx, held))
	now.Add(14 * time.Second)
	waitsFor("the first renews", "", rest.Update(ctx, held))
	now.Add(14 * time.Second)
	waitsFor("the last sees that", "rest", a.Create(ctx, held))
	now.Add(15 * time.Second)
	waitsFor("the first has fallen silent", "", a.Create(ctx, held))
	waitsFor("it thaws", "a", rest.Update(ctx, held))
	rest.Claim.Selector = rayv1.ShardLabel + " notin (a,b)"
	waitsFor("its selector is corrected", "", rest.Update(ctx, held))
	waitsFor("the last renews", "", a.Update(ctx, held))
}

func TestAShardStartsAfreshIfTheCommonLeaseIsDeleted(t *testing.T) {
	ctx, api, now := t.Context(), fake.NewSimpleClientset().CoordinationV1(), clock.NewMock()
	held := resourcelock.LeaderElectionRecord{HolderIdentity: "a replica", LeaseDurationSeconds: 15}
	a := shardLock(api, now, "a", "=a")
	if err := errors.Join(a.Create(ctx, held), a.Leases.Delete(ctx, a.Common, metav1.DeleteOptions{})); err != nil {
		t.Fatal(err)
	}
	first := a.Era()
	now.Add(time.Second)
	if err := a.Update(ctx, held); !errors.Is(err, errEraIsOver) || a.Era() != first {
		t.Errorf("got %v, and the era %d after %d", err, a.Era(), first)
	}
}
