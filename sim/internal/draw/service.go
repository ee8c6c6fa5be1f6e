package draw

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/sim/internal/fieldpath"
	"github.com/raykeeper/raykeeper/sim/internal/rayapi"
	"github.com/raykeeper/raykeeper/sim/internal/scenario"
)

func (d drawing) rayService() subject {
	service := &rayv1.RayService{
		ObjectMeta: d.name("shop", 47), Spec: rayv1.RayServiceSpec{RayClusterSpec: d.clusterSpec("shop", 1)},
	}
	spec := &service.Spec
	s := subject{service, &spec.RayClusterSpec, "spec.rayClusterConfig"}
	for i := range s.cluster.WorkerGroupSpecs {
		group := &s.cluster.WorkerGroupSpecs[i]
		group.MinReplicas, group.Replicas = new(int32(1)), new(min(max(*group.Replicas, 1), 2))
	}
	d.varyHead(s.cluster)
	if spec.ServeConfigV2 = s.serveConfig("v1"); d.oneIn(12) {
		spec.ServeConfigV2 += "\nproxy_location: HeadOnly"
	} else {
		spec.ExcludeHeadPodFromServeSvc = d.oneIn(4)
	}
	if !d.oneIn(3) {
		spec.RayClusterDeletionDelaySeconds = new(pick[int32](d, 0, 10, 30))
	}
	switch d.below(8) {
	case 5:
		spec.UpgradeStrategy = &rayv1.RayServiceUpgradeStrategy{Type: new(rayv1.ServiceUpgradeNone)}
	case 6, 7:
		s.cluster.EnableInTreeAutoscaling, spec.UpgradeStrategy = new(true), d.incrementalStrategy()
	}
	if d.oneIn(10) {
		service.Annotations = map[string]string{rayv1.InitializingTimeoutAnnotation: pick(d, "15", "45", "2m")}
	}
	return s
}

func (d drawing) varyHead(cluster *rayv1.RayClusterSpec) {
	head := &cluster.HeadGroupSpec.Template.Spec
	if d.oneIn(8) {
		head.Containers[0].Ports = []corev1.ContainerPort{
			{Name: "serve", ContainerPort: 9000}, {Name: "dashboard", ContainerPort: 8265}, {Name: "gcs", ContainerPort: 6379},
		}
	}
	if d.oneIn(6) {
		head.Containers = append(head.Containers, corev1.Container{Name: headSidecar, Image: "logs"})
	}
	if d.oneIn(8) {
		cluster.HeadServiceAnnotations = map[string]string{"example.com/internal": "true"}
	}
}

const headSidecar = "logs"

// serveConfig has enough replicas for every worker to get one, without which a worker is never ready.
func (s subject) serveConfig(module string) string {
	const format = "applications: [{name: shop, import_path: '%s:app', deployments: [{name: Shop, num_replicas: 12}]}]"
	return s.onItsPort(fmt.Sprintf(format, module))
}

// onItsPort makes Serve listen where the subject's head says that it does.
func (s subject) onItsPort(config string) string {
	if port := rayapi.ServePort(s.cluster); port != 8000 {
		config += fmt.Sprintf("\nhttp_options: {port: %d}", port)
	}
	return config
}

const (
	unreadableConfig = "applications: ["
	// refusedConfig can be read, and only Ray finds that it lacks an import_path.
	refusedConfig = "applications: [{name: shop}]"
)

func setServeConfig(text string) scenario.Changes {
	return scenario.Set("spec.serveConfigV2", text)
}

func changeServeConfig(d drawing, s subject) []scenario.Step {
	return edit(s, setServeConfig(pick(d,
		s.serveConfig("v2"), s.serveConfig("v3"), s.serveConfig("v1"), s.serveConfig("missing"), s.serveConfig("broken"),
		s.serveConfig("v1")+"\ntarget_capacity: 75",
		pick(d, unreadableConfig, refusedConfig, s.onItsPort("applications: []")))))
}

// failServeConfigs is followed by an edit, and sometimes by its revert while that is still on its way.
func failServeConfigs(d drawing, s subject) []scenario.Step {
	fail := &scenario.FailServeConfigs{Cluster: d.clusterOf(s), Late: d.oneIn(2), For: d.seconds(1, 3, 15, 40)}
	steps := append(fault(scenario.Fault{FailServeConfigs: fail}),
		pick[action](d, changeServeConfig, changeServeConfig, upgradeWithConfig)(d, s)...)
	if d.oneIn(2) {
		return steps
	}
	original := s.object.(*rayv1.RayService).Spec.ServeConfigV2
	return append(steps, scenario.Step{Wait: new(d.seconds(0.5, 2, 12))}, edit(s, setServeConfig(original))[0])
}

// killHeadSidecar leaves the head unready for good if its pod restarts no container.
func killHeadSidecar(d drawing, s subject) []scenario.Step {
	if len(s.cluster.HeadGroupSpec.Template.Spec.Containers) == 1 {
		return nil
	}
	head := scenario.Pod{Pods: scenario.Pods{Of: s.ref(), Role: scenario.Head}}
	kill := scenario.Step{KillContainer: &scenario.KillContainer{Pod: head, Container: headSidecar}}
	return append([]scenario.Step{kill, d.pause()}, changeServeConfig(d, s)...)
}

func upgradeWithConfig(d drawing, s subject) []scenario.Step {
	config := s.serveConfig(pick(d, "v2", "v3", "v3", "missing"))
	return edit(s, headImage(s, pick(d, "ray:2", "ray:3")),
		setServeConfig(pick(d, config, config, config, config, unreadableConfig, refusedConfig)))
}

// midUpgrade starts an upgrade, and waits until it is under way.
func midUpgrade(d drawing, s subject) []scenario.Step {
	meanwhile := scenario.Step{Wait: new(d.seconds(1, 20, 30, 33))}
	if upgradeOptionsOf(s) != nil {
		first := strconv.Itoa(int(*upgradeOptionsOf(s).StepSizePercent))
		meanwhile = await(s, "status.pendingServiceStatus.trafficRoutedPercent", pick(d, first, first, "100"))
	}
	return append(edit(s, headImage(s, "ray:2")), meanwhile)
}

func upgradeAndRevert(d drawing, s subject) []scenario.Step {
	return append(midUpgrade(d, s), edit(s, headImage(s, pick(d, "ray:1", "ray:1", "ray:3")))...)
}

// loseActiveMidUpgrade kills the old cluster for as long as the world's faults last, and may then change the spec.
func loseActiveMidUpgrade(d drawing, s subject) []scenario.Step {
	steps := slices.Concat(midUpgrade(d, s),
		fault(scenario.Fault{SetWorld: &scenario.World{Images: []scenario.Image{{Name: "ray:1", PullFails: true}}}}),
		[]scenario.Step{
			{DeletePod: &scenario.DeletePod{Pod: scenario.Pod{Pods: scenario.Pods{Of: s.ref(), Role: scenario.Head}}}},
		})
	return append(steps, edit(s, headImage(s, pick(d, "ray:1", "ray:2", "ray:3", "ray:3")))...)
}

func changeStrategyMidUpgrade(d drawing, s subject) []scenario.Step {
	strategy := pick(d, rayv1.ServiceUpgradeNone, rayv1.ServiceUpgradeNone, rayv1.ServiceUpgradeNewCluster)
	return append(midUpgrade(d, s), edit(s, scenario.Set("spec.upgradeStrategy.type", strategy))...)
}

// replaceServiceOrCluster drops what `kubectl replace` drops, often along with an edit that must not be lost with it.
func replaceServiceOrCluster(d drawing, s subject) []scenario.Step {
	steps := edit(s, scenario.Set[[]string]("metadata.finalizers", nil))
	if !d.oneIn(4) {
		cluster := s.ref() + pick[scenario.Ref](d, "/cluster", "/cluster", "/pending")
		steps[0].Edit = &scenario.Edit{Object: cluster, Set: scenario.Set[map[string]string]("metadata.annotations", nil)}
	}
	if d.oneIn(3) {
		return steps
	}
	change := pick[action](d, changeImage, changeBounds, changeGroups, changeServeConfig, upgradeAndRevert)(d, s)
	return pick(d, slices.Concat(steps, change), slices.Concat(change, steps))
}

func changeService(d drawing, s subject) []scenario.Step {
	return edit(s, pick(d,
		scenario.Set("spec.serveService.spec.type", corev1.ServiceTypeNodePort),
		scenario.Set("spec.serveService.metadata.name", "front"),
		scenario.Set("spec.excludeHeadPodFromServeSvc", d.oneIn(2)),
		scenario.Set("spec.upgradeStrategy.type", pick(d, rayv1.ServiceUpgradeNewCluster, rayv1.ServiceUpgradeNone))))
}

// gateScaling sets a scale gate in the service's spec. Or it sets one or a toleration on the cluster, as a quota
// controller does, and then makes the operator update that cluster.
func gateScaling(d drawing, s subject) []scenario.Step {
	gates := fmt.Sprintf("workerGroupSpecs[%s].scaleStrategy.scaleGate", s.anyGroup(d))
	if d.oneIn(2) {
		path := s.inCluster("%s", gates)
		return d.thenUndo(edit(s, scenario.Set(path, []rayv1.ScaleGate{{Type: "example.com/user"}})),
			edit(s, scenario.Set[[]rayv1.ScaleGate](path, nil)))
	}
	gate := scenario.Set(fieldpath.Path("spec."+gates), []rayv1.ScaleGate{{Type: "example.com/quota"}})
	if d.oneIn(2) {
		gate = scenario.Set("spec.headGroupSpec.template.spec.tolerations",
			[]corev1.Toleration{{Key: "example.com/quota", Operator: corev1.TolerationOpExists}})
	}
	steps := []scenario.Step{{Edit: &scenario.Edit{Object: s.ref() + "/cluster", Set: gate}}, d.pause()}
	return append(steps, pick[action](d, changeGroups, changeBounds, scale)(d, s)...)
}

// rollingService upgrades incrementally more often than not.
func (d drawing) rollingService() subject {
	s := d.rayService()
	if spec := &s.object.(*rayv1.RayService).Spec; d.oneIn(2) {
		s.cluster.EnableInTreeAutoscaling, spec.UpgradeStrategy = new(true), d.incrementalStrategy()
	}
	if d.oneIn(12) {
		s.cluster.GcsFaultToleranceOptions = &rayv1.GcsFaultToleranceOptions{
			RedisAddress: "redis:6379", ExternalStorageNamespace: "shop",
		}
	}
	return s
}

func upgradeAndWait(d drawing, s subject) []scenario.Step {
	return append(edit(s, headImage(s, pick(d, "ray:2", "ray:3"))), scenario.Step{Wait: new(d.seconds(70, 150))})
}

func deletePendingMidUpgrade(d drawing, s subject) []scenario.Step {
	return append(
		midUpgrade(d, s),
		scenario.Step{Delete: s.ref() + pick[scenario.Ref](d, "/pending", "/pending", "/cluster")},
	)
}

// losePodMidUpgrade takes the new cluster's pods away just before traffic may move, often unseen by the operator.
func losePodMidUpgrade(d drawing, s subject) []scenario.Step {
	pending := s.ref() + "/pending"
	steps := append(edit(s, headImage(s, "ray:2")),
		await(s, "status.pendingServiceStatus.applicationStatuses[shop].status", "DEPLOYING"))
	if d.oneIn(2) {
		steps = append(steps, scenario.Step{Wait: new(d.around(2, 4, 6))})
	}
	if !d.oneIn(4) {
		steps = append(steps, fault(scenario.Fault{LagCache: &scenario.LagCache{Kind: "pod", For: d.seconds(20)}})...)
	}
	for _, role := range []scenario.Role{scenario.Worker, scenario.Worker, scenario.Head} {
		pod := scenario.Pod{Pods: scenario.Pods{Of: pending, Role: role}}
		steps = append(steps, scenario.Step{DeletePod: &scenario.DeletePod{Pod: pod}})
	}
	return slices.Concat(slowShutdown(d, s), steps)
}

// mixApplications declares three applications, of which one may fail while the others start or run.
func mixApplications(d drawing, s subject) []scenario.Step {
	apps := []string{"{name: shop, import_path: 'v1:app', deployments: [{name: Shop, num_replicas: 12}]}"}
	for _, name := range []string{"cart", "search"} {
		app := fmt.Sprintf("{name: %s, route_prefix: /%s, import_path: '%s:app'%s}", name, name,
			pick(d, "v1", "v2", "v2", "missing", "broken"),
			pick(d, "", "", ", deployments: [{name: Big, ray_actor_options: {resources: {rare: 1}}}]"))
		apps = slices.Insert(apps, d.below(len(apps)+1), app)
	}
	changes := []scenario.Changes{setServeConfig(s.onItsPort("applications: [" + strings.Join(apps, ", ") + "]"))}
	if d.oneIn(2) {
		changes = append(changes, headImage(s, pick(d, "ray:2", "ray:3")))
	}
	return append(edit(s, changes...), d.longPause())
}

// overtakeServeConfig edits the config again while the request with the edit before has yet to take effect.
func overtakeServeConfig(d drawing, s subject) []scenario.Step {
	late := &scenario.FailServeConfigs{
		Cluster:    scenario.Cluster{Of: s.ref()},
		Containing: "v2",
		Late:       true,
		For:        d.seconds(3),
	}
	delay := scenario.Fault{FailServeConfigs: late}
	if d.oneIn(2) {
		// This one arrives even after the operator has waited for it, and has sent the next.
		later := &scenario.FailCalls{How: scenario.Late, Verb: scenario.Deploy, Delay: d.seconds(29)}
		delay = scenario.Fault{FailCalls: later}
	}
	return slices.Concat(fault(delay), edit(s, setServeConfig(s.serveConfig("v2"))),
		[]scenario.Step{{Wait: new(d.seconds(0.5, 1.5))}}, edit(s, setServeConfig(s.serveConfig(pick(d, "v1", "v3")))),
		[]scenario.Step{d.longPause()})
}
