# What the operator may do in the namespaces that it watches. Each key but `always` is a setting that
# adds rules. The simulator refuses every call that these rules do not allow.
always:
  - apiGroups: [ray.io]
    resources: [rayclusters, rayjobs, rayservices, raycronjobs]
    verbs: [get, list, watch, patch]
  # The operator also grants delete to the autoscaler of a cluster that ends itself when it is idle.
  - apiGroups: [ray.io]
    resources: [rayclusters]
    verbs: [create, update, delete]
  - apiGroups: [ray.io]
    resources: [rayjobs]
    verbs: [create, delete]
  # An owner reference that blocks its owner's deletion needs the right to the owner's finalizers.
  - apiGroups: [ray.io]
    resources:
      - rayclusters/status
      - rayjobs/status
      - rayservices/status
      - raycronjobs/status
      - rayclusters/finalizers
      - rayjobs/finalizers
      - rayservices/finalizers
      - raycronjobs/finalizers
    verbs: [update]
  - apiGroups: [""]
    resources: [pods]
    verbs: [get, list, watch, create, patch, delete]
  # To quote, in a status, a container's last words and what a probe said, and to keep a job's diagnostics.
  - apiGroups: [""]
    resources: [pods/log]
    verbs: [get]
  - apiGroups: [""]
    resources: [events]
    verbs: [list]
  # Only to grant it to Ray's autoscaler.
  - apiGroups: [""]
    resources: [pods/resize]
    verbs: [patch]
  - apiGroups: [""]
    resources: [services, secrets, persistentvolumeclaims]
    verbs: [get, list, watch, create, update, delete]
  - apiGroups: [""]
    resources: [serviceaccounts]
    verbs: [get, list, watch, create, update, delete]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [roles, rolebindings]
    verbs: [get, list, watch, create, update, delete]
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [networking.k8s.io]
    resources: [ingresses]
    verbs: [get, list, watch, create, update, delete]
  - apiGroups: [policy]
    resources: [poddisruptionbudgets]
    verbs: [get, create, update, delete]
  - apiGroups: [route.openshift.io]
    resources: [routes]
    verbs: [get, create, update, delete]
  - apiGroups: [discovery.k8s.io]
    resources: [endpointslices]
    verbs: [list, watch]
  - apiGroups: [gateway.networking.k8s.io]
    resources: [gateways, httproutes]
    verbs: [get, create, update, delete]
  - apiGroups: [events.k8s.io]
    resources: [events]
    verbs: [create, patch]

# These alone are granted in the operator's own namespace instead.
leaderElection:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [ray-operator-leader]
    verbs: [get, update]
  - apiGroups: [""]
    resources: [events]
    verbs: [create, patch]

# To give children the label of their owner's shard.
shard:
  - apiGroups: [""]
    resources: [services, secrets, persistentvolumeclaims, serviceaccounts]
    verbs: [patch]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [roles, rolebindings]
    verbs: [patch]
  - apiGroups: [networking.k8s.io]
    resources: [ingresses, networkpolicies]
    verbs: [patch]

useKubernetesProxy:
  - apiGroups: [""]
    # A head that a sidecar keeps unready is reached through its pod, since its Service may leave it out.
    resources: [services/proxy, pods/proxy]
    verbs: [get, create, update, delete]

# The forwarder watches the namespaces default and kube-system.
nodeEventForwarder:
  - apiGroups: [""]
    resources: [events]
    verbs: [list, watch]

# With both the gate NodeLabelDelivery and the webhooks.
nodeLabels:
  - apiGroups: [""]
    resources: [nodes]
    verbs: [get]

RayServiceNodeDrain:
  - apiGroups: [""]
    resources: [nodes]
    verbs: [get]

RayClusterNetworkPolicy:
  - apiGroups: [networking.k8s.io]
    resources: [networkpolicies]
    verbs: [get, list, watch, create, update, delete]

RayClusterMTLS:
  - apiGroups: [cert-manager.io]
    resources: [issuers, certificates]
    verbs: [get, create, update]

KubernetesWAS:
  - apiGroups: [scheduling.k8s.io]
    resources: [workloads]
    verbs: [get, create, update, delete]
  - apiGroups: [scheduling.k8s.io]
    resources: [podgroups]
    verbs: [get, create, patch, delete]

volcano:
  - apiGroups: [scheduling.volcano.sh]
    resources: [podgroups]
    verbs: [get, create, update]

scheduler-plugins:
  - apiGroups: [scheduling.x-k8s.io]
    resources: [podgroups]
    verbs: [get, create, update]
