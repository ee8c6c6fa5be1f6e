package informers

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"sync"

	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/client-go/rest"

	"github.com/raykeeper/raykeeper/internal/limits"
	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
)

// A list of jobs is mostly finished ones, and decoding those in full would take most of the start-up. So a page is cut
// up without being decoded, and a finished job's spec is packed as the API server sent it.

// decodedAtOnce is small, because one job within the limits can take tens of megabytes to decode.
const decodedAtOnce = 2

// pageBuffers spares each page the growing of a buffer to megabytes.
var pageBuffers = sync.Pool{New: func() any { return &bytes.Buffer{} }}

// listJobs makes the request for a page of RayJobs.
func (t tolerant) listJobs(ctx context.Context, request *rest.Request) (runtime.Object, error) {
	body, err := request.Stream(ctx)
	if err != nil {
		return nil, err
	}
	defer body.Close()
	page := pageBuffers.Get().(*bytes.Buffer)
	defer pageBuffers.Put(page)
	page.Reset()
	if _, err := page.ReadFrom(body); err != nil {
		return nil, fmt.Errorf("reading a page of RayJobs: %w", err)
	}
	return t.decodeJobs(page.String())
}

// decodeJobs trusts the API server to have written valid JSON.
func (t tolerant) decodeJobs(page string) (*rayv1.RayJobList, error) {
	var items []gjson.Result
	var metadata string
	for key, value := range gjson.Parse(page).ForEach {
		switch key.Str {
		case "items":
			items = value.Array()
		case "metadata":
			metadata = value.Raw
		}
	}
	list := &rayv1.RayJobList{Items: make([]rayv1.RayJob, len(items))}
	if err := json.Unmarshal([]byte(metadata), &list.ListMeta); err != nil {
		return nil, fmt.Errorf("decoding the metadata of a page of RayJobs: %w", err)
	}
	var decoding errgroup.Group
	decoding.SetLimit(decodedAtOnce)
	for i, item := range items {
		decoding.Go(func() error { return t.decodeJob(item, &list.Items[i]) })
	}
	return list, decoding.Wait()
}

func (t tolerant) decodeJob(item gjson.Result, into *rayv1.RayJob) error {
	if decodePacked(item, into) {
		return nil
	}
	decoded, _, err := t.Decode([]byte(item.Raw), &t.kind, nil)
	if err != nil {
		return err
	}
	job, isJob := decoded.(*rayv1.RayJob)
	if !isJob {
		return fmt.Errorf("a page of RayJobs holds a %T", decoded)
	}
	*into = *job
	return nil
}

// decodePacked gives a finished job the form that pack would, or reports that the item has to be decoded in full.
func decodePacked(item gjson.Result, job *rayv1.RayJob) bool {
	var metadata, spec, status gjson.Result
	for key, value := range item.ForEach {
		switch key.Str {
		case "metadata":
			metadata = value
		case "spec":
			spec = value
		case "status":
			status = value
		}
	}
	if !rayv1.JobDeploymentStatus(status.Get("jobDeploymentStatus").Str).Final() || !spec.IsObject() {
		return false
	}
	content := fmt.Appendf(nil, `{"spec":%s,"status":%s}`, spec.Raw, status.Raw)
	isDecoded := limits.CheckCost(content) == nil &&
		utiljson.Unmarshal(without(metadata, isNeverRead), &job.ObjectMeta) == nil &&
		utiljson.Unmarshal(without(status, isOnlyPacked), &job.Status) == nil
	// Only a full decoding gives a stand-in for a spec that does not fit the Go types. Such a job has to be let go when
	// it is deleted, and to be counted as invalid once it has been reported.
	needsFullDecoding := job.DeletionTimestamp != nil || isReportedInvalid(status)
	if !isDecoded || needsFullDecoding {
		return false
	}
	return putPacked(job, content, spec.Get("rayClusterSpec").IsObject()) == nil
}

func isReportedInvalid(status gjson.Result) bool {
	const ofSpecValid = `conditions.#(type=="` + string(rayv1.ConditionSpecValid) + `").status`
	return status.Get(ofSpecValid).Str == string(corev1.ConditionFalse)
}

func isNeverRead(key string) bool {
	return key == "managedFields" || key == corev1.LastAppliedConfigAnnotation
}

func isOnlyPacked(key string) bool { return key == "conditions" || key == "rayClusterStatus" }

// without returns a JSON object less some of its keys, and less those of its annotations.
func without(object gjson.Result, isDropped func(key string) bool) []byte {
	kept := []byte{'{'}
	for key, value := range object.ForEach {
		if isDropped(key.Str) {
			continue
		}
		if len(kept) > 1 {
			kept = append(kept, ',')
		}
		kept = append(append(kept, key.Raw...), ':')
		if key.Str == "annotations" {
			kept = append(kept, without(value, isDropped)...)
		} else {
			kept = append(kept, value.Raw...)
		}
	}
	return append(kept, '}')
}
