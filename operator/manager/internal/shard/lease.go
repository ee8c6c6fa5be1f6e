package shard

import (
	"bytes"
	"context"
	"fmt"
	"sync/atomic"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/leaderelection/resourcelock"
	"k8s.io/client-go/util/retry"

	"github.com/raykeeper/raykeeper/operator/kube"
)

// jointHolder is the name under which all shards hold the common Lease.
const jointHolder = "raykeeper-shards"

// Era is the second at which the shards took the common Lease, or 0 without leader election. An operator without
// shards may have run between two eras, and has then made children without the label.
type Era int64

// Lock is access to a shard's own Lease. Whenever it takes or renews that, it first renews the Lease of an operator
// without shards, jointly with the other shards. Such an operator acts on every object, so it must not lead meanwhile.
type Lock struct {
	resourcelock.Interface
	Common resourcelock.Interface
	Clock  kube.Clock

	era atomic.Int64
	// Another holder's Lease ends once it has looked the same for its duration, since that holder has its own clock.
	seen   []byte
	seenAt time.Time
}

// Era is known once the shard leads.
func (l *Lock) Era() Era { return Era(l.era.Load()) }

// Create implements resourcelock.Interface.
func (l *Lock) Create(ctx context.Context, record resourcelock.LeaderElectionRecord) error {
	if err := l.holdCommon(ctx, record); err != nil {
		return err
	}
	return l.Interface.Create(ctx, record)
}

// Update implements resourcelock.Interface. A shard that resigns leaves the common Lease to the others.
func (l *Lock) Update(ctx context.Context, record resourcelock.LeaderElectionRecord) error {
	if isResigning := record.HolderIdentity == ""; !isResigning {
		if err := l.holdCommon(ctx, record); err != nil {
			return err
		}
	}
	return l.Interface.Update(ctx, record)
}

func (l *Lock) holdCommon(ctx context.Context, own resourcelock.LeaderElectionRecord) error {
	anotherWasFirst := func(err error) bool { return apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) }
	return retry.OnError(retry.DefaultRetry, anotherWasFirst, func() error {
		now := metav1.NewTime(l.Clock.Now())
		wanted := resourcelock.LeaderElectionRecord{
			HolderIdentity: jointHolder, LeaseDurationSeconds: own.LeaseDurationSeconds, AcquireTime: now, RenewTime: now,
		}
		write := l.Common.Update
		switch found, raw, err := l.Common.Get(ctx); {
		case apierrors.IsNotFound(err):
			write = l.Common.Create
		case err != nil:
			return err
		case found.HolderIdentity == jointHolder:
			wanted.AcquireTime, wanted.LeaderTransitions = found.AcquireTime, found.LeaderTransitions
			// Another shard may count on a longer Lease.
			wanted.LeaseDurationSeconds = max(wanted.LeaseDurationSeconds, found.LeaseDurationSeconds)
		case l.isHeld(found, raw):
			return fmt.Errorf("an operator without shards, %s, holds the Lease %s: this shard waits until it has stopped",
				found.HolderIdentity, l.Common.Describe())
		default:
			wanted.LeaderTransitions = found.LeaderTransitions + 1
		}
		if err := write(ctx, wanted); err != nil {
			return err
		}
		l.era.Store(wanted.AcquireTime.Unix())
		return nil
	})
}

func (l *Lock) isHeld(record *resourcelock.LeaderElectionRecord, raw []byte) bool {
	now := l.Clock.Now()
	if !bytes.Equal(raw, l.seen) {
		l.seen, l.seenAt = raw, now
	}
	return record.HolderIdentity != "" && now.Sub(l.seenAt) < time.Duration(record.LeaseDurationSeconds)*time.Second
}
