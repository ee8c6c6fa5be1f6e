package manager

import (
	"cmp"

	"github.com/benbjohnson/clock"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/leaderelection/resourcelock"
	"sigs.k8s.io/controller-runtime/pkg/leaderelection"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/raykeeper/raykeeper/internal/lease"
	"github.com/raykeeper/raykeeper/operator/manager/internal/settings"
	"github.com/raykeeper/raykeeper/operator/manager/internal/shard"
)

// leadership is what leader election tells the rest of the operator.
type leadership struct {
	// term is nil if leader election is off.
	term *lease.Term
	era  func() shard.Era
}

// newManager returns a manager that takes part in leader election.
func newManager(api *rest.Config, s *settings.Settings, ownNamespace string) (manager.Manager, leadership, error) {
	options, election := managerOptions(s), &s.Election
	ofShard := &shard.Lock{Clock: clock.New()}
	leading := leadership{era: ofShard.Era}
	if !election.Enabled {
		mgr, err := manager.New(api, options)
		return mgr, leading, err
	}
	leading.term = lease.NewTerm(clock.New(), election.RenewDeadline)
	lock := &lease.Lock{Term: leading.term}
	options.LeaderElection, options.LeaderElectionID, options.LeaderElectionReleaseOnCancel = true, s.Shard.Lease(), true
	options.LeaderElectionResourceLockInterface = lock
	options.LeaseDuration, options.RenewDeadline = &election.LeaseDuration, &election.RenewDeadline
	options.RetryPeriod = &election.RetryPeriod
	mgr, err := manager.New(api, options)
	if err != nil {
		return nil, leading, err
	}
	// A lock records its events through the manager, so it can be completed only now.
	lockOf := func(name string) (resourcelock.Interface, error) {
		return leaderelection.NewResourceLock(rest.CopyConfig(api), mgr, leaderelection.Options{
			LeaderElection: true, LeaderElectionID: name, LeaderElectionNamespace: cmp.Or(election.Namespace, ownNamespace),
			RenewDeadline: election.RenewDeadline,
		})
	}
	if lock.Interface, err = lockOf(s.Shard.Lease()); err != nil || s.Shard.Name == "" {
		return mgr, leading, err
	}
	ofShard.Interface, lock.Interface = lock.Interface, ofShard
	ofShard.Common, err = lockOf(settings.CommonLease)
	return mgr, leading, err
}
