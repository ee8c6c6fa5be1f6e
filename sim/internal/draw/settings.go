package draw

import (
	corev1 "k8s.io/api/core/v1"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/sim/internal/scenario"
)

// optionGates are off by default, and only let a spec use an option.
var optionGates = []scenario.Gate{
	"GCSFaultToleranceEmbeddedStorage", "GCSFaultToleranceActivePassiveHead", "RayClusterNetworkPolicy", "RayClusterMTLS",
	"RayClusterHistoryServer", "NodeLabelDelivery", "RayNodeEventForwarder", "RayCronJob",
}

var defaultGates = []scenario.Gate{
	"RayClusterStatusConditions", "RayJobDeletionPolicy", "RayMultiHostIndexing", "RayServiceIncrementalUpgrade",
}

// varyOperator sometimes turns off what is on by default, or has the operator add something to each pod.
func (d drawing) varyOperator(o *scenario.Operator) {
	switch d.below(32) {
	case 0, 1, 2, 3:
		o.Gates[pick(d, defaultGates...)] = false
	case 4:
		o.ZeroDowntime, o.RedisCleanup = new(d.oneIn(2)), new(d.oneIn(2))
	case 5, 6:
		o.OpenShift = new(true)
	case 7:
		o.LoginShell, o.InjectInitContainer = new(d.oneIn(2)), new(d.oneIn(2))
	case 8, 9:
		o.DefaultContainerEnvs = []corev1.EnvVar{{Name: "TEAM", Value: "platform"}, {Name: "SITE", Value: "north"}}
		o.DefaultPodLabels, o.DefaultPodAnnotations = map[string]string{
			"team": "platform",
		}, map[string]string{
			"owner": "platform",
		}
		o.HeadSidecarContainers = []corev1.Container{{Name: "head-agent", Image: "agent"}}
		o.WorkerSidecarContainers = []corev1.Container{{Name: "worker-agent", Image: "agent"}}
	}
}

// equip lets a story use a number of options, or a crowd of them, and gives its subjects some.
func (d drawing) equip(s *scenario.Scenario, subjects []subject, options int, many crowd) {
	if options > 0 || many != nil {
		for _, gate := range optionGates {
			s.Operator.Gates[gate] = s.Operator.Gates[gate] || !d.oneIn(12)
		}
		s.Operator.AllowedNodeLabels, s.Operator.CollectorImage = []string{"zone"}, pick(d, "collector", "collector", "")
		s.Manifests = append(ownObjects(), s.Manifests...)
	}
	// Config fails only for an unknown gate, which the run reports too.
	d.story.config, _ = s.Operator.Config()
	if many != nil {
		d.addCrowd(subjects, many)
	} else {
		d.chooseOptions(subjects, options)
		d.addOptions(subjects)
	}
	for _, subject := range subjects {
		// A sidecar submits by itself, so it cannot be kept from meeting its fixed id in a store that an earlier attempt
		// used.
		if job, isJob := subject.object.(*rayv1.RayJob); isJob && job.Spec.Mode() == rayv1.SidecarMode &&
			isFaultTolerant(subject) {
			job.Spec.JobID = ""
		}
	}
}

func isFaultTolerant(s subject) bool {
	return s.cluster.GcsFaultToleranceOptions != nil || s.object.GetAnnotations()[rayv1.FaultToleranceAnnotation] != ""
}
