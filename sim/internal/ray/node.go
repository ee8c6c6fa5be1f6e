package ray

import (
	"slices"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/version"

	"github.com/raykeeper/raykeeper/sim/internal/kernel"
	"github.com/raykeeper/raykeeper/sim/internal/kubelet"
	"github.com/raykeeper/raykeeper/sim/internal/rayapi"
)

const (
	defaultRayStart = 11 * time.Second
	headShutdown    = 3500 * time.Millisecond
	workerShutdown  = 1500 * time.Millisecond
	// After the dashboard opens, the raylet turns healthy, jobs are taken, and Serve's API works.
	rayletDelay   = 2 * time.Second
	agentDelay    = 4 * time.Second
	serveAPIDelay = 5 * time.Second

	defaultReconnect = time.Minute
	// turnedAway is how long a worker lives on once it has met a head of another session.
	turnedAway = 49 * time.Second
	// longestResolution is how long gRPC may wait before it looks up the address of a new head.
	longestResolution = 30 * time.Second
	// deathNotice is how long GCS takes to declare a silent node dead.
	deathNotice = 13 * time.Second
)

// Node is one run of `ray start`.
type Node struct {
	// Pod is the pod as it was when the node started.
	Pod     *corev1.Pod
	Cluster types.UID
	IsHead  bool
	// StartedAt is when its container started.
	StartedAt time.Duration
	// Session is nil until a head's GCS is up, or a worker has joined.
	Session *Session

	model   *Model
	process *kubelet.Process
	release *version.Version
	options *startOptions
	token   string
	healthy bool
	// gone means that Ray counts it as dead. The process of a worker that is cut off from its head outlives that.
	gone bool
	// stopping means that it got SIGTERM.
	stopping bool
	// draining means that it takes no new driver or replica.
	draining bool
	proxy    proxyState
	// used means that it has been given a driver.
	used bool
	// knownHead is the head that a worker last connected to.
	knownHead *Node
	// giveUp ends a worker that has no head.
	giveUp *kernel.Timer

	// open means that a head's dashboard listens, since openedAt.
	open               bool
	openedAt, usableAt time.Duration
	// monitors means that a head's job manager has begun to watch the jobs in the table.
	monitors      bool
	dashboardDied bool
}

// Alive reports whether the node's process runs.
func (n *Node) Alive() bool { return n != nil && n.process.Alive() && !n.gone }

// Healthy reports whether the node's raylet passes its health check.
func (n *Node) Healthy() bool { return n.Alive() && n.healthy }

// Joined reports whether the node is part of a cluster that has a head.
func (n *Node) Joined() bool { return n.Healthy() && n.Session != nil && n.Session.head.Alive() }

func (m *Model) newNode(process *kubelet.Process, isHead bool) *Node {
	n := &Node{
		Pod: process.Pod, Cluster: ClusterOf(process.Pod), IsHead: isHead, StartedAt: m.kernel.Elapsed(),
		model: m, process: process, release: m.releaseOf(process), token: m.tokenOf(process),
		options: m.optionsOf(process, isHead),
	}
	m.nodes[process.Address] = n
	m.byCluster[n.Cluster] = append(m.byCluster[n.Cluster], n)
	process.Probe, process.OnExit = n.passes, n.died
	process.OnTerminate = func() {
		n.stopping = true
		shutdown := workerShutdown
		if isHead {
			shutdown = headShutdown
		}
		if shutdown = m.random.Around(shutdown); m.world.Shutdown != nil {
			process.ExitAfter(m.world.Shutdown.Or(0), 1)
			return
		}
		n.drainOnSIGTERM(func() { process.ExitAfter(shutdown, 1) })
	}
	process.OnPreStop = n.runPreStop
	return n
}

func (n *Node) setHealthy(healthy bool) {
	n.healthy = healthy
	n.process.Reprobe()
}

func (m *Model) startHead(process *kubelet.Process) {
	n := m.newNode(process, true)
	start := m.world.RayStart.Or(m.random.Around(defaultRayStart))
	storage := m.storageOf(process)
	switch failure := n.startError(); {
	case failure != "":
		m.abort(process, failure)
		return
	case storage.Redis != "" && m.redisDown():
		process.Fail(20*time.Second, "RuntimeError: Failed to connect to Redis at "+storage.Redis)
		return
	}
	var restored bool
	process.After(start/4, func() {
		n.Session, restored = m.sessionIn(storage)
		n.Session.head = n
		if restored && n.release.LessThan(findsAgentOfNewHead) && m.random.IntN(2) == 0 {
			// The dashboard keeps the first head that GCS lists, which may be the dead one.
			m.faults = append(m.faults, &fault{cluster: n.Cluster, kind: deadAgent})
		}
		m.recheckCluster(n.Pod.Labels[rayapi.ClusterLabel])
	})
	process.After(start+time.Millisecond, func() {
		n.open, n.openedAt = true, m.kernel.Elapsed()
		if warmUp := m.world.DashboardWarmUp.Or(0); warmUp > 0 {
			n.usableAt = n.openedAt + rayletDelay + warmUp
			process.After(rayletDelay+warmUp, m.Recheck)
		}
		m.emit(Event{Kind: HeadUp, Node: n, Restored: restored})
		m.Recheck()
		process.After(rayletDelay, func() {
			n.setHealthy(true)
			n.Session.step()
		})
	})
}

func (m *Model) startWorker(process *kubelet.Process) {
	n := m.newNode(process, false)
	if failure := n.startError(); failure != "" {
		m.abort(process, failure)
		return
	}
	n.giveUp = process.ExitAfter(defaultReconnect, 1)
	n.awaitGCS(func() { process.After(m.random.Between(4*time.Second, 8*time.Second), n.join) })
}

func (n *Node) join() {
	switch head := n.model.gcsOf(n.process); {
	case head == nil:
		n.awaitGCS(n.join)
	case n.gone:
		n.process.Fail(2*time.Second, "The node has been marked dead by GCS, and exits")
	case head.token != "" && head.token != n.token:
		n.process.ExitAfter(16*time.Second, 1)
	case n.Session == nil:
		n.giveUp.Cancel()
		n.Session, n.knownHead = head.Session, head
		n.Session.workers = append(n.Session.workers, n)
		n.setHealthy(true)
		n.model.emit(Event{Kind: WorkerJoined, Node: n})
		n.Session.step()
	case n.Session == head.Session:
		n.giveUp.Cancel()
		n.process.After(n.model.random.Between(0, longestResolution), func() { n.knownHead = head })
		n.Session.step()
	default:
		n.setHealthy(false)
		n.process.ExitAfter(turnedAway, 1)
	}
}

// loseHead leaves a worker healthy, and its proxy serving, until it gives up or meets another head.
func (n *Node) loseHead() {
	if n.giveUp.Pending() {
		return
	}
	patience := defaultReconnect
	if seconds, err := strconv.ParseInt(n.process.Env("RAY_gcs_rpc_server_reconnect_timeout_s"), 10, 32); err == nil {
		patience = time.Duration(seconds) * time.Second
	}
	n.giveUp = n.process.ExitAfter(patience+2*time.Second, 1)
	n.awaitGCS(n.join)
}

func (n *Node) died() {
	if n.gone {
		return
	}
	n.gone = true
	m, isThis := n.model, func(other *Node) bool { return other == n }
	delete(m.nodes, n.process.Address)
	m.byCluster[n.Cluster] = slices.DeleteFunc(m.byCluster[n.Cluster], isThis)
	m.emit(Event{Kind: NodeDied, Node: n})
	s := n.Session
	if s == nil {
		return
	}
	s.workers = slices.DeleteFunc(s.workers, isThis)
	for _, job := range s.jobs {
		job.nodeDied(n)
	}
	m.dropFollowers(n)
	if s.head == n {
		for _, worker := range s.workers {
			worker.loseHead()
		}
	}
	s.serve.nodeDied(n)
	m.Recheck()
}
