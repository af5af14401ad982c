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
// It keeps a time as the duration since its start, which takes a third of the memory.
type limiter struct {
	mu        sync.Mutex
	start     time.Time
	lastSweep time.Duration
	// requests holds the times of each caller's counted requests, oldest first. No list is empty.
	requests map[string][]time.Duration
}

func newLimiter() *limiter {
	return &limiter{start: time.Now(), requests: map[string][]time.Duration{}}
}

// take counts a request and returns 0, or else returns the seconds to wait. A refused request is not counted.
func (l *limiter) take(caller string, limit int, at time.Time) int {
	l.mu.Lock()
	defer l.mu.Unlock()
	now := at.Sub(l.start)
	if now-l.lastSweep > window {
		l.forgetIdleCallers(now)
	}
	times, known := l.requests[caller]
	if !known && len(l.requests) >= maxCallers {
		clear(l.requests) // forgiving everyone once is better than refusing every newcomer
	}
	for len(times) > 0 && now-times[0] >= window {
		times = times[1:]
	}
	if len(times) >= max(limit, 1) {
		untilOldestLapses := times[0] + window - now
		return int(untilOldestLapses/time.Second) + 1
	}
	l.requests[caller] = append(times, now)
	return 0
}

func (l *limiter) forgetIdleCallers(now time.Duration) {
	maps.DeleteFunc(l.requests, func(_ string, times []time.Duration) bool {
		newest := times[len(times)-1]
		return now-newest >= window
	})
	l.lastSweep = now
}
