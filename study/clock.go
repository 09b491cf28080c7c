package study

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/parsetune/parsetune/study/worker"
)

const (
	tick = time.Second
	// The clock is read at every tick, so a longer gap than this was sleep or suspension, and is not charged.
	longestGap = 3 * tick
)

var errOutOfTime = errors.New("out of time")

// clock counts the time that a study has run, over all the commands that worked on it.
// Every deadline in this package is a reading of it.
type clock struct {
	mu    sync.Mutex
	spent time.Duration
	read  time.Time
}

func startClock(ctx context.Context, spent time.Duration) *clock {
	c := &clock{spent: spent, read: time.Now()}
	go func() {
		for worker.Pause(ctx, tick) {
			c.now()
		}
	}()
	return c
}

func (c *clock) now() time.Duration {
	c.mu.Lock()
	defer c.mu.Unlock()
	now := time.Now()
	c.spent, c.read = c.spent+min(now.Sub(c.read), longestGap), now
	return c.spent
}

// until derives a context that ends with errOutOfTime at deadline.
func (c *clock) until(ctx context.Context, deadline time.Duration) (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	if c.now() >= deadline {
		cancel(errOutOfTime)
	}
	go func() {
		for c.now() < deadline && worker.Pause(ctx, min(tick, deadline-c.now())) {
			continue
		}
		cancel(errOutOfTime)
	}()
	return ctx, func() { cancel(nil) }
}

func scaled(d time.Duration, factor float64) time.Duration { return time.Duration(float64(d) * factor) }

func seconds(s float64) time.Duration { return scaled(time.Second, s) }

func clamp[T int | float64 | time.Duration](x, low, high T) T { return max(low, min(high, x)) }
