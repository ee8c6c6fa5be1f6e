package kernel

import (
	"slices"
	"testing"
	"time"
)

func TestEventsRunByTimeAndThenByScheduling(t *testing.T) {
	k := New(1)
	var order []string
	note := func(name string) func() { return func() { order = append(order, name) } }
	k.After(2*time.Second, note("late"))
	k.After(time.Second, func() {
		k.After(0, note("nested"))
		note("first")()
	})
	k.After(time.Second, note("second"))
	k.After(time.Second, note("cancelled")).Cancel()
	k.After(time.Hour, note("beyond the limit"))
	k.RunUntil(time.Minute, nil)
	if want := []string{"first", "second", "nested", "late"}; !slices.Equal(order, want) || k.Elapsed() != time.Minute {
		t.Errorf("ran %v until %s, want %v until 1m", order, k.Elapsed(), want)
	}
}

func TestAWaitEndsAtTheEventThatIsNoticed(t *testing.T) {
	k, done := New(1), false
	k.After(3*time.Second, func() { done = true; k.Notice() })
	k.After(4*time.Second, func() { t.Error("an event ran after the wait had ended") })
	if !k.RunUntil(time.Minute, func() bool { return done }) || k.Elapsed() != 3*time.Second {
		t.Errorf("the wait ended at %s, want 3s", k.Elapsed())
	}
}

func TestTasksInterleaveWhereTheySleep(t *testing.T) {
	k := New(1)
	var order []time.Duration
	for _, period := range []time.Duration{2, 3} {
		task := k.NewTask()
		defer task.Kill()
		k.After(0, func() {
			task.Run(func() {
				for range 2 {
					task.Sleep(period)
					order = append(order, k.Elapsed())
				}
			})
		})
	}
	k.RunUntil(time.Second, nil)
	if want := []time.Duration{2, 3, 4, 6}; !slices.Equal(order, want) {
		t.Errorf("the tasks woke at %v, want %v", order, want)
	}
}

func TestALoneTaskDoesNotSleepPastTheLimitOrANotice(t *testing.T) {
	k, naps := New(1), 0
	task := k.NewTask()
	defer task.Kill()
	k.After(0, func() {
		task.Run(func() {
			for task.Sleep(time.Second) {
				if naps++; naps == 12 {
					k.Notice()
				}
			}
		})
	})
	if k.RunUntil(10*time.Second, nil); naps != 10 {
		t.Errorf("%d naps within 10s", naps)
	}
	if k.RunUntil(time.Hour, func() bool { return naps >= 12 }); naps != 12 {
		t.Errorf("the wait for 12 naps ended after %d", naps)
	}
}

func TestAKilledTaskEndsWithoutTimePassing(t *testing.T) {
	k := New(1)
	task, woke := k.NewTask(), []bool{}
	task.Run(func() { woke = append(woke, task.Sleep(time.Hour), task.Sleep(time.Hour)) })
	task.Kill()
	if !slices.Equal(woke, []bool{false, false}) || k.Elapsed() != 0 {
		t.Errorf("its sleeps returned %v, at %s", woke, k.Elapsed())
	}
}

func TestAStreamDependsOnItsSeedAndPurposeAlone(t *testing.T) {
	busy := New(1)
	busy.Random("other").Uint64()
	draw := New(1).Random("pods").Uint64()
	if busy.Random("pods").Uint64() != draw {
		t.Error("drawing from one stream changed another")
	}
	if New(2).Random("pods").Uint64() == draw || New(1).Random("jobs").Uint64() == draw {
		t.Error("another seed or purpose gave the same number")
	}
}
