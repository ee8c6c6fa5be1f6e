package render_test

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/raykeeper/raykeeper/operator/config"
	"github.com/raykeeper/raykeeper/operator/internal/render"
)

// withRealPython returns the variable with which the stand-in for Python hands over to a real one.
func withRealPython(t *testing.T) string {
	t.Helper()
	path, err := exec.CommandContext(t.Context(), "python3", "-c", "import sys; print(sys.executable)").Output()
	if err != nil {
		t.Skip("python3 does not run: ", err)
	}
	return "REAL_PYTHON=" + strings.TrimSpace(string(path))
}

func TestTheSubmittersProgramsReadRaysAnswers(t *testing.T) {
	python := withRealPython(t)
	for _, test := range []struct {
		status     int
		body       string
		asksStatus bool
	}{
		{http.StatusNotFound, "Job a/b does not exist", false},
		{http.StatusNotFound, "a proxy has no route", true},
		{http.StatusInternalServerError, "does not exist", true},
		{http.StatusOK, `{"status": "RUNNING"}`, true},
	} {
		ray := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			switch path := r.URL.EscapedPath(); {
			case path == "/api/gcs_healthz":
				_, _ = io.WriteString(w, "success")
			case r.Header.Get("X-Ray-Authorization") != "Bearer secret":
				w.WriteHeader(http.StatusUnauthorized)
			case path == "/api/jobs/a%2Fb":
				http.Error(w, test.body, test.status)
			default:
				_, _ = io.WriteString(w, `{"session_name": "first"}`)
			}
		}))
		t.Cleanup(ray.Close)
		j := job(t, "spec: {rayClusterSpec: {authOptions: {mode: token}}}")
		j.Status.JobID, j.Status.DashboardURL = "a/b", ray.Listener.Addr().String()
		got := submit(t, j, "first", python)
		if (got.calls["status"] != nil) != test.asksStatus || got.calls["submit"] == nil {
			t.Errorf("after %d %q, the calls were %q", test.status, test.body, got.calls)
		}
	}
}

func TestAWorkerChecksGCSOnceWhereverRayIsInstalled(t *testing.T) {
	const module = `import os, sys
def main():
    open(os.environ["CALLS"], "a").write("\0".join(sys.argv[1:] + ["by Python", "END", ""]))`
	python, packages := withRealPython(t), t.TempDir()
	scripts := filepath.Join(packages, "ray", "scripts")
	if err := errors.Join(
		os.MkdirAll(scripts, 0o700), os.WriteFile(filepath.Join(packages, "ray", "__init__.py"), nil, 0o600),
		os.WriteFile(filepath.Join(scripts, "scripts.py"), []byte(module), 0o600),
	); err != nil {
		t.Fatal(err)
	}
	gcs := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(gcs.Close)
	address, _ := url.Parse(gcs.URL)
	c := cluster(t)
	c.Spec.HeadGroupSpec.RayStartParams = map[string]string{"port": address.Port()}
	wait := render.WorkerPod(new(config.Default()), c, &c.Spec.WorkerGroupSpecs[0]).Spec.InitContainers[0]
	_, afterHost, _ := strings.Cut(wait.Args[0], " ")
	wait.Args[0] = "host=" + address.Hostname() + " " + afterHost

	for world, want := range map[string]string{python: address.Host + " by Python", "REAL_PYTHON=false": address.Host} {
		got := run(t, &wait, []string{world, "PYTHONPATH=" + packages})
		if checked := strings.Join(got.calls["--address"], " "); checked != want {
			t.Errorf("with %s, the check was of %q, want %q", world, checked, want)
		}
	}
}
