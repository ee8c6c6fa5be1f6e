package manifest

import (
	"context"
	"slices"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"

	"github.com/raykeeper/raykeeper/sim/internal/crdschema"
	"github.com/raykeeper/raykeeper/sim/internal/kinds"
)

// crd judges an object with the API server's own code.
type crd struct {
	structure *schema.Structural
	shapes    validation.SchemaValidator
	rules     *cel.Validator
}

// crds compiles each definition's rules when they are first needed, since that takes longer than a run.
var crds = func() map[*kinds.Kind]func() (*crd, error) {
	loaders := map[*kinds.Kind]func() (*crd, error){}
	for _, kind := range kinds.Ray {
		loaders[kind] = sync.OnceValues(func() (*crd, error) { return loadCRD(kind) })
	}
	return loaders
}()

func loadCRD(kind *kinds.Kind) (*crd, error) {
	stored, err := crdschema.Of(kind)
	if err != nil {
		return nil, err
	}
	c := &crd{structure: stored.Structure, rules: cel.NewValidator(stored.Structure, true, celconfig.PerCallLimit)}
	c.shapes, _, err = validation.NewSchemaValidator(stored.Properties)
	return c, err
}

// validate fills in the defaults of a new object, and returns its faults.
func (c *crd) validate(ctx context.Context, object map[string]any) field.ErrorList {
	defaulting.PruneNonNullableNullsWithoutDefaults(object, c.structure)
	defaulting.Default(object, c.structure)
	faults := validation.ValidateCustomResource(nil, object, c.shapes)
	faults = append(faults, listtype.ValidateListSetsAndMaps(nil, c.structure, object)...)
	// The CEL rules assume that the object fits the schema, so they run only if it does.
	if slices.ContainsFunc(faults, func(fault *field.Error) bool {
		return fault.Type == field.ErrorTypeTypeInvalid || fault.Type == field.ErrorTypeRequired
	}) {
		return faults
	}
	broken, _ := c.rules.Validate(ctx, nil, c.structure, object, nil, celconfig.RuntimeCELCostBudget)
	return append(faults, broken...)
}
