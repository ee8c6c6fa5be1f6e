package render_test

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/config"
	"github.com/raykeeper/raykeeper/operator/internal/render"
)

// awkward are texts that the kubelet or a shell would change, given the chance.
var awkward = []string{
	`it's "quoted"`, "`echo ran`", "$(echo ran)", "$(PYTHONUNBUFFERED)", "$$(PYTHONUNBUFFERED)",
	"$$ $$$ $", "${SECRET:-x} $1", "two\nlines\n", "naïve 日本語 🚀", `back\slash\`, "-leading dash",
	"; echo ran & | > * ~ ! #", `'\''`,
}

var kubeletReference = regexp.MustCompile(`\$\$|\$\([^)]*\)`)

// expand does what the kubelet does to arguments and to the values of variables. The scenario
// live-awkward-values puts the same texts through a real one.
func expand(text string, env map[string]string) string {
	return kubeletReference.ReplaceAllStringFunc(text, func(reference string) string {
		if reference == "$$" {
			return "$"
		}
		if value, defined := env[reference[2:len(reference)-1]]; defined {
			return value
		}
		return reference
	})
}

// The stand-ins for Ray's command and for Python. Each call to Ray is logged as one record.
const (
	fakeRay = `#!/bin/sh
printf '%s\0' "$@" END >>"$CALLS"
[ "$2" != status ] || [ -n "$JOB_EXISTS" ]`
	fakePython = `#!/bin/sh
[ -z "$REAL_PYTHON" ] || RAY_AUTH_TOKEN=secret exec "$REAL_PYTHON" "$@"
case $2 in
*/api/jobs/*) [ -z "$JOB_EXISTS$NO_CLEAR_ANSWER" ] ;;
*) echo "$SESSION_NOW" ;;
esac`
)

// submission is what came of running a submitter.
type submission struct {
	// calls has the arguments of each call to `ray job`, by its subcommand.
	calls  map[string][]string
	env    map[string]string
	output string
}

func (s submission) option(name string) string {
	args := s.calls["submit"]
	return args[slices.Index(args, name)+1]
}

// submit runs a job's submitter in bash. The world is further variables, as NAME=value.
func submit(t *testing.T, j *rayv1.RayJob, session string, world ...string) submission {
	t.Helper()
	cfg := config.Default()
	c, err := render.JobCluster(&cfg, j)
	if err != nil {
		t.Fatal(err)
	}
	containers := c.Spec.HeadGroupSpec.Template.Spec.Containers[1:]
	if j.Spec.Mode() == rayv1.K8sJobMode {
		submitter, err := render.SubmitterJob(&cfg, j, c, session)
		if err != nil {
			t.Fatal(err)
		}
		containers = submitter.Spec.Template.Spec.Containers
	}
	return run(t, &containers[0], append([]string{"SESSION_NOW=" + session}, world...))
}

func run(t *testing.T, container *corev1.Container, world []string) submission {
	t.Helper()
	folder, result := t.TempDir(), submission{calls: map[string][]string{}, env: map[string]string{}}
	if err := errors.Join(
		os.WriteFile(filepath.Join(folder, "ray"), []byte(fakeRay), 0o700), os.WriteFile(filepath.Join(folder, "python"),
			[]byte(fakePython), 0o700),
	); err != nil {
		t.Fatal(err)
	}
	env := append([]string{"PATH=" + folder + ":/usr/bin:/bin", "CALLS=" +
		filepath.Join(folder, "calls"), "SECRET=from the environment"}, world...)
	for _, variable := range container.Env {
		result.env[variable.Name] = expand(variable.Value, result.env)
		env = append(env, variable.Name+"="+result.env[variable.Name])
	}
	bash := exec.CommandContext(t.Context(), container.Command[0],
		append(container.Command[1:], expand(container.Args[0], result.env))...)
	bash.Env, bash.Dir = env, folder
	output, err := bash.CombinedOutput()
	if result.output = string(output); err != nil {
		t.Fatalf("%v: %s\n%s", err, output, container.Args[0])
	}
	calls, _ := os.ReadFile(filepath.Join(folder, "calls"))
	for call := range strings.SplitSeq(strings.TrimSuffix(string(calls), "\x00END\x00"), "\x00END\x00") {
		if args := strings.Split(call, "\x00"); len(args) > 1 {
			result.calls[args[1]] = args[2:]
		}
	}
	return result
}

func encode[T any](t *testing.T, value T) string {
	t.Helper()
	encoded, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(encoded)
}

const withTemplate = "spec: {submitterPodTemplate: {spec: {containers: [{name: own}]}}}"

func TestUsersValuesReachRayUnchanged(t *testing.T) {
	for mode, patch := range map[string]string{
		"Job": "", "sidecar": "spec: {submissionMode: SidecarMode}", "template": withTemplate,
	} {
		t.Run(mode, func(t *testing.T) {
			texts := awkward
			if mode != "template" {
				texts = append(slices.Clip(texts), "$SECRET ${SECRET}")
			}
			for _, text := range texts {
				j := job(t, patch)
				j.Status.JobID, j.Spec.Metadata = text, map[string]string{text: text}
				j.Spec.RuntimeEnvYAML = encode(t, map[string]map[string]string{"env_vars": {text: text}})
				j.Spec.EntrypointResources = encode(t, map[string]int{text: 1})
				got := submit(t, j, strings.TrimSpace(text))

				want := []string{text, text, encode(t, j.Spec.Metadata), j.Spec.RuntimeEnvYAML, j.Spec.EntrypointResources}
				if diff := cmp.Diff(want, []string{
					got.option("--submission-id"), got.env["RAY_JOB_SUBMISSION_ID"], got.option("--metadata-json"),
					got.option("--runtime-env-json"), got.option("--entrypoint-resources"),
				}); diff != "" {
					t.Error(diff)
				}
				if logs := got.calls["logs"]; mode != "sidecar" && !slices.Equal(logs[len(logs)-2:], []string{"--", text}) {
					t.Errorf("the logs of %q were asked for as %q", text, logs)
				}
			}
		})
	}
}

func TestWithATemplatePlainVariablesExpand(t *testing.T) {
	got := submit(t, job(t, withTemplate, `spec: {metadata: {key: "$SECRET, ${SECRET}s, $$SECRET"}}`), "")
	if got, want := got.option("--metadata-json"),
		`{"key":"from the environment, from the environments, $$SECRET"}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestTheEntrypointIsReadByTheKubeletAndTheShell(t *testing.T) {
	for entrypoint, want := range map[string]struct {
		words  []string
		output string
	}{
		`python -c 'print("é $x")'`:         {words: []string{"python", "-c", `print("é $x")`}},
		"run \"$SECRET\" `echo ticked`\n\n": {words: []string{"run", "from the environment", "ticked"}},
		"run $(RAY_JOB_SUBMISSION_ID)":      {words: []string{"run", "id"}},
		"run \\\n  --flag # why":            {words: []string{"run", "--flag"}},
		"run \\":                            {words: []string{"run"}},
		"first && echo second":              {words: []string{"first"}, output: "second\n"},
	} {
		j := job(t)
		j.Spec.Entrypoint = entrypoint
		got := submit(t, j, "")
		args := got.calls["submit"]
		if words := args[slices.Index(args, "--")+1:]; !slices.Equal(words, want.words) ||
			strings.TrimLeft(got.output, "\n") != want.output || got.calls["logs"] == nil {
			t.Errorf("%q gave the calls %q and the output %q", entrypoint, got.calls, got.output)
		}
	}
}

func TestARestartedSubmitterNeverSubmitsAgain(t *testing.T) {
	if got := submit(t, job(t), "first", "JOB_EXISTS=yes"); got.calls["submit"] != nil || got.calls["logs"] == nil {
		t.Errorf("for a job that Ray has, the calls were %q", got.calls)
	}
	if got := submit(t, job(t), "first", "SESSION_NOW=second"); got.calls["submit"] != nil ||
		!strings.Contains(got.output, "the head was lost") {
		t.Errorf("for a new head, the calls were %q and the output %q", got.calls, got.output)
	}
}

func TestRaysCommandIsAskedForTheStatusOnlyWithoutAClearAnswer(t *testing.T) {
	for world, asks := range map[string]bool{"NO_CLEAR_ANSWER=": false, "NO_CLEAR_ANSWER=yes": true} {
		if got := submit(t, job(t), "first", world); (got.calls["status"] != nil) != asks || got.calls["submit"] == nil {
			t.Errorf("with %s, the calls were %q", world, got.calls)
		}
	}
}
