package operator

import (
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/raykeeper/raykeeper/operator/config"
)

// Controller is a reconciler and what wakes it.
type Controller struct {
	// Name is the controller's label in metrics and logs, such as "raycluster".
	Name       string
	Reconciler reconcile.Reconciler
	// Workers is the number of objects that may be reconciled at once.
	Workers int
	// Watches has the controller's own kind first. Every kind is one of Caches.
	Watches []Watch
}

// Watch turns the events of one kind into work.
type Watch struct {
	Kind client.Object
	// Keys returns the objects to reconcile when obj is added, changed or deleted. A host calls it
	// on both versions of a change, after the cache shows that change. It does not modify obj.
	Keys func(obj client.Object) []types.NamespacedName
}

// Controllers builds the controllers of one operator instance, with no memory of any earlier one.
func Controllers(_ config.Config, _ Seams) []Controller {
	return nil
}
