package validity

import (
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
)

var endings = strings.Fields("Disrupted HeadLost OutOfMemory RuntimeEnvFailed EntrypointFailed SubmissionFailed " +
	"DeadlineExceeded OutcomeUnknown")

// policies knows only the plainest rule that another hides: one whose causes an earlier rule takes without a condition.
func (j *judge) policies(spec *rayv1.RayJobSpec) {
	if startup := spec.StartupPolicy; startup != nil {
		j.forbid(startup.WaitFor == "", "a startupPolicy without waitFor")
		j.forbid(startup.WaitFor == rayv1.WaitForAllWorkers && startup.WaitForAllSeconds != nil, "a timer for nothing")
	}
	cannotRetry := len(spec.ClusterSelector) > 0 || spec.SubmissionMode == rayv1.InteractiveMode
	var taken []rayv1.AttemptCause
	for _, rule := range ptr.Deref(spec.FailurePolicy, rayv1.FailurePolicy{}).Rules {
		_, err := regexp.Compile(rule.OnMessagePattern)
		j.forbid(err != nil, "a pattern that does not compile")
		j.forbid(rule.Action == rayv1.FailureIgnore && cannotRetry, "Ignore where nothing can be retried")
		for _, cause := range rule.OnCauses {
			j.forbid(slices.Contains(endings, string(cause)) == (rule.AfterSeconds != nil), "a cause of the wrong sort")
		}
		if codes := rule.OnExitCodes; codes != nil {
			j.forbid(codes.Operator == rayv1.ExitCodeIn && slices.Contains(codes.Values, 0), "a failure with the code 0")
		}
		isLeft := func(cause rayv1.AttemptCause) bool { return !slices.Contains(taken, cause) }
		j.forbid(rule.OnCauses != nil && !slices.ContainsFunc(rule.OnCauses, isLeft), "a rule that never matches")
		if rule.OnExitCodes == nil && rule.OnMessagePattern == "" {
			taken = append(taken, rule.OnCauses...)
		}
	}
}

var countOrPercent = regexp.MustCompile(`^\d+$|^(\d\d?|100)%$`)

func (j *judge) disruptions(spec *rayv1.RayClusterSpec) {
	budgets := []*rayv1.DisruptionBudget{spec.HeadGroupSpec.PodDisruptionBudget}
	for i := range spec.WorkerGroupSpecs {
		budgets = append(budgets, spec.WorkerGroupSpecs[i].PodDisruptionBudget)
	}
	for _, budget := range budgets {
		if budget == nil {
			continue
		}
		j.forbid((budget.MinAvailable == nil) == (budget.MaxUnavailable == nil), "a budget without exactly one amount")
		for _, amount := range []*intstr.IntOrString{budget.MinAvailable, budget.MaxUnavailable} {
			j.forbid(amount != nil && !countOrPercent.MatchString(amount.String()), "a budget's amount")
		}
	}
	if options := spec.GracefulTerminationOptions; options != nil && options.DrainDeadlineSeconds != nil {
		j.forbid(isBelow(options.TerminationGracePeriodSeconds, *options.DrainDeadlineSeconds), "a drain that is cut short")
	}
}
