package settings

import (
	"cmp"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
)

// CommonLease is KubeRay's, so that the two operators never act at the same time.
const CommonLease = "ray-operator-leader"

// longestShardName leaves room for it in the names of the chart's objects.
const longestShardName = 20

// Shard is the part of the cluster's objects that this operator takes.
type Shard struct {
	// Name is empty for an operator without shards, whose Selector admits everything.
	Name     string
	Selector labels.Selector
}

// Lease names the Lease that the replicas of this operator compete for.
func (s Shard) Lease() string {
	if s.Name == "" {
		return CommonLease
	}
	return CommonLease + "-" + s.Name
}

func (s *Settings) setShard(in *input) error {
	s.Shard = Shard{Name: in.shardName, Selector: labels.Everything()}
	nameFlag, selectorFlag := in.name("shard-name"), in.name("shard-selector")
	switch isName := len(validation.IsDNS1123Label(in.shardName)) == 0 && len(in.shardName) <= longestShardName; {
	case in.shardName == "" && in.shardSelector == "":
		return nil
	case in.shardName == "":
		return fmt.Errorf("%s needs %s, which names the shard's Lease", selectorFlag, nameFlag)
	case !s.Election.Enabled:
		// Only the common Lease shows that two selectors overlap, or that an operator without shards has run meanwhile.
		return fmt.Errorf("%s needs %s, through which the shards keep out of each other's way", nameFlag,
			in.name("enable-leader-election"))
	case !isName:
		return fmt.Errorf("%s must be at most %d lower-case letters, digits and inner dashes, not %q",
			nameFlag, longestShardName, in.shardName)
	}
	selector, err := labels.Parse(cmp.Or(in.shardSelector, rayv1.ShardLabel+"="+in.shardName))
	if err != nil {
		return fmt.Errorf("%s: %q is not a label selector: %w", selectorFlag, in.shardSelector, err)
	}
	// The label is written on pods and Services, where any other key may already mean something.
	requirements, _ := selector.Requirements()
	isOfAnotherLabel := func(r labels.Requirement) bool { return r.Key() != rayv1.ShardLabel }
	if len(requirements) == 0 || slices.ContainsFunc(requirements, isOfAnotherLabel) {
		return fmt.Errorf("%s must be about the label %s alone, such as '%[2]s notin (a,b)', not %q",
			selectorFlag, rayv1.ShardLabel, in.shardSelector)
	}
	s.Shard.Selector = selector
	return nil
}
