// Package shard lets several operators share a Kubernetes cluster, each taking the objects that its selector admits.
//
// A shard's caches hold only what has its label, so every child carries the label of its owner. The reconcilers know
// nothing of that. The label is put on below them (client.go), and so enters no rendering and no hash. They are shown
// an object only once its children are in the caches too (gate.go).
package shard

import (
	"fmt"
	"maps"
	"slices"

	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/raykeeper/raykeeper/operator"
	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
)

// Narrow returns caches that admit only what the selector does too.
func Narrow(kinds []operator.Cache, selector labels.Selector) []operator.Cache {
	requirements, _ := selector.Requirements()
	narrowed := slices.Clone(kinds)
	for i, kind := range narrowed {
		if isSharded(kind.Kind) {
			narrowed[i].Selector = kind.Selector.Add(requirements...)
		}
	}
	return narrowed
}

// isSharded leaves out EndpointSlices. Kubernetes copies their labels from the Service in its own time, and until then
// a service that has moved would seem to have no endpoints.
func isSharded(kind client.Object) bool {
	_, isSlice := kind.(*discoveryv1.EndpointSlice)
	return !isSlice
}

// placement is an object's shard label. A selector tells an empty value from none.
type placement struct {
	value      string
	isLabelled bool
}

func placementOf(obj metav1.Object) placement {
	value, isLabelled := obj.GetLabels()[rayv1.ShardLabel]
	return placement{value, isLabelled}
}

func (p placement) String() string {
	if !p.isLabelled {
		return "no label"
	}
	return fmt.Sprintf("label '%s'", p.value)
}

// putOn copies the labels, which obj may share with a rendering that is kept.
func (p placement) putOn(obj metav1.Object) {
	if placementOf(obj) == p {
		return
	}
	edited := labels.Merge(obj.GetLabels(), labels.Set{rayv1.ShardLabel: p.value})
	if !p.isLabelled {
		delete(edited, rayv1.ShardLabel)
	}
	obj.SetLabels(edited)
}

// asPatch returns the labels of a merge patch.
func (p placement) asPatch() map[string]*string {
	if !p.isLabelled {
		return map[string]*string{rayv1.ShardLabel: nil}
	}
	return map[string]*string{rayv1.ShardLabel: &p.value}
}

// childrenAnnotation says on each of Ray's objects where its children are. Only a settled mark is relied on.
const childrenAnnotation = rayv1.OwnPrefix + "shard-of-children"

// mark is a value of childrenAnnotation.
type mark string

func markOf(obj metav1.Object) mark { return mark(obj.GetAnnotations()[childrenAnnotation]) }

func settledMark(p placement, era Era) mark { return mark(fmt.Sprintf("%s, in era %d", p, era)) }

func movingMark(p placement) mark { return mark(fmt.Sprintf("moving to %s", p)) }

// leftMark names the version that the shard saw last, so that writing it is always a change.
func leftMark(version string) mark { return mark("left behind at version " + version) }

func (m mark) putOn(obj metav1.Object) {
	edited := map[string]string{}
	maps.Copy(edited, obj.GetAnnotations())
	edited[childrenAnnotation] = string(m)
	obj.SetAnnotations(edited)
}
