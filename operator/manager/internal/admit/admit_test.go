package admit

import (
	"context"
	"testing"

	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
)

func TestAShardJudgesOnlyItsOwnObjects(t *testing.T) {
	denying := admission.HandlerFunc(func(context.Context, admission.Request) admission.Response {
		return admission.Denied("a gate is off")
	})
	ofA := withinShard{denying, labels.SelectorFromSet(labels.Set{rayv1.ShardLabel: "a"})}
	for objectLabels, isAllowed := range map[string]bool{
		`{"raykeeper.io/shard": "a"}`: false, `{"raykeeper.io/shard": "b"}`: true, `null`: true,
	} {
		var request admission.Request
		request.Object.Raw = []byte(`{"metadata": {"labels": ` + objectLabels + `}}`)
		if answer := ofA.Handle(t.Context(), request); answer.Allowed != isAllowed {
			t.Errorf("%s: got %v", objectLabels, answer.Result)
		}
	}
}
