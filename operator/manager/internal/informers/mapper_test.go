package informers

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
)

func TestAMappingIsRememberedAndAFailureIsNot(t *testing.T) {
	pod, served := corev1.SchemeGroupVersion.WithKind("Pod"), meta.NewDefaultRESTMapper(nil)
	mapper := &rememberingMapper{RESTMapper: served}
	if _, err := mapper.RESTMapping(pod.GroupKind(), pod.Version); !meta.IsNoMatchError(err) {
		t.Fatalf("a kind that is not served gave %v", err)
	}
	served.Add(pod, meta.RESTScopeNamespace)
	first, err := mapper.RESTMapping(pod.GroupKind(), pod.Version)
	if err != nil {
		t.Fatal(err)
	}
	mapper.RESTMapper = meta.NewDefaultRESTMapper(nil)
	if second, err := mapper.RESTMapping(pod.GroupKind(), pod.Version); second != first {
		t.Errorf("the kind was looked up again: %v, %v", second, err)
	}
}
