package informers

import (
	"context"
	"errors"
	"net/url"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utilnet "k8s.io/apimachinery/pkg/util/net"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/watch"
	toolscache "k8s.io/client-go/tools/cache"
)

// pageSize is the number of objects that are held in full while a kind is listed.
const pageSize = 250

// inPages lists a page at a time, and shrinks each before it asks for the next. An API server that cannot stream a
// list would otherwise send all objects in one answer, which takes many times the memory that they need in the cache.
func inPages(source *toolscache.ListWatch, shrink toolscache.TransformFunc) toolscache.ListerWatcher {
	return &toolscache.ListWatch{
		WatchFuncWithContext: source.WatchWithContext,
		ListWithContextFunc: func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
			// With a version, the API server ignores the limit. The newest objects are as new as any version.
			options.ResourceVersion, options.ResourceVersionMatch, options.Limit = "", "", pageSize
			page, err := source.ListWithContext(ctx, options)
			if err != nil {
				return nil, err
			}
			return page, meta.EachListItem(page, func(item runtime.Object) error {
				_, err := shrink(item)
				return err
			})
		},
	}
}

// neverStreamed has its informer ask for pages. A streamed list is decoded an object at a time, in several passes over
// each.
type neverStreamed struct{ *toolscache.ListWatch }

// IsWatchListSemanticsUnSupported is what an informer looks for.
func (neverStreamed) IsWatchListSemanticsUnSupported() bool { return true }

// An API server that is away is tried every reconnectPeriod or two, reconnectTries times.
const (
	reconnectPeriod = time.Second
	reconnectTries  = 60
)

// patient waits out a short absence of the API server. The informer's own delay doubles with each failure and stays
// long for two minutes, so a cache would be blind for up to a minute after the API server had come back.
func patient(source toolscache.ListerWatcher, period time.Duration) *toolscache.ListWatch {
	next := toolscache.ToListerWatcherWithContext(source)
	return &toolscache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
			return whileAway(ctx, period, func() (runtime.Object, error) { return next.ListWithContext(ctx, options) })
		},
		WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
			return whileAway(ctx, period, func() (watch.Interface, error) { return next.WatchWithContext(ctx, options) })
		},
	}
}

func whileAway[T any](ctx context.Context, period time.Duration, call func() (T, error)) (result T, err error) {
	tries := wait.Backoff{Duration: period, Jitter: 1, Steps: reconnectTries}
	if ended := wait.ExponentialBackoffWithContext(ctx, tries, func(context.Context) (bool, error) {
		result, err = call()
		return !isAway(err), nil
	}); err == nil {
		err = ended
	}
	return result, err
}

// isAway leaves out an API server that is there and asks for fewer requests.
func isAway(err error) bool {
	unanswered, isOfTransport := errors.AsType[*url.Error](err)
	return utilnet.IsConnectionRefused(err) || utilnet.IsProbableEOF(err) || apierrors.IsServiceUnavailable(err) ||
		isOfTransport && unanswered.Timeout()
}
