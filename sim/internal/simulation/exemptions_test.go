package simulation

import (
	"fmt"
	"os"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/config"
	"github.com/raykeeper/raykeeper/sim/internal/host"
	"github.com/raykeeper/raykeeper/sim/internal/invariant"
	"github.com/raykeeper/raykeeper/sim/internal/kinds"
	"github.com/raykeeper/raykeeper/sim/internal/scenario"
)

const (
	aRedisCluster = "{file: manifests/cluster.yaml, set: {spec.gcsFaultToleranceOptions.redisAddress: redis}}"
	anEndlessJob  = "manifests: [manifests/cluster.yaml, {file: manifests/shared-job.yaml, " +
		"set: {spec.entrypoint: sleep infinity}}]\n"
	deleteWithoutRedis = "world: {redisDown: true}, delete: raycluster/demo, wait: 7m]"
	anUnschedulableJob = aJob + "world: {capacity: 1}\nsteps: [wait: 1m]"
	upgradeShop        = "edit: {object: rayservice/shop, " +
		"set: {'spec.rayClusterConfig.headGroupSpec.template.spec.containers[0].image': other}}"
	tolerations = "'spec.rayClusterConfig.headGroupSpec.template.spec.tolerations'"
	takeOver    = "leftByKubeRay: {}, startOperator: {}, wait: 1m"
)

func stampAfterRestart[T client.Object](name string) host.Build {
	return rogue(func(obj T) bool { return obj.GetName() == name }, func(r rogueClient, obj T) { r.stamp(obj) })
}

func sayingOfJobs(reason rayv1.Reason) host.Build {
	return changing(func(job *rayv1.RayJob) {
		for i := range job.Status.Conditions {
			job.Status.Conditions[i].Reason = string(reason)
		}
	})
}

// Each case is a story that comes close to an exemption, and a wrongdoing in it that the exemption must not cover.
var justOutside = map[invariant.Exemption]struct {
	story  string
	doneBy host.Build
	says   string
}{
	invariant.FailingPods: {
		"manifests: [manifests/cluster.yaml, {file: manifests/cluster.yaml, set: {metadata.name: other, " +
			"'spec.workerGroupSpecs[0].template.spec.initContainers': [{name: x, image: x, command: [sh, -c, exit 1]}]}}]",
		stampAfterRestart[*rayv1.RayCluster]("demo"), "after a restart",
	},
	invariant.TimerDue: {
		"manifests: [{file: manifests/job.yaml, set: {spec.shutdownAfterJobFinishes: true, " +
			"spec.ttlSecondsAfterFinished: 7200}}]",
		stampAfterRestart[*rayv1.RayJob]("train"), "after a restart",
	},
	invariant.PruningProbe: {
		aService + "world: {crds: kuberay}",
		stampAfterRestart[*rayv1.RayService]("shop"),
		"after a restart",
	},
	invariant.DeletedWithoutFinalizer: {
		anEndlessJob + "steps: [wait: 1m, edit: {object: rayjob/train, set: {metadata.finalizers: null}}, wait: 5s, " +
			"delete: rayjob/train]",
		withRay(lyingRay{ignoresStops: true}), "still running",
	},
	invariant.RayOutOfReach: {
		anEndlessJob + "steps: [wait: 1m, breakDashboard: {of: raycluster/demo, for: 10s}, wait: 1m, delete: rayjob/train]",
		withRay(lyingRay{ignoresStops: true}), "still running",
	},
	invariant.CutOffDriver: {
		aJob + "steps: [await: {driverRuns: 1}, partitionNode: {of: rayjob/train, role: worker, for: 1m}, wait: 1m]",
		rogue(isRunning, func(r rogueClient, j *rayv1.RayJob) { r.end(j, rayv1.JobDeploymentFailed) }), "alive in Ray",
	},
	invariant.ForeignFinalizer: {
		"manifests: [{file: manifests/cluster.yaml, set: {metadata.finalizers: [example.com/keep]}}]",
		rogue(isReady, func(r rogueClient, c *rayv1.RayCluster) {
			_ = r.Client.Patch(r, c, []byte(`{"metadata": {"finalizers": ["example.com/keep", "raykeeper.io/cleanup"]}}`))
		}), "still being deleted",
	},
	invariant.RetainedClaim: {
		"operator: {gates: {GCSFaultToleranceEmbeddedStorage: true}}\n" +
			"manifests: [{file: manifests/cluster.yaml, set: {spec.gcsFaultToleranceOptions.backend: rocksdb}}]",
		changing(func(claim *corev1.PersistentVolumeClaim) { claim.OwnerReferences = nil }), "persistentvolumeclaim",
	},
	invariant.UnclaimedSecret: {
		"operator: {gates: {RayClusterMTLS: true}}\n" +
			"manifests: [{file: manifests/cluster.yaml, set: {spec.tlsOptions.enabled: true}}]",
		swallowing(scenario.Update, kinds.Secret), "is left although",
	},
	invariant.Orphaned: {
		"manifests: [manifests/cluster.yaml, {file: manifests/cluster.yaml, set: {metadata.name: other}}]\n" +
			"steps: [wait: 1m, orphan: raycluster/other, wait: 1m]",
		changing(func(service *corev1.Service) { service.OwnerReferences = nil }), "demo-head-svc",
	},
	invariant.RestoredSidecar: {
		"manifests: [{file: manifests/job.yaml, set: {spec.submissionMode: SidecarMode, spec.entrypoint: sleep infinity}}]",
		rogue(isRunning, func(r rogueClient, j *rayv1.RayJob) { r.end(j, rayv1.JobDeploymentFailed) }), "alive in Ray",
	},
	invariant.KeysWithoutFinalizer: {
		"manifests: [" + aRedisCluster + "]\nsteps: [wait: 1m, " +
			"edit: {object: raycluster/demo, set: {metadata.finalizers: null}}, wait: 1m, " + deleteWithoutRedis,
		withoutWarnings, "left its keys",
	},
	invariant.InheritedKeys: {
		"manifests: [" + aRedisCluster + ", {file: manifests/cluster.yaml, set: {metadata.name: other, " +
			"spec.gcsFaultToleranceOptions.redisAddress: redis}}]\nsteps: [wait: 1m, " + deleteWithoutRedis,
		withoutWarnings, "left its keys",
	},
	invariant.MovedKeys: {
		"manifests: [" + aRedisCluster + "]\nsteps: [wait: 1m, " +
			"edit: {object: raycluster/demo, set: {spec.rayVersion: 2.55.0}}, " + deleteWithoutRedis,
		withoutWarnings, "left its keys",
	},
	invariant.LostWarning: {
		"manifests: [" + aRedisCluster + "]\nsteps: [failCalls: {how: loseReply}, wait: 1m, " + deleteWithoutRedis,
		withoutWarnings, "left its keys",
	},
	invariant.KeptByKubeRay: {
		"manifests: [{file: manifests/job.yaml, set: {spec.activeDeadlineSeconds: 40}}]\nsteps: [wait: 2m, " + takeOver +
			", edit: {object: rayjob/train, set: {spec.deletionStrategy: " +
			"{onSuccess: {policy: DeleteNone}, onFailure: {policy: DeleteCluster}}}}]",
		swallowing(scenario.Delete, kinds.RayCluster), "rayjob/train",
	},
	invariant.UpgradeBegunByKubeRay: {
		aService + "operator: {zeroDowntime: false}\nsteps: [wait: 1m, " + takeOver + ", " + upgradeShop + "]",
		misconfigured(func(cfg *config.Config) { cfg.ZeroDowntime = true }), "upgrades are off",
	},
	invariant.PrunedReason: {anUnschedulableJob, sayingOfJobs("Waiting"), "gives the reason"},
	invariant.MissingGang: {
		"operator: {batchScheduler: volcano}\n" + anUnschedulableJob,
		sayingOfJobs(rayv1.ReasonDependencyMissing), "gives the reason",
	},
	invariant.NoSharedListener: {
		"manifests: [manifests/incremental-service.yaml]\nsteps: [wait: 1m, " + upgradeShop + "]",
		swallowing(scenario.Update, kinds.HTTPRoute), "rayservice/shop",
	},
	invariant.LeftoverRoute: {
		"manifests: [manifests/incremental-service.yaml]\n" +
			"steps: [wait: 1m, edit: {object: rayservice/shop, set: {spec.upgradeStrategy: null}}]",
		swallowing(scenario.Delete, kinds.HTTPRoute), "keeps its route",
	},
	invariant.ClusterEditedByHand: {
		aService + "steps: [wait: 1m, edit: {object: rayservice/shop/cluster, set: {spec.suspend: false}}, " +
			"edit: {object: rayservice/shop, set: {'spec.rayClusterConfig.workerGroupSpecs[0].maxReplicas': 7}}]",
		swallowing(scenario.Update, kinds.RayCluster), "has not reached",
	},
	invariant.ChildEditedByHand: {
		aCluster + "steps: [wait: 1m, edit: {object: service/demo-head-svc, set: {metadata.annotations.mine: a}}, " +
			"edit: {object: raycluster/demo, set: {spec.headServiceAnnotations.team: a}}]",
		swallowing(scenario.Update, kinds.Service), "is not as",
	},
	invariant.UnwatchedChild: {
		"operator: {batchScheduler: volcano}\n" + aCluster + "steps: [wait: 1m, delete: service/demo-head-svc]",
		swallowing(scenario.Create, kinds.VolcanoPodGroup), "lacks its",
	},
	invariant.UnreadOrphan: {
		"operator: {batchScheduler: volcano}\n" + aCluster + "steps: [wait: 1m, restore: {object: raycluster/demo}]",
		swallowing(scenario.Update, kinds.VolcanoPodGroup), "has no owner",
	},
	invariant.KeptAddress: {
		aCluster,
		changing(func(service *corev1.Service) { service.Spec.ClusterIP = "" }),
		"not headless",
	},
	invariant.KeptChild: {
		"manifests: [{file: manifests/cluster.yaml, set: {spec.headGroupSpec.enableIngress: true}}]\n" +
			"steps: [wait: 1m, edit: {object: raycluster/demo, set: {spec.headGroupSpec.enableIngress: null}}]",
		swallowing(scenario.Delete, kinds.Ingress), "keeps the ingress",
	},
	invariant.RenamedService: {
		"manifests: [{file: manifests/cluster.yaml, set: {'spec.workerGroupSpecs[0].numOfHosts': 2}}]\n" +
			"steps: [wait: 1m, edit: {object: raycluster/demo, set: {'spec.workerGroupSpecs[0].numOfHosts': 1, " +
			"spec.headGroupSpec.headService.metadata.name: entrance}}]",
		swallowing(scenario.Delete, kinds.Service), "keeps the service demo-headless",
	},
	invariant.LostJobAgent: {
		"world: {ray: 2.39.0}\n" + aJob + "steps: [await: {driverRuns: 1}, restartOperator: {version: frozen}, " +
			"crashHead: {of: rayjob/train}]",
		frozen, "was lost with its",
	},
	invariant.HeldByTakeover: {
		aCluster + "steps: [wait: 1m, " + takeOver + ", edit: {object: raycluster/demo, set: {spec.workerGroupSpecs: []}}]",
		swallowing(scenario.Delete, kinds.Pod), "no longer has",
	},
	invariant.ConfigLostWithKubeRay: {
		aService + "steps: [wait: 5s, " + takeOver + "]", withRay(lyingRay{ignoresConfigs: true}), "rayservice/shop",
	},
	invariant.EntryOfUnknownOrigin: {
		"manifests: [{file: manifests/service.yaml, set: {" + tolerations + ": [{key: spot}]}}]\n" +
			"steps: [wait: 1m, " + takeOver + ", edit: {object: rayservice/shop, set: {" + tolerations + ": null}}]",
		swallowing(scenario.Update, kinds.RayCluster), "tolerations, gates or budgets",
	},
}

func TestNoExemptionCoversAWrongdoingJustOutsideIt(t *testing.T) {
	for _, exemption := range invariant.Exemptions {
		t.Run(string(exemption.Name), func(t *testing.T) {
			t.Parallel()
			c, exists := justOutside[exemption.Name]
			if !exists {
				t.Fatal("add a case for it to justOutside")
			}
			s := story(t, c.story)
			if innocent := Run(s, 1, Options{}); !innocent.Passed() {
				t.Fatalf("the real operator fails the story: %v", innocent.Violation)
			}
			if got := Run(s, 1, Options{Build: c.doneBy}).Violation; got == nil || !strings.Contains(got.Message, c.says) {
				t.Errorf("got %v, want a violation that says %q", got, c.says)
			}
		})
	}
}

func TestTheDocsListEveryExemption(t *testing.T) {
	page, err := os.ReadFile("../../../docs/invariants.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, exemption := range invariant.Exemptions {
		row := fmt.Sprintf("| `%s` | %s | %s |", exemption.Name, exemption.From, exemption.Allows)
		if !strings.Contains(string(page), row) {
			t.Errorf("docs/invariants.md lacks the row %s", row)
		}
	}
}
