package shard

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	coordinationclient "k8s.io/client-go/kubernetes/typed/coordination/v1"
	"k8s.io/client-go/tools/leaderelection/resourcelock"
	"k8s.io/client-go/util/retry"

	"github.com/raykeeper/raykeeper/operator/kube"
)

// jointHolder is the name under which all shards hold the common Lease.
const jointHolder = "raykeeper-shards"

// Era is the second at which the shards took the common Lease, or 0 without leader election. An operator without
// shards may have run between two eras, and has then made children without the label.
type Era int64

var errEraIsOver = errors.New("the shards have lost their common Lease since this one led, so it has to start afresh")

// Lock is access to a shard's own Lease. Whenever it takes or renews that, it first renews the Lease of an operator
// without shards, jointly with the other shards. Such an operator acts on every object, so it must not lead meanwhile.
// Nor may a shard whose Claim overlaps this one's.
type Lock struct {
	resourcelock.Interface
	Leases coordinationclient.LeaseInterface
	// Common names the Lease of an operator without shards.
	Common string
	Claim  Claim
	Clock  kube.Clock

	// era is nil until the shard leads.
	era atomic.Pointer[Era]
	// sightings has what each rival wrote last, by its annotation, or by "" for the holder of the common Lease.
	sightings map[string]sighting
}

type sighting struct {
	written string
	since   time.Time
}

// Era is known once the shard leads, and does not change afterwards.
func (l *Lock) Era() Era {
	if era := l.era.Load(); era != nil {
		return *era
	}
	return 0
}

// Create implements resourcelock.Interface.
func (l *Lock) Create(ctx context.Context, record resourcelock.LeaderElectionRecord) error {
	return l.lead(ctx, record, l.Interface.Create)
}

// Update implements resourcelock.Interface. A shard that resigns leaves the common Lease to the others.
func (l *Lock) Update(ctx context.Context, record resourcelock.LeaderElectionRecord) error {
	if isResigning := record.HolderIdentity == ""; isResigning {
		return l.Interface.Update(ctx, record)
	}
	return l.lead(ctx, record, l.Interface.Update)
}

func (l *Lock) lead(
	ctx context.Context, own resourcelock.LeaderElectionRecord,
	writeOwn func(context.Context, resourcelock.LeaderElectionRecord) error,
) error {
	var era Era
	anotherWasFirst := func(err error) bool { return apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) }
	err := retry.OnError(retry.DefaultRetry, anotherWasFirst, func() (err error) {
		era, err = l.holdCommon(ctx, own.LeaseDurationSeconds)
		return err
	})
	if err != nil {
		return err
	}
	// A new era unsettles every object. Only a start wakes them all, and an owner would wait for its sleeping children.
	if led := l.era.Load(); led != nil && *led != era {
		return errEraIsOver
	}
	if err := writeOwn(ctx, own); err != nil {
		return err
	}
	l.era.Store(&era)
	return nil
}

func (l *Lock) holdCommon(ctx context.Context, seconds int) (Era, error) {
	common, err := l.Leases.Get(ctx, l.Common, metav1.GetOptions{})
	isNew := apierrors.IsNotFound(err)
	if isNew {
		common = &coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{Name: l.Common}}
	} else if err != nil {
		return 0, err
	}
	record, err := l.jointRecord(common, seconds)
	if err != nil {
		return 0, err
	}
	if err := l.stakeClaim(common, record.LeaseDurationSeconds); err != nil {
		return 0, err
	}
	if common.Spec = resourcelock.LeaderElectionRecordToLeaseSpec(&record); isNew {
		_, err = l.Leases.Create(ctx, common, metav1.CreateOptions{})
	} else {
		_, err = l.Leases.Update(ctx, common, metav1.UpdateOptions{})
	}
	return Era(record.AcquireTime.Unix()), err
}

// jointRecord returns the next record of the common Lease, unless an operator without shards holds it.
func (l *Lock) jointRecord(common *coordinationv1.Lease, seconds int) (resourcelock.LeaderElectionRecord, error) {
	now := metav1.NewTime(l.Clock.Now())
	wanted := resourcelock.LeaderElectionRecord{
		HolderIdentity: jointHolder, LeaseDurationSeconds: seconds, AcquireTime: now, RenewTime: now,
	}
	switch found := resourcelock.LeaseSpecToLeaderElectionRecord(&common.Spec); {
	case found.HolderIdentity == jointHolder:
		wanted.AcquireTime, wanted.LeaderTransitions = found.AcquireTime, found.LeaderTransitions
		// Another shard may count on a longer Lease.
		wanted.LeaseDurationSeconds = max(seconds, found.LeaseDurationSeconds)
	case found.HolderIdentity != "" && l.isAlive("", common.Spec.String(), found.LeaseDurationSeconds):
		return wanted, fmt.Errorf(
			"an operator without shards, %s, holds the Lease %s: this shard waits until it has stopped",
			found.HolderIdentity, l.Common)
	default:
		wanted.LeaderTransitions = found.LeaderTransitions + 1
	}
	return wanted, nil
}

// stakeClaim puts this shard's Claim on the common Lease, in the place of those that overlap it and have run out. Two
// rivals cannot both succeed, because the write names the Lease's version.
func (l *Lock) stakeClaim(common *coordinationv1.Lease, seconds int) error {
	var rivalries []error
	for key, written := range common.Annotations {
		var other Claim
		name, isClaim := strings.CutPrefix(key, claimPrefix)
		isOfAnother := isClaim && name != l.Claim.Shard
		if !isOfAnother || json.Unmarshal([]byte(written), &other) != nil {
			continue
		}
		switch at, overlaps := l.Claim.overlap(other); {
		case !overlaps:
		case l.isAlive(key, written, seconds):
			rivalries = append(rivalries, fmt.Errorf(
				"the shard %s, with the selector %q, also takes objects with %s: this shard waits until it no longer does",
				name, other.Selector, at))
		default:
			delete(common.Annotations, key)
		}
	}
	claim := l.Claim
	claim.Renewed = metav1.NewMicroTime(l.Clock.Now())
	written, err := json.Marshal(claim)
	metav1.SetMetaDataAnnotation(&common.ObjectMeta, claimPrefix+claim.Shard, string(written))
	return errors.Join(append(rivalries, err)...)
}

// isAlive reports whether what a rival has written was new within some seconds. The time in it is not read, since the
// rival has its own clock.
func (l *Lock) isAlive(rival, written string, seconds int) bool {
	now := l.Clock.Now()
	if l.sightings == nil {
		l.sightings = map[string]sighting{}
	}
	if l.sightings[rival].written != written {
		l.sightings[rival] = sighting{written, now}
	}
	return now.Sub(l.sightings[rival].since) < time.Duration(seconds)*time.Second
}
