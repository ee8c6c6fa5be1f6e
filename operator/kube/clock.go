package kube

import "time"

// Clock tells the time. It has no timers, because all waiting is a requeue.
type Clock interface {
	Now() time.Time
}
