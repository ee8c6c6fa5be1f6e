package podstate_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/raykeeper/raykeeper/operator/internal/podstate"
)

func TestSharingChangesNoPod(t *testing.T) {
	for name, test := range map[string]struct {
		edit             func(*corev1.Pod)
		sharesContainers bool
	}{
		"equal":          {func(*corev1.Pod) {}, true},
		"annotation":     {func(p *corev1.Pod) { p.Annotations["a"] = "2" }, true},
		"owner":          {func(p *corev1.Pod) { p.OwnerReferences[0].UID = "2" }, true},
		"init container": {func(p *corev1.Pod) { p.Spec.InitContainers = []corev1.Container{{Name: "wait"}} }, true},
		"name":           {func(p *corev1.Pod) { p.Spec.Containers[0].Name = "other" }, false},
		"image":          {func(p *corev1.Pod) { p.Spec.Containers[0].Image = "other" }, false},
		"Ray's mark": {func(p *corev1.Pod) {
			p.Spec.Containers[0].Env = []corev1.EnvVar{{Name: podstate.StartCommandEnv}}
		}, false},
		"restart policy": {func(p *corev1.Pod) {
			p.Spec.Containers[0].RestartPolicy = new(corev1.ContainerRestartPolicyAlways)
		}, false},
	} {
		first := &corev1.Pod{Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "ray", Image: "ray"}}}}
		first.Annotations, first.OwnerReferences = map[string]string{"a": "1"}, []metav1.OwnerReference{{UID: "1"}}
		second := first.DeepCopy()
		test.edit(second)
		podstate.Trim(second)
		want := second.DeepCopy()

		var siblings podstate.Siblings
		siblings.Share(first)
		siblings.Share(second)
		if diff := cmp.Diff(want, second); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
		if shares := &first.Spec.Containers[0] == &second.Spec.Containers[0]; shares != test.sharesContainers {
			t.Errorf("%s: sharing the containers is %t", name, shares)
		}
	}
}
