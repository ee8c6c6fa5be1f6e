package invariant

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/raykeeper/raykeeper/sim/internal/apiserver"
	"github.com/raykeeper/raykeeper/sim/internal/kinds"
	"github.com/raykeeper/raykeeper/sim/internal/ray"
	"github.com/raykeeper/raykeeper/sim/internal/rayapi"
)

// family is an object with all that has been made for it. What excuses one family excuses no other.
type family struct {
	// root is the UID of that object. Each RayJob is a root, even if a RayCronJob made it.
	root types.UID
	// written is when the operator last changed a member, and stirred is when anybody else did.
	written, stirred time.Duration
	lastWrite        func() string
	// audited is when it was last found to be as it should, and suspected is when it was first found not to be.
	audited, suspected time.Duration
	// lostUnwatched means that the user has deleted a member of a kind that the operator does not watch.
	lostUnwatched bool
	// collected holds when the garbage collector last removed such a member, by its name.
	collected map[string]time.Duration
}

// member is what is known of any object that has ever existed.
type member struct {
	*family
	lineage
	madeBy apiserver.Actor
	// addedAnnotations holds the keys that the user has put on it.
	addedAnnotations []string
	// editedByUser means that the user has changed more than that, and updated that the operator has changed it.
	editedByUser, updated bool
	leftByKubeRay         bool
}

// memberOf returns the entry of the object that a commit is about, and makes one for a new object.
func (m *Monitor) memberOf(commit *apiserver.Commit) *member {
	obj := commit.Object()
	if m.members[obj.GetUID()] == nil {
		joined := m.familyAbove(obj)
		if joined == nil || commit.Kind == kinds.RayJob {
			joined = &family{
				root: obj.GetUID(), written: never, stirred: never, audited: never, suspected: never,
				collected: map[string]time.Duration{},
			}
			m.families = append(m.families, joined)
		}
		m.members[obj.GetUID()] = &member{family: joined, madeBy: commit.Actor}
	}
	return m.members[obj.GetUID()]
}

// familyAbove returns the family of an object's owner, or else of the cluster that it is labelled with, or nil.
func (m *Monitor) familyAbove(obj client.Object) *family {
	if owner := metav1.GetControllerOfNoCopy(obj); owner != nil && m.members[owner.UID] != nil {
		return m.members[owner.UID].family
	}
	if c := m.clusterNamed(obj.GetLabels()[rayapi.ClusterLabel]); c != nil {
		return m.familyOf(c.latest())
	}
	return nil
}

func (m *Monitor) familyOf(obj client.Object) *family { return m.members[obj.GetUID()].family }

// familyOfEvent returns the family in which something happened in Ray, or nil.
func (m *Monitor) familyOfEvent(event ray.Event) *family {
	node := event.Node
	if event.Job != nil {
		if j, _ := m.attemptOf(event.Job); j != nil {
			return m.familyOf(j.latest())
		}
		node = event.Job.Via
	}
	if node == nil || m.members[node.Cluster] == nil {
		return nil
	}
	return m.members[node.Cluster].family
}

// clustersOf returns the clusters that a family has or uses now.
func (m *Monitor) clustersOf(f *family) []*cluster {
	var found []*cluster
	if c := m.clusters.get(f.root); c != nil {
		found = append(found, c)
	} else if s := m.services.get(f.root); s != nil {
		found = append(found, s.clusters...)
	} else if j := m.jobs.get(f.root); j != nil {
		if c := m.clusterNamed(j.latest().Status.RayClusterName); c != nil {
			found = append(found, c)
		}
	}
	return found
}
