// Package apiwrite answers what callers need to know about a write: whether it may have been
// applied, and whether a cache shows it yet.
package apiwrite

import (
	"errors"
	"net"
	"net/http"
	"syscall"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/resourceversion"

	"github.com/raykeeper/raykeeper/internal/lease"
)

// Refused reports whether err proves that a write was not applied. A timeout or a 5xx proves nothing.
func Refused(err error) bool {
	var status apierrors.APIStatus
	if !errors.As(err, &status) {
		return false
	}
	code := status.Status().Code
	return code >= http.StatusBadRequest && code < http.StatusInternalServerError && code != http.StatusRequestTimeout
}

// MaxTimeInFlight is the longest that an API server works on a request whose caller has given up.
const MaxTimeInFlight = time.Minute

// MayBeInFlight reports whether a write that failed with err may still be applied: no answer came, or only that
// time had run out.
func MayBeInFlight(err error) bool {
	var status apierrors.APIStatus
	unanswered := !errors.As(err, &status) && !wasNeverSent(err)
	return unanswered || apierrors.IsTimeout(err) ||
		apierrors.IsServerTimeout(err)
}

// wasNeverSent reports whether a request failed before it could leave this process.
func wasNeverSent(err error) bool {
	failed, isOfNetwork := errors.AsType[*net.OpError](err)
	return errors.Is(err, lease.ErrMayBeLost) || errors.Is(err, syscall.ECONNREFUSED) || isOfNetwork && failed.Op == "dial"
}

// Older reports whether a was stored before b. Both must be of one kind.
func Older(a, b metav1.Object) bool {
	order, err := resourceversion.CompareResourceVersion(a.GetResourceVersion(), b.GetResourceVersion())
	return err == nil && order < 0
}
