package manager

import (
	"context"
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/raykeeper/raykeeper/operator"
	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/internal/apiwrite"
	"github.com/raykeeper/raykeeper/operator/internal/conditions"
	"github.com/raykeeper/raykeeper/operator/kube"
	"github.com/raykeeper/raykeeper/operator/manager/internal/informers"
)

// undecodable is one version of an object that the caches could not decode.
type undecodable struct {
	client.ObjectKey
	kind, resourceVersion, fault string
}

// ownFinalizers are those that only this operator would remove.
var ownFinalizers = []string{
	rayv1.RedisCleanupFinalizer, rayv1.IdleTerminationFinalizer, rayv1.RayJobFinalizer, rayv1.RayServiceFinalizer,
}

// addUndecodable adds the controller that does what the reconcilers cannot for such an object: it
// says so in its status, and lets it be deleted.
func addUndecodable(mgr manager.Manager, caches *informers.Set, seams operator.Seams) error {
	// It reads into no Go type, and has to get past the guard of the reconcilers' client.
	seams.Client.Live = kube.NewClient(caches, mgr.GetClient()).Live
	running, err := controller.NewTyped("undecodable", mgr, controller.TypedOptions[undecodable]{
		Reconciler: reconcile.TypedFunc[undecodable](func(ctx context.Context, found undecodable) (reconcile.Result, error) {
			return reconcile.Result{}, client.IgnoreNotFound(found.reconcile(ctx, seams))
		}),
	})
	if err != nil {
		return err
	}
	for kind, example := range rayKinds {
		enqueue := handler.TypedEnqueueRequestsFromMapFunc(func(_ context.Context, obj client.Object) []undecodable {
			if fault := informers.DecodingFault(obj); fault != "" {
				return []undecodable{{client.ObjectKeyFromObject(obj), kind, obj.GetResourceVersion(), fault}}
			}
			return nil
		})
		for _, informer := range caches.Of(example) {
			events := &source.TypedInformer[client.Object, undecodable]{Informer: informer, Handler: enqueue}
			if err := running.Watch(namedSource[undecodable]{events, example}); err != nil {
				return err
			}
		}
	}
	return running.Watch(lateFaults(caches))
}

// lateFaults has the finished jobs that turn out to be undecodable when their reconciler reads them. One that is read
// before this source has started is not missed, because its reconciler tries again.
func lateFaults(caches *informers.Set) source.TypedFunc[undecodable] {
	return func(_ context.Context, queue workqueue.TypedRateLimitingInterface[undecodable]) error {
		caches.OnLateFault(func(job client.Object, fault string) {
			queue.Add(undecodable{client.ObjectKeyFromObject(job), rayv1.RayJobKind, job.GetResourceVersion(), fault})
		})
		return nil
	}
}

func (u undecodable) reconcile(ctx context.Context, seams operator.Seams) error {
	obj := &unstructured.Unstructured{}
	obj.SetGroupVersionKind(rayv1.GroupVersion.WithKind(u.kind))
	if err := seams.Client.Live.Get(ctx, u.ObjectKey, obj); err != nil || obj.GetResourceVersion() != u.resourceVersion {
		return err
	}
	managedBy, isSet, _ := unstructured.NestedString(obj.Object, "spec", "managedBy")
	if isSet && !rayv1.IsOperatorManaged(&managedBy) {
		return nil
	}
	if obj.GetDeletionTimestamp() != nil {
		return u.release(ctx, seams, obj)
	}
	return u.report(ctx, seams, obj)
}

func (u undecodable) report(ctx context.Context, seams operator.Seams, obj *unstructured.Unstructured) error {
	var status struct {
		Conditions []metav1.Condition `json:"conditions"`
	}
	stored, _, _ := unstructured.NestedMap(obj.Object, "status")
	if runtime.DefaultUnstructuredConverter.FromUnstructured(stored, &status) != nil {
		status.Conditions = nil
	}
	message := conditions.Shorten("Nothing is done for this object until it can be decoded: "+u.fault,
		conditions.MessageLimit)
	if known := conditions.Find(status.Conditions, rayv1.ConditionSpecValid); known != nil && known.Message == message {
		return nil
	}
	conditions.Writer{List: &status.Conditions, Generation: obj.GetGeneration(), Now: seams.Clock.Now()}.
		Set(rayv1.ConditionSpecValid, false, rayv1.ReasonValidationFailed, message)
	edited, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&status)
	if err != nil {
		return err
	}
	delete(stored, "conditions")
	maps.Copy(edited, stored)
	u.warn(seams, obj, kube.ActionValidate, message)
	obj.Object["status"] = edited
	return seams.Client.UpdateStatus(ctx, obj)
}

func (u undecodable) release(ctx context.Context, seams operator.Seams, obj *unstructured.Unstructured) error {
	kept := slices.DeleteFunc(obj.GetFinalizers(), func(name string) bool {
		return slices.Contains(ownFinalizers, name)
	})
	if len(kept) == len(obj.GetFinalizers()) {
		return nil
	}
	u.warn(seams, obj, kube.ActionCleanup,
		"The object cannot be decoded, so it is deleted without stopping a job in Ray or erasing keys from Redis")
	patch := apiwrite.Metadata{ResourceVersion: u.resourceVersion, Finalizers: &kept}.Patch()
	return seams.Client.Patch(ctx, obj, patch)
}

func (u undecodable) warn(seams operator.Seams, obj client.Object, action kube.Action, note string) {
	seams.Events.Record(strings.ToLower(u.kind)+"-controller", obj,
		kube.Event{Type: kube.Warning, Reason: "Invalid" + u.kind + "Spec", Action: action, Note: note})
}
