// Package crdschema loads the schemas of Raykeeper's CRDs, in the forms that the API server's own code takes.
package crdschema

import (
	"slices"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"

	"github.com/raykeeper/raykeeper/deploy"
	"github.com/raykeeper/raykeeper/sim/internal/kinds"
)

// Schema describes the version of a kind that is stored. Its users share it, and must not change it.
type Schema struct {
	Properties *apiextensions.JSONSchemaProps
	Structure  *schema.Structural
}

// loaders read each definition when it is first needed, since that takes longer than a run.
var loaders = func() map[*kinds.Kind]func() (Schema, error) {
	all := map[*kinds.Kind]func() (Schema, error){}
	for _, kind := range kinds.Ray {
		all[kind] = sync.OnceValues(func() (Schema, error) { return load(kind) })
	}
	return all
}()

// Of returns the schema of one of the ray.io kinds.
func Of(kind *kinds.Kind) (Schema, error) { return loaders[kind]() }

func load(kind *kinds.Kind) (Schema, error) {
	definition, err := deploy.CRD(kind.Resource.Resource)
	if err != nil {
		return Schema{}, err
	}
	versions := definition.Spec.Versions
	stored := versions[slices.IndexFunc(versions, func(v apiextensionsv1.CustomResourceDefinitionVersion) bool {
		return v.Storage
	})]
	loaded := Schema{Properties: &apiextensions.JSONSchemaProps{}}
	err = apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(stored.Schema.OpenAPIV3Schema,
		loaded.Properties, nil)
	if err != nil {
		return Schema{}, err
	}
	loaded.Structure, err = schema.NewStructural(loaded.Properties)
	return loaded, err
}
