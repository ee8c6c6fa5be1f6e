package draw

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/sim/internal/rayapi"
)

// This file finds the valid specs that cannot work as they ask, which no story uses.

// meetsItsOwnRecord finds a job whose next attempt would take the outcome of the last from the user's claim. The
// operator only warns of that.
func meetsItsOwnRecord(obj client.Object) bool {
	job, isJob := obj.(*rayv1.RayJob)
	if !isJob || !usesRocksDB(job.Spec.RayClusterSpec) {
		return false
	}
	storage := job.Spec.RayClusterSpec.GcsFaultToleranceOptions.Storage
	hasFixedID := job.Spec.JobID != "" || job.Spec.Mode() == rayv1.InteractiveMode
	return hasFixedID && storage != nil && storage.ClaimName != ""
}

// switchesOffItsToken finds a spec that contradicts itself, of which the operator only warns.
func switchesOffItsToken(obj client.Object) bool {
	spec := rayapi.ClusterSpec(obj)
	setsMode := func(template corev1.PodTemplateSpec) bool {
		return slices.ContainsFunc(template.Spec.Containers[0].Env, func(variable corev1.EnvVar) bool {
			return variable.Name == "RAY_AUTH_MODE"
		})
	}
	return spec != nil && spec.UsesTokenAuth() && (setsMode(spec.HeadGroupSpec.Template) ||
		slices.ContainsFunc(spec.WorkerGroupSpecs, func(g rayv1.WorkerGroupSpec) bool { return setsMode(g.Template) }))
}
