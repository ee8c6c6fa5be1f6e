package ray

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"time"

	"k8s.io/utils/ptr"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/dashboard"
	"github.com/raykeeper/raykeeper/sim/internal/apiserver"
	"github.com/raykeeper/raykeeper/sim/internal/kernel"
	"github.com/raykeeper/raykeeper/sim/internal/kubelet"
)

const (
	defaultRun   = 10 * time.Second
	startTimeout = 15 * time.Minute
	stopDelay    = 3 * time.Second
	// endless is the least running time of a driver that Hurry leaves alone.
	endless = time.Hour
)

// Job is one submission: Ray's record of it, and what has really become of it.
type Job struct {
	dashboard.Submission
	Record  dashboard.Job
	Session *Session
	// Via is the head that accepted it.
	Via *Node
	By  apiserver.Actor
	// Started means that the entrypoint began to run.
	Started bool
	// EnvFailed means that it never did, because its runtime environment could not be set up.
	EnvFailed bool
	// Misplaced means that it never did, because the worker that was asked to place it did not know the head.
	Misplaced bool
	// Lost means that its supervisor died with a node, whatever the record says.
	Lost      bool
	StopAsked bool
	// ExitUnrecorded means that the driver exited by itself, and its supervisor could not reach GCS to say so.
	ExitUnrecorded bool
	// Clobbered means that the monitor of an earlier job with the same id has marked this one as failed.
	Clobbered bool

	// node is where the supervisor is, or nil while it waits for resources.
	node    *Node
	running bool
	log     string
	// noticeAt is when a job manager can first tell that the job is lost.
	noticeAt time.Duration
	next     *kernel.Timer
	// finish ends a driver that is not endless as it would have ended.
	finish func()
	// lastRead is pending while a submitter prints the end of the log.
	lastRead *kernel.Timer
}

// Running reports whether the entrypoint's process exists.
func (j *Job) Running() bool { return j.running }

// Node is where the driver runs or ran, or nil.
func (j *Job) Node() *Node { return j.node }

// Ended reports whether Ray's record has a verdict.
func (j *Job) Ended() bool {
	return j.Record.Status != rayv1.JobStatusPending && j.Record.Status != rayv1.JobStatusRunning
}

func (j *Job) reserves() bool { return j.CPUs > 0 || j.GPUs > 0 || len(j.Resources) > 0 }

func (s *Session) accept(via *Node, by apiserver.Actor, submission dashboard.Submission) {
	m := s.model
	j := &Job{Submission: submission, Session: s, Via: via, By: by}
	j.Record = dashboard.Job{
		Status: rayv1.JobStatusPending, StartTime: m.kernel.Now().Truncate(time.Millisecond),
		Message: "Job has not started yet. It may be waiting for the runtime environment to be set up.",
	}
	s.jobs, m.jobs = append(s.jobs, j), append(m.jobs, j)
	m.emit(Event{Kind: JobAccepted, By: by, Node: via, Job: j})
	if j.reserves() {
		j.Record.Message = "Job has not started yet. It may be waiting for resources (CPUs, GPUs, memory, custom " +
			"resources) to become available."
		m.kernel.After(startTimeout, s.step)
	}
	s.step()
}

func (j *Job) step() {
	m := j.Session.model
	switch {
	case j.Ended():
	case j.Lost && j.lostItsAgent() && m.kernel.Now().Sub(j.Record.StartTime) < startTimeout:
		// The monitor takes a PENDING job without a supervisor for one whose supervisor is yet to be made.
	case j.Lost && j.Session.head.monitors && !j.next.Pending():
		j.next = j.Session.head.process.After(max(j.noticeAt-m.kernel.Elapsed(), time.Second), j.recordLoss)
	case j.Lost || j.node != nil:
	case m.kernel.Now().Sub(j.Record.StartTime) >= startTimeout:
		j.end(rayv1.JobStatusFailed, "JOB_SUPERVISOR_ACTOR_START_TIMEOUT",
			"Job supervisor actor failed to start within 900.0 seconds.")
	case j.Misplaced:
	case !j.reserves() && j.Session.asksWorkerOfEarlierHead():
		j.Misplaced = true
		j.next = j.Session.head.process.After(2*time.Second, func() {
			j.end(rayv1.JobStatusFailed, "JOB_SUPERVISOR_ACTOR_UNSCHEDULABLE",
				"Job supervisor actor could not be scheduled: The actor is not schedulable")
		})
	default:
		if j.node = j.place(); j.node != nil {
			j.node.used = true
			j.next = j.node.process.After(m.random.Between(time.Second, 4*time.Second), j.run)
		}
	}
}

// lostItsAgent reports whether the head that accepted the job died before the entrypoint started.
func (j *Job) lostItsAgent() bool { return !j.Started && !j.Via.Alive() }

func (j *Job) place() *Node {
	if !j.reserves() {
		return j.Session.head
	}
	for _, node := range append([]*Node{j.Session.head}, j.Session.workers...) {
		if node.healthy && node.hasRoomFor(j.needs()) {
			return node
		}
	}
	return nil
}

var echoCommand = regexp.MustCompile(`\becho ([^;&'"]*)`)

// logOf returns what an entrypoint prints, which in the model is only what it echoes.
func logOf(entrypoint string) string {
	var log strings.Builder
	for _, match := range echoCommand.FindAllStringSubmatch(entrypoint, -1) {
		log.WriteString(match[1] + "\n")
	}
	return log.String()
}

// unreachablePackage matches the URI of a working_dir or a module that cannot be fetched.
var unreachablePackage = regexp.MustCompile(`"\w+://[\w.-]+\.invalid/`)

// run starts the entrypoint even if a stop was asked for meanwhile, as Ray does.
func (j *Job) run() {
	m := j.Session.model
	if j.EnvFailed = unreachablePackage.Match(j.RuntimeEnv); j.EnvFailed {
		j.end(rayv1.JobStatusFailed, "RUNTIME_ENV_SETUP_FAILURE",
			"runtime_env setup failed: Failed to set up runtime environment.")
		return
	}
	runs, exitCode := m.behaviourOf(j.Entrypoint)
	j.log = logOf(j.Entrypoint)
	if driver := m.world.Driver; driver != nil && m.runs <= len(driver.First) {
		own := driver.First[m.runs-1]
		runs, exitCode, j.log = own.Runs.Or(runs), ptr.Deref(own.ExitCode, exitCode), cmp.Or(own.Log, j.log)
	}
	j.Started, j.running = true, true
	j.Record.Status, j.Record.Message = rayv1.JobStatusRunning, "Job is currently running."
	j.Record.DriverHost = j.node.process.Address
	m.emit(Event{Kind: DriverStarted, Node: j.node, Job: j})
	m.Recheck()
	finish := func() {
		if !j.reachesGCS() {
			j.Lost, j.ExitUnrecorded, j.running = true, true, false
			m.kernel.After(0, j.Session.step)
			return
		}
		j.Record.ExitCode = &exitCode
		if exitCode == 0 {
			j.end(rayv1.JobStatusSucceeded, "", "Job finished successfully.")
			return
		}
		j.end(rayv1.JobStatusFailed, "JOB_ENTRYPOINT_COMMAND_ERROR",
			fmt.Sprintf("Job entrypoint command failed with exit code %d, last available logs (truncated to 20,000 chars):\n",
				exitCode)+j.log)
	}
	if runs < endless {
		j.finish = finish
		if m.hurried {
			runs = min(runs, defaultRun)
		}
	}
	j.next = j.node.process.After(runs, finish)
	if j.StopAsked {
		j.stopDriver()
	}
}

// reachesGCS reports whether the supervisor can record how the job ended. It keeps to the address of the head that
// accepted the job.
func (j *Job) reachesGCS() bool {
	head := j.Session.Head()
	return head != nil && head.process.Address == j.Via.process.Address
}

// Hurry makes every driver, now and later, come to its own end within seconds, unless it is endless.
// It reports whether any is running that it had to hurry.
func (m *Model) Hurry() (hurried bool) {
	m.hurried = true
	for _, j := range m.jobs {
		if j.running && j.finish != nil && j.next.Due() > m.kernel.Elapsed()+defaultRun {
			j.next.Cancel()
			j.next = j.node.process.After(m.random.Between(0, defaultRun), j.finish)
			hurried = true
		}
	}
	return hurried
}

// BeingRead reports whether a submitter has yet to print the end of the log.
func (j *Job) BeingRead() bool { return j.lastRead.Pending() }

// Ending reports whether the job is about to start, or to end by itself.
func (j *Job) Ending() bool {
	return !j.Ended() && j.next.Pending() && j.next.Due() <= j.Session.model.kernel.Elapsed()+defaultRun
}

func (m *Model) behaviourOf(entrypoint string) (runs time.Duration, exitCode int32) {
	m.runs++
	plan := kubelet.ReadCommand(entrypoint)
	runs, exitCode = defaultRun, plan.ExitCode
	if plan.Sleeps || plan.Exits {
		runs = max(plan.Runs, 100*time.Millisecond)
	}
	if driver := m.world.Driver; driver != nil {
		runs = driver.Runs.Or(runs)
		switch {
		case driver.Failures > 0 && m.runs > driver.Failures:
			exitCode = 0
		case driver.ExitCode != nil:
			exitCode = *driver.ExitCode
		case driver.Failures > 0:
			exitCode = max(exitCode, 1)
		}
	}
	return runs, exitCode
}

func (j *Job) stop(by apiserver.Actor) {
	if j.Ended() || j.StopAsked {
		return
	}
	j.StopAsked = true
	j.Session.model.emit(Event{Kind: StopAsked, By: by, Job: j})
	if j.running {
		j.stopDriver()
	}
}

func (j *Job) stopDriver() {
	j.node.process.After(stopDelay, func() { j.end(rayv1.JobStatusStopped, "", "Job was intentionally stopped.") })
}

func (j *Job) end(status rayv1.JobStatus, errorType, message string) {
	if j.Ended() {
		return
	}
	m := j.Session.model
	j.next.Cancel()
	j.running = false
	j.Record.Status, j.Record.Message = status, message
	if j.Via.release.AtLeast(reportsErrorType) {
		j.Record.ErrorType = errorType
	}
	if !j.Lost {
		j.Session.head.process.After(m.random.Between(time.Second, 3*time.Second), j.noticeSupervisorExit)
	}
	j.Record.EndTime = m.kernel.Now().Truncate(time.Millisecond)
	m.emit(Event{Kind: JobEnded, Job: j})
	m.finishFollowers(j)
	if j.reserves() {
		m.kernel.After(0, j.Session.step)
	}
}

// noticeSupervisorExit is the last act of a job's monitor, which blames whatever unfinished record has the job's id.
func (j *Job) noticeSupervisorExit() {
	if other := j.Session.Job(j.ID); other != nil && !other.Ended() {
		other.Clobbered = true
		other.end(rayv1.JobStatusFailed, "JOB_SUPERVISOR_ACTOR_DIED", supervisorDied)
	}
}

func (j *Job) nodeDied(n *Node) {
	if j.Ended() {
		return
	}
	if j.Lost && n.IsHead {
		// The job manager that was about to record the loss has gone too.
		j.next.Cancel()
	}
	if j.running && !n.IsHead && j.node != n && strings.Contains(j.Entrypoint, needsWorkers) {
		j.failWithWorker(n)
	}
	// Until the entrypoint starts, the job also depends on the head's agent, which has yet to tell the
	// supervisor to run it.
	losesAgent := n.IsHead && !j.Started
	if dependsOnNode := j.node == n || losesAgent; j.Lost || !dependsOnNode {
		return
	}
	m, wasRunning := n.model, j.running
	j.next.Cancel()
	j.Lost, j.running = true, false
	if wasRunning {
		m.emit(Event{Kind: DriverLost, Node: n, Job: j})
	}
	if !j.Started {
		m.kernel.After(startTimeout, j.Session.step)
	}
	if !n.IsHead {
		j.noticeAt = m.kernel.Elapsed() + deathNotice
		m.kernel.After(0, j.Session.step)
	}
}

// needsWorkers marks an entrypoint that fails when any worker dies, as distributed training does.
const needsWorkers = "--all-workers"

// failWithWorker comes at once after a worker's exit, and for one that hangs when GCS has missed it. When a node is
// lost, the driver's own connection breaks well before GCS stops listing the node as alive.
func (j *Job) failWithWorker(worker *Node) {
	delay, exception := time.Second, "ActorDiedError: The actor died unexpectedly before finishing this task."
	switch m := worker.model; {
	case m.kubelet.IsLost(worker.Pod):
		delay, exception = 3*time.Second, "ActorUnavailableError: The actor is temporarily unavailable."
		j.Session.unmissed = worker.process.Address
		m.kernel.After(deathNotice, func() { j.Session.unmissed = "" })
	case m.kubelet.Hangs(worker.Pod):
		delay = deathNotice
	}
	j.node.process.After(delay, func() {
		if j.running && j.reachesGCS() {
			j.Record.ExitCode = new(int32(1))
			j.end(rayv1.JobStatusFailed, "JOB_ENTRYPOINT_COMMAND_ERROR",
				"Job entrypoint command failed with exit code 1, last available logs (truncated to 20,000 chars):\n"+
					j.Log()+"ray.exceptions."+exception+"\n")
		}
	})
}

const supervisorDied = "Job supervisor actor died: The actor died unexpectedly before finishing this task."

func (j *Job) recordLoss() {
	switch {
	case j.ExitUnrecorded:
		j.end(rayv1.JobStatusFailed, "JOB_SUPERVISOR_ACTOR_DIED", supervisorDied)
	case j.node != nil && !j.node.IsHead && !j.node.Alive():
		j.end(rayv1.JobStatusFailed, "JOB_SUPERVISOR_ACTOR_DIED", supervisorDied+" The actor died because its node has died.")
	case !j.Started:
		j.end(rayv1.JobStatusFailed, "JOB_SUPERVISOR_ACTOR_START_TIMEOUT",
			"Job supervisor actor failed to start within 900.0 seconds.")
	default:
		j.end(rayv1.JobStatusFailed, "JOB_SUPERVISOR_ACTOR_START_FAILURE",
			"Unexpected error occurred: failed to get job supervisor.")
	}
}
