package lint

import (
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/raykeeper/raykeeper/internal/finding"
	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/internal/rayversion"
	"github.com/raykeeper/raykeeper/operator/internal/render"
)

// group is the head or a worker group, with what the operator makes of it.
type group struct {
	path     *field.Path
	template *corev1.PodTemplateSpec
	// written are the user's rayStartParams, and params those that the operator has completed.
	written, params map[string]string
	pod             *corev1.Pod
	isHead          bool
	// mostPods is the most that the group can have without an edit.
	mostPods float64
}

func (g *group) ray() *corev1.Container { return &g.template.Spec.Containers[0] }

func (g *group) rayPath() *field.Path { return g.path.Child("template", "spec", "containers").Index(0) }

// paramPath is that of the field from which an option comes.
func (g *group) paramPath(key string) *field.Path {
	if _, isWritten := g.written[key]; !isWritten && key == "resources" {
		return g.path.Child("resources")
	}
	return g.path.Child("rayStartParams").Key(key)
}

// hasOwnCommand reports whether the user's command is left to start Ray, with options that are not known.
func (g *group) hasOwnCommand() bool {
	return render.StartsRayItself(g.ray()) ||
		strings.EqualFold(g.pod.Annotations[rayv1.OverwriteCommandAnnotation], "true")
}

// cluster checks what every cluster needs, and returns its groups, the head first.
func (l *linter) cluster(c *rayv1.RayCluster, path *field.Path) []*group {
	head := &group{
		path: path.Child("headGroupSpec"), template: &c.Spec.HeadGroupSpec.Template, isHead: true, mostPods: 1,
		written: c.Spec.HeadGroupSpec.RayStartParams, params: render.HeadStartParams(l.cfg, c), pod: render.HeadPod(l.cfg, c),
	}
	groups := []*group{head}
	for i := range c.Spec.WorkerGroupSpecs {
		spec := &c.Spec.WorkerGroupSpecs[i]
		workers := &group{
			path: path.Child("workerGroupSpecs").Index(i), template: &spec.Template, mostPods: mostPods(&c.Spec, spec),
			written: spec.RayStartParams, params: render.WorkerStartParams(l.cfg, c, spec),
			pod: render.WorkerPod(l.cfg, c, spec),
		}
		groups = append(groups, workers)
		l.at(finding.NoWorkers, workers.path.Child("replicas")).warnIf(staysEmpty(&c.Spec, spec),
			"without enableInTreeAutoscaling this group stays at 0; set that to true, or raise replicas")
		l.versionSkew(head, workers)
	}
	for _, g := range groups {
		l.groupPod(g, path)
		l.memory(g)
		l.addressesAreReachable(g)
		l.probesCanSucceed(g)
		l.tokenIsInForce(&c.Spec, g)
		if !g.hasOwnCommand() {
			l.command(g)
			l.startOptions(g, c.Spec.RayVersion)
		}
	}
	l.headService(c, path)
	l.gcsIsReachable(c, head)
	return groups
}

// tokenIsInForce finds a variable of the user's that takes precedence over authOptions.
func (l *linter) tokenIsInForce(spec *rayv1.RayClusterSpec, g *group) {
	for i, variable := range g.ray().Env {
		switchesOff := variable.Name == "RAY_AUTH_MODE" && strings.EqualFold(variable.Value, "disabled")
		l.at(finding.Unreachable, g.rayPath().Child("env").Index(i)).warnIf(switchesOff && spec.UsesTokenAuth(),
			"this switches off the token that authOptions asks for, and Ray may refuse whoever sends it; remove one of them")
	}
}

func mostPods(cluster *rayv1.RayClusterSpec, spec *rayv1.WorkerGroupSpec) float64 {
	replicas := spec.DesiredReplicas()
	if cluster.Autoscales() {
		replicas = ptr.Deref(spec.MaxReplicas, unlimitedReplicas)
	}
	return float64(replicas) * float64(spec.Hosts())
}

// unlimitedReplicas is the CRD's default for maxReplicas.
const unlimitedReplicas = 1<<31 - 1

func staysEmpty(cluster *rayv1.RayClusterSpec, spec *rayv1.WorkerGroupSpec) bool {
	isMeantToGrow := ptr.Deref(spec.MaxReplicas, unlimitedReplicas) > 0 && !ptr.Deref(spec.Suspend, false)
	return spec.DesiredReplicas() == 0 && isMeantToGrow && !cluster.Autoscales()
}

// officialTag splits a tag of Ray's own images into the release of Ray, and that of Python if it names one.
var officialTag = regexp.MustCompile(`^(\d+\.\d+\.\d+)(?:.*-(py\d+))?`)

func followsReleases(g *group) bool {
	tag := rayversion.OfImage(g.ray().Image)
	return strings.HasPrefix(tag, "latest") || strings.HasPrefix(tag, "nightly")
}

func (l *linter) versionSkew(head, workers *group) {
	ofHead := officialTag.FindStringSubmatch(rayversion.OfImage(head.ray().Image))
	ofWorker := officialTag.FindStringSubmatch(rayversion.OfImage(workers.ray().Image))
	image := l.at(finding.VersionSkew, workers.rayPath().Child("image"))
	image.warnIf(ofHead != nil && followsReleases(workers) || ofWorker != nil && followsReleases(head),
		"a head turns away a worker of another release, and only one of their tags names one; give both one release")
	if ofHead == nil || ofWorker == nil {
		return
	}
	image.warnIf(ofHead[1] != ofWorker[1], "a head with Ray %s turns away a worker with Ray %s; give both one release",
		ofHead[1], ofWorker[1])
	namesPython := ofHead[2] != "" && ofWorker[2] != ""
	image.warnIf(namesPython && ofHead[2] != ofWorker[2],
		"a head with %s turns away a worker with %s; give both one release of Python", ofHead[2], ofWorker[2])
}

func (l *linter) memory(g *group) {
	// Ray gives its object store 30% of the limit, and refuses a store below 75 MiB. A head of Ray 2.54 was
	// killed within 1 GiB as soon as it had a job.
	const leastForRay, tooLittleForAHead = 250 << 20, 1 << 30
	limit, isLimited := g.ray().Resources.Limits[corev1.ResourceMemory]
	if !isLimited || limit.IsZero() {
		return
	}
	at := l.at(finding.RayDoesNotStart, g.rayPath().Child("resources", "limits").Key("memory"))
	switch {
	case limit.CmpInt64(leastForRay) < 0:
		at.brokenIf(true, "Ray cannot start in %d bytes; write a size such as 2Gi, and mind that m means a thousandth",
			limit.Value())
	case limit.CmpInt64(tooLittleForAHead) <= 0:
		at.warnIf(g.isHead, "a head is likely to be killed for using more than %s; give it 2Gi or more", &limit)
	}
}

func (g *group) setsEnv(name string) bool {
	return slices.ContainsFunc(g.pod.Spec.Containers[0].Env, func(v corev1.EnvVar) bool { return v.Name == name })
}
