package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

// hunter runs the binaries that hold the mutants.
type hunter struct {
	// binaries holds the path of the simrun that has each mutant, and changes the functions that it changes.
	binaries map[string]string
	changes  map[string][]function
	// runs is the last seed to be tried.
	runs int
	// failures are reported after the table.
	failures []error
}

// catch is how fuzzing found a mutant. The zero value means that it did not.
type catch struct {
	property, message string
	seed              int
	// steps is the length of its story, if that was shrunk.
	steps string
}

// huntAlone returns how each mutant was found, by its name.
func (h *hunter) huntAlone(ctx context.Context, all []mutant) (map[string]catch, error) {
	caught := map[string]catch{}
	for i, m := range all {
		found, err := h.fuzz(ctx, all[i:i+1], 1, h.runs, true)
		if err != nil {
			return nil, err
		}
		if found.property == "" {
			continue
		}
		if isNoCatch, err := h.failsByItself(ctx, found.seed); err != nil {
			return nil, err
		} else if !isNoCatch {
			caught[m.Name] = found
		}
	}
	return caught, nil
}

// fuzz returns the first failure among some seeds, with all of the given mutants planted.
func (h *hunter) fuzz(ctx context.Context, planted []mutant, first, last int, shrink bool) (catch, error) {
	var result struct {
		Findings []struct {
			Property, Message string
			Run, Steps        int
		}
	}
	folder := filepath.Dir(h.binaries[planted[0].Name])
	out, err := h.invoke(ctx, planted, "fuzz", "--seed", strconv.Itoa(first), "--runs", strconv.Itoa(last-first+1),
		"--shrink="+strconv.FormatBool(shrink), "--save", folder)
	if err == nil {
		err = json.Unmarshal(out, &result)
	}
	if err != nil || len(result.Findings) == 0 {
		return catch{}, err
	}
	found := result.Findings[0]
	caught := catch{property: found.Property, message: found.Message, seed: first + found.Run - 1}
	if shrink {
		caught.steps = strconv.Itoa(found.Steps)
	}
	return caught, nil
}

// failsByItself keeps a seed that fails with no bug planted from passing for a catch.
func (h *hunter) failsByItself(ctx context.Context, seed int) (bool, error) {
	found, err := h.fuzz(ctx, []mutant{unmutated}, seed, seed, false)
	if found.property != "" {
		h.failures = append(h.failures,
			fmt.Errorf("seed %d fails with no bug planted: %s: %s", seed, found.property, found.message))
	}
	return found.property != "", err
}

// unmutated stands for the operator as it is. The shared binary takes no branch for its name.
var unmutated = mutant{Name: "-"}

// failureOfItsScenario is empty if the scenario that is meant to show a mutant passes.
func (h *hunter) failureOfItsScenario(ctx context.Context, m mutant) (string, error) {
	var result struct{ Results []struct{ Failure string } }
	out, err := h.invoke(ctx, []mutant{m}, "run", "--seeds", "10", m.Scenario)
	if err == nil {
		err = json.Unmarshal(out, &result)
	}
	if err != nil {
		return "", err
	}
	return result.Results[0].Failure, nil
}

// invoke runs simrun, whose exit status 1 means that it has found something.
func (h *hunter) invoke(ctx context.Context, planted []mutant, args ...string) ([]byte, error) {
	names := make([]string, len(planted))
	for i, m := range planted {
		names[i] = m.Name
	}
	chosen := strings.Join(names, ",")
	command := exec.CommandContext(ctx, h.binaries[names[0]], append(args, "--json")...)
	command.Env, command.Stderr = append(os.Environ(), chosenVariable+"="+chosen), os.Stderr
	out, err := command.Output()
	exit, exited := errors.AsType[*exec.ExitError](err)
	foundViolation := exited && exit.ExitCode() == 1
	if err != nil && !foundViolation {
		return nil, fmt.Errorf("simrun %s with %s: %w", args[0], chosen, err)
	}
	return out, nil
}
