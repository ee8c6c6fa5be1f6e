package invariant

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/config"
	"github.com/raykeeper/raykeeper/operator/dashboard"
	"github.com/raykeeper/raykeeper/operator/kube"
	"github.com/raykeeper/raykeeper/sim/internal/apiserver"
	"github.com/raykeeper/raykeeper/sim/internal/host"
	"github.com/raykeeper/raykeeper/sim/internal/kinds"
	"github.com/raykeeper/raykeeper/sim/internal/ray"
	"github.com/raykeeper/raykeeper/sim/internal/scenario"
	"github.com/raykeeper/raykeeper/sim/internal/world"
)

// never is a time before every run.
const never = -time.Hour

// Monitor checks safety within every commit and every event of Ray's, and liveness when it is asked.
type Monitor struct {
	*world.World
	config config.Config
	// horizon is the time of the oldest commit that the running reconcile may not have seen, as its caches lag.
	horizon func() time.Duration
	// Began is when the running reconcile began, or else the horizon. What cannot be undone has to suit a version from
	// then on, since a reconcile confirms its object with the API server first.
	Began    func() time.Duration
	report   func(Property, string)
	coverage map[string]int
	// witness is set for a run on a real cluster, of which the models know nothing.
	witness *Witness

	clusters registry[*cluster]
	jobs     registry[*job]
	services registry[*service]
	cronJobs registry[*cronJob]
	families []*family
	members  map[types.UID]*member
	podNames map[string]bool
	// lastOwners holds the last controller of each kind/name.
	lastOwners map[string]*metav1.OwnerReference
	// sessionOwners holds the cluster whose head last came up in each of Ray's sessions.
	sessionOwners map[*ray.Session]*cluster
	// warned holds the reasons of the operator's warnings, by object.
	warned      map[warning]bool
	owedEvents  []owedEvent
	repetitions map[eventText]repetition
	lastEvents  map[types.UID]eventText

	// The times at which anything last changed, one of the operator's requests last failed, and the last fault was
	// healed.
	changed, requestFailed, healed time.Duration
	// apiFailed is like requestFailed, but leaves out a Ray that is out of reach.
	apiFailed time.Duration
	// disturbed is when a step last did anything.
	disturbed time.Duration
	// invalid holds when the API server last found the user's part of a pod or a Job invalid, by its name.
	invalid map[string]time.Duration
	// rayFailed and rayAnswered are the times of the operator's last calls, by the Service called.
	rayFailed, rayAnswered map[string]time.Duration
	// started is when the leading process began, and hindered when it was last unable to act at once.
	started, hindered time.Duration
	// struck is when a fault last struck a request, and interrupted is when either that happened or a process ended.
	struck, interrupted time.Duration
	// rayFaulted is when Ray last failed a request that it had received.
	rayFaulted time.Duration
	// foundInvalid is when the API server last refused an object as invalid.
	foundInvalid time.Duration
	// missedAccount is when the operator last looked in vain for a ServiceAccount. No watch tells it of the user's.
	missedAccount time.Duration
	// faults remembers what is wrong with each version of a ray.io object.
	faults map[client.Object]string
	// secrets holds the values that no status and no event may show.
	secrets       []secretValue
	forbidsWrites bool
}

type warning struct {
	about  types.UID
	reason string
}

// Watch starts to judge a world. It counts in coverage how often each property's premise was met.
func Watch(
	w *world.World, cfg config.Config, horizon func() time.Duration, report func(Property, string),
	coverage map[string]int,
) *Monitor {
	m := &Monitor{
		World: w, config: cfg, horizon: horizon, Began: horizon, report: report, coverage: coverage, requestFailed: never,
		apiFailed: never, interrupted: never, foundInvalid: never, struck: never, rayFaulted: never,
		missedAccount: never,
		faults:        map[client.Object]string{},
		repetitions:   map[eventText]repetition{}, lastEvents: map[types.UID]eventText{},
		members:    map[types.UID]*member{},
		lastOwners: map[string]*metav1.OwnerReference{},
		podNames:   map[string]bool{}, sessionOwners: map[*ray.Session]*cluster{}, warned: map[warning]bool{},
		invalid: map[string]time.Duration{}, rayFailed: map[string]time.Duration{}, rayAnswered: map[string]time.Duration{},
	}
	w.API.Watch(m.committed, kinds.All...)
	w.Ray.Observe(m.happened)
	return m
}

func (m *Monitor) now() time.Duration { return m.Kernel.Elapsed() }

func (m *Monitor) failf(property Property, format string, args ...any) {
	m.report(property, fmt.Sprintf(format, args...))
}

// cover counts, for the fuzzer's coverage, that the premise of a property was met.
func (m *Monitor) cover(property Property) { m.coverage["premise/"+string(property)]++ }

func (m *Monitor) committed(commit *apiserver.Commit) {
	// After a restart the operator has to write one status to find out that KubeRay's CRDs prune it. That write
	// changes no stored value, so it is allowed even when everything has settled.
	onlyProbesPruning := m.forbidsWrites && m.API.KubeRayCRDs && commit.Kind.IsRay() && difference(commit) == ""
	if changed := m.memberOf(commit); !m.exempt(PruningProbe, onlyProbesPruning) {
		m.noteChange(changed.family, commit.Actor, func() string {
			return "changed " + commit.Kind.Name + "/" + commit.Object().GetName() + difference(commit)
		})
	}
	switch obj := commit.Object().(type) {
	case *corev1.Pod:
		m.podChanged(commit, obj)
		m.noteLostHead(obj)
	case *rayv1.RayCluster:
		m.clusterChanged(commit, obj)
	case *rayv1.RayJob:
		m.jobChanged(commit, obj)
	case *rayv1.RayService:
		m.serviceChanged(commit, obj)
	case *rayv1.RayCronJob:
		m.cronJobChanged(commit, obj)
	case *corev1.Service, *gatewayv1.HTTPRoute:
		m.serviceOrRouteChanged(commit)
	case *gatewayv1.Gateway:
		m.gatewayChanged(commit, obj)
	case *batchv1.Job:
		m.batchJobChanged(commit, obj)
	case *corev1.Secret:
		m.secretChanged(commit, obj)
	case *policyv1.PodDisruptionBudget:
		m.budgetChanged(commit)
	}
	m.followOwners(commit)
	m.checkWrite(commit)
	if commit.Actor == apiserver.Operator {
		m.noteOwedEvent(commit)
	}
	specIsAlwaysUsers := commit.Kind.IsRay() && commit.Kind != kinds.RayCluster
	if specIsAlwaysUsers && commit.Actor == apiserver.Operator && editsSpec(commit) {
		m.failf(FieldsKeepOwner, "the operator changed the spec of %s/%s, which is its user's",
			commit.Kind.Name, commit.New.GetName())
	}
}

func editsSpec(commit *apiserver.Commit) bool {
	isUpdate := commit.Old != nil && commit.New != nil && !commit.Deletes()
	return isUpdate && commit.Old.GetGeneration() != commit.New.GetGeneration()
}

func (m *Monitor) happened(event ray.Event) {
	m.noteChange(m.familyOfEvent(event), event.By, func() string { return "sent Ray a request that changed something" })
	switch event.Kind {
	case ray.HeadUp:
		m.headCameUp(event.Node)
	case ray.NodeDied:
		if c := m.clusters.get(event.Node.Cluster); c != nil && event.Node.IsHead {
			c.headDied = m.now()
		}
	case ray.JobAccepted:
		m.jobAccepted(event.Job)
	case ray.DriverStarted:
		m.driverStarted(event.Job)
	case ray.ConfigAccepted:
		m.configAccepted(event.Node)
	case ray.StopAsked:
		if event.By == apiserver.Operator {
			m.stopAsked(event.Job)
		}
	case ray.JobEnded:
		m.jobEnded(event.Job)
	case ray.ProcessAborted:
		m.processAborted(event.Process, event.Detail)
		m.checkCommand(event.Process, event.Detail)
	case ray.StorageErased:
		m.storageErased(event)
	}
	if event.Node != nil && event.Node.IsHead {
		m.noteServing(event.Node)
	}
}

// Called hears of each of the operator's requests.
func (m *Monitor) Called(call host.Call, how scenario.Failure, err error) {
	if how != "" {
		m.struck, m.interrupted, m.hindered = m.now(), m.now(), m.now()
	}
	rayIsOutOfReach := errors.Is(err, dashboard.ErrUnreachable) || errors.Is(err, dashboard.ErrUnauthorized)
	switch {
	case call.Kind == nil && rayIsOutOfReach:
		m.rayFailed[call.Name], m.requestFailed = m.now(), m.now()
		if errors.Is(err, ray.ErrNoEndpoint) {
			m.checkCallWithoutEndpoint(call.Name)
		}
	case how != "", apierrors.IsForbidden(err), meta.IsNoMatchError(err):
		m.requestFailed, m.apiFailed = m.now(), m.now()
		if c := m.clusterNamed(call.Name); c != nil && call.Kind == kinds.RayCluster && c.gone {
			c.lostWarning = true
		}
	case call.Kind == nil:
		if err != nil && call.IsWrite() {
			m.rayFaulted = m.now()
		}
		m.rayAnswered[call.Name] = m.now()
	case call.Kind == kinds.ServiceAccount && apierrors.IsNotFound(err):
		m.missedAccount = m.now()
	case call.Verb == scenario.Create || call.Verb == scenario.UpdateStatus:
		m.checkRefusal(call, err)
	}
}

// checkRefusal blames the operator for an invalid name, label or status, which it derives itself.
func (m *Monitor) checkRefusal(call host.Call, err error) {
	refusal, ok := errors.AsType[*apierrors.StatusError](err)
	if !ok || !apierrors.IsInvalid(err) {
		return
	}
	m.invalid[cmp.Or(call.Cluster, call.Name)], m.foundInvalid = m.now(), m.now()
	for _, cause := range refusal.ErrStatus.Details.Causes {
		switch {
		case strings.HasPrefix(cause.Field, "status."):
			m.failf(CoherentStatus, "the API server refused a status of the operator's: %v", err)
		case cause.Field == "metadata.name", strings.HasSuffix(cause.Field, ".labels"), cause.Field == "spec.selector":
			m.failf(ValidIdentities, "the operator's %s has an illegal name or label: %v", call, err)
		}
	}
}

// Recorded hears of each of the operator's events.
func (m *Monitor) Recorded(regarding client.Object, event kube.Event) {
	m.checkDiscretion(regarding, event.Note)
	m.checkEvent(regarding, event)
	if event.Type == kube.Warning {
		m.warned[warning{regarding.GetUID(), event.Reason}] = true
		m.checkGivingUp(regarding, event.Reason)
	}
}

// Disturbed says that a step or a restart has given the operator new cause to act.
func (m *Monitor) Disturbed() {
	m.disturbed = m.now()
	for _, c := range m.clusters.all {
		c.creations = nil
	}
}
