package settings

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metav1validation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/json"
	"sigs.k8s.io/yaml"
)

const (
	fileAPIVersion = "config.ray.io/v1alpha1"
	fileKind       = "Configuration"
)

// fileKeys gives the key of each flag that a config file replaces.
var fileKeys = map[string]string{
	"metrics-addr":              "metricsAddr",
	"health-probe-bind-address": "probeAddr",
	"enable-leader-election":    "enableLeaderElection",
	"leader-election-namespace": "leaderElectionNamespace",
	"reconcile-concurrency":     "reconcileConcurrency",
	"watch-namespace":           "watchNamespace",
	"shard-name":                "shardName",
	"shard-selector":            "shardSelector",
	"qps":                       "qps",
	"burst":                     "burst",
	"enable-metrics":            "enableMetrics",
	"use-kubernetes-proxy":      "useKubernetesProxy",
	"batch-scheduler":           "batchScheduler",
	"enable-batch-scheduler":    "enableBatchScheduler",
	"log-file-path":             "logFile",
	"collector-image":           "collectorImage",
	"allowed-node-labels":       "allowedNodeLabels",

	"enable-node-event-forwarder":  "nodeEventForwarder.enabled",
	"node-event-forwarder-types":   "nodeEventForwarder.types",
	"node-event-forwarder-reasons": "nodeEventForwarder.reasons",
	"node-event-forwarder-sources": "nodeEventForwarder.sources",
}

type file struct {
	metav1.TypeMeta `json:",inline"`

	MetricsAddr             string   `json:"metricsAddr"`
	ProbeAddr               string   `json:"probeAddr"`
	EnableLeaderElection    *bool    `json:"enableLeaderElection"`
	LeaderElectionNamespace string   `json:"leaderElectionNamespace"`
	ReconcileConcurrency    int      `json:"reconcileConcurrency"`
	WatchNamespace          string   `json:"watchNamespace"`
	ShardName               string   `json:"shardName"`
	ShardSelector           string   `json:"shardSelector"`
	QPS                     *float64 `json:"qps"`
	Burst                   *int     `json:"burst"`
	EnableMetrics           bool     `json:"enableMetrics"`
	UseKubernetesProxy      bool     `json:"useKubernetesProxy"`
	BatchScheduler          string   `json:"batchScheduler"`
	EnableBatchScheduler    bool     `json:"enableBatchScheduler"`
	LogFile                 string   `json:"logFile"`
	LogStdoutEncoder        Encoder  `json:"logStdoutEncoder"`
	LogFileEncoder          Encoder  `json:"logFileEncoder"`
	CollectorImage          string   `json:"collectorImage"`
	AllowedNodeLabels       []string `json:"allowedNodeLabels"`

	NodeEventForwarder struct {
		Enabled bool     `json:"enabled"`
		Types   []string `json:"types"`
		Reasons []string `json:"reasons"`
		Sources []string `json:"sources"`
	} `json:"nodeEventForwarder"`

	HeadSidecarContainers        []corev1.Container `json:"headSidecarContainers"`
	WorkerSidecarContainers      []corev1.Container `json:"workerSidecarContainers"`
	DefaultContainerEnvs         []corev1.EnvVar    `json:"defaultContainerEnvs"`
	DefaultPodLabels             map[string]string  `json:"defaultPodLabels"`
	DefaultPodAnnotations        map[string]string  `json:"defaultPodAnnotations"`
	DeleteRayJobAfterJobFinishes bool               `json:"deleteRayJobAfterJobFinishes"`
}

func (s *Settings) readFile(in *input) error {
	text, err := os.ReadFile(in.configFile)
	if err != nil {
		return err
	}
	if text, err = yaml.YAMLToJSON(text); err != nil {
		return err
	}
	var f file
	unknown, err := json.UnmarshalStrict(text, &f, json.DisallowUnknownFields)
	if err != nil {
		return err
	}
	if f.APIVersion != fileAPIVersion || f.Kind != fileKind {
		return fmt.Errorf("it must have apiVersion %s and kind %s", fileAPIVersion, fileKind)
	}
	for _, key := range unknown {
		s.Ignored = append(s.Ignored, "the config file's "+key.Error())
	}
	s.resetReplacedFlags(in.flags)
	s.apply(&f, in)
	return checkPods(&f)
}

func (s *Settings) resetReplacedFlags(flags *flag.FlagSet) {
	flags.Visit(func(set *flag.Flag) {
		if key := fileKeys[set.Name]; key != "" {
			s.Ignored = append(s.Ignored, fmt.Sprintf("--%s, because there is a config file: use its key %s", set.Name, key))
			_ = set.Value.Set(set.DefValue) // A flag accepts its own default.
		}
	})
}

func (s *Settings) apply(f *file, in *input) {
	s.MetricsAddress = cmp.Or(f.MetricsAddr, s.MetricsAddress)
	s.ProbeAddress = cmp.Or(f.ProbeAddr, s.ProbeAddress)
	s.Election.Enabled = ptr.Deref(f.EnableLeaderElection, s.Election.Enabled)
	s.Election.Namespace = f.LeaderElectionNamespace
	s.QPS, s.Burst = ptr.Deref(f.QPS, s.QPS), ptr.Deref(f.Burst, s.Burst)
	s.ObjectMetrics, s.UseProxy = f.EnableMetrics, f.UseKubernetesProxy
	in.namespaces, in.scheduler, in.volcano = f.WatchNamespace, f.BatchScheduler, f.EnableBatchScheduler
	in.shardName, in.shardSelector = f.ShardName, f.ShardSelector

	forwarder := &f.NodeEventForwarder
	s.NodeEvents.Enabled = forwarder.Enabled
	in.nodeEventTypes = strings.Join(forwarder.Types, ",")
	in.nodeEventReasons = strings.Join(forwarder.Reasons, ",")
	in.nodeEventSources = strings.Join(forwarder.Sources, ",")
	in.allowedNodeLabels = strings.Join(f.AllowedNodeLabels, ",")

	// KubeRay takes the encoders from the flags even with a file, so those count where it has no key.
	s.Logs.File = f.LogFile
	s.Logs.StdoutEncoder = cmp.Or(f.LogStdoutEncoder, s.Logs.StdoutEncoder)
	s.Logs.FileEncoder = cmp.Or(f.LogFileEncoder, s.Logs.FileEncoder)

	s.Operator.Concurrency = cmp.Or(f.ReconcileConcurrency, s.Operator.Concurrency)
	s.Operator.DeleteFinishedJobs = f.DeleteRayJobAfterJobFinishes
	pods := &s.Operator.Pods
	pods.CollectorImage = cmp.Or(f.CollectorImage, pods.CollectorImage)
	pods.HeadSidecars, pods.WorkerSidecars, pods.DefaultEnv = f.HeadSidecarContainers, f.WorkerSidecarContainers,
		f.DefaultContainerEnvs
	pods.DefaultLabels, pods.DefaultAnnotations = f.DefaultPodLabels, f.DefaultPodAnnotations
}

// checkPods finds the mistakes that would make the API server refuse every Ray pod.
func checkPods(f *file) error {
	faults := metav1validation.ValidateLabels(f.DefaultPodLabels, field.NewPath("defaultPodLabels"))
	faults = append(faults,
		apivalidation.ValidateAnnotations(f.DefaultPodAnnotations, field.NewPath("defaultPodAnnotations"))...)
	for i, variable := range f.DefaultContainerEnvs {
		if variable.Name == "" {
			faults = append(faults, field.Required(field.NewPath("defaultContainerEnvs").Index(i).Child("name"), ""))
		}
	}
	sidecars := func(key string, containers []corev1.Container) {
		for i, container := range containers {
			if container.Name == "" || container.Image == "" {
				faults = append(faults, field.Required(field.NewPath(key).Index(i), "a container needs a name and an image"))
			}
		}
	}
	sidecars("headSidecarContainers", f.HeadSidecarContainers)
	sidecars("workerSidecarContainers", f.WorkerSidecarContainers)
	if len(faults) == 0 {
		return nil
	}
	return faults.ToAggregate()
}
