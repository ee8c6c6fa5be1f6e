package lint

import (
	"encoding/json"
	"maps"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/raykeeper/raykeeper/internal/finding"
	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/internal/render"
)

func (l *linter) cronJob(c *rayv1.RayCronJob) {
	job := &rayv1.RayJob{ObjectMeta: metav1.ObjectMeta{Name: c.Name}, Spec: c.Spec.JobTemplate}
	path := specPath.Child("jobTemplate")
	if metadata := c.Spec.JobMetadata; metadata != nil {
		job.Labels, job.Annotations, path = metadata.Labels, metadata.Annotations, path.Child("spec")
	}
	l.job(job, path)
}

func (l *linter) job(j *rayv1.RayJob, path *field.Path) {
	l.submitterPod(j, path.Child("submitterPodTemplate"))
	if isSubmittedAsWritten(j) {
		l.entrypoint(j, path.Child("entrypoint"))
		// Validation has refused a text that cannot be parsed.
		entries, _ := render.ParseYAMLMap(j.Spec.RuntimeEnvYAML)
		runtimeEnv(value{place: l.at(finding.InvalidSubmission, path.Child("runtimeEnvYAML")), entries: entries},
			j.Spec.Mode() != rayv1.HTTPMode)
	}
	if len(j.Spec.ClusterSelector) > 0 {
		return
	}
	named := *j
	named.Status = rayv1.RayJobStatus{RayClusterName: j.Name}
	cluster, err := render.JobCluster(l.cfg, &named)
	if err != nil {
		l.at(finding.InvalidSubmission, path).invalidIf(true, "%v", err)
		return
	}
	groups := l.cluster(cluster, path.Child("rayClusterSpec"))
	// A sidecar submitter is not one of the user's containers.
	groups[0].template = &j.Spec.RayClusterSpec.HeadGroupSpec.Template
	l.dashboardIsReachable(cluster, groups[0])
	l.at(finding.InvalidSubmission, path.Child("jobId")).warnIf(j.Spec.JobID != "" && keepsJobsOnAClaim(&cluster.Spec),
		"Ray's record of this id stays on the claim, so a retry or a resumption takes its outcome and does not run; "+
			"leave jobId or claimName unset")
	if isSubmittedAsWritten(j) {
		l.driverFits(j, path, offersOf(groups))
	}
}

func keepsJobsOnAClaim(spec *rayv1.RayClusterSpec) bool {
	options := spec.GcsFaultToleranceOptions
	return options != nil && options.Storage != nil && options.Storage.ClaimName != ""
}

// isSubmittedAsWritten is false if the user submits the job, by hand or with a submitter's own command.
func isSubmittedAsWritten(j *rayv1.RayJob) bool {
	template := j.Spec.SubmitterPodTemplate
	hasOwnSubmitter := j.Spec.Mode() == rayv1.K8sJobMode && template != nil && len(template.Spec.Containers[0].Command) > 0
	return j.Spec.Mode() != rayv1.InteractiveMode && !hasOwnSubmitter
}

func (l *linter) driverFits(j *rayv1.RayJob, path *field.Path, offers []offer) {
	custom := amounts{}
	// With a submitter of the user's, the text may become JSON only there.
	_ = json.Unmarshal([]byte(j.Spec.EntrypointResources), &custom)
	all, eachFits := amounts{}, true
	for _, part := range []struct {
		field string
		needs amounts
	}{
		{"entrypointNumCpus", amounts{cpus: float64(j.Spec.EntrypointNumCpus)}},
		{"entrypointNumGpus", amounts{gpus: float64(j.Spec.EntrypointNumGpus)}},
		{"entrypointResources", custom},
	} {
		maps.Copy(all, part.needs)
		at := l.at(finding.NeverPlaced, path.Child(part.field))
		eachFits = at.fitsANode("the entrypoint", part.needs, offers) && eachFits
	}
	if eachFits {
		l.at(finding.NeverPlaced, path.Child("entrypoint")).fitsANode("the entrypoint", all, offers)
	}
}
