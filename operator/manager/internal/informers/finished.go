package informers

import (
	"bytes"
	"compress/flate"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	kjson "sigs.k8s.io/json"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
)

// Finished jobs pile up by the thousand, and are hardly ever read. The cache keeps their specs and statuses compressed,
// beside as much of the status as watches, metrics and cron jobs read.

// packedAnnotation holds the packedContent. No stored object has it, since the API server refuses the key.
const packedAnnotation = "packed content"

type packedContent struct {
	Spec   *rayv1.RayJobSpec   `json:"spec"`
	Status *rayv1.RayJobStatus `json:"status"`
}

// someCluster tells the watches that a packed job has a cluster of its own.
var someCluster = &rayv1.RayClusterSpec{}

// codec is pooled, because each half has tables many times the size of a job.
type codec struct {
	compressor   *flate.Writer
	decompressor io.ReadCloser
	buffer       bytes.Buffer
}

var codecs = sync.Pool{New: func() any { return &codec{} }}

func (c *codec) compress(content []byte) (string, error) {
	c.buffer.Reset()
	if c.compressor == nil {
		c.compressor, _ = flate.NewWriter(nil, flate.BestSpeed) // Only an unknown level is an error.
	}
	c.compressor.Reset(&c.buffer)
	_, err := c.compressor.Write(content)
	err = errors.Join(err, c.compressor.Close())
	return c.buffer.String(), err
}

// decompress returns bytes that are valid until the next call.
func (c *codec) decompress(packed string) ([]byte, error) {
	c.buffer.Reset()
	if c.decompressor == nil {
		c.decompressor = flate.NewReader(strings.NewReader(packed))
	} else if err := c.decompressor.(flate.Resetter).Reset(strings.NewReader(packed), nil); err != nil {
		return nil, err
	}
	_, err := c.buffer.ReadFrom(c.decompressor)
	return c.buffer.Bytes(), err
}

// pack shrinks a finished RayJob in place, and leaves any other object alone.
func pack(obj client.Object) error {
	job, isJob := obj.(*rayv1.RayJob)
	if !isJob || !job.Status.JobDeploymentStatus.Final() || job.Annotations[packedAnnotation] != "" {
		return nil
	}
	content, err := json.Marshal(packedContent{&job.Spec, &job.Status})
	if err == nil {
		err = putPacked(job, content, job.Spec.RayClusterSpec != nil)
	}
	if err != nil {
		return fmt.Errorf("packing RayJob %s: %w", job.Name, err)
	}
	return nil
}

// putPacked puts the JSON of a job's packedContent in the place of what it holds.
func putPacked(job *rayv1.RayJob, content []byte, hasOwnCluster bool) error {
	pooled := codecs.Get().(*codec)
	defer codecs.Put(pooled)
	packed, err := pooled.compress(content)
	if err != nil {
		return err
	}
	metav1.SetMetaDataAnnotation(&job.ObjectMeta, packedAnnotation, packed)
	job.Status.Conditions, job.Status.RayClusterStatus = nil, rayv1.RayClusterStatus{}
	job.Status.Message, job.Status.DashboardURL, job.Status.RayJobInfo = "", "", rayv1.RayJobInfo{}
	job.Status.JobID = ""
	for i := range job.Status.Attempts {
		attempt := &job.Status.Attempts[i]
		attempt.JobID, attempt.RayClusterName, attempt.Message, attempt.Diagnostics = "", "", "", nil
	}
	if job.Spec = (rayv1.RayJobSpec{}); hasOwnCluster {
		job.Spec.RayClusterSpec = someCluster
	}
	return nil
}

// unpack undoes pack, on a copy that the caller owns.
func unpack(obj client.Object) error {
	job, isJob := obj.(*rayv1.RayJob)
	if !isJob || job.Annotations[packedAnnotation] == "" {
		return nil
	}
	pooled := codecs.Get().(*codec)
	defer codecs.Put(pooled)
	content, err := pooled.decompress(job.Annotations[packedAnnotation])
	delete(job.Annotations, packedAnnotation)
	job.Spec, job.Status = rayv1.RayJobSpec{}, rayv1.RayJobStatus{}
	if err != nil {
		return err
	}
	return located(kjson.UnmarshalCaseSensitivePreserveInts(content, &packedContent{&job.Spec, &job.Status}), content)
}
