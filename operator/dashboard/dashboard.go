// Package dashboard is the seam between the reconcilers and Ray's HTTP API, and its production
// adapter. An adapter only carries calls out: when to call, retry or give up is for the reconcilers.
package dashboard

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
)

// Every error of a Client wraps exactly one of these.
var (
	// ErrNotFound means that Ray itself answered that it has no such job.
	ErrNotFound = errors.New("not found")
	// ErrExists means that Ray already has a job with that submission id.
	ErrExists = errors.New("already exists")
	// ErrRefused means that Ray rejected the request as it stands, and did nothing.
	ErrRefused = errors.New("refused by Ray")
	// ErrUnauthorized means that the token is missing or wrong.
	ErrUnauthorized = errors.New("not authorized by Ray")
	// ErrUnreachable means that no usable answer came. The request may have taken effect.
	ErrUnreachable = errors.New("dashboard unreachable")
)

// ErrTimedOut is the kind of ErrUnreachable in which the time for a call ran out.
var ErrTimedOut = fmt.Errorf("%w: no answer in time", ErrUnreachable)

// Client talks to the Ray clusters.
type Client interface {
	Version(ctx context.Context, at Target) (Version, error)

	Job(ctx context.Context, at Target, id string) (Job, error)
	SubmitJob(ctx context.Context, at Target, job Submission) error
	// StopJob asks for a stop. The job ends some seconds later, or not at all while it is PENDING.
	StopJob(ctx context.Context, at Target, id string) error
	// DeleteJob removes a finished job's record, which frees its id. An unfinished job is ErrRefused.
	DeleteJob(ctx context.Context, at Target, id string) error

	// Serve reports the applications that were deployed from a config.
	Serve(ctx context.Context, at Target) (Serve, error)
	// DeployServe sends a whole Serve config. Sending one again cancels any import in progress. Only a config that
	// breaks Serve's schema is ErrRefused. A failure inside Serve is ErrUnreachable, since part of it may have applied.
	DeployServe(ctx context.Context, at Target, config json.RawMessage) error
	// ProxyHealth returns nil if the Serve proxy in a pod is healthy, and ErrRefused if it answers
	// that it is not or nothing listens on its port. ErrUnreachable leaves the question open.
	ProxyHealth(ctx context.Context, at Proxy) error
}

// Target is the dashboard behind a head Service.
type Target struct {
	Namespace string
	Service   string
	// Pod, if set, is a head that the Service leaves out, and that is called directly.
	Pod string
	// Address is the Service's DNS name, or that pod's address, and the dashboard's port, as host:port.
	Address string
	// Token is empty unless the cluster uses token authentication.
	Token Token
	// ReadTimeout, if it is longer than the client's own, bounds each read.
	ReadTimeout time.Duration
}

// Token is a cluster's authentication token. It prints as a placeholder, to keep it out of logs.
type Token string

func (Token) String() string { return "[redacted]" }

// GoString hides the token from the %#v verb.
func (t Token) GoString() string { return t.String() }

// MarshalText hides the token from structured logs.
func (t Token) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// Proxy is the Serve proxy of one pod.
type Proxy struct {
	Namespace string
	Pod       string
	IP        string
	Port      int32
}

// Version identifies a running head.
type Version struct {
	Ray string
	// Session changes whenever a head starts without the state of the one before it.
	Session string
}

// Job is Ray's record of a job.
type Job struct {
	Status  rayv1.JobStatus
	Message string
	// ErrorType is Ray's name for the kind of failure, such as JOB_ENTRYPOINT_COMMAND_ERROR.
	ErrorType string
	// ExitCode is the driver's, and nil unless the driver exited by itself.
	ExitCode *int32
	// StartTime is the time of submission. EndTime is zero until the job ends.
	StartTime time.Time
	EndTime   time.Time
	// DriverHost is the address of the node that the entrypoint was started on, or empty if it never was.
	DriverHost string
}

// Submission asks Ray to run an entrypoint.
type Submission struct {
	ID         string             `json:"submission_id"`
	Entrypoint string             `json:"entrypoint"`
	RuntimeEnv json.RawMessage    `json:"runtime_env,omitempty"`
	Metadata   map[string]string  `json:"metadata,omitempty"`
	CPUs       float32            `json:"entrypoint_num_cpus,omitempty"`
	GPUs       float32            `json:"entrypoint_num_gpus,omitempty"`
	Resources  map[string]float64 `json:"entrypoint_resources,omitempty"`
}

// Serve is the state of Ray Serve on one cluster.
type Serve struct {
	// Applications is keyed by name; an application without one is called "default".
	Applications map[string]Application
	// TargetCapacity is the percentage that the last config set, or nil if it set none.
	TargetCapacity *float64
}

// Application is one Serve application.
type Application struct {
	Status  rayv1.ApplicationState
	Message string
	// Config is Ray's echo of the last config accepted for this application, even if deploying it
	// failed. Ray drops unknown keys and coerces types, so it need not equal what was sent.
	Config json.RawMessage
	// LastDeployed is when Ray last applied a config to it, even an unchanged one.
	LastDeployed time.Time
	Deployments  map[string]Deployment
	// Scales has an entry for each of Deployments.
	Scales map[string]Scale
}

// Scale says how many replicas a deployment is to have, and where they are.
type Scale struct {
	// Target is the number that Serve is aiming for now, at the cluster's capacity.
	Target int
	// Fixed is num_replicas, and Autoscaling the autoscaling_config, from the config or from the code. One of them is set.
	Fixed       int
	Autoscaling json.RawMessage
	// Addresses has the IP address of each replica's node, whether it runs, starts or stops. It is "" before it has one.
	Addresses []string
}

// Deployment is one deployment of a Serve application.
type Deployment struct {
	Status  rayv1.DeploymentState
	Message string
	// RunningReplicas counts the replicas that can take requests.
	RunningReplicas int
}
