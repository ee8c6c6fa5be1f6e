package shard

import (
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/raykeeper/raykeeper/operator"
	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/config"
)

// A kind that is watched and not searched for would stay behind when its owner moves.
func TestEveryKindThatIsCachedIsSearchedFor(t *testing.T) {
	cfg := config.Default()
	cfg.Gates.RayCronJob, cfg.Gates.RayClusterNetworkPolicy = true, true
	found := []string{rayv1.RayServiceKind, rayv1.RayCronJobKind}
	for _, ofOwner := range searches {
		for _, search := range ofOwner {
			for _, kind := range search.kinds {
				found = append(found, kindOf(kind))
			}
		}
	}
	for _, cache := range operator.Caches(cfg) {
		if isSharded(cache.Kind) && !slices.Contains(found, kindOf(cache.Kind)) {
			t.Errorf("no owner looks for its %ss", kindOf(cache.Kind))
		}
	}
}

func TestWhichChildrenFollowAnOwner(t *testing.T) {
	named := metav1.ObjectMeta{Name: "a", UID: "new"}
	cluster, job := &rayv1.RayCluster{ObjectMeta: named}, &rayv1.RayJob{ObjectMeta: named}
	const ofCluster, ofOrigin = rayv1.ClusterLabel, rayv1.OriginNameLabel
	for name, tc := range map[string]struct {
		owner                         client.Object
		label, controller, originKind string
		follows                       bool
	}{
		"its own, or a predecessor's":         {cluster, ofCluster, rayv1.RayClusterKind, "", true},
		"one without an owner":                {cluster, ofCluster, "", "", true},
		"one that another controller made":    {cluster, ofCluster, "ReplicaSet", "", true},
		"a service's, which selects it":       {cluster, ofCluster, rayv1.RayServiceKind, "", false},
		"a job's orphan":                      {job, ofOrigin, "", rayv1.RayJobKind, true},
		"the orphan of a namesake":            {job, ofOrigin, "", rayv1.RayServiceKind, false},
		"what a service made for its cluster": {cluster, ofOrigin, rayv1.RayClusterKind, rayv1.RayServiceKind, true},
	} {
		obj := &corev1.Service{ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{rayv1.OriginKindLabel: tc.originKind}}}
		if tc.controller != "" {
			obj.OwnerReferences = []metav1.OwnerReference{{Kind: tc.controller, Name: "a", UID: "old", Controller: new(true)}}
		}
		if follows := belongs(obj, tc.label, tc.owner); follows != tc.follows {
			t.Errorf("%s: got %t", name, follows)
		}
	}
}
