package raycluster

import (
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"maps"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/config"
	"github.com/raykeeper/raykeeper/operator/internal/child"
	"github.com/raykeeper/raykeeper/operator/internal/integration"
	"github.com/raykeeper/raykeeper/operator/internal/obstacle"
	"github.com/raykeeper/raykeeper/operator/internal/reconciler"
	"github.com/raykeeper/raykeeper/operator/internal/render"
)

// children are the objects that a cluster has besides its pods. Each is nil unless the spec asks for it.
type children struct {
	account *corev1.ServiceAccount
	role    *rbacv1.Role
	binding *rbacv1.RoleBinding
	// secret lacks its token, which is drawn when it is created.
	secret                       *corev1.Secret
	envDefaults                  *corev1.Secret
	claim                        *corev1.PersistentVolumeClaim
	headService, headless, serve *corev1.Service
	ingress                      *networkingv1.Ingress
	budgets                      []*policyv1.PodDisruptionBudget
	// ingressName is set even when no Ingress is wanted.
	ingressName string
}

func renderChildren(cfg *config.Config, cluster *rayv1.RayCluster) children {
	wanted := children{
		account:     render.AutoscalerServiceAccount(cluster),
		role:        render.AutoscalerRole(cluster),
		binding:     render.AutoscalerRoleBinding(cluster),
		secret:      render.AuthSecret(cluster, ""),
		envDefaults: render.EnvDefaults(cluster),
		claim:       render.GCSClaim(cluster),
		headService: child.Stamp(render.HeadService(cfg, cluster)),
		headless:    child.Stamp(render.HeadlessService(cluster)),
		serve:       child.Stamp(render.ClusterServeService(cluster)),
		ingress:     child.Stamp(render.Ingress(cluster)),
		budgets:     render.DisruptionBudgets(cluster),
		ingressName: render.IngressName(cluster),
	}
	if cfg.Routes {
		wanted.ingress = nil
	}
	return wanted
}

// childState is the state of the children after a reconcile.
type childState struct {
	headService *corev1.Service
	// missing is why something that pods need does not exist. No pod is created until it does.
	missing obstacle.Obstacle
	// unapplied is why some other child is not as the spec asks.
	unapplied obstacle.Obstacle
	// trouble is why the pods could not be attended to.
	trouble obstacle.Obstacle
}

// ensureChildren goes on past a failure, so that a refused Ingress does not keep a cluster from running.
func ensureChildren(ctx context.Context, p *reconciliation, s *situation) (childState, error) {
	var dependents childState
	var errs []error
	note := func(into *obstacle.Obstacle, err error) {
		if err != nil {
			errs = append(errs, err)
			*into = into.Or(obstacle.FromError(err))
		}
	}
	c, wanted := &p.Context, &s.intent.children
	var err error
	dependents.missing, err = endedBeforeHead(ctx, c, s)
	note(&dependents.missing, err)
	note(&dependents.missing, ensureExists(ctx, c, "ServiceAccount", wanted.account))
	note(&dependents.unapplied, keepFormerAccount(ctx, c, s))
	note(&dependents.missing, ensureExists(ctx, c, "Role", wanted.role))
	note(&dependents.missing, ensureBinding(ctx, c, s))
	note(&dependents.missing, ensureSecret(ctx, c, wanted.secret))
	note(&dependents.missing, keepEnvDefaults(ctx, c, wanted.envDefaults))
	note(&dependents.missing, ensureClaim(ctx, p, wanted.claim))
	note(&dependents.unapplied, narrowRole(ctx, c, s))

	if dependents.headService, err = ensureHeadService(ctx, c, s); dependents.headService == nil {
		note(&dependents.missing, err)
	} else {
		note(&dependents.unapplied, err)
	}
	note(&dependents.unapplied, copyRecords(ctx, p, s, dependents.headService))
	dependents.unapplied = dependents.unapplied.Or(child.Held(c, dependents.headService))
	note(&dependents.unapplied, keepService(ctx, c, s.cluster.Name+"-headless", wanted.headless))
	note(&dependents.unapplied, keepService(ctx, c, s.cluster.Name+"-serve-svc", wanted.serve))
	note(&dependents.unapplied, keepIngress(ctx, c, wanted))

	budgets, err := keepBudgets(ctx, p, s)
	dependents.unapplied, errs = dependents.unapplied.Or(budgets.Unapplied), append(errs, err)

	others, err := integration.KeepCluster(ctx, c, &p.Memory.integration,
		integration.Cluster{
			RayCluster: s.cluster, Pods: s.own, Suspended: s.wantsSuspension() && s.suspension() == suspended,
		})
	dependents.missing, dependents.unapplied = dependents.missing.Or(others.Missing),
		dependents.unapplied.Or(others.Unapplied)
	return dependents, errors.Join(append(errs, err)...)
}

func ensureExists[T any, P child.Object[T]](
	ctx context.Context, c *reconciler.Context, noun child.Noun, wanted P,
) error {
	if wanted == nil {
		return nil
	}
	_, err := child.Ensure[T](ctx, c, noun, wanted)
	return err
}

// keepEnvDefaults creates or updates the Secret from which containers with envFrom take their default variables.
func keepEnvDefaults(ctx context.Context, c *reconciler.Context, wanted *corev1.Secret) error {
	if wanted == nil {
		return nil
	}
	existing, err := child.Ensure(ctx, c, "Secret", wanted)
	if err != nil || maps.EqualFunc(existing.Data, wanted.Data, bytes.Equal) {
		return err
	}
	existing.Data = maps.Clone(wanted.Data)
	return child.Update(ctx, c, "Secret", existing)
}

// ensureSecret never replaces a token: running pods hold the old one.
func ensureSecret(ctx context.Context, c *reconciler.Context, blank *corev1.Secret) error {
	if blank == nil {
		return nil
	}
	existing, err := child.Find[corev1.Secret](ctx, c, blank.Name)
	isOwn := existing != nil && metav1.IsControlledBy(existing, c.Owner)
	if isOwn || err != nil {
		return err
	}
	var random [32]byte
	if _, err := io.ReadFull(c.Entropy, random[:]); err != nil {
		return fmt.Errorf("drawing a token: %w", err)
	}
	wanted := blank.DeepCopy()
	wanted.Data[rayv1.AuthTokenKey] = []byte(base64.StdEncoding.EncodeToString(random[:]))
	_, err = child.Ensure(ctx, c, "Secret", wanted)
	return err
}

// keepService creates, updates or removes an optional Service.
func keepService(ctx context.Context, c *reconciler.Context, name string, wanted *corev1.Service) error {
	existing, err := child.Find[corev1.Service](ctx, c, name)
	switch {
	case err != nil:
		return err
	case existing != nil && existing.Labels[rayv1.OriginKindLabel] == rayv1.RayServiceKind &&
		metav1.IsControlledBy(existing, c.Owner):
		return nil // an incremental upgrade routes through this one
	case wanted != nil:
		_, err = child.EnsureService(ctx, c, wanted, nil)
		return err
	case existing != nil && existing.Labels[rayv1.NodeTypeLabel] == "" && child.Stamped(existing) &&
		metav1.IsControlledBy(existing, c.Owner):
		return child.Delete(ctx, c, child.ServiceNoun, existing)
	default:
		return nil
	}
}

func keepIngress(ctx context.Context, c *reconciler.Context, wanted *children) error {
	const noun = "Ingress"
	if wanted.ingress == nil {
		existing, err := child.Find[networkingv1.Ingress](ctx, c, wanted.ingressName)
		if existing == nil || !child.Stamped(existing) || !metav1.IsControlledBy(existing, c.Owner) {
			return err
		}
		return child.Delete(ctx, c, noun, existing)
	}
	existing, err := child.Ensure(ctx, c, noun, wanted.ingress)
	if err != nil || child.Current(existing, wanted.ingress) {
		return err
	}
	class := existing.Spec.IngressClassName
	child.ApplyMetadata(existing, wanted.ingress)
	if existing.Spec = *wanted.ingress.Spec.DeepCopy(); existing.Spec.IngressClassName == nil {
		existing.Spec.IngressClassName = class // the API server's default
	}
	return child.Update(ctx, c, noun, existing)
}
