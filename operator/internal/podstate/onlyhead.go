package podstate

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
)

// OnlyHeadAnnotation holds, on a cluster whose head runs a job's entrypoint, the one head that it may
// ever have, as <name>/<uid>.
const OnlyHeadAnnotation = rayv1.OwnPrefix + "only-head"

// Identity is a pod's name and UID.
type Identity struct {
	Name string
	UID  types.UID
}

// IdentityOf returns a pod's identity.
func IdentityOf(pod *corev1.Pod) Identity {
	return Identity{Name: pod.Name, UID: pod.UID}
}

// String returns the form that OnlyHeadAnnotation stores.
func (i Identity) String() string {
	return i.Name + "/" + string(i.UID)
}

// OnlyHead returns the head that a cluster has recorded as its only one.
func OnlyHead(cluster *rayv1.RayCluster) (head Identity, recorded bool) {
	name, uid, recorded := strings.Cut(cluster.Annotations[OnlyHeadAnnotation], "/")
	return Identity{Name: name, UID: types.UID(uid)}, recorded
}
