// Package admit has the optional admission webhooks. The validating ones turn away at once what the reconcilers
// would report in status. The mutating one gives a worker the labels of its node.
package admit

import (
	"context"
	"encoding/json"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/raykeeper/raykeeper/internal/limits"
	"github.com/raykeeper/raykeeper/operator"
	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/config"
	"github.com/raykeeper/raykeeper/operator/internal/validate"
)

// Register serves the webhooks at KubeRay's paths. They leave the objects of other shards to those, whose settings may
// differ.
func Register(
	server webhook.Server, scheme *runtime.Scheme, cfg *config.Config, shard labels.Selector, seams operator.Seams,
) {
	register(server, scheme, shard, validator[*rayv1.RayCluster]{cfg, rayv1.RayClusterKind, validate.Cluster})
	register(server, scheme, shard, validator[*rayv1.RayJob]{cfg, rayv1.RayJobKind, validate.Job})
	register(server, scheme, shard, validator[*rayv1.RayService]{cfg, rayv1.RayServiceKind, validate.Service})
	register(server, scheme, shard, validator[*rayv1.RayCronJob]{cfg, rayv1.RayCronJobKind, validate.CronJob})

	server.Register("/mutate-v1-pod-binding", &admission.Webhook{
		Handler: nodeLabeler{cfg, shard, seams.Client.Live, seams.Events, admission.NewDecoder(scheme)},
	})
	// Workers are rendered complete, so there is nothing to change. But where only the image was swapped, KubeRay's
	// webhook configuration still calls this path, and would refuse every worker if it did not answer.
	server.Register("/mutate-v1-pod", &admission.Webhook{
		Handler: admission.HandlerFunc(func(context.Context, admission.Request) admission.Response {
			return admission.Allowed("")
		}),
	})
}

func register[T client.Object](server webhook.Server, scheme *runtime.Scheme, shard labels.Selector, v validator[T]) {
	hook := admission.WithValidator[T](scheme, v)
	hook.Handler = withinShard{withinLimits{hook.Handler}, shard}
	server.Register("/validate-ray-io-v1-"+strings.ToLower(v.kind), hook)
}

// withinShard allows what belongs to another shard.
type withinShard struct {
	admission.Handler
	shard labels.Selector
}

func (h withinShard) Handle(ctx context.Context, request admission.Request) admission.Response {
	var obj metav1.PartialObjectMetadata
	hasLabelsToMatch := !h.shard.Empty() && json.Unmarshal(request.Object.Raw, &obj) == nil
	if hasLabelsToMatch && !h.shard.Matches(labels.Set(obj.Labels)) {
		return admission.Allowed("")
	}
	return h.Handler.Handle(ctx, request)
}

// withinLimits keeps from the decoder what would cost too much.
type withinLimits struct{ admission.Handler }

func (h withinLimits) Handle(ctx context.Context, request admission.Request) admission.Response {
	// An object that was stored before the webhook was has to be corrected, or relieved of its finalizer.
	if err := limits.CheckCost(request.OldObject.Raw); err != nil {
		return admission.Allowed("").WithWarnings(err.Error())
	}
	if err := limits.CheckCost(request.Object.Raw); err != nil {
		return admission.Denied(err.Error())
	}
	return h.Handler.Handle(ctx, request)
}
