package deploy

import (
	"embed"
	"fmt"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"
)

//go:embed crds/*.yaml
var crds embed.FS

// CRD returns the definition of a ray.io resource, such as "rayjobs".
func CRD(resource string) (*apiextensionsv1.CustomResourceDefinition, error) {
	var crd apiextensionsv1.CustomResourceDefinition
	text, err := crds.ReadFile("crds/ray.io_" + resource + ".yaml")
	if err == nil {
		err = yaml.Unmarshal(text, &crd)
	}
	if err != nil {
		return nil, fmt.Errorf("reading the CRD of %s: %w", resource, err)
	}
	return &crd, nil
}
