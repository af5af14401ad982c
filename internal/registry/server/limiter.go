package server

import (
	"maps"
	"sync"
	"time"
)

const (
	window = time.Minute
	// maxCallers bounds the memory that callers with many addresses can take.
	maxCallers = 100_000
)

// A limiter counts each caller's requests over a sliding minute.
type limiter struct {
	mu      sync.Mutex
	start   time.Time
	swept   time.Duration
	counted map[string][]time.Duration // since start, oldest first, never empty
}

func newLimiter() *limiter {
	return &limiter{start: time.Now(), counted: map[string][]time.Duration{}}
}

// take counts a request and returns 0, or else returns the seconds to wait. A
// refused request is not counted.
func (l *limiter) take(caller string, limit int, at time.Time) int {
	l.mu.Lock()
	defer l.mu.Unlock()
	now := at.Sub(l.start)
	if now-l.swept > window {
		maps.DeleteFunc(l.counted, func(_ string, times []time.Duration) bool { return now-times[len(times)-1] >= window })
		l.swept = now
	}
	times, known := l.counted[caller]
	if !known && len(l.counted) >= maxCallers {
		clear(l.counted) // forgiving everyone once is better than refusing every newcomer
	}
	for len(times) > 0 && now-times[0] >= window {
		times = times[1:]
	}
	if len(times) >= max(limit, 1) {
		return int((window-(now-times[0]))/time.Second) + 1
	}
	l.counted[caller] = append(times, now)
	return 0
}
