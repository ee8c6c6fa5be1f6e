package lifecycle

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/internal/obstacle"
	"github.com/raykeeper/raykeeper/operator/internal/render"
)

// An entrypoint runs once per attempt because of three rules:
//   - The head is put on record before anything is submitted to it (recordFirstHead).
//   - A submission is repeated only while that same session of Ray says that it has no such job. Any other
//     session means that the head was lost, which ends the attempt (headloss.go).
//   - Ray refuses a second job with the same id, so a submission that crosses an earlier one does no harm.

// advance takes the next step of an attempt that goes on.
func (d *decision) advance() {
	d.noteSidecarForRestore()
	if d.lacksCluster() {
		d.provideCluster()
		return
	}
	if d.clusterWasReplaced {
		d.enter(rayv1.JobDeploymentInitializing)
		d.status.DashboardURL = ""
	}
	switch {
	case d.Cluster == nil:
		// The job has ended in Ray, and only its submitter is being waited for.
	case d.state() == rayv1.JobDeploymentInitializing:
		d.launch()
	case d.awaitsJobID():
		d.takeJobID()
	case d.state() == rayv1.JobDeploymentRunning:
		d.keepRunning()
	}
	if d.phase() == underWay {
		d.plan.Waiting = d.plan.Waiting.Or(d.explainWait())
		d.warnOfSilentDashboard()
	}
}

// launch submits the entrypoint once the cluster is ready, and leaves Initializing once it has been handed over.
func (d *decision) launch() {
	// A head whose sidecar has ended never becomes ready.
	if !d.clusterIsReady() && d.Record == nil && !d.Submitter.Ended() && !d.sidecarWasReleased() {
		d.reached(d.settlesAt())
		return
	}
	address, err := d.dashboardAddress()
	if err != nil {
		d.plan.Waiting = obstacle.FromError(err)
		return
	}
	switch {
	case d.sidecarIsHeldBack():
		d.do(ReleaseSidecar{Head: d.Head})
		d.recheckSoon()
	case d.isHandedOver() && d.Mode == rayv1.InteractiveMode:
		d.status.DashboardURL = address
		d.enter(rayv1.JobDeploymentWaiting)
	case d.isHandedOver():
		d.status.DashboardURL = address
		d.enter(rayv1.JobDeploymentRunning)
	case d.Record == nil:
		d.recordFirstHead(address)
	case d.Ray.Outcome == JobNotFound:
		d.submit(address)
	}
}

// isHandedOver reports whether the operator has done its part in getting the job into Ray.
func (o *Observation) isHandedOver() bool {
	switch o.Mode {
	case rayv1.SidecarMode:
		return true
	case rayv1.InteractiveMode:
		return o.Record != nil
	default:
		hasSubmitter := o.Submitter.State != SubmitterAbsent && o.mayBeInRay()
		return o.Ray.Outcome == JobFound || o.Accepted || hasSubmitter
	}
}

// recordFirstHead stores which head the attempt is for, and then submits to it.
func (d *decision) recordFirstHead(address string) {
	switch {
	case d.Faults != "":
		d.wait(rayv1.ReasonValidationFailed, "%s", d.Faults)
		return
	case d.Ray.isMissing():
		d.plan.Waiting = obstacle.FromError(d.Ray.Outage.Err)
		return
	case d.Session == nil, d.awaitsReconnection():
		return
	}
	record := d.recordOfHead()
	switch d.makeWay() {
	case wayIsBlocked:
		return
	case idIsTaken:
		record.Foreign = true
	}
	d.store(record)
	if record.Foreign || d.Mode == rayv1.InteractiveMode {
		d.plan.DecideAgain = true
		return
	}
	d.submit(address)
}

// submit hands the entrypoint to the recorded head, which is known not to have it.
func (d *decision) submit(address string) {
	if d.Mode == rayv1.InteractiveMode || d.Mode == rayv1.SidecarMode || d.Submitter.State != SubmitterAbsent {
		return
	}
	if d.Faults != "" {
		d.wait(rayv1.ReasonValidationFailed, "%s", d.Faults)
		return
	}
	if d.awaitsReconnection() {
		return
	}
	// A job that was to be followed has gone, so the one that follows is this RayJob's own.
	record := *d.Record
	record.Foreign = false
	if record.FirstHeadIP != "" && d.Head != nil && d.Head.Status.PodIP != "" {
		// The recorded head may have been replaced before it got the job.
		record.FirstHeadIP = d.Head.Status.PodIP
	}
	if record != *d.Record {
		d.store(record)
	}
	if d.Mode == rayv1.HTTPMode {
		d.submitOverHTTP()
	} else {
		d.createSubmitter(address)
	}
}

func (d *decision) submitOverHTTP() {
	submission, err := render.Submission(d.Job)
	if err != nil {
		d.wait(rayv1.ReasonValidationFailed, "%v", err)
		return
	}
	if d.mayCommandRay() {
		d.do(SubmitToRay{Submission: submission})
		d.plan.DecideAgain = true
	}
}

// mayCommandRay is false while the operator backs off from a Ray that has not taken its last command.
func (d *decision) mayCommandRay() bool {
	d.plan.Waiting = obstacle.FromError(d.Commands.Err)
	return d.reached(d.Commands.Next)
}

func (d *decision) createSubmitter(address string) {
	addressed := *d.Job
	addressed.Status.DashboardURL = address
	job, err := render.SubmitterJob(d.Config, &addressed, d.Cluster, d.Record.Session)
	if err != nil {
		d.wait(rayv1.ReasonValidationFailed, "%v", err)
		return
	}
	metav1.SetMetaDataAnnotation(&job.ObjectMeta, RecordAnnotation, string(d.Record.Attempt))
	d.do(CreateSubmitter{Job: job})
	d.plan.DecideAgain = true
}

// awaitsJobID is true until Ray has shown a job under the id that the user of InteractiveMode has set.
func (o *Observation) awaitsJobID() bool {
	status := &o.Job.Status
	return o.Mode == rayv1.InteractiveMode && status.JobStatus == rayv1.JobStatusNew && status.JobID != o.Job.Spec.JobID
}

func (d *decision) takeJobID() {
	id := d.Job.Spec.JobID
	if id == "" || d.Faults != "" {
		return
	}
	if d.Record != nil && d.Record.JobID != id {
		record := *d.Record
		if record.JobID = id; d.survivesHead() {
			// The user may have submitted to an earlier head than the recorded one, so the head is identified again.
			record.Head.UID, record.FirstHeadIP = "", ""
		}
		d.store(record)
		d.plan.DecideAgain = true
		return
	}
	d.status.JobID = id
	d.enter(rayv1.JobDeploymentRunning)
	d.requeueAt(d.Now)
}

func (d *decision) keepRunning() {
	if d.ownsCluster() && d.Cluster.DeletionTimestamp == nil {
		d.keepUp(KeepHeadService{})
	}
	switch {
	case d.status.JobStatus.Terminal():
		// Only the submitter is being waited for.
	case d.sidecarIsHeldBack() && d.status.JobStatus == rayv1.JobStatusNew:
		// Somebody has removed the annotation before the sidecar saw it.
		d.do(ReleaseSidecar{Head: d.Head})
	case d.Ray.Outcome == JobNotFound && d.Record != nil:
		d.submit(d.status.DashboardURL)
	default:
		d.followHead()
	}
}
