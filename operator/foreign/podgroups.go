package foreign

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// VolcanoPodGroup is a PodGroup of scheduling.volcano.sh.
//
// +kubebuilder:object:root=true
type VolcanoPodGroup struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec VolcanoPodGroupSpec `json:"spec"`
	// Status is no subresource, so an update without it would erase it.
	Status runtime.RawExtension `json:"status,omitzero"`
}

// VolcanoPodGroupSpec is what a gang reserves in its queue.
type VolcanoPodGroupSpec struct {
	MinMember         int32                `json:"minMember"`
	MinResources      corev1.ResourceList  `json:"minResources,omitempty"`
	Queue             string               `json:"queue,omitempty"`
	PriorityClassName string               `json:"priorityClassName,omitempty"`
	NetworkTopology   *NetworkTopology     `json:"networkTopology,omitempty"`
	MinTaskMember     runtime.RawExtension `json:"minTaskMember,omitzero"`
	SubGroupPolicy    runtime.RawExtension `json:"subGroupPolicy,omitzero"`
}

// NetworkTopology keeps a Volcano gang close together.
type NetworkTopology struct {
	Mode               string `json:"mode,omitempty"`
	HighestTierAllowed *int32 `json:"highestTierAllowed,omitempty"`
	HighestTierName    string `json:"highestTierName,omitempty"`
}

// CoschedulingPodGroup is a PodGroup of scheduling.x-k8s.io, from scheduler-plugins.
//
// +kubebuilder:object:root=true
type CoschedulingPodGroup struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   CoschedulingPodGroupSpec `json:"spec"`
	Status runtime.RawExtension     `json:"status,omitzero"`
}

// CoschedulingPodGroupSpec is the size of a gang.
type CoschedulingPodGroupSpec struct {
	MinMember              int32               `json:"minMember"`
	MinResources           corev1.ResourceList `json:"minResources,omitempty"`
	ScheduleTimeoutSeconds *int32              `json:"scheduleTimeoutSeconds,omitempty"`
}

// Workload is a Workload of scheduling.k8s.io. Its spec cannot change.
//
// +kubebuilder:object:root=true
type Workload struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec WorkloadSpec `json:"spec"`
}

// WorkloadSpec lists the kinds of gang that a workload has.
type WorkloadSpec struct {
	ControllerRef     ControllerReference `json:"controllerRef"`
	PodGroupTemplates []PodGroupTemplate  `json:"podGroupTemplates"`
}

// ControllerReference names the object that a Workload stands for.
type ControllerReference struct {
	APIGroup string `json:"apiGroup"`
	Kind     string `json:"kind"`
	Name     string `json:"name"`
}

// PodGroupTemplate is one kind of gang.
type PodGroupTemplate struct {
	Name             string           `json:"name"`
	SchedulingPolicy SchedulingPolicy `json:"schedulingPolicy"`
}

// SchedulingPolicy says how a group's pods are placed.
type SchedulingPolicy struct {
	Gang GangPolicy `json:"gang"`
}

// GangPolicy places no pod until that many can be placed.
type GangPolicy struct {
	MinCount int32 `json:"minCount"`
}

// WorkloadPodGroup is a PodGroup of scheduling.k8s.io. Its spec cannot change, so it is only ever patched.
//
// +kubebuilder:object:root=true
type WorkloadPodGroup struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec WorkloadPodGroupSpec `json:"spec"`
}

// WorkloadPodGroupSpec is one gang of a Workload.
type WorkloadPodGroupSpec struct {
	PodGroupTemplateRef TemplateSource   `json:"podGroupTemplateRef"`
	SchedulingPolicy    SchedulingPolicy `json:"schedulingPolicy"`
}

// TemplateSource says where a gang's template is.
type TemplateSource struct {
	Workload TemplateReference `json:"workload"`
}

// TemplateReference names a template of a Workload.
type TemplateReference struct {
	WorkloadName         string `json:"workloadName"`
	PodGroupTemplateName string `json:"podGroupTemplateName"`
}
