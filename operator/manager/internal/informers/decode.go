package informers

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/client-go/rest"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/raykeeper/raykeeper/internal/limits"
	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
)

// faultAnnotation marks a stand-in. No stored object has it, since the API server refuses the key.
const faultAnnotation = "decoding fault"

// DecodingFault returns why an object could not be decoded, if obj is only a stand-in with its metadata.
func DecodingFault(obj metav1.Object) string {
	return obj.GetAnnotations()[faultAnnotation]
}

// tolerantSource lists and watches one of Ray's kinds with a tolerant serializer.
func tolerantSource(
	options Options, mapping *meta.RESTMapping, namespace string, selector labels.Selector,
) (*toolscache.ListWatch, error) {
	kind, resource := mapping.GroupVersionKind, mapping.Resource.Resource
	formats := serializer.NewCodecFactory(options.Scheme).SupportedMediaTypes()
	format, _ := runtime.SerializerInfoForMediaType(formats, runtime.ContentTypeJSON)
	decoder := tolerant{Serializer: format.Serializer, scheme: options.Scheme, kind: kind}
	format.Serializer = decoder
	config := rest.CopyConfig(options.Config)
	config.APIPath, config.GroupVersion = "/apis", new(kind.GroupVersion())
	config.ContentType = runtime.ContentTypeJSON
	config.NegotiatedSerializer = runtime.NewSimpleNegotiatedSerializer(format)
	api, err := rest.RESTClientForConfigAndClient(config, options.HTTP)
	if err != nil {
		return nil, err
	}
	selecting := func(options *metav1.ListOptions) { options.LabelSelector = selector.String() }
	source := toolscache.NewFilteredListWatchFromClient(api, resource, namespace, selecting)
	if kind.Kind == rayv1.RayJobKind {
		source.ListWithContextFunc = func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
			selecting(&options)
			return decoder.listJobs(ctx,
				api.Get().Namespace(namespace).Resource(resource).VersionedParams(&options, metav1.ParameterCodec))
		}
	}
	return source, nil
}

// tolerant decodes the objects and lists of one Ray kind, and puts a stand-in in the place of an
// object that does not fit the Go types. The CRDs let some through: v1alpha1 has no schema, and the
// pattern of a quantity admits 1e1.5.
type tolerant struct {
	runtime.Serializer
	scheme *runtime.Scheme
	kind   schema.GroupVersionKind
}

func (t tolerant) Decode(
	data []byte, defaults *schema.GroupVersionKind, into runtime.Object,
) (runtime.Object, *schema.GroupVersionKind, error) {
	obj, gvk, fault := t.decodeWhole(data, defaults, into)
	if fault == nil {
		return obj, gvk, nil
	}
	var parts struct {
		metav1.TypeMeta
		Metadata json.RawMessage   `json:"metadata"`
		Items    []json.RawMessage `json:"items"`
	}
	if json.Unmarshal(data, &parts) != nil {
		return nil, nil, fault
	}
	actual := parts.GroupVersionKind()
	obj, err := t.scheme.New(actual)
	if err != nil {
		return nil, nil, fault
	}
	if standIn, ok := obj.(client.Object); ok && actual == t.kind {
		return obj, &actual, fillStandIn(standIn, parts.Metadata, fault)
	}
	if list, ok := obj.(client.ObjectList); ok {
		return obj, &actual, t.fillList(list, parts.Metadata, parts.Items)
	}
	return nil, nil, fault
}

func (t tolerant) decodeWhole(
	data []byte, defaults *schema.GroupVersionKind, into runtime.Object,
) (runtime.Object, *schema.GroupVersionKind, error) {
	if err := limits.CheckCost(data); err != nil {
		return nil, nil, err
	}
	obj, gvk, err := t.Serializer.Decode(data, defaults, into)
	return obj, gvk, located(err, data)
}

// located improves on a decoder's error, whose complaint about a quantity does not say which.
func located(fault error, data []byte) error {
	if fault == nil {
		return nil
	}
	return cmp.Or(limits.CheckQuantities(data), fault)
}

func fillStandIn(standIn client.Object, metadata json.RawMessage, fault error) error {
	if err := unmarshalMetadata(metadata, standIn); err != nil {
		return err
	}
	standIn.SetAnnotations(map[string]string{faultAnnotation: fault.Error()})
	return nil
}

func (t tolerant) fillList(list client.ObjectList, metadata json.RawMessage, items []json.RawMessage) error {
	objects := make([]runtime.Object, len(items))
	for i, item := range items {
		var err error
		if objects[i], _, err = t.Decode(item, &t.kind, nil); err != nil {
			return err
		}
	}
	if err := unmarshalMetadata(metadata, list); err != nil {
		return err
	}
	return meta.SetList(list, objects)
}

func unmarshalMetadata(metadata json.RawMessage, into runtime.Object) error {
	return json.Unmarshal(fmt.Appendf(nil, `{"metadata": %s}`, metadata), into)
}
