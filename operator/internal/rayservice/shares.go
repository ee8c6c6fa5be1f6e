package rayservice

import "time"

// drain is how long a cluster keeps the capacity for traffic that has left it: weights take time to reach
// the proxies, and requests to finish.
const drain = 10 * time.Second

// share is what one cluster has, in percent.
type share struct{ capacity, traffic int32 }

// shift is an incremental upgrade, or its rollback, at some moment.
type shift struct {
	from, to    share
	surge, step int32
}

// shiftStep is a kind of step, and so says what has to hold before it is taken.
type shiftStep int

const (
	raiseCapacity shiftStep = iota
	moveWeight
	lowerCapacity
	shifted
)

// next raises capacity, then moves traffic to it, then lowers the other side. No cluster ever has more
// traffic than capacity, and together they have at most the surge above 100.
func (s shift) next() (shift, shiftStep) {
	switch {
	case s.to.traffic < s.to.capacity:
		s.to.traffic = min(s.to.capacity, s.to.traffic+s.step)
		s.from.traffic = 100 - s.to.traffic
		return s, moveWeight
	case s.from.capacity > s.from.traffic:
		s.from.capacity = max(s.from.traffic, s.from.capacity-s.surge)
		return s, lowerCapacity
	case s.to.capacity < 100:
		s.to.capacity = min(100, s.to.capacity+s.surge)
		return s, raiseCapacity
	default:
		return s, shifted
	}
}
