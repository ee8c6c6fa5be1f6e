package cli

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/raykeeper/raykeeper/scenarios"
	"github.com/raykeeper/raykeeper/sim/internal/fieldpath"
	"github.com/raykeeper/raykeeper/sim/internal/scenario"
)

// load reads scenario files and folders. Without any it returns the built-in scenarios, and a path that
// does not exist may be the name of one of those.
func load(paths []string) ([]*scenario.Scenario, error) {
	if len(paths) == 0 {
		return scenario.LoadFS(scenarios.Files)
	}
	var all []*scenario.Scenario
	var failures []error
	for _, path := range paths {
		loaded, err := loadOne(path)
		all, failures = append(all, loaded...), append(failures, err)
	}
	return all, errors.Join(failures...)
}

func loadOne(path string) ([]*scenario.Scenario, error) {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		builtIn, _ := scenario.LoadFS(scenarios.Files)
		if at := slices.IndexFunc(builtIn, func(s *scenario.Scenario) bool { return s.Source.Name == path }); at >= 0 {
			return builtIn[at : at+1], nil
		}
		if !strings.ContainsAny(path, "./") {
			var names []string
			for _, s := range builtIn {
				names = append(names, s.Source.Name)
			}
			return nil, fieldpath.Unknown("file or built-in scenario", path, names)
		}
	}
	return scenario.LoadPaths(path)
}

// completeScenarios offers the built-in scenarios, and falls back on files.
func completeScenarios(_ *cobra.Command, _ []string, begun string) ([]cobra.Completion, cobra.ShellCompDirective) {
	builtIn, _ := scenario.LoadFS(scenarios.Files)
	var offers []cobra.Completion
	for _, s := range builtIn {
		if begun != "" && strings.HasPrefix(s.Source.Name, begun) {
			offers = append(offers, cobra.CompletionWithDesc(s.Source.Name, s.About))
		}
	}
	return offers, cobra.ShellCompDirectiveDefault
}

// pathOf is what load finds a scenario by.
func pathOf(s *scenario.Scenario) string {
	if _, err := os.Stat(s.Source.File); err != nil {
		return s.Source.Name
	}
	return s.Source.File
}
