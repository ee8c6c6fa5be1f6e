//go:build envtest

package manager_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager/signals"

	"github.com/raykeeper/raykeeper/deploy"
	"github.com/raykeeper/raykeeper/operator"
	"github.com/raykeeper/raykeeper/operator/manager"
)

// asOperator makes the test binary act as the operator, which needs a process of its own for its
// signals and its global registry of metrics.
const asOperator = "RAYKEEPER_TEST_AS_OPERATOR"

// patience only turns a hang into a failure.
const patience = 2 * time.Minute

// cluster is a real API server, with no controller and no kubelet.
type cluster struct {
	*envtest.Environment
	admin client.Client
}

// shared serves the tests that keep to a namespace of their own.
var shared *cluster

const shippedCRDs = "../../deploy/crds"

func TestMain(m *testing.M) {
	if os.Getenv(asOperator) != "" {
		os.Exit(manager.Main(signals.SetupSignalHandler(), "test", os.Args[1:]))
	}
	ctrllog.SetLogger(logr.Discard())
	var err error
	if shared, err = startCluster(shippedCRDs); err == nil {
		m.Run()
	}
	if err := errors.Join(err, shared.Stop()); err != nil {
		log.Fatal(err)
	}
}

func startCluster(crdFolders ...string) (*cluster, error) {
	c := newCluster(crdFolders...)
	return c, c.start()
}

func newCluster(crdFolders ...string) *cluster {
	c := &cluster{Environment: &envtest.Environment{
		CRDDirectoryPaths: crdFolders, ErrorIfCRDPathMissing: true, UseExistingCluster: new(false),
		ControlPlaneStartTimeout: patience, ControlPlaneStopTimeout: patience,
	}}
	c.CRDInstallOptions.MaxTime = patience
	c.ControlPlane.GetAPIServer().Configure().
		Append("enable-admission-plugins", "OwnerReferencesPermissionEnforcement").
		// A call to a webhook's Service then fails for lack of endpoints, and is not sent to its cluster IP.
		Set("enable-aggregator-routing", "true")
	return c
}

func (c *cluster) start() error {
	config, err := c.Start()
	if err == nil {
		c.admin, err = client.New(config, client.Options{Scheme: operator.NewScheme()})
	}
	return err
}

// ownCluster serves one test that changes CRDs or other objects without a namespace.
func ownCluster(t *testing.T, crdFolders ...string) *cluster {
	t.Helper()
	t.Parallel()
	c, err := startCluster(crdFolders...)
	t.Cleanup(func() { must(t, c.Stop()) })
	must(t, err)
	return c
}

// install is a namespace, and a user who has only the chart's rights, and only there.
type install struct {
	client.Client
	cluster               *cluster
	t                     testing.TB
	namespace, kubeconfig string
	// program is the operator's binary.
	program string
}

// newInstall grants the rules of every install, and those that the given settings add.
func newInstall(t *testing.T, settings ...string) *install {
	t.Helper()
	return installWith(t, chartRules(t, settings...))
}

func chartRules(t testing.TB, settings ...string) []rbacv1.PolicyRule {
	t.Helper()
	all, err := deploy.Rules()
	must(t, err)
	var rules []rbacv1.PolicyRule
	for _, setting := range append(settings, "always", "leaderElection", "useKubernetesProxy") {
		rules = append(rules, all[setting]...)
	}
	return rules
}

func installWith(t *testing.T, rules []rbacv1.PolicyRule) *install {
	t.Helper()
	t.Parallel()
	return shared.install(t, "", rules)
}

// install makes up a name for the namespace if it is given none.
func (c *cluster) install(t testing.TB, name string, rules []rbacv1.PolicyRule) *install {
	t.Helper()
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name, GenerateName: "test-"}}
	must(t, c.admin.Create(t.Context(), namespace))
	in := &install{
		Client: client.NewNamespacedClient(c.admin, namespace.Name), cluster: c, t: t,
		namespace: namespace.Name, kubeconfig: filepath.Join(t.TempDir(), "kubeconfig"), program: os.Args[0],
	}

	role := &rbacv1.Role{ObjectMeta: metav1.ObjectMeta{Name: "operator"}, Rules: rules}
	in.create(role, &rbacv1.RoleBinding{
		ObjectMeta: role.ObjectMeta,
		RoleRef:    rbacv1.RoleRef{Kind: "Role", Name: role.Name},
		Subjects:   []rbacv1.Subject{{Kind: rbacv1.UserKind, Name: in.namespace}},
	})
	adding.Lock()
	defer adding.Unlock()
	user, err := c.AddUser(envtest.User{Name: in.namespace}, nil)
	must(t, err)
	kubeconfig, err := user.KubeConfig()
	must(t, err)
	must(t, os.WriteFile(in.kubeconfig, kubeconfig, 0o600))
	return in
}

// grantClusterWide adds the rules of one of the chart's settings, in every namespace.
func (in *install) grantClusterWide(setting string) {
	in.t.Helper()
	all, err := deploy.Rules()
	must(in.t, err)
	role := &rbacv1.ClusterRole{ObjectMeta: metav1.ObjectMeta{Name: in.namespace}, Rules: all[setting]}
	in.create(role, &rbacv1.ClusterRoleBinding{
		ObjectMeta: role.ObjectMeta,
		RoleRef:    rbacv1.RoleRef{Kind: "ClusterRole", Name: role.Name},
		Subjects:   []rbacv1.Subject{{Kind: rbacv1.UserKind, Name: in.namespace}},
	})
}

// adding guards envtest's certificate authority.
var adding sync.Mutex

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (in *install) create(objects ...client.Object) {
	in.t.Helper()
	for _, obj := range objects {
		must(in.t, in.Create(in.t.Context(), obj, client.FieldValidation(metav1.FieldValidationStrict)))
	}
}

// example reads a file of deploy/examples, after replacing each old text with the new one that follows it.
func example(t *testing.T, name string, oldNew ...string) []client.Object {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("../../deploy/examples", name))
	must(t, err)
	return decodeAll(t, strings.NewReplacer(oldNew...).Replace(string(text)))
}

func decodeAll(t testing.TB, manifests string) []client.Object {
	t.Helper()
	var objects []client.Object
	for decoder := yaml.NewYAMLToJSONDecoder(strings.NewReader(manifests)); ; {
		obj := &unstructured.Unstructured{}
		if err := decoder.Decode(obj); errors.Is(err, io.EOF) {
			return objects
		} else if err != nil {
			t.Fatal(err)
		}
		objects = append(objects, obj)
	}
}

// await repeats try until it succeeds.
func (in *install) await(what string, try func() error) {
	in.t.Helper()
	var last error
	succeeds := func(context.Context) (bool, error) {
		last = try()
		return last == nil, nil
	}
	if wait.PollUntilContextTimeout(in.t.Context(), 50*time.Millisecond, patience, true, succeeds) != nil {
		in.t.Fatalf("waiting for %s: %v", what, last)
	}
}

// awaitObject waits until an object exists and its JSON has every one of the texts.
func (in *install) awaitObject(apiVersion, kind, name string, texts ...string) *unstructured.Unstructured {
	in.t.Helper()
	obj := &unstructured.Unstructured{Object: map[string]any{"apiVersion": apiVersion, "kind": kind}}
	in.await(kind+" "+name, func() error {
		if err := in.Get(in.t.Context(), client.ObjectKey{Name: name}, obj); err != nil {
			return err
		}
		obj.SetManagedFields(nil)
		encoded, _ := obj.MarshalJSON()
		return hasAll(string(encoded), texts)
	})
	return obj
}

func (in *install) awaitGone(obj client.Object) {
	in.t.Helper()
	in.await("the end of "+obj.GetName(), func() error {
		if err := in.Get(in.t.Context(), client.ObjectKeyFromObject(obj), obj); err != nil {
			return client.IgnoreNotFound(err)
		}
		return errors.New("it is still there")
	})
}

func (in *install) awaitPods(count int, labels client.MatchingLabels) []corev1.Pod {
	in.t.Helper()
	var pods corev1.PodList
	in.await(fmt.Sprint("the pods ", labels), func() error {
		if err := in.List(in.t.Context(), &pods, labels); err != nil || len(pods.Items) == count {
			return err
		}
		return fmt.Errorf("there are %d, want %d", len(pods.Items), count)
	})
	return pods.Items
}

func hasAll(text string, wanted []string) error {
	for _, part := range wanted {
		if !strings.Contains(text, part) {
			return fmt.Errorf("%q is not in %s", part, text)
		}
	}
	return nil
}

// process is a running operator.
type process struct {
	*exec.Cmd
	in              *install
	logFile         string
	metrics, probes string
}

// start runs an operator until the test ends, and fails the test if it was ever refused a right.
// Arguments that do not start with a dash are variables.
func (in *install) start(args ...string) *process {
	in.t.Helper()
	p := &process{
		in: in, logFile: filepath.Join(in.t.TempDir(), "log"), metrics: freeAddress(in.t), probes: freeAddress(in.t),
	}
	// Through the API server, calls to Ray end at a Service without endpoints instead of at a name server.
	p.Cmd = exec.CommandContext(in.t.Context(), in.program, "--kubeconfig", in.kubeconfig,
		"--watch-namespace", in.namespace, "--use-kubernetes-proxy",
		"--leader-election-namespace", in.namespace, "--metrics-addr", p.metrics, "--health-probe-bind-address", p.probes)
	p.Env = []string{asOperator + "=1"}
	for _, arg := range args {
		if strings.HasPrefix(arg, "-") {
			p.Args = append(p.Args, arg)
		} else {
			p.Env = append(p.Env, arg)
		}
	}
	output, err := os.Create(p.logFile)
	must(in.t, err)
	defer output.Close()
	p.Stdout, p.Stderr = output, output
	must(in.t, p.Start())
	in.t.Cleanup(func() {
		_ = p.Wait() // It has been killed, unless the test has already waited for it.
		if log := p.log(); in.t.Failed() || strings.Contains(log, "is forbidden: User") {
			in.t.Errorf("the operator's log:\n%s", log)
		}
	})
	return p
}

func (p *process) log() string {
	text, err := os.ReadFile(p.logFile)
	must(p.in.t, err)
	return string(text)
}

func (p *process) awaitLog(texts ...string) {
	p.in.t.Helper()
	p.in.await("the operator's log", func() error { return hasAll(p.log(), texts) })
}

func (p *process) terminate() {
	p.in.t.Helper()
	must(p.in.t, errors.Join(p.Process.Signal(syscall.SIGTERM), p.Wait()))
}

// awaitPage waits until a page has status 200 and every one of the texts, and returns it.
func (p *process) awaitPage(address, path string, texts ...string) (page string) {
	p.in.t.Helper()
	p.in.await(path, func() error {
		request, _ := http.NewRequestWithContext(p.in.t.Context(), http.MethodGet, "http://"+address+path, nil)
		answer, err := http.DefaultClient.Do(request)
		if err != nil {
			return err
		}
		defer answer.Body.Close()
		body, err := io.ReadAll(answer.Body)
		if page = string(body); answer.StatusCode != http.StatusOK {
			return fmt.Errorf("%s: %s", answer.Status, page)
		}
		return errors.Join(err, hasAll(page, texts))
	})
	return page
}

func freeAddress(t testing.TB) string {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	must(t, err)
	defer listener.Close()
	return listener.Addr().String()
}

// shell returns a command that runs a script in the root of the repository, as the cluster's administrator.
func (c *cluster) shell(t testing.TB, script string) *exec.Cmd {
	t.Helper()
	home := t.TempDir()
	kubeconfig := filepath.Join(home, "kubeconfig")
	must(t, os.WriteFile(kubeconfig, c.KubeConfig, 0o600))
	command := exec.CommandContext(t.Context(), "bash", "-c", script)
	command.Dir = "../.."
	command.Env = []string{
		"HOME=" + home, "KUBECONFIG=" + kubeconfig,
		"PATH=" + os.Getenv("PATH") + string(filepath.ListSeparator) + filepath.Dir(c.ControlPlane.KubectlPath),
	}
	return command
}

// run returns the standard output of a script that must succeed.
func (c *cluster) run(t testing.TB, script string) string {
	t.Helper()
	var complaints strings.Builder
	command := c.shell(t, "set -eo pipefail\n"+script)
	command.Stderr = &complaints
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, &complaints)
	}
	return string(output)
}

func needHelm(t *testing.T) {
	t.Helper()
	if _, err := exec.LookPath("helm"); err != nil {
		t.Skip("helm is not on the PATH")
	}
}
