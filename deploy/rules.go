// Package deploy gives programs the parts of the Helm chart that they must agree with.
package deploy

import (
	_ "embed"
	"fmt"

	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/yaml"
)

//go:embed chart/files/rules.yaml
var rulesYAML []byte

// Rules returns what the chart lets the operator do. The key "always" has the rules of every install;
// each other key is a chart value, feature gate or scheduler, and has the rules that it adds.
func Rules() (map[string][]rbacv1.PolicyRule, error) {
	var rules map[string][]rbacv1.PolicyRule
	if err := yaml.UnmarshalStrict(rulesYAML, &rules); err != nil {
		return nil, fmt.Errorf("reading the chart's rules: %w", err)
	}
	return rules, nil
}
