package raycluster

import (
	"cmp"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	rayv1 "github.com/raykeeper/raykeeper/operator/api/v1"
	"github.com/raykeeper/raykeeper/operator/internal/podstate"
)

// formingAnnotation marks the hosts of a replica that has never been whole. Such a replica is completed
// when quota allows; one that has lost a host is replaced, since the hosts start their work together.
const formingAnnotation = rayv1.OwnPrefix + "forming"

// noIndex is the index of a pod without an index label.
const noIndex = -1

// replica is the pods of a group that come and go together. It has at least one.
type replica []*corev1.Pod

// shape returns how many replicas a group wants and how many pods each has. Without the gate for
// multi-host indexing, every pod stands alone.
func (s *situation) shape(group *rayv1.WorkerGroupSpec) (replicas, hosts int) {
	replicas, hosts = int(group.DesiredReplicas()), int(group.Hosts())
	if !s.cfg.Gates.RayMultiHostIndexing {
		return replicas * hosts, 1
	}
	return replicas, hosts
}

// replicasOf sorts a group's pods into replicas of the given size.
func replicasOf(pods []*corev1.Pod, hosts int) []replica {
	replicas := make([]replica, 0, len(pods)/hosts)
	named := map[string]int{}
	var loose []*corev1.Pod
	for i, pod := range pods {
		name := pod.Labels[rayv1.ReplicaNameLabel]
		at, known := named[name]
		switch {
		case hosts == 1, name == "" && podstate.Terminating(pod):
			replicas = append(replicas, pods[i:i+1:i+1])
		case name == "":
			loose = append(loose, pod)
		case known:
			replicas[at] = append(replicas[at], pod)
		default:
			named[name] = len(replicas)
			replicas = append(replicas, replica{pod})
		}
	}
	// Hosts made without the gate have no replica name. They are counted, or a second set would be made.
	slices.SortFunc(loose, oldestFirst)
	for chunk := range slices.Chunk(loose, hosts) {
		replicas = append(replicas, chunk)
	}
	return replicas
}

func indexOf(pod *corev1.Pod, label string) int {
	index, err := strconv.Atoi(pod.Labels[label])
	if err != nil {
		return noIndex
	}
	return index
}

func (r replica) index() int {
	return indexOf(r[0], rayv1.ReplicaIndexLabel)
}

func (r replica) has(matches func(*corev1.Pod) bool) bool {
	return slices.ContainsFunc(r, matches)
}

func (r replica) all(matches func(*corev1.Pod) bool) bool {
	return !r.has(func(pod *corev1.Pod) bool { return !matches(pod) })
}

func isForming(pod *corev1.Pod) bool {
	return pod.Annotations[formingAnnotation] != ""
}

// vacancy returns what a forming replica lacks.
func (r replica) vacancy(hosts int) vacancy {
	return vacancy{index: r.index(), name: r[0].Labels[rayv1.ReplicaNameLabel], hosts: missingHosts(r, hosts)}
}

func missingHosts(present []*corev1.Pod, hosts int) []int {
	taken := sets.New[int]()
	for _, pod := range present {
		taken.Insert(indexOf(pod, rayv1.HostIndexLabel))
	}
	var missing []int
	for host := 0; len(present)+len(missing) < hosts && len(missing) < smallestBatch; host++ {
		if !taken.Has(host) {
			missing = append(missing, host)
		}
	}
	return missing
}

// progress is that of the replica's slowest host.
func (r replica) progress(hosts int) stage {
	least := ready
	if len(r) < hosts {
		least = unscheduled
	}
	for _, pod := range r {
		least = min(least, progress(pod))
	}
	return least
}

// sortExpendableFirst puts first the replicas whose loss costs least: dead, unscheduled, unready, then young.
func sortExpendableFirst(replicas []replica, hosts int) {
	slices.SortFunc(replicas, func(a, b replica) int {
		return cmp.Or(
			cmp.Compare(a.progress(hosts), b.progress(hosts)),
			b[0].CreationTimestamp.Compare(a[0].CreationTimestamp.Time),
			cmp.Compare(b.index(), a.index()),
			cmp.Compare(a[0].Name, b[0].Name),
		)
	})
}
