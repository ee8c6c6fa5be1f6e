package dashboard

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// TestRecordings replays bodies that a real Ray sent, from the folder RAYKEEPER_RAY_RESPONSES.
func TestRecordings(t *testing.T) {
	folder := os.Getenv("RAYKEEPER_RAY_RESPONSES")
	if folder == "" {
		t.Skip("RAYKEEPER_RAY_RESPONSES is not set")
	}
	for _, tc := range []struct {
		files, call string
		status      int
		want        error
		quotes      string
	}{
		{"cluster-version.json", "version", 200, nil, ""},
		{"cluster-no-such-route.txt", "job", 404, ErrUnreachable, "Not Found"},
		{"auth-missing.txt", "version", 401, ErrUnauthorized, "Missing"},
		{"auth-wrong.txt", "job", 403, ErrUnauthorized, "Invalid"},
		{"job-get-*.json", "job", 200, nil, ""},
		{"job-get-unknown.txt", "job", 404, ErrNotFound, "does not exist"},
		{"job-submit-*.json", "submit", 200, nil, ""},
		{"job-submit-duplicate.txt", "submit", 500, ErrExists, "already exists"},
		{"job-submit-missing-entrypoint.txt", "submit", 400, ErrRefused, "'entrypoint'"},
		{"job-submit-runtime-env-string.txt", "submit", 400, ErrRefused, "runtime_env"},
		{"job-submit-no-agent.txt", "submit", 500, ErrUnreachable, "No available agent"},
		{"job-stop-*.json", "stop", 200, nil, ""},
		{"job-delete-ok.json", "delete", 200, nil, ""},
		{"job-delete-running.txt", "delete", 500, ErrRefused, "non-terminal"},
		{"serve-get-*.json", "serve", 200, nil, ""},
		{"serve-get-startup.txt", "serve", 500, ErrUnreachable, "ConnectionError"},
		{"serve-put-duplicate-route.txt", "deploy", 400, ErrRefused, "route"},
		{"serve-put-malformed-import-path.txt", "deploy", 400, ErrRefused, "invalid import path"},
		{"proxy-healthz-ok.txt", "proxy", 200, nil, ""},
		{"proxy-healthz-no-apps.txt", "proxy", 503, ErrRefused, "not populated"},
	} {
		files, _ := filepath.Glob(filepath.Join(folder, tc.files))
		if len(files) == 0 {
			t.Errorf("no recording matches %s", tc.files)
		}
		for _, file := range files {
			t.Run(filepath.Base(file), func(t *testing.T) {
				body, err := os.ReadFile(file)
				if err != nil {
					t.Fatal(err)
				}
				_, at := serveAt(t, reply(tc.status, string(body)))
				err = calls[tc.call](t.Context(), NewDirect(), at)
				expectKind(t, err, tc.want)
				if err != nil && !strings.Contains(err.Error(), tc.quotes) {
					t.Errorf("got %q, want it to quote %q", err, tc.quotes)
				}
			})
		}
	}
}
