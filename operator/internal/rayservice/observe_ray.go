package rayservice

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/dashboard"
	"github.com/raykeeper/raykeeper/operator/internal/conditions"
	"github.com/raykeeper/raykeeper/operator/internal/lastwords"
	"github.com/raykeeper/raykeeper/operator/internal/obstacle"
	"github.com/raykeeper/raykeeper/operator/internal/podstate"
	"github.com/raykeeper/raykeeper/operator/internal/rayservice/rollout"
	"github.com/raykeeper/raykeeper/operator/internal/rayservice/serveconfig"
	"github.com/raykeeper/raykeeper/operator/internal/render"
)

const (
	// toleratedFailures is the number of failed calls in a row that change nothing, since a busy head may be slow.
	toleratedFailures = 2
	// serveMessageLimit keeps the status small when many deployments fail, each with a traceback.
	serveMessageLimit = 600
)

// pollServe asks Ray about its applications, unless Ray is not up or is being given time to recover.
func (r *reconciliation) pollServe(ctx context.Context, seen *rollout.Cluster, objects *clusterObjects) {
	memory := objects.memory
	if !podstate.RayIsUp(objects.head) {
		headNotReady := obstacle.Newf(rayv1.ReasonPodNotReady, "its head is not ready")
		seen.Unreachable, memory.lastAnswer = seen.Waiting.Or(headNotReady.Of(rayv1.RayClusterKind, seen.Name())), nil
		return
	}
	if memory.polls.Due(&r.Context) {
		serve, err := r.askServe(ctx, objects)
		memory.access.Note(err)
		memory.polls.Note(&r.Context, err)
		if err == nil {
			seen.Ray, seen.JustAnswered = reportOf(serve), true
			// The echoes may be large, and are compared only while they are fresh.
			memory.lastAnswer = new(*seen.Ray)
			memory.lastAnswer.Echoes = nil
			return
		}
	}
	if memory.polls.Failures <= toleratedFailures {
		seen.Ray = memory.lastAnswer
	}
	if seen.Ray == nil {
		seen.Unreachable = obstacle.FromError(memory.polls.Err).Or(obstacle.Starting).Of(rayv1.RayClusterKind, seen.Name())
	}
}

func (r *reconciliation) askServe(ctx context.Context, objects *clusterObjects) (serve dashboard.Serve, err error) {
	objects.dashboard, err = objects.memory.access.Target(ctx, &r.Context, objects.cluster, objects.head)
	if err != nil {
		return serve, err
	}
	return r.Ray.Serve(ctx, objects.dashboard)
}

func reportOf(serve dashboard.Serve) *serveconfig.Report {
	report := &serveconfig.Report{Capacity: serve.TargetCapacity}
	if len(serve.Applications) == 0 {
		return report
	}
	report.Applications = make(map[string]rayv1.ApplicationStatus, len(serve.Applications))
	report.Echoes = make(map[string]json.RawMessage, len(serve.Applications))
	for name, application := range serve.Applications {
		report.Applications[name], report.Echoes[name] = statusOf(application), application.Config
		if application.Status != rayv1.ApplicationDeleting && application.LastDeployed.After(report.LastDeployed) {
			report.LastDeployed = application.LastDeployed
		}
		for deploymentName, deployment := range application.Deployments {
			report.RunningReplicas += deployment.RunningReplicas
			if application.Status != rayv1.ApplicationDeleting {
				fullName := serveconfig.DeploymentName{Application: name, Deployment: deploymentName}
				report.Scales = append(report.Scales, scaleOf(fullName, deployment, application.Scales[deploymentName]))
			}
		}
	}
	slices.SortFunc(report.Scales, func(a, b serveconfig.Scale) int { return a.Compare(b.DeploymentName) })
	return report
}

func scaleOf(name serveconfig.DeploymentName, deployment dashboard.Deployment, said dashboard.Scale) serveconfig.Scale {
	scale := serveconfig.Scale{
		DeploymentName: name, Running: deployment.RunningReplicas, Target: said.Target, Addresses: said.Addresses,
		Min: said.Fixed, Max: said.Fixed, Autoscaling: said.Autoscaling,
	}
	if said.Autoscaling != nil {
		scale.Min, scale.Max = serveconfig.Limits(said.Autoscaling)
	}
	return scale
}

func statusOf(application dashboard.Application) rayv1.ApplicationStatus {
	// A message may be a traceback, which can show what the application was configured with.
	withoutCredentials := lastwords.Hider(string(application.Config))
	shorten := func(message string) string {
		if message == "" {
			return ""
		}
		return conditions.Shorten(withoutCredentials(message), serveMessageLimit)
	}
	status := rayv1.ApplicationStatus{Status: application.Status, Message: shorten(application.Message)}
	if len(application.Deployments) > 0 {
		status.Deployments = make(map[string]rayv1.DeploymentStatus, len(application.Deployments))
	}
	for name, deployment := range application.Deployments {
		status.Deployments[name] = rayv1.DeploymentStatus{Status: deployment.Status, Message: shorten(deployment.Message)}
	}
	return status
}

// probeHeadProxy reports whether the Serve proxy in a ready head works. The head's readiness probe cannot cover that,
// because the proxy starts only once the head has been sent a config.
func (r *reconciliation) probeHeadProxy(ctx context.Context, objects *clusterObjects) bool {
	probes, head := &objects.memory.proxyProbes, objects.head
	if probes.Due(&r.Context) {
		err := r.Ray.ProxyHealth(ctx, dashboard.Proxy{
			Namespace: head.Namespace, Pod: head.Name, IP: head.Status.PodIP, Port: render.ServePort(&objects.cluster.Spec),
		})
		if answered := err == nil || errors.Is(err, dashboard.ErrRefused); answered {
			probes.Note(&r.Context, nil)
			return err == nil
		}
		probes.Note(&r.Context, err)
	}
	return objects.headServeLabel() == "true" && probes.Failures <= toleratedFailures
}

// headServeLabel returns the value that the label has, even if the cache does not show the last write yet.
func (o *clusterObjects) headServeLabel() string {
	if o.memory.labelledOver == o.head.ResourceVersion {
		return o.memory.serveLabel
	}
	return o.head.Labels[rayv1.ServeLabel]
}
