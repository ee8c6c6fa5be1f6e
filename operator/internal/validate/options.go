package validate

import (
	"cmp"
	"path"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/internal/rayversion"
)

func (c clusterCheck) needsRay(release rayversion.Release, at *field.Path) {
	if !release.In(c.spec.RayVersion) {
		c.add(field.Forbidden(at, "needs a rayVersion of "+release.String()+" or later"))
	}
}

func (c clusterCheck) autoscaler() {
	const v2Env, commandEnv = "RAY_enable_autoscaler_v2", "KUBERAY_GEN_AUTOSCALER_START_CMD"
	options, at := cmp.Or(c.spec.AutoscalerOptions, &rayv1.AutoscalerOptions{}), c.path.Child("autoscalerOptions")
	ray, rayPath := c.headContainer()
	value, envSet := findEnv(ray.Env, v2Env)
	v2ByEnv := value == "1" || strings.EqualFold(value, "true")
	v2ByField := ptr.Deref(options.Version, "") == rayv1.AutoscalerV2

	c.atLeast(options.IdleTimeoutSeconds, 0, at.Child("idleTimeoutSeconds"))
	c.forbidIf(hasEnv(options.Env, commandEnv), at.Child("env"), "the operator sets "+commandEnv)
	c.forbidIf(v2ByEnv && !c.spec.Autoscales(), rayPath.Child("env"), v2Env+" needs enableInTreeAutoscaling")
	c.forbidIf(envSet && options.Version != nil && c.spec.Autoscales(), rayPath.Child("env"), "autoscalerOptions.version sets "+v2Env)

	mustNotRestart := v2ByField && c.spec.Autoscales()
	if mustNotRestart {
		c.neverRestarts(&c.spec.HeadGroupSpec.Template, c.headPath(), "autoscaler v2")
	}
	for i := range c.spec.WorkerGroupSpecs {
		const needsV2 = "needs autoscalerOptions.version v2"
		group := &c.spec.WorkerGroupSpecs[i]
		if mustNotRestart {
			c.neverRestarts(&group.Template, c.groupPath(i), "autoscaler v2")
		}
		if group.IdleTimeoutSeconds != nil {
			at := c.groupPath(i).Child("idleTimeoutSeconds")
			c.atLeast(group.IdleTimeoutSeconds, 0, at)
			c.forbidIf(!v2ByEnv && !v2ByField, at, needsV2)
		}
		if ptr.Deref(group.Priority, 0) != 0 {
			at := c.groupPath(i).Child("priority")
			c.forbidIf(!v2ByEnv && !v2ByField, at, needsV2)
			c.needsRay(rayversion.GroupPriority, at)
		}
	}
}

func (f *faults) neverRestarts(template *corev1.PodTemplateSpec, group *field.Path, feature string) {
	if policy := template.Spec.RestartPolicy; policy != "" && policy != corev1.RestartPolicyNever {
		f.add(field.Invalid(group.Child("template", "spec", "restartPolicy"), policy, "must be Never with "+feature))
	}
}

func (c clusterCheck) faultTolerance() {
	ray, rayPath := c.headContainer()
	envPath, paramsPath := rayPath.Child("env"), c.headPath().Child("rayStartParams")
	params := c.spec.HeadGroupSpec.RayStartParams
	const useUsername = "use gcsFaultToleranceOptions.redisUsername"
	c.forbidIf(hasKey(params, "redis-username"), paramsPath.Key("redis-username"), useUsername)
	c.forbidIf(hasEnv(ray.Env, "REDIS_USERNAME"), envPath, "sets REDIS_USERNAME: "+useUsername)

	options, at := c.spec.GcsFaultToleranceOptions, c.path.Child("gcsFaultToleranceOptions")
	if options == nil {
		c.forbidIf(c.cluster.GcsBackend() == "" && hasEnv(ray.Env, "RAY_REDIS_ADDRESS"), envPath,
			"sets RAY_REDIS_ADDRESS without fault tolerance: use gcsFaultToleranceOptions")
		return
	}
	for _, annotation := range []string{rayv1.FaultToleranceAnnotation, rayv1.StorageNamespaceAnnotation} {
		c.forbidIf(c.cluster.Annotations[annotation] != "", at, "replaces the annotation "+annotation)
	}
	c.forbidIf(hasKey(params, "redis-password"), paramsPath.Key("redis-password"), "use gcsFaultToleranceOptions.redisPassword")
	c.reservedEnv("REDIS_PASSWORD", "RAY_REDIS_ADDRESS")
	if options.Backend == rayv1.GcsBackendRocksDB {
		c.rocksDB(options, at)
	} else {
		c.forbidIf(options.Storage != nil, at.Child("storage"), "needs the backend rocksdb")
	}
}

func (c clusterCheck) reservedEnv(names ...string) {
	ray, rayPath := c.headContainer()
	for _, name := range names {
		c.forbidIf(hasEnv(ray.Env, name), rayPath.Child("env"), "sets "+name+", which belongs to gcsFaultToleranceOptions")
	}
}

func (c clusterCheck) rocksDB(options *rayv1.GcsFaultToleranceOptions, at *field.Path) {
	const redisOnly, reserved = "needs the backend redis", "reserved for the backend rocksdb"
	c.forbidIf(!c.cfg.Gates.GCSFaultToleranceEmbeddedStorage, at.Child("backend"), "rocksdb needs the feature gate GCSFaultToleranceEmbeddedStorage")
	c.forbidIf(options.RedisAddress != "", at.Child("redisAddress"), redisOnly)
	c.forbidIf(options.RedisUsername != nil, at.Child("redisUsername"), redisOnly)
	c.forbidIf(options.RedisPassword != nil, at.Child("redisPassword"), redisOnly)
	c.forbidIf(options.ExternalStorageNamespace != "", at.Child("externalStorageNamespace"), redisOnly)

	c.reservedEnv("RAY_gcs_storage", "RAY_gcs_storage_path")
	ray, rayPath := c.headContainer()
	for i, mount := range ray.VolumeMounts {
		c.forbidIf(mount.Name == "gcs-storage" || path.Clean(mount.MountPath) == "/data/gcs",
			rayPath.Child("volumeMounts").Index(i), "gcs-storage and /data/gcs are "+reserved)
	}
	for i, volume := range c.spec.HeadGroupSpec.Template.Spec.Volumes {
		c.forbidIf(volume.Name == "gcs-storage", c.headPath().Child("template", "spec", "volumes").Index(i), "gcs-storage is "+reserved)
	}
	if storage := options.Storage; storage != nil && storage.ClaimName != "" {
		c.forbidIf(storage.Size != nil || storage.StorageClassName != nil || len(storage.AccessModes) > 0,
			at.Child("storage", "claimName"), "excludes size, storageClassName and accessModes")
	}
}

func (c clusterCheck) auth() {
	auth, at := c.spec.AuthOptions, c.path.Child("authOptions")
	if auth == nil {
		return
	}
	secret := ptr.Deref(auth.SecretName, "")
	if c.spec.UsesTokenAuth() {
		c.needsRay(rayversion.TokenAuth, at.Child("mode"))
		if secret != "" && len(validation.IsDNS1123Subdomain(secret)) > 0 {
			// Not quoted, in case the token itself was put here.
			c.add(field.Invalid(at.Child("secretName"), field.OmitValueType{}, "must be the name of a Secret"))
		}
	}
	if ptr.Deref(auth.EnableK8sTokenAuth, false) {
		at := at.Child("enableK8sTokenAuth")
		c.needsRay(rayversion.KubernetesAuth, at)
		c.forbidIf(!c.spec.UsesTokenAuth(), at, "needs the mode token")
		c.forbidIf(secret != "", at, "excludes secretName")
	}
}
