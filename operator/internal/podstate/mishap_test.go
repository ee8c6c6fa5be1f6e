package podstate_test

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/raykeeper/raykeeper/operator/internal/podstate"
)

func TestADisruptionLastsForAsLongAsRayMayRun(t *testing.T) {
	const struck, exited, endOfGrace = 100, 110, 130
	ended := corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{FinishedAt: metav1.Unix(exited, 0)}}
	for name, c := range map[string]struct {
		phase corev1.PodPhase
		ray   corev1.ContainerState
		until int64
	}{
		"Ray runs":          {corev1.PodRunning, corev1.ContainerState{Running: &corev1.ContainerStateRunning{}}, endOfGrace},
		"Ray has exited":    {corev1.PodRunning, ended, exited},
		"Ray never started": {corev1.PodFailed, corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{}}, struck},
	} {
		pod := &corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{DeletionTimestamp: new(metav1.Unix(endOfGrace, 0))},
			Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "ray"}}},
			Status: corev1.PodStatus{
				Phase:             c.phase,
				ContainerStatuses: []corev1.ContainerStatus{{Name: "ray", State: c.ray}},
				Conditions: []corev1.PodCondition{
					{Type: corev1.DisruptionTarget, Status: corev1.ConditionTrue, LastTransitionTime: metav1.Unix(struck, 0)},
				},
			},
		}
		if got := podstate.MishapOf(pod).Until.Unix(); got != c.until {
			t.Errorf("%s: the disruption lasts until %d, want %d", name, got, c.until)
		}
	}
}
