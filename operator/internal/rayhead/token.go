package rayhead

import (
	"context"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/dashboard"
	"github.com/raykeeper/raykeeper/operator/internal/obstacle"
	"github.com/raykeeper/raykeeper/operator/internal/podstate"
	"github.com/raykeeper/raykeeper/operator/internal/reconciler"
	"github.com/raykeeper/raykeeper/operator/internal/render"
)

func tokenSourceInSpec(cluster *rayv1.RayCluster) podstate.TokenSource {
	if name := render.AuthSecretName(cluster); name != "" {
		return podstate.TokenSource{Secret: name, Key: rayv1.AuthTokenKey}
	}
	return podstate.TokenSource{}
}

// tokenFor prefers the token that the head was made with, since an edit of authOptions leaves it running. If the head's
// Secret has gone, the spec's may hold the same token. If both are missing, Ray's answer decides.
func tokenFor(
	ctx context.Context, c *reconciler.Context, inHead, inSpec podstate.TokenSource,
) (dashboard.Token, error) {
	if inHead == inSpec {
		return readToken(ctx, c, inSpec)
	}
	for _, source := range []podstate.TokenSource{inHead, inSpec} {
		token, err := readToken(ctx, c, source)
		isAbsent := token == "" && (err == nil || obstacle.FromError(err).Reason == rayv1.ReasonDependencyMissing)
		if !isAbsent {
			return token, err
		}
	}
	return "", nil
}

func readToken(ctx context.Context, c *reconciler.Context, from podstate.TokenSource) (dashboard.Token, error) {
	if from.Secret == "" {
		return "", nil
	}
	var secret corev1.Secret
	if err := c.API.Live.Get(ctx, c.Key(from.Secret), &secret); apierrors.IsNotFound(err) {
		return "", missing(fmt.Sprintf("Secret %s, which should hold the cluster's token, does not exist", from.Secret))
	} else if err != nil {
		return "", fmt.Errorf("reading Secret %s: %w", from.Secret, err)
	}
	token := strings.TrimSpace(string(secret.Data[from.Key]))
	if token == "" {
		return "", missing(fmt.Sprintf("Secret %s has no key %s", from.Secret, from.Key))
	}
	return dashboard.Token(token), nil
}

func missing(message string) error {
	return &obstacle.Error{Obstacle: obstacle.Newf(rayv1.ReasonDependencyMissing, "%s", message)}
}
