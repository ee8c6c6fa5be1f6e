package preflight

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"

	"github.com/raykeeper/raykeeper/sim/internal/crdschema"
	"github.com/raykeeper/raykeeper/sim/internal/kinds"
)

// prunedBySwap prunes a copy with the API server's own code. A status is left out, since it is written afresh.
func prunedBySwap(obj Object) ([]string, error) {
	stored, err := crdschema.Of(kinds.Of(obj.Typed))
	if err != nil {
		return nil, err
	}
	paths := pruning.PruneWithOptions(obj.Stored.DeepCopy().Object, stored.Structure, true,
		schema.UnknownFieldPathOptions{TrackUnknownFieldPaths: true})
	return slices.DeleteFunc(paths, func(path string) bool {
		return strings.HasPrefix(path, "status.") || strings.HasSuffix(path, ".metadata.creationTimestamp")
	}), nil
}

// missingFrom returns the paths of the fields of a JSON value that another lacks.
func missingFrom(path string, whole, pruned any) []string {
	var missing []string
	switch whole := whole.(type) {
	case map[string]any:
		kept, _ := pruned.(map[string]any)
		for _, key := range slices.Sorted(maps.Keys(whole)) {
			if _, has := kept[key]; has {
				missing = append(missing, missingFrom(path+"."+key, whole[key], kept[key])...)
			} else {
				missing = append(missing, path+"."+key)
			}
		}
	case []any:
		kept, _ := pruned.([]any)
		for i := range min(len(whole), len(kept)) {
			missing = append(missing, missingFrom(fmt.Sprintf("%s[%d]", path, i), whole[i], kept[i])...)
		}
	}
	return missing
}
