package validate

import (
	"errors"
	"strings"
	"time"
	_ "time/tzdata" // The operator's image has no zone database.

	"github.com/robfig/cron/v3"
	"k8s.io/apimachinery/pkg/util/validation/field"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/config"
)

// CronJob returns the faults of a RayCronJob.
func CronJob(cfg *config.Config, c *rayv1.RayCronJob) field.ErrorList {
	var f faults
	f.name(c.Name, maxCronJobName)
	if _, err := parseSchedule(c.Spec.Schedule); err != nil {
		f.add(field.Invalid(specPath.Child("schedule"), c.Spec.Schedule, err.Error()))
	}
	if name := c.Spec.TimeZone; name != nil {
		if _, err := loadZone(*name); err != nil {
			f.add(field.Invalid(specPath.Child("timeZone"), *name, err.Error()))
		}
	}
	// The jobs get none of the RayCronJob's annotations.
	jobCheck{faults: &f, cfg: cfg, spec: &c.Spec.JobTemplate, path: specPath.Child("jobTemplate")}.all(nil)
	return f.list
}

// Schedule returns a RayCronJob's ticks. Without a time zone they are in that of the time passed to
// Next, which returns the zero time for a date that never comes.
func Schedule(spec *rayv1.RayCronJobSpec) (cron.Schedule, error) {
	schedule, err := parseSchedule(spec.Schedule)
	if err != nil || spec.TimeZone == nil {
		return schedule, err
	}
	zone, err := loadZone(*spec.TimeZone)
	if err != nil {
		return nil, err
	}
	if calendar, ok := schedule.(*cron.SpecSchedule); ok {
		calendar.Location = zone
	}
	return schedule, nil
}

func parseSchedule(text string) (cron.Schedule, error) {
	// The parser would take a zone from the text, and panics on one that no schedule follows.
	if strings.Contains(text, "TZ") {
		return nil, errors.New("must not name a time zone: use timeZone")
	}
	return cron.ParseStandard(text)
}

func loadZone(name string) (*time.Location, error) {
	zone, err := time.LoadLocation(name)
	if err != nil || name == "" || name == "Local" {
		return nil, errors.New("must be the name of a time zone, such as Europe/Paris")
	}
	return zone, nil
}
