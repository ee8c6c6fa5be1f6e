package ray

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/raykeeper/raykeeper/operator/dashboard"
	"github.com/raykeeper/raykeeper/sim/internal/apiserver"
)

// ErrSilent means that nothing answers at all, so that the caller waits for its timeout.
var ErrSilent = fmt.Errorf("%w: no answer", dashboard.ErrUnreachable)

// ErrNoEndpoint means that a Service leads to no pod.
var ErrNoEndpoint = errors.New("does not resolve")

var errRefusedConnection = fmt.Errorf("%w: connect: %w", dashboard.ErrUnreachable, syscall.ECONNREFUSED)

// Refusal is an answer other than a success. It wraps the error that the production client makes of it.
type Refusal struct {
	Status int
	Text   string
	kind   error
}

func (r *Refusal) Error() string { return fmt.Sprintf("%v: HTTP %d: %s", r.kind, r.Status, r.Text) }
func (r *Refusal) Unwrap() error { return r.kind }

// Caller is who calls a dashboard.
type Caller struct {
	Actor apiserver.Actor
	Token string
}

// Dashboard is a connection to a head's HTTP API. It is good for the instant at which it was made.
type Dashboard struct {
	head   *Node
	caller Caller
}

// Connect reaches a dashboard at a host:port, from a node that has its network.
func (m *Model) Connect(hostPort string, caller Caller) (Dashboard, error) {
	addresses, port := m.network.Dial(hostPort)
	if len(addresses) == 0 {
		service, _, _ := strings.Cut(hostPort, ".")
		return Dashboard{}, fmt.Errorf("%w: the name %s %w", dashboard.ErrUnreachable, service, ErrNoEndpoint)
	}
	address := addresses[0]
	if len(addresses) > 1 {
		address = addresses[m.random.IntN(len(addresses))]
	}
	switch head := m.nodes[address]; {
	case !m.kubelet.Answers(address) || port == 0:
		return Dashboard{}, ErrSilent
	case !head.exposesDashboardOn(port):
		return Dashboard{}, errRefusedConnection
	default:
		return head.connect(caller)
	}
}

// exposesDashboardOn reports whether other pods can connect to a port. By default the dashboard is for localhost only.
func (n *Node) exposesDashboardOn(port int32) bool {
	if n == nil || n.DashboardPort() != port {
		return false
	}
	return n.options.has("dashboard-host") && !isLoopback(n.options.values["dashboard-host"])
}

func isLoopback(host string) bool { return host == "localhost" || strings.HasPrefix(host, "127.") }

// ConnectTo reaches the dashboard of a pod as `kubectl port-forward` does, on whichever port it listens.
func (m *Model) ConnectTo(address string, caller Caller) (Dashboard, error) {
	if !m.kubelet.Answers(address) {
		return Dashboard{}, ErrSilent
	}
	return m.nodes[address].connect(caller)
}

func (n *Node) connect(caller Caller) (Dashboard, error) {
	if err := n.listens(); err != nil {
		return Dashboard{}, err
	}
	switch token := strings.TrimSpace(caller.Token); {
	case n.token == "" && token != "" && n.release.AtLeast(defaultsToTokens):
		return Dashboard{}, &Refusal{http.StatusForbidden, "Forbidden: authentication is disabled", dashboard.ErrUnauthorized}
	case n.token == "" || token == n.token:
		return Dashboard{n, caller}, nil
	case token == "":
		return Dashboard{}, &Refusal{
			http.StatusUnauthorized, "Unauthorized: Missing authentication token", dashboard.ErrUnauthorized,
		}
	}
	return Dashboard{}, &Refusal{
		http.StatusForbidden, "Forbidden: Invalid authentication token", dashboard.ErrUnauthorized,
	}
}

func (n *Node) listens() error {
	switch {
	case !n.Alive() || !n.open || n.model.kernel.Elapsed() < n.usableAt || n.model.has(n.Cluster, refusingDashboard):
		return errRefusedConnection
	case n.dashboardDied || strings.EqualFold(n.options.values["include-dashboard"], "false"):
		return errRefusedConnection
	case n.model.has(n.Cluster, hangingDashboard):
		return ErrSilent
	}
	return nil
}

// Answers reports whether a head's dashboard takes requests.
func (n *Node) Answers() bool {
	return n.listens() == nil && n.model.kubelet.Answers(n.process.Address)
}

// Token is what a head demands of its callers.
func (n *Node) Token() string { return n.token }

// Head is the node that answers.
func (d Dashboard) Head() *Node { return d.head }

func (d Dashboard) until(sinceOpening time.Duration) time.Duration {
	return max(d.head.openedAt+sinceOpening-d.head.model.kernel.Elapsed(), 0)
}

// Version is GET /api/version.
func (d Dashboard) Version() dashboard.Version {
	return dashboard.Version{Ray: d.head.release.String(), Session: d.head.Session.Name}
}

// Job is GET /api/jobs/ID, which reads the table and wakes no job manager.
func (d Dashboard) Job(id string) (*Job, error) {
	if job := d.head.Session.Job(id); job != nil {
		return job, nil
	}
	return nil, &Refusal{http.StatusNotFound, "Job " + id + " does not exist", dashboard.ErrNotFound}
}

// Busy is what the lists of jobs and of living actors say.
func (d Dashboard) Busy() bool { return d.head.Session.Busy() }

// SubmitDelay is how long a submission is held while the head's agent starts.
func (d Dashboard) SubmitDelay() time.Duration { return d.until(agentDelay) }

// reachAgent starts the recovery of the jobs that an earlier head left.
func (d Dashboard) reachAgent() error {
	if d.head.model.has(d.head.Cluster, deadAgent) {
		return &Refusal{
			http.StatusInternalServerError, "No available agent to submit job, please try again later.",
			dashboard.ErrUnreachable,
		}
	}
	if !d.head.monitors {
		d.head.monitors = true
		d.head.Session.step()
	}
	return nil
}

// Submit is POST /api/jobs/. It returns the submission id.
func (d Dashboard) Submit(submission dashboard.Submission) (string, error) {
	s := d.head.Session
	if env := submission.RuntimeEnv; len(env) > 0 && json.Unmarshal(env, &map[string]json.RawMessage{}) != nil {
		return "", &Refusal{http.StatusBadRequest, "TypeError: runtime_env must be a dict", dashboard.ErrRefused}
	}
	if err := d.reachAgent(); err != nil {
		return "", err
	}
	if submission.ID == "" {
		submission.ID = "raysubmit_" + s.model.random.Suffix()
	}
	if s.Job(submission.ID) != nil {
		text := "ValueError: Job with submission_id " + submission.ID +
			" already exists. Please use a different submission_id."
		return "", &Refusal{http.StatusInternalServerError, text, dashboard.ErrExists}
	}
	s.accept(d.head, d.caller.Actor, submission)
	return submission.ID, nil
}

// Stop is POST /api/jobs/ID/stop. It reports whether the job was unfinished.
func (d Dashboard) Stop(id string) (bool, error) {
	job, err := d.Job(id)
	if err == nil {
		err = d.reachAgent()
	}
	if err != nil {
		return false, err
	}
	job.stop(d.caller.Actor)
	return !job.Ended(), nil
}

// Delete is DELETE /api/jobs/ID.
func (d Dashboard) Delete(id string) error {
	job, err := d.Job(id)
	if err == nil {
		err = d.reachAgent()
	}
	if err != nil {
		return err
	}
	if !job.Ended() {
		text := fmt.Sprintf("RuntimeError: Attempted to delete job '%s', but it is in a non-terminal state %s.",
			id, job.Record.Status)
		return &Refusal{http.StatusInternalServerError, text, dashboard.ErrRefused}
	}
	s := d.head.Session
	s.jobs = slices.DeleteFunc(s.jobs, func(other *Job) bool { return other == job })
	return nil
}

func (d Dashboard) serveAPI() (*serve, error) {
	s := &d.head.Session.serve
	isRecovering := s.started && !d.head.healthy
	isStarting := !s.started && d.until(serveAPIDelay) > 0
	if isRecovering || isStarting {
		return nil, &Refusal{http.StatusInternalServerError, "ConnectionError", dashboard.ErrUnreachable}
	}
	return s, nil
}

// Serve is GET /api/serve/applications/.
func (d Dashboard) Serve() (dashboard.Serve, error) {
	s, err := d.serveAPI()
	if err != nil {
		return dashboard.Serve{}, err
	}
	return s.report(), nil
}

// DeployDelay is how long a config is held while Serve starts.
func (d Dashboard) DeployDelay() time.Duration {
	if s, err := d.serveAPI(); err != nil || s.started {
		return 0
	}
	return d.head.model.random.Between(4*time.Second, 6*time.Second)
}

// Deploy is PUT /api/serve/applications/.
func (d Dashboard) Deploy(body json.RawMessage) error {
	s, err := d.serveAPI()
	if err != nil {
		return err
	}
	config, err := ParseConfig(body)
	if err != nil {
		return &Refusal{
			http.StatusBadRequest, "ValidationError(model='ServeDeploySchema', errors=[" + err.Error() + "])",
			dashboard.ErrRefused,
		}
	}
	switch m := d.head.model; {
	case m.strikes(d.head.Cluster, failingConfigs, string(body)):
		s.failToApply(config)
		return &Refusal{http.StatusBadRequest, "ray::ServeController.apply_config(): KVStoreError", dashboard.ErrUnreachable}
	case m.strikes(d.head.Cluster, lateConfigs, string(body)):
		d.head.process.After(m.random.Between(3*time.Second, 8*time.Second), func() { s.apply(config, d.caller.Actor) })
		return fmt.Errorf("%w: read: connection reset by peer", dashboard.ErrUnreachable)
	}
	s.apply(config, d.caller.Actor)
	return nil
}
