package render

import (
	"encoding/json"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/config"
	"github.com/raykeeper/raykeeper/operator/internal/rayversion"
)

// sessionEnv holds the session of the only head that a submitter may submit to.
const sessionEnv = "RAYKEEPER_RAY_SESSION"

// awaitGCSProgram takes the dashboard's URL.
const awaitGCSProgram = `import sys, urllib.request
sys.exit(b"success" not in urllib.request.urlopen(sys.argv[1] + "/api/gcs_healthz", timeout=10).read())`

// awaitGCSScript takes the command that asks once, and the dashboard's URL. It reports every fourth try.
const awaitGCSScript = `until %s 2>/dev/null; do
  ((raykeeper_waits++ %% 4)) || echo Waiting for Ray at %s
  sleep 0.5
done
`

// askFunction begins a program that takes the dashboard's URL. It defines ask, which requests a path with Ray's token.
const askFunction = `import json, os, sys, urllib.error, urllib.parse, urllib.request
token = os.environ.get("RAY_AUTH_TOKEN", "")
for path in os.environ.get("RAY_AUTH_TOKEN_PATH", ""), "` + kubernetesTokenDir + `/token":
    if not token and os.path.isfile(path):
        token = open(path).read()
def ask(path):
    request = urllib.request.Request(sys.argv[1] + path)
    if token and os.environ.get("` + authModeEnv + `", "").lower() != "disabled":
        request.add_unredirected_header("X-Ray-Authorization", "Bearer " + token.strip())
    return urllib.request.urlopen(request, timeout=10)
`

// sessionProgram takes the dashboard's URL, and prints its session or fails.
const sessionProgram = askFunction + `try:
    print(json.load(ask("/api/version"))["session_name"].strip())
except Exception as error:
    why = type(error).__name__, getattr(error, "reason", "")
    sys.exit("No session from %s/api/version: %s %s" % (sys.argv[1], *why))`

// lacksJobProgram takes the dashboard's URL and a job's id, and succeeds only if Ray says that it has no such job. That
// spares a first submission the seconds in which `ray job status` starts. Every other answer is left to that command.
const lacksJobProgram = askFunction + `try:
    ask("/api/jobs/" + urllib.parse.quote(sys.argv[2], safe=""))
except urllib.error.HTTPError as error:
    sys.exit(error.code != 404 or b"does not exist" not in error.read())
sys.exit(1)`

// sessionCheck takes the command that prints the session. A head with another session has lost the
// record of a run that may have begun, so submitting to it could run the entrypoint twice. Exiting
// with 0 spares the Job its retries; the operator sees the loss for itself.
const sessionCheck = `for raykeeper_try in 1 2 3 4 5; do
  raykeeper_session=$(%s) && [ -n "$raykeeper_session" ] && break
  [ "$raykeeper_try" -lt 5 ] || { echo "Not submitting: Ray does not say which session it has." >&2; exit 1; }
  sleep 2
done
if [ "$raykeeper_session" != "$` + sessionEnv + `" ]; then
  echo "Not submitting: the head was lost. This attempt is for $` + sessionEnv + `, but Ray now has $raykeeper_session."
  exit 0
fi
`

// submitterScript is the generated command of a submitter.
type submitterScript struct {
	job *rayv1.RayJob
	// address is the dashboard's, as host:port.
	address string
	// reattach is for a submitter that can be restarted, which must then follow the existing job.
	reattach bool
	session  string
	// awaitsOperator is for a sidecar whose job has a startupPolicy.
	awaitsOperator bool
}

func (s submitterScript) install(cfg *config.Config, submitter *corev1.Container, c *rayv1.RayCluster) error {
	if version := c.Spec.RayVersion; len(s.job.Spec.Metadata) > 0 && rayversion.JobMetadata.MissingFrom(version) {
		return fmt.Errorf("metadata needs a rayVersion of %s or later, not %q", rayversion.JobMetadata, version)
	}
	text, err := s.text()
	if err != nil {
		return err
	}
	if len(submitter.EnvFrom) > 0 {
		// Such a container gets its default from the Secret of EnvDefaults, which its cluster may not have.
		text = "export " + authModeEnv + "=${" + authModeEnv + ":-disabled}\n" + text
	}
	submitter.Command, submitter.Args = bash(cfg, "-ce"), []string{text}
	if s.session != "" {
		submitter.Env = append(submitter.Env, env(sessionEnv, kubeletQuote(s.session)))
	}
	return nil
}

// text quotes everything for both the kubelet and the shell, except the entrypoint: manifests rely
// on both to interpret that.
func (s submitterScript) text() (string, error) {
	options, err := s.options()
	if err != nil {
		return "", err
	}
	url := shellQuote("http://" + s.address)
	// After "--", an id that starts with a dash is not taken for an option.
	job := "--address " + url + " -- " + shellQuote(s.job.Status.JobID)
	submit := "ray job submit --address " + url

	before := fmt.Sprintf(awaitGCSScript, "python -c "+shellQuote(awaitGCSProgram)+" "+url, url)
	if s.awaitsOperator {
		before += awaitStartupScript
	}
	after := ""
	if s.reattach {
		lacksJob := "python -c " + shellQuote(lacksJobProgram) + " " + url + " " + shellQuote(s.job.Status.JobID)
		before += "if " + lacksJob + " 2>/dev/null ||\n  ! ray job status " + job + " >/dev/null 2>&1; then\n"
		if s.session != "" {
			before += fmt.Sprintf(sessionCheck, "python -c "+shellQuote(sessionProgram)+" "+url)
		}
		submit += " --no-wait"
		// The empty line ends an entrypoint that ends in a comment or a backslash.
		after = "\n\nfi\nray job logs --follow " + job
	}
	before += submit + options + " -- "
	return kubeletQuote(before) + strings.TrimSpace(s.job.Spec.Entrypoint) + kubeletQuote(after), nil
}

func (s submitterScript) options() (string, error) {
	spec := &s.job.Spec
	// A template is the only way to give the submitter variables, and users pass secrets that way.
	quote := shellQuote
	if hasUsersSubmitter(s.job) {
		quote = shellQuoteExceptVariables
	}
	runtimeEnv, err := runtimeEnvJSON(s.job)
	if err != nil {
		return "", err
	}
	var options string
	if runtimeEnv != nil {
		options += " --runtime-env-json " + quote(string(runtimeEnv))
	}
	if len(spec.Metadata) > 0 {
		metadata, err := json.Marshal(spec.Metadata)
		if err != nil {
			return "", fmt.Errorf("encoding metadata: %w", err)
		}
		options += " --metadata-json " + quote(string(metadata))
	}
	options += " --submission-id " + shellQuote(s.job.Status.JobID)
	if spec.EntrypointNumCpus > 0 {
		options += fmt.Sprintf(" --entrypoint-num-cpus %f", spec.EntrypointNumCpus)
	}
	if spec.EntrypointNumGpus > 0 {
		options += fmt.Sprintf(" --entrypoint-num-gpus %f", spec.EntrypointNumGpus)
	}
	if spec.EntrypointResources != "" {
		options += " --entrypoint-resources " + quote(spec.EntrypointResources)
	}
	return options, nil
}
