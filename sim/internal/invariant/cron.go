package invariant

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/robfig/cron/v3"
	"k8s.io/apimachinery/pkg/api/equality"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/sim/internal/apiserver"
	"github.com/raykeeper/raykeeper/sim/internal/kernel"
)

// cronJob is what is known of one RayCronJob.
type cronJob struct {
	history[*rayv1.RayCronJob]
	jobs []*job
}

func (m *Monitor) cronJobChanged(commit *apiserver.Commit, obj *rayv1.RayCronJob) {
	if commit.Old == nil {
		m.cronJobs.add(obj.UID, &cronJob{})
	}
	owner := m.cronJobs.get(obj.UID)
	if owner.record(commit); commit.Actor == apiserver.Operator && commit.Old != nil && commit.New != nil {
		m.checkMissedTick(owner, commit.Old.(*rayv1.RayCronJob), obj)
	}
}

func tickOf(j *job) time.Time {
	tick, _ := time.Parse(time.RFC3339, j.latest().Annotations["ray.io/cronjob-scheduled-timestamp"])
	return tick
}

// scheduleOf is nil if the schedule cannot be read.
func scheduleOf(v *rayv1.RayCronJob) cron.Schedule {
	text := v.Spec.Schedule
	if v.Spec.TimeZone != nil {
		text = "CRON_TZ=" + *v.Spec.TimeZone + " " + text
	}
	schedule, _ := cron.ParseStandard(text)
	return schedule
}

func isUnfinished(j *job) bool {
	state := j.latest().Status.JobDeploymentStatus
	return !j.gone && !isFinal(state) && state != rayv1.JobDeploymentValidationFailed
}

// checkTick judges a job that the operator has created.
func (m *Monitor) checkTick(j *job) {
	m.cover(ExactCron)
	owner, tick := m.cronJobs.ownerOf(j.latest()), tickOf(j)
	if owner == nil {
		m.failf(ExactCron, "the operator created rayjob/%s for no RayCronJob", j.name())
		return
	}
	// If the user deletes a job before the operator has stored its tick, nothing shows that the tick has run.
	ranTheTick := func(other *job) bool { return tickOf(other).Equal(tick) && !other.deletedByUser }
	// A create that arrives after its cron job has gone is collected before it can run.
	if !owner.gone && slices.ContainsFunc(owner.jobs, ranTheTick) {
		m.failf(ExactCron, "the tick of %s ran twice, the second time as rayjob/%s", tick.Format(time.TimeOnly), j.name())
	}
	due := owner.was(m.Began(), func(v *rayv1.RayCronJob) bool { return m.letsRun(owner, v, tick) })
	if !owner.was(m.Began(), func(v *rayv1.RayCronJob) bool { return hasTemplateMetadata(j.latest(), v) }) {
		m.failf(ExactCron, "rayjob/%s lacks a label or an annotation of its jobTemplate", j.name())
	}
	if !owner.was(m.Began(), func(v *rayv1.RayCronJob) bool { return hasTemplateSpec(j.latest(), v) }) {
		m.failf(ExactCron, "the spec of rayjob/%s is not that of its jobTemplate", j.name())
	}
	if owner.jobs = append(owner.jobs, j); !due {
		m.failf(ExactCron, "rayjob/%s was made for %s, which is not the latest tick, or which the policies do not let run",
			j.name(), tick.Format(time.TimeOnly))
	}
}

// letsRun reports whether a version of a RayCronJob asks for a job at a tick.
func (m *Monitor) letsRun(owner *cronJob, v *rayv1.RayCronJob, tick time.Time) bool {
	schedule := scheduleOf(v)
	if schedule == nil || m.isInvalid(v) || v.Spec.Suspend || tick.After(m.Kernel.Now()) {
		return false
	}
	horizon := kernel.Epoch.Add(m.Began())
	if limit := v.Spec.StartingDeadlineSeconds; limit != nil && horizon.Sub(tick) > seconds(*limit) {
		return false
	}
	isActive := func(other *job) bool { return isUnfinished(other) && !other.deleted() }
	isAlone := v.Spec.ConcurrencyPolicy == rayv1.ForbidConcurrent || v.Spec.ConcurrencyPolicy == rayv1.ReplaceConcurrent
	if isAlone && slices.ContainsFunc(owner.jobs, isActive) {
		return false
	}
	_, isInterval := schedule.(cron.ConstantDelaySchedule)
	isOnSchedule := isInterval || schedule.Next(tick.Add(-time.Second)).Equal(tick)
	isLatest := !schedule.Next(tick).Before(horizon)
	return isOnSchedule && isLatest
}

// hasTemplateSpec allows for the defaults that a flat template lacks.
func hasTemplateSpec(made *rayv1.RayJob, v *rayv1.RayCronJob) bool {
	wanted := v.Spec.JobTemplate
	wanted.SubmissionMode = cmp.Or(wanted.SubmissionMode, rayv1.K8sJobMode)
	wanted.BackoffLimit = cmp.Or(wanted.BackoffLimit, new(int32(0)))
	return equality.Semantic.DeepEqual(&made.Spec, &wanted)
}

// hasTemplateMetadata leaves out the two keys whose values the operator decides.
func hasTemplateMetadata(made *rayv1.RayJob, v *rayv1.RayCronJob) bool {
	covers := func(has, wanted map[string]string, operators string) bool {
		for key, value := range wanted {
			isReserved := key == operators || strings.HasPrefix(key, "raykeeper.io/")
			if !isReserved && has[key] != value {
				return false
			}
		}
		return true
	}
	template := v.Spec.JobMetadata
	if template == nil {
		return true
	}
	return covers(made.Labels, template.Labels, "ray.io/cronjob-name") &&
		covers(made.Annotations, template.Annotations, "ray.io/cronjob-scheduled-timestamp")
}

// discards reports whether a version of a RayCronJob asks for one of its jobs to be deleted.
func (m *Monitor) discards(owner *cronJob, v *rayv1.RayCronJob, j *job) bool {
	isActive := func(seen *rayv1.RayJob) bool { return !isFinal(seen.Status.JobDeploymentStatus) }
	if v.Spec.ConcurrencyPolicy == rayv1.ReplaceConcurrent && j.was(m.horizon(), isActive) {
		return true
	}
	return owner.isBeyondLimit(v, j, func(*job) bool { return true })
}

// MissedTick finds a RayCronJob that has not run a tick which has come.
func (m *Monitor) MissedTick() *Unmet {
	for _, owner := range m.cronJobs.all {
		v := owner.latest()
		schedule := scheduleOf(v)
		isOff := !m.config.Gates.RayCronJob || owner.deleted() || v.Spec.Suspend
		isInvalid := schedule == nil || m.isInvalid(v)
		isForbidden := owner.isHeldByForbid()
		maySkipTicks := v.Spec.StartingDeadlineSeconds != nil
		if isOff || isInvalid || isForbidden || maySkipTicks {
			continue
		}
		last := owner.lastTick()
		m.cover(TimersFire)
		if next := schedule.Next(last); !next.IsZero() && next.Before(m.Kernel.Now()) {
			return unmet(TimersFire, "raycronjob/%s has made no job since %s, although a tick has come",
				v.Name, last.Format(time.TimeOnly))
		}
	}
	return nil
}
