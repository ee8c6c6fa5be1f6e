package admit

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	k8slabels "k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/config"
	"github.com/raykeeper/raykeeper/operator/internal/conditions"
	"github.com/raykeeper/raykeeper/operator/internal/render"
	"github.com/raykeeper/raykeeper/operator/kube"
)

// readTimeout leaves time to report a failure within the 5 s that the API server waits for this webhook.
const readTimeout = 4 * time.Second

// nodeLabeler writes the node's labels that a worker asks for on the worker's Binding. The API server copies a
// Binding's annotations to the pod in the write that assigns the node, so they are there before the container starts.
//
// It never refuses a Binding. A worker that gets no labels exits, and says why.
type nodeLabeler struct {
	cfg   *config.Config
	shard k8slabels.Selector
	// live is needed because a pod is often bound before any cache has it.
	live    kube.Reader
	events  kube.Recorder
	decoder admission.Decoder
}

func (l nodeLabeler) Handle(ctx context.Context, request admission.Request) admission.Response {
	var binding corev1.Binding
	if err := l.decoder.Decode(request, &binding); err != nil {
		return admission.Errored(http.StatusBadRequest, err)
	}
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()

	var pod corev1.Pod
	if err := l.live.Get(ctx, client.ObjectKey{Namespace: request.Namespace, Name: binding.Name}, &pod); err != nil {
		if client.IgnoreNotFound(err) != nil {
			log.FromContext(ctx).Error(err, "Could not read a pod that is being bound, so it gets no labels of its node")
		}
		return admission.Allowed("")
	}
	if !asksForNodeLabels(&pod) || !l.shard.Matches(k8slabels.Set(pod.Labels)) {
		return admission.Allowed("")
	}
	labels, err := l.labelsFor(ctx, &pod, binding.Target.Name)
	if err != nil {
		if !ptr.Deref(request.DryRun, false) {
			l.warn(&pod, binding.Target.Name, err)
		}
		return admission.Allowed("")
	}
	metav1.SetMetaDataAnnotation(&binding.ObjectMeta, rayv1.NodeLabelsAnnotation, string(labels))
	annotated, err := json.Marshal(&binding)
	if err != nil {
		return admission.Errored(http.StatusInternalServerError, err)
	}
	return admission.PatchResponseFromRaw(request.Object.Raw, annotated)
}

// labelsFor returns every label that a pod asks for, as a JSON object under Ray's keys, or else none.
func (l nodeLabeler) labelsFor(ctx context.Context, pod *corev1.Pod, nodeName string) ([]byte, error) {
	if !l.cfg.Gates.NodeLabelDelivery {
		return nil, errors.New("the feature gate NodeLabelDelivery is off")
	}
	nodeKeys, err := l.wantedKeys(ctx, pod)
	if err != nil {
		return nil, err
	}
	node := &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Node"}}
	if err := l.live.Get(ctx, client.ObjectKey{Name: nodeName}, node); err != nil {
		return nil, fmt.Errorf("reading the node: %w", err)
	}
	labels := map[string]string{}
	for _, rayKey := range slices.Sorted(maps.Keys(nodeKeys)) {
		// Anyone who may create a pod can write the annotation, so validating labelRefs is not enough.
		nodeKey := nodeKeys[rayKey]
		if !slices.Contains(l.cfg.AllowedNodeLabels, nodeKey) {
			return nil, fmt.Errorf("the label %q is not among the operator's allowedNodeLabels", nodeKey)
		}
		value, has := node.Labels[nodeKey]
		if !has {
			return nil, fmt.Errorf("the node has no label %q", nodeKey)
		}
		labels[rayKey] = value
	}
	return json.Marshal(labels)
}

func asksForNodeLabels(pod *corev1.Pod) bool {
	_, hasRefs := pod.Annotations[rayv1.NodeLabelRefsAnnotation]
	return hasRefs || isKubeRaysWorkerWithLabelRefs(pod)
}

// isKubeRaysWorkerWithLabelRefs recognizes a worker that was still waiting for a node when KubeRay was replaced.
func isKubeRaysWorkerWithLabelRefs(pod *corev1.Pod) bool {
	readsLabels := func(variable corev1.EnvVar) bool {
		return variable.Name == render.NodeLabelsEnv && variable.ValueFrom != nil
	}
	isReader := func(container corev1.Container) bool { return slices.ContainsFunc(container.Env, readsLabels) }
	return pod.Labels[rayv1.ClusterLabel] != "" && slices.ContainsFunc(pod.Spec.Containers, isReader)
}

// wantedKeys maps each of Ray's keys to the key of the node's label.
func (l nodeLabeler) wantedKeys(ctx context.Context, pod *corev1.Pod) (map[string]string, error) {
	nodeKeys := map[string]string{}
	if refs, has := pod.Annotations[rayv1.NodeLabelRefsAnnotation]; has {
		if json.Unmarshal([]byte(refs), &nodeKeys) != nil {
			return nil, fmt.Errorf("the annotation %s is not a JSON object of strings", rayv1.NodeLabelRefsAnnotation)
		}
		return nodeKeys, nil
	}
	var cluster rayv1.RayCluster
	key := client.ObjectKey{Namespace: pod.Namespace, Name: pod.Labels[rayv1.ClusterLabel]}
	if err := l.live.Get(ctx, key, &cluster); err != nil {
		return nil, fmt.Errorf("reading the pod's RayCluster: %w", err)
	}
	for _, group := range cluster.Spec.WorkerGroupSpecs {
		if group.GroupName != pod.Labels[rayv1.GroupLabel] {
			continue
		}
		for _, ref := range group.LabelRefs {
			nodeKey, rayKey := render.LabelRefKeys(ref)
			nodeKeys[rayKey] = nodeKey
		}
	}
	return nodeKeys, nil
}

func (l nodeLabeler) warn(pod *corev1.Pod, nodeName string, cause error) {
	note := fmt.Sprintf("The pod gets no labels from Node %s, so Ray will not start: %v", nodeName, cause)
	l.events.Record("raycluster-controller", pod, kube.Event{
		Type: kube.Warning, Reason: "FailedToDeliverNodeLabels", Action: kube.ActionUpdate,
		Note: conditions.Shorten(note, conditions.MessageLimit),
	})
}
