package manager

import (
	"cmp"
	"fmt"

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
	ofShard := &shard.Lock{
		Claim: shard.Claim{Shard: s.Shard.Name, Selector: s.Shard.Selector.String(), Namespaces: s.Namespaces},
		Clock: clock.New(),
	}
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
	// The lock records its events through the manager, so it can be completed only now.
	lock.Interface, err = leaderelection.NewResourceLock(rest.CopyConfig(api), mgr, leaderelection.Options{
		LeaderElection: true, LeaderElectionID: s.Shard.Lease(), RenewDeadline: election.RenewDeadline,
		LeaderElectionNamespace: cmp.Or(election.Namespace, ownNamespace),
	})
	if err != nil || s.Shard.Name == "" {
		return mgr, leading, err
	}
	ofShard.Interface, lock.Interface = lock.Interface, ofShard
	own, isLease := ofShard.Interface.(*resourcelock.LeaseLock)
	if !isLease {
		return nil, leading, fmt.Errorf("the shard's lock is a %T, and not a Lease", ofShard.Interface)
	}
	ofShard.Leases, ofShard.Common = own.Client.Leases(own.LeaseMeta.Namespace), settings.CommonLease
	return mgr, leading, nil
}
