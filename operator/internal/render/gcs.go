package render

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/config"
)

// addGcsStorage tells the head where to keep Ray's state.
func addGcsStorage(head *corev1.Pod, c *rayv1.RayCluster) {
	switch c.GcsBackend() {
	case rayv1.GcsBackendRedis:
		addRedis(head, c)
	case rayv1.GcsBackendRocksDB:
		const volume, path = "gcs-storage", "/data/gcs"
		storage, ray := gcsStorage(c), rayContainer(&head.Spec)
		ray.Env = append(ray.Env, env("RAY_gcs_storage", "rocksdb"), env("RAY_gcs_storage_path", path))
		mount(ray, corev1.VolumeMount{Name: volume, MountPath: path, SubPath: storage.SubPath})
		defaultVolume(&head.Spec, volume, corev1.VolumeSource{
			PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{
				ClaimName: cmp.Or(storage.ClaimName, gcsClaimName(c)),
			},
		})
	}
}

// InheritedNamespaceAnnotation holds "UID/namespace" on a cluster that has adopted a predecessor's head, and goes on
// using its keys in Redis. The UID is the cluster's own, so that a copy of its manifest does not share them.
const InheritedNamespaceAnnotation = rayv1.OwnPrefix + "inherited-storage"

// StorageNamespace returns the prefix of a cluster's keys in Redis.
func StorageNamespace(c *rayv1.RayCluster) string {
	options := ptr.Deref(c.Spec.GcsFaultToleranceOptions, rayv1.GcsFaultToleranceOptions{})
	fallback := string(c.UID)
	if inherited, isOwn := strings.CutPrefix(c.Annotations[InheritedNamespaceAnnotation], fallback+"/"); isOwn {
		fallback = inherited
	}
	return cmp.Or(options.ExternalStorageNamespace, c.Annotations[rayv1.StorageNamespaceAnnotation], fallback)
}

// Store is where a cluster keeps Ray's state. It prints without the address, which may hold a password.
type Store struct {
	redisAddress, namespace, claim string
}

func (s Store) String() string {
	if s.claim != "" {
		return "PersistentVolumeClaim " + s.claim
	}
	return "the Redis namespace " + s.namespace
}

// FixedStore returns the store that a cluster's spec names, or the zero value if each cluster gets its own.
func FixedStore(c *rayv1.RayCluster) Store {
	options := ptr.Deref(c.Spec.GcsFaultToleranceOptions, rayv1.GcsFaultToleranceOptions{})
	store := Store{
		redisAddress: options.RedisAddress,
		namespace:    cmp.Or(options.ExternalStorageNamespace, c.Annotations[rayv1.StorageNamespaceAnnotation]),
	}
	for _, variable := range rayContainer(&c.Spec.HeadGroupSpec.Template.Spec).Env {
		switch variable.Name {
		case "RAY_REDIS_ADDRESS":
			store.redisAddress = cmp.Or(store.redisAddress, variable.Value)
		case "RAY_external_storage_namespace":
			store.namespace = variable.Value
		}
	}
	switch backend := c.GcsBackend(); {
	case backend == rayv1.GcsBackendRocksDB:
		return Store{claim: gcsStorage(c).ClaimName}
	case backend == "", store.namespace == "":
		return Store{}
	default:
		return store
	}
}

// How long a worker of a fault-tolerant cluster waits for a new head.
const (
	reconnectTimeoutVariable = "RAY_gcs_rpc_server_reconnect_timeout_s"
	defaultReconnectSeconds  = 600
)

// ReconnectTimeout returns the longest that a worker of a fault-tolerant cluster runs on without a head.
func ReconnectTimeout(c *rayv1.RayCluster) time.Duration {
	var longest int64
	for i := range c.Spec.WorkerGroupSpecs {
		seconds := int64(defaultReconnectSeconds)
		for _, variable := range rayContainer(&c.Spec.WorkerGroupSpecs[i].Template.Spec).Env {
			if own, err := strconv.ParseInt(variable.Value, 10, 32); err == nil && variable.Name == reconnectTimeoutVariable {
				seconds = own
			}
		}
		longest = max(longest, seconds)
	}
	return time.Duration(longest) * time.Second
}

func addRedis(head *corev1.Pod, c *rayv1.RayCluster) {
	ray := rayContainer(&head.Spec)
	options := c.Spec.GcsFaultToleranceOptions.DeepCopy()
	namespace := StorageNamespace(c)
	head.Annotations[rayv1.StorageNamespaceAnnotation] = namespace
	defaultEnv(ray, env("RAY_external_storage_namespace", namespace))

	if options == nil {
		// With the older annotation the user configures Redis; the cleanup Job needs the password too.
		if password, set := c.Spec.HeadGroupSpec.RayStartParams["redis-password"]; set {
			defaultEnv(ray, env("REDIS_PASSWORD", password))
		}
		return
	}
	ray.Env = append(ray.Env, env("RAY_REDIS_ADDRESS", options.RedisAddress))
	if user := options.RedisUsername; user != nil {
		ray.Env = append(ray.Env, corev1.EnvVar{Name: "REDIS_USERNAME", Value: user.Value, ValueFrom: user.ValueFrom})
	}
	if password := options.RedisPassword; password != nil {
		ray.Env = append(ray.Env, corev1.EnvVar{Name: "REDIS_PASSWORD", Value: password.Value, ValueFrom: password.ValueFrom})
	}
}

func (p startParams) addRedisCredentials(c *rayv1.RayCluster) {
	options := c.Spec.GcsFaultToleranceOptions
	if options == nil || c.GcsBackend() != rayv1.GcsBackendRedis {
		return
	}
	if options.RedisUsername != nil {
		p["redis-username"] = "$REDIS_USERNAME"
	}
	if options.RedisPassword != nil {
		p["redis-password"] = "$REDIS_PASSWORD"
	}
}

// gcsStorage returns a copy of the storage options of a cluster whose backend is RocksDB.
func gcsStorage(c *rayv1.RayCluster) *rayv1.GcsStorage {
	return cmp.Or(c.Spec.GcsFaultToleranceOptions.Storage.DeepCopy(), &rayv1.GcsStorage{})
}

func gcsClaimName(c *rayv1.RayCluster) string { return c.Name + "-gcs-pvc" }

// GCSClaim returns the claim to generate for the RocksDB backend, or nil. One that is to outlive
// the cluster has no owner.
func GCSClaim(c *rayv1.RayCluster) *corev1.PersistentVolumeClaim {
	if c.GcsBackend() != rayv1.GcsBackendRocksDB {
		return nil
	}
	storage := gcsStorage(c)
	if storage.ClaimName != "" {
		return nil
	}
	claim := &corev1.PersistentVolumeClaim{
		ObjectMeta: clusterChild(c, gcsClaimName(c), map[string]string{rayv1.ClusterLabel: c.Name}),
		Spec: corev1.PersistentVolumeClaimSpec{
			AccessModes:      storage.AccessModes,
			StorageClassName: storage.StorageClassName,
			Resources: corev1.VolumeResourceRequirements{
				Requests: corev1.ResourceList{corev1.ResourceStorage: ptr.Deref(storage.Size, resource.MustParse("1Gi"))},
			},
		},
	}
	if len(storage.AccessModes) == 0 {
		claim.Spec.AccessModes = []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce}
	}
	if ptr.Deref(storage.DeletionPolicy, "") == rayv1.GcsStorageRetain {
		claim.OwnerReferences = nil
	}
	return claim
}

// redisCleanupProgram passes a user name only if there is one, as older releases of Ray take none.
const redisCleanupProgram = `import os, sys
from urllib.parse import urlparse
from ray._private.gcs_utils import cleanup_redis_storage

address = os.environ.get("RAY_REDIS_ADDRESS", "").split(",")[0].strip()
url = urlparse(address if "://" in address else "redis://" + address)
options = dict(
    host=url.hostname,
    port=url.port,
    use_ssl=url.scheme == "rediss",
    password=os.environ.get("REDIS_PASSWORD", url.password or ""),
    storage_namespace=os.environ.get("RAY_external_storage_namespace"),
)
if "REDIS_USERNAME" in os.environ:
    options["username"] = os.environ["REDIS_USERNAME"]
if not cleanup_redis_storage(**options):
    sys.exit("The keys could not be removed from Redis.")
`

// RedisCleanupJob returns the Job that erases a deleted cluster's keys. It is made from the head,
// whose image, variables and volumes are known to reach Redis.
func RedisCleanupJob(cfg *config.Config, c *rayv1.RayCluster) *batchv1.Job {
	pod := unscheduledHead(cfg, c)
	ray := rayContainer(&pod.Spec)
	ray.Command, ray.Args = bash(cfg, "-c"), []string{"exec python -c " + shellQuote(redisCleanupProgram)}
	ray.LivenessProbe, ray.ReadinessProbe, ray.StartupProbe, ray.Lifecycle = nil, nil, nil, nil
	ray.Resources = guaranteed("200m", "256Mi")
	ray.Env = append(ray.Env, env("RAY_redis_db_connect_retries", "120"),
		env("RAY_redis_db_connect_wait_milliseconds", "500"))
	pod.Spec.Containers = []corev1.Container{*ray}
	// No certificate will ever include this pod's address.
	pod.Spec.InitContainers = slices.DeleteFunc(pod.Spec.InitContainers, func(c corev1.Container) bool {
		return c.Name == waitForCertificateContainer
	})
	pod.Spec.RestartPolicy = corev1.RestartPolicyNever
	pod.Labels[rayv1.NodeTypeLabel] = string(rayv1.RedisCleanupNode)
	// A cluster that is deleted after a mistaken edit still has its keys erased.
	maps.DeleteFunc(pod.Labels, func(key, value string) bool {
		return validation.IsQualifiedName(key) != nil || validation.IsValidLabelValue(value) != nil
	})

	// The operator sees only Jobs with its own created-by label, whatever the template says.
	labels := merged(pod.Labels, map[string]string{rayv1.CreatedByLabel: rayv1.CreatedBy})
	return &batchv1.Job{
		ObjectMeta: clusterChild(c, clipLabel(c.Name+"-redis-cleanup"), labels),
		Spec: batchv1.JobSpec{
			BackoffLimit:          new(int32(0)),
			ActiveDeadlineSeconds: new(int64(300)),
			Template: corev1.PodTemplateSpec{
				ObjectMeta: metav1.ObjectMeta{Labels: pod.Labels, Annotations: pod.Annotations},
				Spec:       pod.Spec,
			},
		},
	}
}
