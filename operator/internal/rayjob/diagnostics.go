package rayjob

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/dashboard"
	"github.com/raykeeper/raykeeper/operator/internal/apiwrite"
	"github.com/raykeeper/raykeeper/operator/internal/child"
	"github.com/raykeeper/raykeeper/operator/internal/conditions"
	"github.com/raykeeper/raykeeper/operator/internal/diagnostics"
	"github.com/raykeeper/raykeeper/operator/internal/podstate"
	"github.com/raykeeper/raykeeper/operator/internal/rayjob/lifecycle"
	"github.com/raykeeper/raykeeper/operator/internal/reconciler"
)

const (
	// collectingTime is the time after which no further read is begun, since the attempt's GPUs wait for all of them.
	collectingTime = 8 * time.Second
	podsDescribed  = 20
	logsRead       = 3
	linesOfAPod    = 30
	missingLimit   = 512
)

var (
	errOutOfTime = errors.New("the time for collecting had run out")
	errNoReader  = errors.New("this operator cannot read it")
	errNoCopy    = errors.New("the head cannot be asked, and no submitter has a copy")
)

// collector gathers the diagnostics of one attempt.
type collector struct {
	*reconciliation
	deadline time.Time
	missing  []string
	// submitters holds the pods of the submitter's Job, oldest first.
	submitters []corev1.Pod
}

// keepDiagnostics fails only for a job that is stale, which must leave no Secret for an end that is not stored.
func (r *reconciliation) keepDiagnostics(ctx context.Context, step lifecycle.KeepDiagnostics) error {
	if err := r.Confirm(ctx); errors.Is(err, reconciler.ErrStale) {
		return err
	}
	c := &collector{reconciliation: r, deadline: r.Now().Add(collectingTime)}
	if r.seen.Submitter.Job != nil {
		var err error
		c.submitters, err = r.submitterPods(ctx)
		c.miss("the submitter's pods", err)
	}
	secret := step.Secret.DeepCopy()
	secret.Data = map[string][]byte{
		diagnostics.DriverLogKey: []byte(diagnostics.Tail(c.driverLog(ctx, step), diagnostics.DriverLogLimit)),
		diagnostics.PodsKey:      []byte(diagnostics.Tail(c.failedPods(ctx), diagnostics.TextLimit)),
		diagnostics.WarningsKey:  []byte(c.warnings(ctx)),
	}
	secret.Annotations = map[string]string{generationAnnotation: strconv.FormatInt(r.Object.Generation, 10)}
	err := r.storeDiagnostics(ctx, secret)
	if err != nil && !apiwrite.Refused(err) {
		err = r.storeDiagnostics(ctx, secret)
	}
	kept := rayv1.KeptDiagnostics{SecretName: secret.Name}
	if err != nil {
		kept.SecretName, c.missing = "", []string{"everything: " + err.Error()}
	}
	kept.Missing = conditions.Shorten(strings.Join(c.missing, "; "), missingLimit)
	lifecycle.NoteDiagnostics(&r.Object.Status, kept)
	return nil
}

// generationAnnotation holds, on the Secret, the generation of the job whose attempt was ending.
const generationAnnotation = rayv1.OwnPrefix + "job-generation"

// storeDiagnostics may find the Secret of a reconcile whose status was lost, and which had more left to read. But if
// the job has been edited since, that end may have been called off, as a suspension can be, and the attempt has run
// on.
func (r *reconciliation) storeDiagnostics(ctx context.Context, secret *corev1.Secret) error {
	stored, err := child.Create(ctx, &r.Context, "", secret)
	if err != nil || stored.Annotations[generationAnnotation] == secret.Annotations[generationAnnotation] {
		return err
	}
	if !metav1.IsControlledBy(stored, r.Object) {
		return child.NameTaken(stored)
	}
	data := maps.Clone(secret.Data)
	for key, earlier := range stored.Data {
		if len(data[key]) == 0 {
			data[key] = earlier
		}
	}
	stored.Annotations, stored.Data = child.Merged(stored.Annotations, secret.Annotations), data
	return child.Update(ctx, &r.Context, "", stored)
}

// miss notes why something could not be read, if it could not.
func (c *collector) miss(what string, err error) {
	switch {
	case err == nil:
	case apierrors.IsForbidden(err):
		c.missing = append(c.missing, what+": the operator lacks the right to read it")
	default:
		c.missing = append(c.missing, fmt.Sprintf("%s: %v", what, err))
	}
}

func (c *collector) mayRead() error {
	switch {
	case c.Inspector == nil:
		return errNoReader
	case c.Now().After(c.deadline):
		return errOutOfTime
	default:
		return nil
	}
}

func (c *collector) logOf(
	ctx context.Context, pod *corev1.Pod, container string, previous bool, lines int,
) (string, error) {
	if err := c.mayRead(); err != nil {
		return "", err
	}
	if podstate.OnLostNode(pod, c.Now()) {
		return "", fmt.Errorf("the node of pod %s is lost", pod.Name)
	}
	return c.Inspector.Log(ctx, pod, container, previous, lines)
}

// driverLog falls back on the submitter, which has printed the log so far, and also its own errors.
func (c *collector) driverLog(ctx context.Context, step lifecycle.KeepDiagnostics) (log string) {
	if step.Lines == 0 {
		return ""
	}
	if step.AskRay && c.Activity != nil {
		err := c.callRay(ctx, c.seen, func(at dashboard.Target) (err error) {
			log, err = c.Activity.DriverLog(ctx, at, c.Object.Status.JobID, step.Lines)
			return err
		})
		if err == nil {
			return log
		}
	}
	log, err := c.submitterLog(ctx, step.Lines)
	if step.WasInRay || !errors.Is(err, errNoCopy) {
		c.miss("the driver's log", err)
	}
	return log
}

// submitterLog takes the longest log. A submitter that started after the head was lost has only that to tell.
func (c *collector) submitterLog(ctx context.Context, lines int) (longest string, err error) {
	if head := c.seen.Head; c.seen.Mode == rayv1.SidecarMode && head != nil && hasRun(head, rayv1.SubmitterContainer) {
		return c.logOf(ctx, head, rayv1.SubmitterContainer, false, lines)
	}
	err = errNoCopy
	for i := range c.submitters[:min(len(c.submitters), logsRead)] {
		pod := &c.submitters[i]
		if name := submitterContainerOf(pod); hasRun(pod, name) {
			var log string
			if log, err = c.logOf(ctx, pod, name, false, lines); len(log) > len(longest) {
				longest = log
			}
		}
	}
	if longest != "" {
		return longest, nil
	}
	return "", err
}

func submitterContainerOf(pod *corev1.Pod) string {
	at := slices.IndexFunc(pod.Spec.Containers, func(container corev1.Container) bool {
		return podstate.HasVariable(&container, podstate.SubmissionIDEnv)
	})
	return pod.Spec.Containers[max(at, 0)].Name
}

func hasRun(pod *corev1.Pod, container string) bool {
	status := podstate.Container(pod, container)
	return status != nil && (status.State.Waiting == nil || status.LastTerminationState.Terminated != nil)
}

func (c *collector) failedPods(ctx context.Context) string {
	var text strings.Builder
	pods, cluster := c.seen.Pods, c.seen.Cluster
	if cluster != nil && pods == nil {
		var err error
		pods, err = c.podsOf(ctx, c.API.Cache, cluster)
		c.miss("the pods", err)
	}
	for i := range c.submitters {
		pods = append(slices.Clip(pods), &c.submitters[i])
	}
	pods = slices.DeleteFunc(slices.Clone(pods), func(pod *corev1.Pod) bool { return !diagnostics.HasFailed(pod) })
	logs := 0
	for _, pod := range pods[:min(len(pods), podsDescribed)] {
		text.WriteString(diagnostics.Pod(pod))
		if container, runsAgain := diagnostics.FailedContainer(pod); container != "" && logs < logsRead {
			logs++
			log, err := c.logOf(ctx, pod, container, runsAgain, linesOfAPod)
			c.miss("the log of pod "+pod.Name, err)
			for line := range strings.Lines(diagnostics.Tail(log, diagnostics.ContainerLogLimit)) {
				text.WriteString("  | " + strings.TrimSuffix(line, "\n") + "\n")
			}
		}
	}
	if len(pods) > podsDescribed {
		fmt.Fprintf(&text, "%d more pods have failed\n", len(pods)-podsDescribed)
	}
	for _, mishap := range c.seen.Mishaps {
		text.WriteString(diagnostics.Mishap(mishap))
	}
	return text.String()
}

// warnings keeps those about the job, its cluster, and the objects whose names begin with the cluster's.
func (c *collector) warnings(ctx context.Context) string {
	err := c.mayRead()
	var events []corev1.Event
	if err == nil {
		events, err = c.Inspector.Warnings(ctx, c.Object.Namespace)
	}
	c.miss("the warnings", err)
	cluster := c.Object.Status.RayClusterName
	return diagnostics.Warnings(slices.DeleteFunc(events, func(event corev1.Event) bool {
		name := event.InvolvedObject.Name
		isOfCluster := cluster != "" && (name == cluster || strings.HasPrefix(name, cluster+"-"))
		isOfSubmitter := slices.ContainsFunc(c.submitters, func(pod corev1.Pod) bool { return pod.Name == name })
		return name != c.Object.Name && !isOfCluster && !isOfSubmitter
	}))
}

func (r *reconciliation) deleteDiagnostics(ctx context.Context, name string) error {
	secret, err := child.FindLive[corev1.Secret](ctx, &r.Context, name)
	if secret == nil || !metav1.IsControlledBy(secret, r.Object) {
		return err
	}
	return child.Delete(ctx, &r.Context, "", secret)
}
