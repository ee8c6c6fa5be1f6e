package lastwords

import (
	"context"
	"errors"
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

func TestOnlyAnErrorThatMayPassIsWaitedFor(t *testing.T) {
	for err, want := range map[error]bool{
		errTooManySecrets: true,
		errPodReplaced:    true,
		apierrors.NewNotFound(corev1.Resource("secrets"), "keys"):                    true,
		apierrors.NewForbidden(corev1.Resource("secrets"), "keys", errors.New("no")): true,
		apierrors.NewInternalError(errors.New("the key service is down")):            false,
		context.DeadlineExceeded: false,
	} {
		if got := isLasting(fmt.Errorf("reading: %w", err)); got != want {
			t.Errorf("%v: lasting is %t, want %t", err, got, want)
		}
	}
}
