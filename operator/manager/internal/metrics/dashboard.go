package metrics

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/raykeeper/raykeeper/operator/dashboard"
)

// Dashboard is a dashboard.Client that measures the calls of another, and a prometheus.Collector.
type Dashboard struct {
	*prometheus.HistogramVec
	next dashboard.Client
}

// NewDashboard measures the calls to next.
func NewDashboard(next dashboard.Client) *Dashboard {
	return &Dashboard{next: next, HistogramVec: prometheus.NewHistogramVec(prometheus.HistogramOpts{
		Name:    "raykeeper_dashboard_request_duration_seconds",
		Help:    "Time that calls to Ray took, by call and result.",
		Buckets: []float64{0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30},
	}, []string{"call", "result"})}
}

// observe is deferred, so it takes the address of the error.
func (d *Dashboard) observe(call string, start time.Time, err *error) {
	d.WithLabelValues(call, resultOf(*err)).Observe(time.Since(start).Seconds())
}

func resultOf(err error) string {
	switch {
	case err == nil:
		return "ok"
	case errors.Is(err, dashboard.ErrNotFound):
		return "not_found"
	case errors.Is(err, dashboard.ErrExists):
		return "exists"
	case errors.Is(err, dashboard.ErrRefused):
		return "refused"
	case errors.Is(err, dashboard.ErrUnauthorized):
		return "unauthorized"
	default:
		return "unreachable"
	}
}

// Version implements dashboard.Client.
func (d *Dashboard) Version(ctx context.Context, at dashboard.Target) (_ dashboard.Version, err error) {
	defer d.observe("version", time.Now(), &err)
	return d.next.Version(ctx, at)
}

// Job implements dashboard.Client.
func (d *Dashboard) Job(ctx context.Context, at dashboard.Target, id string) (_ dashboard.Job, err error) {
	defer d.observe("get_job", time.Now(), &err)
	return d.next.Job(ctx, at, id)
}

// SubmitJob implements dashboard.Client.
func (d *Dashboard) SubmitJob(ctx context.Context, at dashboard.Target, job dashboard.Submission) (err error) {
	defer d.observe("submit_job", time.Now(), &err)
	return d.next.SubmitJob(ctx, at, job)
}

// StopJob implements dashboard.Client.
func (d *Dashboard) StopJob(ctx context.Context, at dashboard.Target, id string) (err error) {
	defer d.observe("stop_job", time.Now(), &err)
	return d.next.StopJob(ctx, at, id)
}

// DeleteJob implements dashboard.Client.
func (d *Dashboard) DeleteJob(ctx context.Context, at dashboard.Target, id string) (err error) {
	defer d.observe("delete_job", time.Now(), &err)
	return d.next.DeleteJob(ctx, at, id)
}

// Serve implements dashboard.Client.
func (d *Dashboard) Serve(ctx context.Context, at dashboard.Target) (_ dashboard.Serve, err error) {
	defer d.observe("get_serve", time.Now(), &err)
	return d.next.Serve(ctx, at)
}

// DeployServe implements dashboard.Client.
func (d *Dashboard) DeployServe(ctx context.Context, at dashboard.Target, config json.RawMessage) (err error) {
	defer d.observe("deploy_serve", time.Now(), &err)
	return d.next.DeployServe(ctx, at, config)
}

// ProxyHealth implements dashboard.Client.
func (d *Dashboard) ProxyHealth(ctx context.Context, at dashboard.Proxy) (err error) {
	defer d.observe("proxy_health", time.Now(), &err)
	return d.next.ProxyHealth(ctx, at)
}
