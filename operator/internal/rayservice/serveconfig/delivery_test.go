package serveconfig_test

import (
	"encoding/json"
	"errors"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	. "github.com/raykeeper/raykeeper/operator/internal/rayservice/serveconfig" //nolint:revive // The table reads better.
)

const (
	v1       = "applications: [{name: a, import_path: 'v1:app'}]"
	v2       = "applications: [{import_path: 'v2:app', name: a}]"
	v2Half   = v2 + "\ntarget_capacity: 50"
	v2Logged = v2 + "\nlogging_config: {log_level: DEBUG}"

	scaled = "applications: [{name: a, import_path: 'v2:app', " +
		"deployments: [{name: D, autoscaling_config: {min_replicas: 3, max_replicas: 6}}]}]"
	idleBound   = "\n# raykeeper.io/bounds: " + `[{"application":"a","deployment":"D","min":3}]`
	narrowBound = "\n# raykeeper.io/bounds: " + `[{"application":"a","deployment":"D","min":5}]`
)

var now = time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC)

// runs is Ray's report of one application from a module, at a capacity if one is given.
func runs(module string, capacity ...float64) *Report {
	report := &Report{
		LastDeployed: now,
		Applications: map[string]rayv1.ApplicationStatus{"a": {Status: rayv1.ApplicationDeploying}},
		Echoes:       map[string]json.RawMessage{"a": json.RawMessage(`{"name":"a","import_path":"` + module + `:app"}`)},
	}
	if len(capacity) > 0 {
		report.Capacity = &capacity[0]
	}
	return report
}

// since moves the time of a report, as a config does that Ray has applied.
func since(report *Report) *Report {
	report.LastDeployed = now.Add(time.Millisecond)
	return report
}

func v2Failed(times int, ago time.Duration) (last Attempt) {
	for range times {
		last = last.Then(v2, now.Add(-ago), errors.New("no answer"))
	}
	return last
}

const v2FromRay = `{"applications":[{"name":"a","import_path":"v2:app"}]}`

func TestTheNextStepOfADelivery(t *testing.T) {
	has := func(text string) History { return History{Accepted: text} }
	between := func(accepted, sending string) History {
		return History{Accepted: accepted, Sending: sending, DeployedBefore: "2026-01-01T00:00:00Z"}
	}
	send := func(history History) Step { return Step{Action: Send, History: history, Text: history.Latest()} }
	overtaken := func(history History) History {
		history.Overtaken = true
		return history
	}
	sendAgain := func(history History) Step { return send(overtaken(history)) }
	record := func(text string) Step { return Step{Action: Record, History: has(text)} }
	wait := func(d time.Duration) Step { return Step{Action: Wait, Until: now.Add(d)} }
	empty, done := &Report{}, Step{Action: None}

	for _, test := range []struct {
		rule, wanted string
		capacity     *int32
		history      History
		last         Attempt
		ray          *Report
		want         Step
	}{
		{rule: "a new cluster is sent its config", wanted: v2, ray: empty, want: send(History{Sending: v2})},
		{
			rule: "a first config waits for a capacity", wanted: v2, capacity: new(int32(0)), ray: empty,
			want: Step{Action: Wait},
		},
		{
			rule: "a bound that narrows nothing is only recorded", wanted: scaled + idleBound, history: has(scaled),
			ray: runs("v2"), want: record(scaled + idleBound),
		},
		{
			rule: "a bound that narrows is sent", wanted: scaled + narrowBound, history: has(scaled + idleBound),
			ray: runs("v2"), want: send(between(scaled+idleBound, scaled+narrowBound)),
		},
		{rule: "an import is not interrupted", wanted: v2, history: has(v2), ray: runs("v2"), want: done},
		{rule: "an edit is sent", wanted: v2, history: has(v1), ray: runs("v1"), want: send(between(v1, v2))},
		{rule: "a head that has forgotten is told again", wanted: v2, history: has(v2), ray: empty, want: send(has(v2))},
		{
			rule: "Ray has time to show what it has accepted", wanted: v2, history: has(v2), ray: empty,
			last: Attempt{Text: v2, Ended: now}, want: wait(10 * time.Second),
		},
		{
			rule: "Ray's report settles a lost answer", wanted: v2, history: between(v1, v2),
			ray: since(runs("v2")), want: record(v2),
		},
		{
			rule: "an echo that was saved and not applied proves nothing", wanted: v2, history: between(v1, v2), ray: runs("v2"),
			want: sendAgain(between(v1, v2)),
		},
		{
			rule: "the first release's history is settled by the echo", wanted: v2, history: History{Accepted: v1, Sending: v2},
			ray: runs("v2"), want: record(v2),
		},
		{
			rule: "but not if it differs only in its capacity", wanted: v2Half, history: History{Accepted: v2, Sending: v2Half},
			ray: runs("v2", 50), want: sendAgain(between(v2, v2Half)),
		},
		{
			rule: "a lost request is repeated", wanted: v2, history: between(v1, v2), ray: runs("v1"),
			last: v2Failed(1, 10*time.Second), want: sendAgain(between(v1, v2)),
		},
		{
			rule: "repeated failures are spaced out", wanted: v2, history: between(v1, v2), ray: runs("v1"),
			last: v2Failed(3, 10*time.Second), want: wait(30 * time.Second),
		},
		{
			rule: "a revert waits for an edit that may be in flight", wanted: v1, history: between(v1, v2), ray: runs("v1"),
			last: v2Failed(5, time.Second), want: wait(9 * time.Second),
		},
		{
			rule: "a revert is sent although Ray still shows it", wanted: v1, history: between(v1, v2), ray: runs("v1"),
			last: v2Failed(1, time.Minute), want: sendAgain(between(v1, v1)),
		},
		{
			rule: "an edit that arrived is recorded first", wanted: v1, history: between(v1, v2),
			ray: since(runs("v2")), want: record(v2),
		},
		{
			rule: "the echo does not prove an edit of the capacity", wanted: v2Half, history: between(v2, v2Half),
			ray: runs("v2", 50), want: sendAgain(between(v2, v2Half)),
		},
		{
			rule: "the echo does not prove a step of the capacity", wanted: v2, history: between(v2, v2), ray: runs("v2", 50),
			want: sendAgain(between(v2, v2)),
		},
		{
			rule: "a new capacity is recorded, then sent", wanted: v2, capacity: new(int32(0)),
			history: has(v2), ray: runs("v2"),
			want: Step{Action: Resize, History: between(v2, v2), Text: v2, Capacity: new(int32(0))},
		},
		{
			rule: "the config's own capacity returns after an incremental upgrade", wanted: v2Half, history: has(v2Half),
			ray: runs("v2", 100), want: Step{Action: Resize, History: between(v2Half, v2Half), Text: v2Half},
		},
		{
			rule: "no capacity is all of it", wanted: v2, capacity: new(int32(100)), history: has(v2),
			ray: runs("v2"), want: done,
		},
		{
			rule: "a new head gets the last good config if the edit keeps failing", wanted: v2, history: between(v1, v2),
			ray: empty, last: v2Failed(2, time.Minute), want: sendAgain(History{Accepted: v1, Sending: v1}),
		},
		{rule: "a change made in Ray itself is left alone", wanted: v2, history: has(v2), ray: runs("v1"), want: done},
		{rule: "an overtaken request need not arrive", wanted: v2, history: overtaken(has(v2)), ray: runs("v2"), want: done},
		{rule: "a config from KubeRay is not sent again", wanted: v2, ray: runs("v2"), want: record(v2)},
		{rule: "before an edit of its capacity it is kept", wanted: v2Half, ray: runs("v2"), want: record(v2FromRay)},
		{rule: "or of its logging", wanted: v2Logged, ray: runs("v2"), want: record(v2FromRay)},
		{
			rule: "and the edit is then sent", wanted: v2Half, history: has(v2FromRay), ray: runs("v2"),
			want: send(between(v2FromRay, v2Half)),
		},
		{
			rule: "the config of a cluster that KubeRay was leaving is read from Ray", ray: runs("v1", 50),
			want: record(`{"applications":[{"name":"a","import_path":"v1:app"}],"target_capacity":50}`),
		},
	} {
		t.Run(test.rule, func(t *testing.T) {
			delivery := Delivery{
				Now: now, Wanted: Parse(test.wanted), Capacity: test.capacity, History: test.history,
				Last: test.last, Ray: test.ray,
			}
			if diff := cmp.Diff(test.want, delivery.Next()); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestALateRequestIsOverruledWithoutALoop(t *testing.T) {
	history := History{Accepted: v2, Overtaken: true}
	for i, turn := range []struct {
		echo string
		want Action
	}{
		{"v1", Send}, {"v2", Record}, {"v2", None},
		// The same config arrives late once more.
		{"v1", Send},
		// Ray's echo of the wanted config is not verbatim.
		{"coerced", Send}, {"coerced", None},
		{"v1", Send},
	} {
		step := (&Delivery{Now: now, Wanted: Parse(v2), History: history, Ray: runs(turn.echo)}).Next()
		if step.Action != turn.want {
			t.Fatalf("turn %d: got %s, want %s", i, step.Action, turn.want)
		}
		if step.Action != None {
			history = step.History.AfterAcceptance()
		}
	}
}

func TestOnlyAValidationErrorIsFinal(t *testing.T) {
	for refusal, want := range map[string]bool{
		"refused by Ray: HTTP 400: ValidationError(model='ServeDeploySchema', errors=[])": true,
		"refused by Ray: HTTP 400: 2 validation errors for ServeDeploySchema":             true,
		"refused by Ray: HTTP 400: ray.exceptions.RpcError: Deadline Exceeded":            false,
	} {
		if got := (History{Refused: v1, Refusal: refusal}).Refuses(Parse(v1)); got != want {
			t.Errorf("%s: got %t, want %t", refusal, got, want)
		}
	}
}

func FuzzAConfigIsRefusedOrDelivered(f *testing.F) {
	for _, text := range []string{v2Half, v2Logged, "applications: [null, {name: 1}]", "http_options: {port: '1e99'}"} {
		f.Add(text, `{"name": "a"}`)
	}
	f.Fuzz(func(t *testing.T, text, echo string) {
		config, report := Parse(text), runs("v1")
		if config.Err != nil {
			return
		}
		report.Echoes["a"] = json.RawMessage(echo)
		// Without a history, the first step records what Ray runs.
		recorded := (&Delivery{Now: now, Wanted: config, Ray: report}).Next().History
		if recorded.Latest() == text {
			return
		}
		step := (&Delivery{Now: now, Wanted: config, Ray: report, History: recorded}).Next()
		if step.History.Latest() != text {
			t.Errorf("got %+v, want the config to be sent or found", step)
		}
	})
}
