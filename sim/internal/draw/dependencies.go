package draw

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/sim/internal/scenario"
)

// lateDependencies has objects that name something which does not exist yet, as when a GitOps tool applies a folder.
var lateDependencies = theme{
	subjects: func(d drawing) []subject {
		return []subject{pick(d, drawing.rayCluster, drawing.rayCluster, drawing.rayService, ownJob)(d)}
	},
	prepare: withholdDependency, options: []int{0},
	actions: []action{ofPods(killHead), awaitEnd, suspend},
}

// withholdDependency lets the first subject name an object that is applied later, or never.
func withholdDependency(d drawing, s *scenario.Scenario, subjects []subject) {
	late, spec := metav1.ObjectMeta{Name: "late"}, subjects[0].cluster
	head := &spec.HeadGroupSpec.Template.Spec
	secret := &corev1.Secret{ObjectMeta: late, Data: map[string][]byte{"auth_token": []byte("a-token-that-came-late")}}
	var dependency client.Object = secret
	switch d.below(4) {
	case 0:
		if !spec.Autoscales() {
			return
		}
		head.ServiceAccountName, dependency = late.Name, &corev1.ServiceAccount{ObjectMeta: late}
	case 1:
		spec.AuthOptions = &rayv1.AuthOptions{Mode: rayv1.AuthModeToken, SecretName: &late.Name}
	default:
		pod := head
		if len(spec.WorkerGroupSpecs) > 0 && d.oneIn(2) {
			pod = &spec.WorkerGroupSpecs[0].Template.Spec
		}
		key := &corev1.SecretKeySelector{
			LocalObjectReference: corev1.LocalObjectReference{Name: late.Name}, Key: "auth_token",
		}
		pod.Containers[0].Env = append(pod.Containers[0].Env,
			corev1.EnvVar{Name: "DATA", ValueFrom: &corev1.EnvVarSource{SecretKeyRef: key}})
	}
	if !d.oneIn(4) {
		s.Steps = append(s.Steps, d.longPause(), scenario.Step{Apply: scenario.Manifests{dependency}})
	}
}
