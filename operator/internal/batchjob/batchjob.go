// Package batchjob reads the outcome of a Kubernetes Job.
package batchjob

import (
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
)

// Succeeded reports whether a Job is complete.
func Succeeded(job *batchv1.Job) bool {
	return holding(job, batchv1.JobComplete) != nil
}

// Failure returns the condition that says why a Job has failed or is bound to, or nil.
func Failure(job *batchv1.Job) *batchv1.JobCondition {
	return holding(job, batchv1.JobFailed, batchv1.JobFailureTarget)
}

// Finished reports whether a Job has ended, and its pods with it.
func Finished(job *batchv1.Job) bool {
	return holding(job, batchv1.JobComplete, batchv1.JobFailed) != nil
}

func holding(job *batchv1.Job, kinds ...batchv1.JobConditionType) *batchv1.JobCondition {
	for i := range job.Status.Conditions {
		if condition := &job.Status.Conditions[i]; condition.Status == corev1.ConditionTrue && slices.Contains(kinds, condition.Type) {
			return condition
		}
	}
	return nil
}
