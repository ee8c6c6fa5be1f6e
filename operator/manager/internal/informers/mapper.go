package informers

import (
	"sync"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// rememberingMapper maps each kind once. The library's cache of a namespace asks on every read whether the kind has
// namespaces, and the search through all API groups for that took a tenth of the operator's CPU.
type rememberingMapper struct {
	meta.RESTMapper
	// mappings holds a *meta.RESTMapping for each schema.GroupVersionKind.
	mappings sync.Map
}

// RESTMapping remembers no failure, since a kind may yet be installed.
func (m *rememberingMapper) RESTMapping(kind schema.GroupKind, versions ...string) (*meta.RESTMapping, error) {
	if len(versions) != 1 {
		return m.RESTMapper.RESTMapping(kind, versions...)
	}
	key := kind.WithVersion(versions[0])
	if known, isKnown := m.mappings.Load(key); isKnown {
		return known.(*meta.RESTMapping), nil
	}
	mapping, err := m.RESTMapper.RESTMapping(kind, versions...)
	if err == nil {
		m.mappings.Store(key, mapping)
	}
	return mapping, err
}
