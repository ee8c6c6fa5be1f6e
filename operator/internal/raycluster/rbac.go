package raycluster

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/raykeeper/raykeeper/operator/internal/child"
	"github.com/raykeeper/raykeeper/operator/internal/reconciler"
	"github.com/raykeeper/raykeeper/operator/internal/render"
	"github.com/raykeeper/raykeeper/operator/internal/takeover"
)

// narrowRole replaces the rule by which earlier operators let an autoscaler patch any RayCluster of its namespace.
// Rules that the user has added stay.
func narrowRole(ctx context.Context, c *reconciler.Context, s *situation) error {
	if s.intent.children.role == nil {
		return nil
	}
	role, err := child.Find[rbacv1.Role](ctx, c, s.intent.children.role.Name)
	if role == nil || !metav1.IsControlledBy(role, c.Owner) {
		return err
	}
	at := slices.IndexFunc(role.Rules, func(rule rbacv1.PolicyRule) bool {
		return slices.Equal(rule.Resources, []string{"rayclusters"}) && slices.Equal(rule.Verbs, []string{"get", "patch"}) &&
			len(rule.ResourceNames) == 0
	})
	if at < 0 {
		return nil
	}
	role.Rules[at] = render.OwnClusterRule(s.cluster)
	return child.Update(ctx, c, "Role", role)
}

// keepFormerAccount makes the operator's ServiceAccount again for a head that goes on using it after the spec has
// named another. An account of that name may also be the user's, so one that exists is left alone.
func keepFormerAccount(ctx context.Context, c *reconciler.Context, s *situation) error {
	head, own := s.head(), render.CredentialsName(s.cluster)
	inSpec := s.cluster.Spec.HeadGroupSpec.Template.Spec.ServiceAccountName
	specNamesAnother := s.cluster.Spec.Autoscales() && inSpec != "" && inSpec != own
	if !specNamesAnother || head == nil || head.Spec.ServiceAccountName != own {
		return nil
	}
	existing, err := child.Find[corev1.ServiceAccount](ctx, c, own)
	if existing == nil && err == nil {
		_, err = child.Create(ctx, c, "ServiceAccount", render.OwnServiceAccount(s.cluster))
	}
	return err
}

// ensureBinding moves the autoscaler's rights to another account only once no head uses the old one.
// KubeRay's chart does not let an operator update a RoleBinding, so it is made again.
func ensureBinding(ctx context.Context, c *reconciler.Context, s *situation) error {
	const noun = "RoleBinding"
	wanted := s.intent.children.binding
	if wanted == nil {
		return nil
	}
	existing, err := child.Ensure(ctx, c, noun, wanted)
	if err != nil || slices.Contains(existing.Subjects, wanted.Subjects[0]) {
		return err
	}
	mayUseOldAccount := func(head *corev1.Pod) bool { return s.outdated(head) || takeover.IsAdopted(head) }
	if head := s.head(); head != nil && mayUseOldAccount(head) {
		return nil
	}
	if err := child.Delete(ctx, c, noun, existing); err != nil {
		return err
	}
	_, err = child.Create(ctx, c, noun, wanted)
	return err
}
