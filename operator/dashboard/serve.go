package dashboard

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"syscall"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
)

const servePath = "/api/serve/applications/"

type serveBody struct {
	TargetCapacity *float64 `json:"target_capacity"`
	Applications   map[string]struct {
		Status      rayv1.ApplicationState `json:"status"`
		Message     string                 `json:"message"`
		Config      *json.RawMessage       `json:"deployed_app_config"`
		Deployments map[string]struct {
			Status  rayv1.DeploymentState `json:"status"`
			Message string                `json:"message"`
		} `json:"deployments"`
	} `json:"applications"`
}

func (c *httpClient) Serve(ctx context.Context, at Target) (Serve, error) {
	answer, err := c.call(ctx, at, http.MethodGet, servePath+"?api_type=declarative", nil)
	if err != nil {
		return Serve{}, err
	}
	var body serveBody
	if err := answer.decode(&body); err != nil {
		return Serve{}, err
	}
	// Taking this for "no applications" would have the config sent again.
	if body.Applications == nil {
		return Serve{}, notRays("it has no applications key")
	}
	serve := Serve{TargetCapacity: body.TargetCapacity, Applications: make(map[string]Application, len(body.Applications))}
	for name, reported := range body.Applications {
		app := Application{
			Status:      reported.Status,
			Message:     reported.Message,
			Deployments: make(map[string]Deployment, len(reported.Deployments)),
		}
		if reported.Config != nil {
			app.Config = *reported.Config
		}
		for name, deployment := range reported.Deployments {
			app.Deployments[name] = Deployment(deployment)
		}
		serve.Applications[cmp.Or(name, "default")] = app
	}
	return serve, nil
}

func (c *httpClient) DeployServe(ctx context.Context, at Target, config json.RawMessage) error {
	answer, err := c.call(ctx, at, http.MethodPut, servePath, config)
	if err != nil {
		return err
	}
	return answer.err()
}

func (c *httpClient) ProxyHealth(ctx context.Context, at Proxy) error {
	// Without a host, the call would go to the operator's own pod.
	if c.apiServer == "" && at.IP == "" {
		return fmt.Errorf("%w: pod %s has no address", ErrUnreachable, at.Pod)
	}
	answer, err := c.send(ctx, request{method: http.MethodGet, url: c.proxyURL(at) + "/-/healthz"})
	switch {
	case c.apiServer == "" && errors.Is(err, syscall.ECONNREFUSED):
		return fmt.Errorf("%w: nothing listens on port %d", ErrRefused, at.Port)
	case err != nil:
		return err
	case answer.status == http.StatusOK:
		return nil
	case answer.fromAPIServer() && !answer.says("connection refused"):
		return answer.as(ErrUnreachable)
	default:
		return answer.as(ErrRefused)
	}
}
