// Package rayversion says which features a spec's rayVersion has.
package rayversion

import "k8s.io/apimachinery/pkg/util/version"

// Release is the first release of Ray with some feature.
type Release struct{ major, minor uint }

// The releases that the operator tells apart.
var (
	JobMetadata    = Release{2, 6}
	TokenAuth      = Release{2, 52}
	UnifiedHealth  = Release{2, 53}
	KubernetesAuth = Release{2, 55}
	GroupPriority  = Release{2, 56}
)

// In reports whether rayVersion is this release or a later one. It is lenient, so that 2.52 and
// 3.0.0.dev0 are versions, but text that is no version has no feature.
func (r Release) In(rayVersion string) bool {
	parsed, err := version.ParseGeneric(rayVersion)
	return err == nil && parsed.AtLeast(version.MajorMinor(r.major, r.minor))
}

func (r Release) String() string { return version.MajorMinor(r.major, r.minor).String() }
