//go:build envtest

package manager_test

import (
	"fmt"
	"os"
	"slices"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

func TestTheFuzzJobIsAdmittedUnderRestrictedPodSecurity(t *testing.T) {
	in := newInstall(t)
	shared.run(t, "kubectl label namespace "+in.namespace+" pod-security.kubernetes.io/enforce=restricted")
	manifest, err := os.ReadFile("../../deploy/fuzz-job.yaml")
	must(t, err)
	in.create(decodeAll(t, string(manifest))...)
	var job batchv1.Job
	must(t, in.Get(t.Context(), client.ObjectKey{Name: "simrun-fuzz"}, &job))
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: "part"}, Spec: job.Spec.Template.Spec}
	in.create(pod)
	if args := pod.Spec.Containers[0].Args; !slices.Contains(args, fmt.Sprint("--parts=", *job.Spec.Completions)) {
		t.Errorf("%d pods have the arguments %q", *job.Spec.Completions, args)
	}
}
