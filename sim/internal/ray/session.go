package ray

import (
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/raykeeper/raykeeper/sim/internal/apiserver"
	"github.com/raykeeper/raykeeper/sim/internal/kubelet"
	"github.com/raykeeper/raykeeper/sim/internal/rayapi"
)

// Session is the state that GCS holds. Without external storage it ends with its head.
type Session struct {
	// unmissed is the address of a worker whose node is lost, while GCS still lists it as alive.
	unmissed string

	Name    string
	Storage Storage

	model *Model
	// head is the latest head, which may have died.
	head    *Node
	workers []*Node
	jobs    []*Job
	serve   serve
}

// Storage is where GCS keeps a session. The zero value is the head's memory.
type Storage struct {
	// Redis is an address, and Namespace the prefix of the keys there.
	Redis, Namespace string
	// Volume is the UID of a claim.
	Volume types.UID
}

// Durable reports whether a session outlives its head.
func (s Storage) Durable() bool { return s != Storage{} }

// Head returns the session's living head, or nil.
func (s *Session) Head() *Node {
	if s.head.Alive() {
		return s.head
	}
	return nil
}

// Job returns the record with a submission id, or nil.
func (s *Session) Job(id string) *Job {
	for _, job := range s.jobs {
		if job.ID == id {
			return job
		}
	}
	return nil
}

// asksWorkerOfEarlierHead draws the node that GCS asks to place an actor without resources, which may be any.
func (s *Session) asksWorkerOfEarlierHead() bool {
	behind := 0
	for _, worker := range s.workers {
		if worker.knownHead != s.head && worker.Joined() {
			behind++
		}
	}
	return behind > 0 && s.model.random.IntN(len(s.workers)+1) < behind
}

func (m *Model) storageOf(process *kubelet.Process) Storage {
	if address := process.Env("RAY_REDIS_ADDRESS"); address != "" {
		return Storage{Redis: address, Namespace: process.Env("RAY_external_storage_namespace")}
	}
	if process.Env("RAY_gcs_storage") != "rocksdb" {
		return Storage{}
	}
	for i := range process.Pod.Spec.Volumes {
		if source := process.Pod.Spec.Volumes[i].PersistentVolumeClaim; source != nil {
			if claim := apiserver.Find[*corev1.PersistentVolumeClaim](m.api, source.ClaimName); claim != nil {
				return Storage{Volume: claim.UID}
			}
		}
	}
	return Storage{}
}

func (m *Model) sessionIn(storage Storage) (s *Session, restored bool) {
	if s = m.stored[storage]; s != nil {
		return s, true
	}
	m.sessions++
	s = &Session{
		Name:    fmt.Sprintf("session_%s_%06d_1", m.kernel.Now().Format("2006-01-02_15-04-05"), m.sessions),
		Storage: storage, model: m,
	}
	s.serve.session = s
	if storage.Durable() {
		m.stored[storage] = s
	}
	return s, false
}

// step does what GCS and the actors on the head do when anything has changed.
func (s *Session) step() {
	if s.head.Healthy() {
		for _, job := range s.jobs {
			job.step()
		}
		s.serve.step()
	}
	s.model.Recheck()
}

func (m *Model) redisDown() bool { return m.world.RedisDown != nil && *m.world.RedisDown }

// runCleanup erases a storage namespace. A head that still runs writes its keys again.
func (m *Model) runCleanup(process *kubelet.Process) {
	if m.redisDown() || m.storageOf(process).Redis == "" {
		process.ExitAfter(time.Minute, 1)
		return
	}
	process.After(m.random.Around(2*time.Second), func() {
		event := Event{Kind: StorageErased, Storage: m.storageOf(process), Detail: process.Pod.Labels[rayapi.ClusterLabel]}
		if s := m.stored[event.Storage]; s != nil {
			event.Node = s.Head()
		}
		if event.Node == nil {
			delete(m.stored, event.Storage)
		}
		m.emit(event)
		process.Exit(0)
	})
}

// HasKeys reports whether a storage holds a session.
func (m *Model) HasKeys(storage Storage) bool { return m.stored[storage] != nil }

// RedisNamespaces is the number of storage namespaces that have keys in Redis.
func (m *Model) RedisNamespaces() int {
	count := 0
	for storage := range m.stored {
		if storage.Redis != "" {
			count++
		}
	}
	return count
}
