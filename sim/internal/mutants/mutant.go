package main

import (
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"sigs.k8s.io/yaml"
)

//go:embed mutants.yaml
var catalogue []byte

// mutant is a bug to plant.
type mutant struct {
	Name     string `json:"name"`
	Incident bool   `json:"incident"`
	Scenario string `json:"scenario"`
	Edits    []struct {
		File    string `json:"file"`
		Replace string `json:"replace"`
		With    string `json:"with"`
	} `json:"edits"`
}

func loadMutants() ([]mutant, error) {
	var all []mutant
	err := yaml.UnmarshalStrict(catalogue, &all)
	return all, err
}

// apply returns the new content of each file that the mutant changes, by its path. Nothing is written.
func (m *mutant) apply(root string) (map[string]string, error) {
	changed := map[string]string{}
	for _, edit := range m.Edits {
		path := filepath.Join(root, "operator", edit.File)
		if _, read := changed[path]; !read {
			content, err := os.ReadFile(path)
			if err != nil {
				return nil, err
			}
			changed[path] = string(content)
		}
		if count := strings.Count(changed[path], edit.Replace); count != 1 {
			return nil, fmt.Errorf("%s: %q occurs %d times in %s, not once", m.Name, edit.Replace, count, edit.File)
		}
		changed[path] = strings.Replace(changed[path], edit.Replace, edit.With, 1)
	}
	return changed, nil
}
