package shard

import (
	"context"
	"errors"
	"maps"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/raykeeper/raykeeper/operator"
	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/config"
	"github.com/raykeeper/raykeeper/operator/kube"
)

func clusterAt(p placement) *rayv1.RayCluster {
	cluster := &rayv1.RayCluster{ObjectMeta: metav1.ObjectMeta{Namespace: "n", Name: "c"}}
	p.putOn(cluster)
	return cluster
}

// showing is a cache with one object, or none.
type showing struct{ obj client.Object }

func (s showing) Stored(client.Object, client.ObjectKey) client.Object { return s.obj }

// reconciling returns what a reconcile of a cluster works with.
func reconciling(t *testing.T, seen, cached, stored client.Object) (context.Context, kube.Client) {
	api := fake.NewClientBuilder().WithScheme(operator.NewScheme()).WithObjects(stored).Build()
	part := &Shard{Kinds: operator.Caches(config.Default()), Caches: showing{cached}}
	current := &subject{kind: seen, key: client.ObjectKeyFromObject(seen), cached: seen}
	return context.WithValue(t.Context(), subjectKey{}, current), part.Client(kube.NewClient(nil, api))
}

var inA, inB, nowhere = placement{"a", true}, placement{"b", true}, placement{}

func TestAShardWithASlowCacheCannotConfirmAnObjectThatHasLeft(t *testing.T) {
	for stored, isHidden := range map[placement]bool{inA: false, inB: true, nowhere: true, {"", true}: true} {
		ctx, api := reconciling(t, clusterAt(inA), clusterAt(inA), clusterAt(stored))
		err := api.Live.Get(ctx, client.ObjectKeyFromObject(clusterAt(inA)), &rayv1.RayCluster{})
		if apierrors.IsNotFound(err) != isHidden {
			t.Errorf("with %s: got %v", stored, err)
		}
	}
}

func TestABatchOfPodsEndsWhenItsClusterLeaves(t *testing.T) {
	for _, cached := range []client.Object{nil, clusterAt(inB)} {
		ctx, api := reconciling(t, clusterAt(inA), cached, clusterAt(inB))
		if err := api.Create(ctx, &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: "p"}}); !errors.Is(err, errMoved) {
			t.Errorf("got %v", err)
		}
	}
}

func TestATemplateCannotPutAPodIntoAnotherShard(t *testing.T) {
	for _, owner := range []placement{inA, nowhere} {
		ctx, api := reconciling(t, clusterAt(owner), clusterAt(owner), clusterAt(owner))
		rendered := map[string]string{rayv1.ShardLabel: "b"}
		pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: "p", Labels: rendered}}
		if err := api.Create(ctx, pod); err != nil || placementOf(pod) != owner {
			t.Errorf("for an owner with %s, got a pod with %s, and %v", owner, placementOf(pod), err)
		}
		if !maps.Equal(rendered, map[string]string{rayv1.ShardLabel: "b"}) {
			t.Errorf("the rendering has become %v", rendered)
		}
	}
}
