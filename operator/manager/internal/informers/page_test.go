package informers

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
)

func jobWith(metadata, cpu string, state rayv1.JobDeploymentStatus) string {
	return fmt.Sprintf(`{"apiVersion": "ray.io/v1", "kind": "RayJob",
		"metadata": {%s "name": "a", "annotations": {"note": "\"}, é"}, "labels": {"annotations": "b"}},
		"spec": {"entrypoint": "echo '}'", "Suspend": true, "rayClusterSpec": {"headGroupSpec": {"template":
			{"spec": {"containers": [{"name": "ray", "resources": {"limits": {"cpu": %q}}}]}}}}},
		"status": {"jobDeploymentStatus": %q, "message": "done", "jobId": "a-1", "rayClusterStatus": {"state": "ready"},
			"conditions": [{"type": "Complete"}], "attempts": [{"number": 1, "jobId": "a-1", "message": "done"}]}}`,
		metadata, cpu, state)
}

func TestAPageGivesTheJobsThatAWatchDoes(t *testing.T) {
	const deleted = `"deletionTimestamp": "2026-01-01T00:00:00Z",`
	reported := strings.Replace(jobWith("", "1e1.5", rayv1.JobDeploymentFailed),
		`{"type": "Complete"}`, `{"type": "Complete"}, {"type": "SpecValid", "status": "False"}`, 1)
	decoder := clusterDecoder()
	decoder.kind.Kind = rayv1.RayJobKind
	for name, tc := range map[string]struct {
		job                 string
		isPacked, isStandIn bool
	}{
		"finished":                {job: jobWith("", "1", rayv1.JobDeploymentComplete), isPacked: true},
		"running":                 {job: jobWith("", "1", rayv1.JobDeploymentRunning)},
		"deleted":                 {job: jobWith(deleted, "1", rayv1.JobDeploymentFailed)},
		"too costly":              {job: jobWith("", "1e-999999999", rayv1.JobDeploymentFailed), isStandIn: true},
		"reported as undecodable": {job: reported, isStandIn: true},
		"deleted and undecodable": {job: jobWith(deleted, "1e1.5", rayv1.JobDeploymentFailed), isStandIn: true},
	} {
		page, err := decoder.decodeJobs(`{"items": [` + tc.job + `], "metadata": {"continue": "next"}}`)
		if err != nil || page.Continue != "next" {
			t.Fatalf("%s: got %v and %v", name, page, err)
		}
		listed := &page.Items[0]
		isPacked, isStandIn := listed.Annotations[packedAnnotation] != "", DecodingFault(listed) != ""
		if isPacked != tc.isPacked || isStandIn != tc.isStandIn {
			t.Errorf("%s: is packed: %t, is a stand-in: %t", name, isPacked, isStandIn)
		}
		decoded, _, err := decoder.Decode([]byte(tc.job), nil, nil)
		if err != nil {
			t.Fatal(err)
		}
		watched := decoded.(*rayv1.RayJob)
		want := cachedAndRead(t, watched, func(*rayv1.RayJob) error { return nil })
		for _, job := range []*rayv1.RayJob{listed, watched} {
			if diff := cmp.Diff(want, cachedAndRead(t, job, func(job *rayv1.RayJob) error { return pack(job) })); diff != "" {
				t.Errorf("%s: %s", name, diff)
			}
		}
	}
}

// cachedAndRead returns the JSON of what a reconciler would get.
func cachedAndRead(t *testing.T, job *rayv1.RayJob, shrink func(*rayv1.RayJob) error) string {
	t.Helper()
	job = job.DeepCopy()
	job.TypeMeta = metav1.TypeMeta{}
	if err := shrink(job); err != nil {
		t.Fatal(err)
	}
	if err := unpack(job); err != nil {
		t.Fatal(err)
	}
	encoded, err := json.Marshal(job)
	if err != nil {
		t.Fatal(err)
	}
	return string(encoded)
}

func TestWhatKubectlKeepsOfAFinishedJobIsNotDecoded(t *testing.T) {
	job := strings.Replace(jobWith(`"managedFields": [{"manager": "kubectl"}],`, "1", rayv1.JobDeploymentComplete),
		`"note"`, `"kubectl.kubernetes.io/last-applied-configuration"`, 1)
	page, err := clusterDecoder().decodeJobs(`{"metadata": {}, "items": [` + job + `]}`)
	if err != nil || len(page.Items[0].Annotations) != 1 || page.Items[0].ManagedFields != nil {
		t.Errorf("got %v and %v", page, err)
	}
}

func TestAnAnswerThatIsNoListIsAnError(t *testing.T) {
	for _, answer := range []string{"", "<html>", `{"items": [{"kind": "RayJob"`} {
		if page, err := clusterDecoder().decodeJobs(answer); err == nil {
			t.Errorf("%q gave %v", answer, page)
		}
	}
}
