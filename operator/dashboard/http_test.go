package dashboard

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"k8s.io/client-go/rest"

	"github.com/raykeeper/raykeeper/internal/limits"
)

const testToken = "s3cr3t-token"

// endpoints is a server that plays both a dashboard and a Serve proxy.
type endpoints struct {
	target Target
	proxy  Proxy
}

func serveAt(t *testing.T, handler http.HandlerFunc) (*httptest.Server, endpoints) {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	address := server.Listener.Addr().(*net.TCPAddr)
	return server, endpoints{
		target: Target{Namespace: "ns", Service: "c-head-svc", Address: address.String(), Token: testToken + "\n"},
		proxy:  Proxy{Namespace: "ns", Pod: "c-head", IP: address.IP.String(), Port: int32(address.Port)},
	}
}

func reply(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

// calls makes each call of a Client, about the job "nope".
var calls = map[string]func(context.Context, Client, endpoints) error{
	"version": func(ctx context.Context, c Client, at endpoints) error {
		_, err := c.Version(ctx, at.target)
		return err
	},
	"job": func(ctx context.Context, c Client, at endpoints) error {
		_, err := c.Job(ctx, at.target, "nope")
		return err
	},
	"submit": func(ctx context.Context, c Client, at endpoints) error {
		return c.SubmitJob(ctx, at.target, Submission{ID: "nope", Entrypoint: "true"})
	},
	"stop":   func(ctx context.Context, c Client, at endpoints) error { return c.StopJob(ctx, at.target, "nope") },
	"delete": func(ctx context.Context, c Client, at endpoints) error { return c.DeleteJob(ctx, at.target, "nope") },
	"serve": func(ctx context.Context, c Client, at endpoints) error {
		_, err := c.Serve(ctx, at.target)
		return err
	},
	"deploy": func(ctx context.Context, c Client, at endpoints) error {
		return c.DeployServe(ctx, at.target, json.RawMessage(`{}`))
	},
	"proxy": func(ctx context.Context, c Client, at endpoints) error { return c.ProxyHealth(ctx, at.proxy) },
}

// expectKind checks that err wraps want and no other kind, and that it is fit for a status.
func expectKind(t *testing.T, err, want error) {
	t.Helper()
	if err == nil || want == nil {
		if err != nil || want != nil {
			t.Errorf("got error %v, want %v", err, want)
		}
		return
	}
	for _, kind := range []error{ErrNotFound, ErrExists, ErrRefused, ErrUnauthorized, ErrUnreachable} {
		if errors.Is(err, kind) != errors.Is(want, kind) {
			t.Errorf("got error %v, want only %v", err, want)
		}
	}
	if text := err.Error(); len(text) > 800 || strings.Contains(text, testToken) || strings.Contains(text, "\n") {
		t.Errorf("the error is too long, has several lines or holds the token: %q", text)
	}
}

func TestAnswersAreClassified(t *testing.T) {
	const decoding = "version job submit stop delete serve"
	const apiServerError = `{"kind":"Status","message":"services \"c-head-svc\" not found"}`
	for _, tc := range []struct {
		name, calls string
		handler     http.HandlerFunc
		want        error
	}{
		{"not JSON", decoding, reply(200, "<html>"), ErrUnreachable},
		{"empty", decoding, reply(200, ""), ErrUnreachable},
		{"another server's JSON", decoding, reply(200, `{"hello":1}`), ErrUnreachable},
		{"half of the JSON", decoding, reply(200, `{"status":"RUNN`), ErrUnreachable},
		{"an unknown status", "job", reply(200, `{"status":"Failure"}`), ErrUnreachable},
		{"oversized", "job", reply(200, `{"status":"RUNNING"}`+strings.Repeat(" ", limits.AnswerBytes)), ErrUnreachable},
		{"cut short", decoding + " deploy proxy", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", "100")
			_, _ = io.WriteString(w, `{"status":"RUNNING"}`)
		}, ErrUnreachable},
		{"Ray's 404", "job stop delete", reply(404, "Job nope does not exist"), ErrNotFound},
		{"the 404 of another job", "job stop delete", reply(404, "Job other does not exist"), ErrUnreachable},
		{"a router's 404", decoding + " deploy", reply(404, "404: Not Found"), ErrUnreachable},
		{"the API server's 404", decoding + " deploy proxy", reply(404, apiServerError), ErrUnreachable},
		{"the API server's 403", decoding + " deploy proxy", reply(403, apiServerError), ErrUnreachable},
		{"an echoed token", decoding + " deploy", reply(403, "Forbidden: "+testToken), ErrUnauthorized},
		{"a long refusal", "submit deploy", reply(400, "ValidationError("+strings.Repeat("é\n", 5000)), ErrRefused},
		{"a refusal by pydantic 2", "deploy", reply(400, "2 validation errors for ServeDeploySchema\n"), ErrRefused},
		{"an exception in Serve", "deploy", reply(400, "ray::ServeController.apply_config()\nKVStoreError"), ErrUnreachable},
		{"a duplicate", "submit", reply(500, "Job with submission_id nope already exists."), ErrExists},
		{"an unfinished job", "delete", reply(500, "it is in a non-terminal state RUNNING"), ErrRefused},
		{"a crash", decoding + " deploy", reply(500, "oops"), ErrUnreachable},
		{"an unhealthy proxy", "proxy", reply(503, "draining"), ErrRefused},
		{"a relayed refusal", "proxy", reply(503, `{"kind":"Status","message":"connect: connection refused"}`), ErrRefused},
		{"a bare success", "deploy proxy", reply(200, ""), nil},
	} {
		_, at := serveAt(t, tc.handler)
		for call := range strings.FieldsSeq(tc.calls) {
			t.Run(tc.name+"/"+call, func(t *testing.T) {
				expectKind(t, calls[call](t.Context(), NewDirect(), at), tc.want)
			})
		}
	}
}

func TestEveryCallGivesUpOnAHangingServer(t *testing.T) {
	for _, afterHeaders := range []bool{false, true} {
		_, at := serveAt(t, func(w http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body)
			if afterHeaders {
				w.(http.Flusher).Flush()
			}
			<-r.Context().Done()
		})
		for name, call := range calls {
			// A call that took the wrong one of the two timeouts would not return.
			client := NewDirect().(*httpClient)
			client.timeouts = timeouts{read: time.Hour, write: 5 * time.Millisecond}
			if slices.Contains([]string{"version", "job", "serve", "proxy"}, name) {
				client.timeouts = timeouts{read: 5 * time.Millisecond, write: time.Hour}
			}
			err := call(t.Context(), client, at)
			if expectKind(t, err, ErrUnreachable); !errors.Is(err, ErrTimedOut) {
				t.Errorf("%s: got %q, want a timeout", name, err)
			}
		}
	}
}

func TestATargetCanLengthenTheReadTimeout(t *testing.T) {
	_, at := serveAt(t, reply(200, `{"ray_version": "2.54.0"}`))
	client := NewDirect().(*httpClient)
	client.timeouts.read = time.Nanosecond
	expectKind(t, calls["version"](t.Context(), client, at), ErrUnreachable)
	at.target.ReadTimeout = time.Hour
	expectKind(t, calls["version"](t.Context(), client, at), nil)
}

func TestAClosedPortIsAnAnswerOnlyFromAProxy(t *testing.T) {
	server, at := serveAt(t, reply(200, ""))
	server.Close()
	expectKind(t, calls["proxy"](t.Context(), NewDirect(), at), ErrRefused)
	expectKind(t, calls["job"](t.Context(), NewDirect(), at), ErrUnreachable)
}

func TestRedirectsAreNotFollowed(t *testing.T) {
	elsewhere, _ := serveAt(t, func(http.ResponseWriter, *http.Request) { t.Error("the redirect was followed") })
	_, at := serveAt(t, http.RedirectHandler(elsewhere.URL, http.StatusTemporaryRedirect).ServeHTTP)
	for name, call := range calls {
		if call(t.Context(), NewDirect(), at) == nil {
			t.Errorf("%s took a redirect for a success", name)
		}
	}
}

func TestRequests(t *testing.T) {
	seen := make(chan string, 1)
	server, at := serveAt(t, func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		seen <- strings.Join([]string{
			r.Method, r.RequestURI, r.Header.Get("Authorization"), r.Header.Get("X-Ray-Authorization"), string(body),
		}, "|")
	})
	proxied, err := NewProxied(&rest.Config{Host: server.URL, BearerToken: "kube"})
	if err != nil {
		t.Fatal(err)
	}
	expect := func(want string) {
		t.Helper()
		if got := <-seen; got != want {
			t.Errorf("got request\n%s, want\n%s", got, want)
		}
	}
	const bearer = "Bearer " + testToken

	_ = NewDirect().StopJob(t.Context(), at.target, "a/b?c#d é%")
	expect("POST|/api/jobs/a%2Fb%3Fc%23d%20%C3%A9%25/stop||" + bearer + "|")
	_ = calls["submit"](t.Context(), NewDirect(), at)
	expect("POST|/api/jobs/||" + bearer + `|{"submission_id":"nope","entrypoint":"true"}`)
	_ = calls["serve"](t.Context(), proxied, at)
	expect(
		"GET|/api/v1/namespaces/ns/services/c-head-svc:dashboard/proxy/api/serve/applications/?api_type=declarative" +
			"|Bearer kube|" + bearer + "|")
	_ = proxied.ProxyHealth(t.Context(), Proxy{Namespace: "ns", Pod: "p", Port: 8000})
	expect("GET|/api/v1/namespaces/ns/pods/p:8000/proxy/-/healthz|Bearer kube||")
	_, _ = proxied.Version(t.Context(), Target{Namespace: "ns", Service: "svc", Pod: "head", Address: "[fd00::1]:8265"})
	expect("GET|/api/v1/namespaces/ns/pods/head:8265/proxy/api/version|Bearer kube||")

	for _, id := range []string{"", "..", "a/b"} {
		expectKind(t, proxied.DeleteJob(t.Context(), at.target, id), ErrRefused)
	}
}

func TestAnswersAreDecoded(t *testing.T) {
	_, at := serveAt(t, reply(200, `{
		"status": "FAILED", "message": "boom", "error_type": "JOB_ENTRYPOINT_COMMAND_ERROR",
		"driver_exit_code": 3, "start_time": 1500, "end_time": null, "target_capacity": 50.0,
		"applications": {"": {"status": "DELETING", "deployed_app_config": null,
			"deployments": {"d": {"status": "UPDATING", "message": "slow", "target_num_replicas": 2,
				"replicas": [{"state": "RUNNING", "node_ip": "10.0.0.1"}, {"state": "STARTING", "node_ip": null}],
				"deployment_config": {"num_replicas": null, "autoscaling_config": {"max_replicas": 3}}}}}}}`))

	job, err := NewDirect().Job(t.Context(), at.target, "j")
	wantJob := Job{
		Status: "FAILED", Message: "boom", ErrorType: "JOB_ENTRYPOINT_COMMAND_ERROR", ExitCode: new(int32(3)),
		StartTime: time.UnixMilli(1500),
	}
	if diff := cmp.Diff(wantJob, job); diff != "" || err != nil {
		t.Errorf("job: error %v, difference:\n%s", err, diff)
	}
	serve, err := NewDirect().Serve(t.Context(), at.target)
	wantServe := Serve{TargetCapacity: new(50.0), Applications: map[string]Application{
		"default": {
			Status:      "DELETING",
			Deployments: map[string]Deployment{"d": {Status: "UPDATING", Message: "slow", RunningReplicas: 1}},
			Scales: map[string]Scale{
				"d": {Target: 2, Autoscaling: []byte(`{"max_replicas": 3}`), Addresses: []string{"10.0.0.1", ""}},
			},
		},
	}}
	if diff := cmp.Diff(wantServe, serve); diff != "" || err != nil {
		t.Errorf("serve: error %v, difference:\n%s", err, diff)
	}
}
