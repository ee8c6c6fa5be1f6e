package settings

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"time"
)

// input holds the values that need more work before they are settings.
type input struct {
	flags      *flag.FlagSet
	configFile string
	gates      string
	namespaces string
	scheduler  string
	volcano    bool

	shardName, shardSelector string

	// These are comma-separated lists.
	allowedNodeLabels, nodeEventTypes, nodeEventReasons, nodeEventSources string
}

// name returns what the user called a setting: its flag, or its key if there is a config file.
func (in *input) name(flag string) string {
	if key := fileKeys[flag]; key != "" && in.configFile != "" {
		return key
	}
	return "--" + flag
}

func (s *Settings) parseFlags(args []string, usage io.Writer) (*input, error) {
	f := flag.NewFlagSet("manager", flag.ContinueOnError)
	in := &input{flags: f}

	f.BoolVar(&s.PrintVersion, "version", false, "Print the version and exit.")
	f.StringVar(&in.configFile, "config", "", "A config `file`. With it, flags that have a key in that file are ignored.")
	f.StringVar(&in.gates, "feature-gates", "", "A `list` such as RayCronJob=true,RayMultiHostIndexing=false.")
	f.StringVar(&s.Kubeconfig, "kubeconfig", "", "A kubeconfig `file`, for running outside the cluster.")
	f.StringVar(&in.namespaces, "watch-namespace", "", "A comma-separated `list` of namespaces. By default all.")
	f.StringVar(&in.shardName, "shard-name", "", "Be the shard of this `name`, with a Lease of its own.")
	f.StringVar(&in.shardSelector, "shard-selector", "",
		"The `selector` of the shard's objects. By default raykeeper.io/shard=NAME.")
	f.IntVar(&s.Operator.Concurrency, "reconcile-concurrency", s.Operator.Concurrency,
		"The least `number` of workers for each controller.")
	f.Float64Var(&s.QPS, "qps", 100, "The steady `rate` of requests to the API server, a second and for each kind.")
	f.IntVar(&s.Burst, "burst", 200, "The `number` of requests that may exceed that rate.")
	f.BoolVar(&s.UseProxy, "use-kubernetes-proxy", false, "Reach Ray through the API server's proxy.")
	f.StringVar(&in.scheduler, "batch-scheduler", "",
		"The `name` of a gang scheduler: volcano, yunikorn, kai-scheduler or scheduler-plugins.")
	f.BoolVar(&in.volcano, "enable-batch-scheduler", false, "Deprecated: the same as --batch-scheduler=volcano.")
	f.StringVar(&s.Operator.Pods.CollectorImage, "collector-image", s.Operator.Pods.CollectorImage,
		"The `image` of the history collector, where a spec names none.")
	f.Bool("forced-cluster-upgrade", false, "Deprecated: has no effect, as in KubeRay.")

	f.StringVar(&s.MetricsAddress, "metrics-addr", ":8080", "The `address` of /metrics, or 0 for none.")
	f.StringVar(&s.ProbeAddress, "health-probe-bind-address", ":8082",
		"The `address` of /healthz and /readyz, or 0 for none.")
	f.BoolVar(&s.ObjectMetrics, "enable-metrics", false, "Export the kuberay_* series, which describe each object.")
	f.IntVar(&s.Webhooks.Port, "webhook-port", 9443, "The `port` of the webhooks, which ENABLE_WEBHOOKS=true turns on.")
	f.StringVar(&s.Webhooks.CertDir, "webhook-cert-dir", "/tmp/k8s-webhook-server/serving-certs",
		"The `folder` with the webhooks' tls.crt and tls.key.")

	f.BoolVar(&s.Election.Enabled, "enable-leader-election", true, "Act only while holding the Lease ray-operator-leader.")
	f.StringVar(&s.Election.Namespace, "leader-election-namespace", "",
		"The `namespace` of that Lease. By default the operator's own.")
	f.DurationVar(&s.Election.LeaseDuration, "leader-election-lease-duration", 15*time.Second,
		"How long a standby waits for a silent leader.")
	f.DurationVar(&s.Election.RenewDeadline, "leader-election-renew-deadline", 10*time.Second,
		"How long a leader tries to renew its Lease before it exits.")
	f.DurationVar(&s.Election.RetryPeriod, "leader-election-retry-period", 2*time.Second,
		"The time between attempts to get or renew the Lease.")

	f.StringVar(&s.Logs.File, "log-file-path", "", "A `file` that gets a copy of the log, and is rotated.")
	f.StringVar((*string)(&s.Logs.StdoutEncoder), "log-stdout-encoder", string(JSON),
		"The `format` of the log: json or console.")
	f.StringVar((*string)(&s.Logs.FileEncoder), "log-file-encoder", string(JSON),
		"The `format` of the log file: json or console.")
	s.Logs.Zap.BindFlags(f)
	s.bindNodeFlags(in)

	// A mistake gets one line, which the list of flags would bury.
	f.SetOutput(io.Discard)
	err := f.Parse(args)
	if errors.Is(err, flag.ErrHelp) {
		f.SetOutput(usage)
		f.PrintDefaults()
	}
	if err == nil && f.NArg() > 0 {
		err = fmt.Errorf("unexpected argument %q; a boolean flag takes its value after =", f.Arg(0))
	}
	return in, err
}
