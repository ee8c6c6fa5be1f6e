// Package admit is the optional validating webhook. It turns away at once what the reconcilers
// would report in status.
package admit

import (
	"context"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/config"
	"github.com/raykeeper/raykeeper/operator/internal/validate"
)

// Register serves the webhooks at KubeRay's paths.
func Register(server webhook.Server, scheme *runtime.Scheme, cfg *config.Config) {
	register(server, scheme, validator[*rayv1.RayCluster]{cfg, rayv1.RayClusterKind, validate.Cluster})
	register(server, scheme, validator[*rayv1.RayJob]{cfg, rayv1.RayJobKind, validate.Job})
	register(server, scheme, validator[*rayv1.RayService]{cfg, rayv1.RayServiceKind, validate.Service})
	register(server, scheme, validator[*rayv1.RayCronJob]{cfg, rayv1.RayCronJobKind, validate.CronJob})
}

func register[T client.Object](server webhook.Server, scheme *runtime.Scheme, v validator[T]) {
	server.Register("/validate-ray-io-v1-"+strings.ToLower(v.kind), admission.WithValidator[T](scheme, v))
}

type validator[T client.Object] struct {
	cfg    *config.Config
	kind   string
	faults func(*config.Config, T) field.ErrorList
}

func (v validator[T]) ValidateCreate(_ context.Context, obj T) (admission.Warnings, error) {
	return nil, v.refuse(obj, v.faults(v.cfg, obj))
}

// ValidateUpdate refuses only new faults. Otherwise an object that is already invalid could be neither
// corrected step by step, nor scaled by the autoscaler, nor relieved of its finalizer.
func (v validator[T]) ValidateUpdate(_ context.Context, old, obj T) (admission.Warnings, error) {
	before := v.faults(v.cfg, old)
	var added field.ErrorList
	var warnings admission.Warnings
	for _, fault := range v.faults(v.cfg, obj) {
		if slices.ContainsFunc(before, func(known *field.Error) bool { return known.Field == fault.Field && known.Detail == fault.Detail }) {
			warnings = append(warnings, fault.Error())
		} else {
			added = append(added, fault)
		}
	}
	return warnings, v.refuse(obj, added)
}

func (validator[T]) ValidateDelete(context.Context, T) (admission.Warnings, error) { return nil, nil }

func (v validator[T]) refuse(obj T, faults field.ErrorList) error {
	if len(faults) == 0 {
		return nil
	}
	return apierrors.NewInvalid(rayv1.GroupVersion.WithKind(v.kind).GroupKind(), obj.GetName(), faults)
}
