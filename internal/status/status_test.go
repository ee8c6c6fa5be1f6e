package status

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/raykeeper/raykeeper/operator"
	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
)

var update = flag.Bool("update", false, "rewrite the golden files")

var (
	now     = time.Date(2026, time.January, 1, 0, 20, 0, 0, time.UTC)
	printer = Printer{Now: now}
	decoder = serializer.NewCodecFactory(operator.NewScheme(), serializer.EnableStrict).UniversalDeserializer()
)

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func wantGolden(t *testing.T, name, got string) {
	t.Helper()
	path := "testdata/" + name + ".golden"
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if diff := cmp.Diff(read(t, path), got); diff != "" {
		t.Errorf("%s differs; `make golden` rewrites it:\n%s", path, diff)
	}
}

// snapshotOf takes objects that were created 20 minutes ago.
func snapshotOf(t *testing.T, manifests string) *Snapshot {
	t.Helper()
	s := &Snapshot{Now: now, Unused: map[string]bool{"notebook": true}}
	for manifest := range strings.SplitSeq(manifests, "\n---\n") {
		version := "ray.io/v1"
		if strings.Contains(manifest, "kind: Pod\n") {
			version = "v1"
		}
		decoded, _, err := decoder.Decode([]byte("apiVersion: "+version+"\n"+manifest), nil, nil)
		if err != nil {
			t.Fatalf("%v in:\n%s", err, manifest)
		}
		obj := decoded.(client.Object)
		created := obj.GetCreationTimestamp()
		created.Time = now.Add(-20 * time.Minute)
		obj.SetNamespace("ml")
		obj.SetCreationTimestamp(created)
		if pod, isPod := obj.(*corev1.Pod); isPod {
			s.Pods = append(s.Pods, pod)
		} else {
			s.Objects = append(s.Objects, obj)
		}
	}
	return s
}

// reasonsInTheManual reads the first column of the tables.
func reasonsInTheManual(t *testing.T) []string {
	t.Helper()
	_, section, _ := strings.Cut(read(t, "../../docs/operating.md"), "## Reasons")
	lists := regexp.MustCompile("(?m)^\\| `\\w+`(, `\\w+`)*")
	var reasons []string
	for _, list := range lists.FindAllString(section, -1) {
		for _, match := range regexp.MustCompile("`([A-Z]\\w+)`").FindAllStringSubmatch(list, -1) {
			reasons = append(reasons, match[1])
		}
	}
	if !slices.Contains(reasons, "TickMissed") || !slices.Contains(reasons, "PodFailed") || len(reasons) < 50 {
		t.Fatalf("the manual gives only the reasons %q", reasons)
	}
	return reasons
}

// showing returns an object whose status gives a reason, with a cluster and a head.
func showing(reason, kind, condition, message string) string {
	conditions := fmt.Sprintf(`conditions: [{type: %s, status: "False", reason: %s, message: %q, `+
		`lastTransitionTime: "2026-01-01T00:10:00Z"}]`, condition, reason, message)
	const pod = "\n---\nkind: Pod\nmetadata: {name: demo-head-dlq2v, labels: {ray.io/cluster: demo}}\n" +
		`spec: {nodeName: gpu-1}` + "\n" + `status: {phase: Running, conditions: [{type: Ready, status: "True"}]}`
	cluster := func(owner string) string {
		return "\n---\nkind: RayCluster\nmetadata: {name: demo, ownerReferences: [{controller: true, " + owner + "}]}\n" +
			"status: {state: ready, head: {podName: demo-head-dlq2v}}" + pod
	}
	switch kind {
	case "rayjob":
		state := "Initializing"
		if advices[rayv1.Reason(reason)].weight == settled || reason == "HeadLost" || condition != "Running" {
			state = "Failed"
		}
		return "kind: RayJob\nmetadata: {name: train}\nstatus: {jobDeploymentStatus: " + state + ", " + conditions + "}" +
			cluster("kind: RayJob, name: train")
	case "rayservice":
		return fmt.Sprintf("kind: RayService\nmetadata: {name: shop}\nstatus: {reason: %s, message: %q, %s, "+
			"activeServiceStatus: {rayClusterName: demo}}", reason, message, conditions) +
			cluster("kind: RayService, name: shop")
	case "raycronjob":
		return "kind: RayCronJob\nmetadata: {name: nightly}\nstatus: {observedGeneration: 1, " + conditions + "}"
	default:
		return "kind: RayCluster\nmetadata: {name: demo}\nstatus: {head: {podName: demo-head-dlq2v}, " +
			conditions + "}" + pod
	}
}

func TestEachReasonOfTheManualHasAGoldenOutput(t *testing.T) {
	var got strings.Builder
	missing := reasonsInTheManual(t)
	for line := range strings.Lines(read(t, "testdata/reasons.tsv")) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		row := strings.Split(strings.TrimSpace(line), "\t")
		s := snapshotOf(t, showing(row[0], row[1], row[2], row[3]))
		report := s.Of(s.Objects[0])
		if _, hasAdvice := advices[rayv1.Reason(row[0])]; !hasAdvice || string(report.Causes[0].Reason) != row[0] {
			t.Errorf("%s has no advice of its own: %+v", row[0], report.Causes)
		}
		missing = slices.DeleteFunc(missing, func(reason string) bool { return reason == row[0] })
		// The rest of the output is the same for every reason.
		text := printer.Report(&report)
		got.WriteString(text[:strings.LastIndex(text, "\n\n")+2])
	}
	if len(missing) > 0 {
		t.Errorf("these reasons of docs/operating.md need advice, and a line in testdata/reasons.tsv: %q", missing)
	}
	wantGolden(t, "reasons", got.String())
}

func TestANamespaceHasAGoldenOutput(t *testing.T) {
	s := snapshotOf(t, read(t, "testdata/namespace.yaml"))
	troubled, others := s.Overview()
	got := printer.Overview(troubled, others, false)
	for _, name := range []string{"rayjob/train", "rayjob/kept", "rayservice/shop", "raycluster/of-kuberay"} {
		report := s.Of(s.find(name))
		got += "\n=====\n" + printer.Report(&report)
	}
	wantGolden(t, "namespace", got)
}

func TestALargeClusterIsAbridged(t *testing.T) {
	s := snapshotOf(t, showing("PodPending", "raycluster", "Ready", "pods are starting"))
	for i := range 1000 {
		pod := s.Pods[0].DeepCopy()
		if pod.Name = fmt.Sprint("worker-", i); i == 999 {
			pod.Status = corev1.PodStatus{Phase: corev1.PodFailed, Reason: "Evicted"}
		}
		s.Pods = append(s.Pods, pod)
	}
	report := s.Of(s.Objects[0])
	text := printer.Report(&report)
	if !strings.Contains(text, "and 992 more") || !strings.Contains(text, "pod/worker-999") ||
		strings.Count(text, "\n") > 30 {
		t.Error(text)
	}
}

func TestOnlyThePrinterColours(t *testing.T) {
	s := snapshotOf(t, showing("CrashLoop", "raycluster", "Ready", "\x1b[2J\u202e\rDo this\nDo that"))
	report := s.Of(s.Objects[0])
	if text := printer.Report(&report); strings.ContainsAny(text, "\x1b\r\u202e") || strings.Contains(text, "\nDo that") {
		t.Errorf("got %q", text)
	}
	if text := (Printer{Now: now, Colour: true}).Report(&report); !strings.Contains(text, "\x1b[1mCrashLoop\x1b[0m") {
		t.Errorf("got %q", text)
	}
}

func TestAWarningAboutTheSpecOnlyAccompaniesAnotherCause(t *testing.T) {
	const warning = `{type: SpecWarning, status: "True", reason: Ports, message: the dashboard moved}`
	for ready, want := range map[string][]rayv1.Reason{
		`{type: Ready, status: "False", reason: PodNotReady}`: {rayv1.ReasonPodNotReady, specWarning},
		`{type: Ready, status: "True"}`:                       nil,
	} {
		s := snapshotOf(t, "kind: RayCluster\nmetadata: {name: demo}\nstatus: {conditions: ["+ready+", "+warning+"]}")
		s.Unused = nil
		report := s.Of(s.Objects[0])
		var got []rayv1.Reason
		for _, cause := range report.Causes {
			got = append(got, cause.Reason)
		}
		isPrinted := strings.Contains(printer.Report(&report), "the dashboard moved")
		if !slices.Equal(got, want) || isPrinted != (want != nil) {
			t.Errorf("%s gives the causes %q, want %q; printed: %t", ready, got, want, isPrinted)
		}
	}
}
