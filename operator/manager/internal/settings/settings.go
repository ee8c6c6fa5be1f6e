// Package settings reads the operator's flags, config file, environment switches and feature gates,
// which have KubeRay's names and meanings.
package settings

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/tools/leaderelection"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"

	"github.com/raykeeper/raykeeper/operator/config"
)

// Settings is everything that an operator process is told.
type Settings struct {
	// Operator is the part that the reconcilers see.
	Operator config.Config

	PrintVersion bool
	Kubeconfig   string
	QPS          float64
	Burst        int
	// Namespaces is empty to watch all.
	Namespaces []string
	Shard      Shard
	// UseProxy reaches Ray through the API server.
	UseProxy bool
	// IngressOnOpenShift makes Ingresses even where there are Routes.
	IngressOnOpenShift bool
	// ClusterResync is the longest that a RayCluster goes without a reconcile.
	ClusterResync time.Duration

	MetricsAddress string
	ProbeAddress   string
	// ObjectMetrics adds the kuberay_* series.
	ObjectMetrics bool

	Election Election
	Logs     Logs
	Webhooks Webhooks
	// NodeEvents configures the forwarding of the events of Nodes to RayClusters.
	NodeEvents NodeEvents

	// Ignored describes the input that has no effect, for the log.
	Ignored []string
}

// Election configures leader election.
type Election struct {
	Enabled bool
	// Namespace is empty for the operator's own.
	Namespace     string
	LeaseDuration time.Duration
	RenewDeadline time.Duration
	RetryPeriod   time.Duration
}

// Logs configures logging.
type Logs struct {
	// File, if set, gets a copy of the log.
	File          string
	StdoutEncoder Encoder
	FileEncoder   Encoder
	Zap           zap.Options
}

// Encoder is a log format.
type Encoder string

// The log formats.
const (
	JSON    Encoder = "json"
	Console Encoder = "console"
)

// Webhooks configures the admission server, which Operator.Webhooks turns on.
type Webhooks struct {
	Port    int
	CertDir string
}

// Load returns the settings, or every mistake in them. After --help it has printed the flags to usage,
// and returns flag.ErrHelp.
func Load(args []string, getenv func(string) string, usage io.Writer) (*Settings, error) {
	s := &Settings{Operator: config.Default(), ClusterResync: 5 * time.Minute}
	in, err := s.parseFlags(args, usage)
	if err != nil || s.PrintVersion {
		return s, err
	}
	if in.configFile != "" {
		if err := s.readFile(in); err != nil {
			return nil, fmt.Errorf("config file %s: %w", in.configFile, err)
		}
	}
	return s, errors.Join(s.readEnvironment(getenv), s.setGates(in.gates), s.setNamespaces(in), s.setScheduler(in),
		s.setShard(in), s.setNodeEvents(in), s.setAllowedNodeLabels(in), s.check(in))
}

func (s *Settings) setNamespaces(in *input) error {
	for _, name := range splitList(in.namespaces) {
		if len(validation.IsDNS1123Label(name)) > 0 {
			return fmt.Errorf("%s: %q is not the name of a namespace", in.name("watch-namespace"), name)
		}
		s.Namespaces = append(s.Namespaces, name)
	}
	return nil
}

// splitList returns the entries of a comma-separated list, without blanks and repeats.
func splitList(list string) []string {
	var entries []string
	for entry := range strings.SplitSeq(list, ",") {
		if entry = strings.TrimSpace(entry); entry != "" && !slices.Contains(entries, entry) {
			entries = append(entries, entry)
		}
	}
	return entries
}

func (s *Settings) setScheduler(in *input) error {
	chosen, flag := config.Scheduler(in.scheduler), in.name("batch-scheduler")
	if in.volcano {
		if chosen != "" {
			return fmt.Errorf("%s is deprecated, and excludes %s", in.name("enable-batch-scheduler"), flag)
		}
		chosen = config.Volcano
	}
	allowed := []config.Scheduler{"", config.Volcano, config.YuniKorn, config.KAI, config.SchedulerPlugins}
	if !slices.Contains(allowed, chosen) {
		return fmt.Errorf("%s must be volcano, yunikorn, kai-scheduler or scheduler-plugins, not %q", flag, chosen)
	}
	if chosen != "" && s.Operator.Gates.KubernetesWAS {
		return fmt.Errorf("the feature gate KubernetesWAS excludes %s", flag)
	}
	s.Operator.Scheduler = chosen
	return nil
}

func (s *Settings) check(in *input) error {
	var faults []error
	need := func(holds bool, flag, what string) {
		if !holds {
			faults = append(faults, fmt.Errorf("%s must be %s", in.name(flag), what))
		}
	}
	need(s.Operator.Concurrency >= 0, "reconcile-concurrency", "0 or more")
	need(s.QPS > 0, "qps", "more than 0")
	need(s.Burst > 0, "burst", "more than 0")
	need(s.Logs.StdoutEncoder == JSON || s.Logs.StdoutEncoder == Console, "log-stdout-encoder", "json or console")
	need(s.Logs.FileEncoder == JSON || s.Logs.FileEncoder == Console, "log-file-encoder", "json or console")
	need(s.Webhooks.Port > 0 && s.Webhooks.Port < 1<<16, "webhook-port", "between 1 and 65535")
	need(isAddress(s.MetricsAddress), "metrics-addr", "an address such as :8080, or 0")
	need(isAddress(s.ProbeAddress), "health-probe-bind-address", "an address such as :8082, or 0")
	// Log rotation would rename a folder to make room for its file.
	existing, err := os.Stat(s.Logs.File)
	need(err != nil || !existing.IsDir(), "log-file-path", "a file, not a folder")

	election := s.Election
	need(election.Namespace == "" || len(validation.IsDNS1123Label(election.Namespace)) == 0,
		"leader-election-namespace", "the name of a namespace")
	need(election.RetryPeriod > 0, "leader-election-retry-period", "more than 0")
	need(float64(election.RenewDeadline) > leaderelection.JitterFactor*float64(election.RetryPeriod),
		"leader-election-renew-deadline", "more than 1.2 times the retry period")
	// The Lease stores whole seconds.
	need(election.LeaseDuration.Truncate(time.Second) > election.RenewDeadline, "leader-election-lease-duration",
		"whole seconds, and more than the renew deadline")
	return errors.Join(faults...)
}

func isAddress(text string) bool {
	_, port, err := net.SplitHostPort(text)
	if err == nil {
		_, err = strconv.ParseUint(port, 10, 16)
	}
	return err == nil || text == "0" || text == ""
}
