package raycluster

import (
	"context"
	"strings"

	"github.com/google/uuid"
	corev1 "k8s.io/api/core/v1"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/internal/child"
	"github.com/raykeeper/raykeeper/operator/internal/render"
)

// recordInheritedStorage keeps the namespace in Redis that an adopted head has from its first cluster's UID. Otherwise
// the next head would start without Ray's state, and the cleanup would leave the keys behind.
func recordInheritedStorage(ctx context.Context, p *reconciliation, s *situation) error {
	if recorded, isRecorded := p.Object.Annotations[render.InheritedNamespaceAnnotation]; isRecorded {
		p.Memory.inheritedStorage = recorded
	}
	record, err := findInheritedStorage(ctx, p, s)
	if record == "" || record == p.Object.Annotations[render.InheritedNamespaceAnnotation] {
		return err
	}
	return p.Annotate(ctx, render.InheritedNamespaceAnnotation, record)
}

// findInheritedStorage returns the value that the annotation should have, or nothing if no namespace is inherited.
func findInheritedStorage(ctx context.Context, p *reconciliation, s *situation) (string, error) {
	own := string(p.Object.UID)
	isAboutThisCluster := func(record string) bool { return strings.HasPrefix(record, own+"/") }
	if isAboutThisCluster(p.Memory.inheritedStorage) {
		return p.Memory.inheritedStorage, nil
	}
	if render.StorageNamespace(p.Object) != own {
		return "", nil
	}
	if head := s.head(); head != nil {
		used := head.Annotations[rayv1.StorageNamespaceAnnotation]
		if isOthersUID := used != own && uuid.Validate(used) == nil; isOthersUID {
			return own + "/" + used, nil
		}
		return "", nil
	}
	serviceName := p.Object.Status.Head.ServiceName
	if mayHaveCopy := serviceName != "" && p.Object.GcsBackend() == rayv1.GcsBackendRedis; !mayHaveCopy {
		return "", nil
	}
	// The cache will do: a copy that is too new for it was made by this process, which remembers the record.
	service, err := child.Peek[corev1.Service](ctx, &p.Context, serviceName)
	if service == nil || !isAboutThisCluster(service.Annotations[render.InheritedNamespaceAnnotation]) {
		return "", err
	}
	return service.Annotations[render.InheritedNamespaceAnnotation], nil
}
