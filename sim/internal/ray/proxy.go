package ray

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/raykeeper/raykeeper/operator/dashboard"
)

type proxyState int

const (
	noProxy proxyState = iota
	// proxyStarting listens, but has no route table yet.
	proxyStarting
	proxyHealthy
	// proxyDraining fails its health check, and still answers requests.
	proxyDraining
)

// placeProxies keeps a proxy on the head, and on each worker for as long as it has a replica.
func (s *serve) placeProxies() {
	if s.proxyLocation == "Disabled" {
		return
	}
	head := s.session.head
	if head.proxy = proxyStarting; s.hasRoutes {
		head.proxy = proxyHealthy
	}
	head.process.Reprobe()
	if s.proxyLocation == "HeadOnly" {
		return
	}
	anyRuns := slices.ContainsFunc(s.apps, (*App).Serves)
	for _, worker := range s.session.workers {
		switch wanted := s.replicasOn(worker) > 0; {
		case wanted && anyRuns && worker.proxy == noProxy:
			worker.proxy = proxyStarting
			worker.process.After(s.session.model.random.Between(time.Second, 2*time.Second), func() {
				worker.setProxy(proxyHealthy)
				s.session.step()
			})
		case wanted && worker.proxy == proxyDraining:
			worker.setProxy(proxyHealthy)
		case !wanted && worker.proxy == proxyHealthy:
			worker.setProxy(proxyDraining)
		}
	}
}

func (n *Node) setProxy(state proxyState) {
	n.proxy = state
	n.process.Reprobe()
}

// HasHealthyProxy reports whether the node's proxy passes its health check.
func (n *Node) HasHealthyProxy() bool { return n.Alive() && n.proxy == proxyHealthy }

var errNoProxy = fmt.Errorf("%w: nothing listens on the proxy's port", dashboard.ErrRefused)

// ProxyHealth is GET /-/healthz at a pod's address.
func (m *Model) ProxyHealth(address string) error {
	switch node := m.nodes[address]; {
	case !m.kubelet.Answers(address):
		return ErrSilent
	case node == nil || node.proxy == noProxy:
		return errNoProxy
	case node.proxy == proxyStarting:
		return &Refusal{http.StatusServiceUnavailable, "Route table is not populated yet.", dashboard.ErrRefused}
	case node.proxy == proxyDraining:
		return &Refusal{http.StatusServiceUnavailable, "This node is being drained.", dashboard.ErrRefused}
	}
	return nil
}

var (
	errNoListener = errors.New("connection refused")
	errNoRoute    = errors.New("HTTP 404: no application has that path")
	errNoReplica  = errors.New("no replica answers")
)

// Request is a GET to the proxy at a pod's address. An application answers with the config that it runs.
func (m *Model) Request(address, path string) (string, error) {
	node := m.nodes[address]
	if node == nil || node.proxy == noProxy {
		return "", errNoListener
	}
	var best *App
	for _, app := range node.Session.serve.apps {
		route := app.built.route
		matches := route == "/" || route != "" && (path == route || strings.HasPrefix(path, route+"/"))
		if matches && (best == nil || len(route) > len(best.built.route)) {
			best = app
		}
	}
	switch {
	case best == nil:
		return "", errNoRoute
	case !best.Serves():
		return "", errNoReplica
	}
	return best.built.Echo, nil
}
