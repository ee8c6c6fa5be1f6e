package lastwords

import (
	"context"
	"fmt"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/internal/reconciler"
)

const logWithheld = " [the log is left out, because the cluster's Secrets could not be read]"

// WithoutCredentials hides in a text whatever looks like a credential there, or in the spec that led to it.
// It reads no Secret, so it is cheap enough for every poll.
func WithoutCredentials(text, spec string) string {
	return redact(text, credentialsIn(spec))
}

// Hider is WithoutCredentials for many texts of one spec, which it searches at most once.
func Hider(spec string) func(text string) string {
	secrets := sync.OnceValue(func() []string { return linesOf(credentialsIn(spec)) })
	return func(text string) string { return hide(text, secrets()) }
}

// OfFailedJob returns Ray's message about a job in a form that is safe to show. The first line is Ray's own, and any
// further ones are the driver's log. The head may be nil. With an error the message lacks the log, on which the job's
// cause and its failurePolicy depend, and asking again may give it.
func OfFailedJob(
	ctx context.Context, c *reconciler.Context, job *rayv1.RayJob, cluster *rayv1.RayCluster, head *corev1.Pod,
	message string,
) (string, error) {
	spec := job.Spec.Entrypoint + "\n" + job.Spec.RuntimeEnvYAML
	headline, log, _ := strings.Cut(message, "\n")
	if strings.TrimSpace(log) == "" {
		return WithoutCredentials(message, spec), nil
	}
	switch secrets, err := secretsOfCluster(ctx, c, cluster, head); {
	case err == nil:
		return redact(message, append(secrets, credentialsIn(spec)...)), nil
	case isLasting(err):
		return WithoutCredentials(headline, spec) + logWithheld, nil
	default:
		return WithoutCredentials(headline, spec) + logWithheld,
			fmt.Errorf("reading what has to be kept out of the job's message: %w", err)
	}
}

// secretsOfCluster covers the workers too, since a driver may run on one and prints what its tasks print.
func secretsOfCluster(
	ctx context.Context, c *reconciler.Context, cluster *rayv1.RayCluster, head *corev1.Pod,
) ([]string, error) {
	specs := []*corev1.PodSpec{&cluster.Spec.HeadGroupSpec.Template.Spec}
	if head != nil {
		// The pod also has what the operator and webhooks have added.
		whole, err := wholeSpec(ctx, c, head)
		if err != nil {
			return nil, err
		}
		specs[0] = whole
	}
	for i := range cluster.Spec.WorkerGroupSpecs {
		specs = append(specs, &cluster.Spec.WorkerGroupSpecs[i].Template.Spec)
	}
	return secretsIn(ctx, c, specs...)
}
