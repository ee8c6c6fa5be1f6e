package shard

import (
	"slices"
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
)

// claimPrefix and a shard's name make the annotation of the common Lease that holds its Claim.
const claimPrefix = "shard." + rayv1.OwnPrefix

// Claim says which objects a shard acts on.
type Claim struct {
	Shard string `json:"-"`
	// Selector is about the shard label alone.
	Selector string `json:"selector"`
	// Namespaces is empty for all.
	Namespaces []string `json:"namespaces,omitempty"`
	// Renewed is only there to change, which shows that the shard is alive.
	Renewed metav1.MicroTime `json:"renewed"`
}

// overlap returns a placement at which both shards would act on an object, if there is one.
func (c Claim) overlap(other Claim) (placement, bool) {
	own, ownFault := labels.Parse(c.Selector)
	others, othersFault := labels.Parse(other.Selector)
	if areValid := ownFault == nil && othersFault == nil; !areValid || !c.sharesANamespace(other) {
		return placement{}, false
	}
	requirements, _ := others.Requirements()
	both := own.Add(requirements...)
	for _, candidate := range telling(both) {
		var obj metav1.ObjectMeta
		if candidate.putOn(&obj); both.Matches(labels.Set(obj.Labels)) {
			return candidate, true
		}
	}
	return placement{}, false
}

func (c Claim) sharesANamespace(other Claim) bool {
	return len(c.Namespaces) == 0 || len(other.Namespaces) == 0 ||
		slices.ContainsFunc(c.Namespaces, func(name string) bool { return slices.Contains(other.Namespaces, name) })
}

// telling returns placements of which a selector admits one if it admits any: no label, the values that it names, the
// neighbours of its numbers for the sake of < and >, and a value that it cannot name.
func telling(selector labels.Selector) []placement {
	candidates := []placement{{}}
	requirements, _ := selector.Requirements()
	for _, requirement := range requirements {
		for _, value := range requirement.ValuesUnsorted() {
			candidates = append(candidates, placement{value, true})
			if number, err := strconv.Atoi(value); err == nil {
				candidates = append(candidates,
					placement{strconv.Itoa(number + 1), true}, placement{strconv.Itoa(max(number-1, 0)), true})
			}
		}
	}
	return append(candidates, placement{"<any other>", true})
}
