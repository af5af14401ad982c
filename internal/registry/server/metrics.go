package server

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"sync"
	"time"
)

// metrics counts requests. Its labels are our own route names, so none needs escaping.
type metrics struct {
	mu       sync.Mutex
	requests map[outcome]int64
	bounds   []float64 // in seconds
	buckets  []int64   // requests that took at most the bound
	count    int64
	total    time.Duration
}

type outcome struct {
	route  string
	status int
}

func newMetrics() *metrics {
	bounds := []float64{0.0005, 0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10}
	return &metrics{requests: map[outcome]int64{}, bounds: bounds, buckets: make([]int64, len(bounds))}
}

func (m *metrics) observe(route string, status int, took time.Duration) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.requests[outcome{route, status}]++
	m.count++
	m.total += took
	for i, bound := range m.bounds {
		if took.Seconds() <= bound {
			m.buckets[i]++
		}
	}
}

// text returns the metrics in Prometheus's text format.
func (m *metrics) text() []byte {
	const requests, duration = "assay_registry_requests_total", "assay_registry_request_duration_seconds"
	m.mu.Lock()
	defer m.mu.Unlock()
	var out bytes.Buffer
	fmt.Fprintf(&out, "# HELP %s Requests answered.\n# TYPE %[1]s counter\n", requests)
	for _, o := range slices.SortedFunc(maps.Keys(m.requests), func(a, b outcome) int {
		return cmp.Or(cmp.Compare(a.route, b.route), a.status-b.status)
	}) {
		fmt.Fprintf(&out, "%s{route=%q,status=\"%d\"} %d\n", requests, o.route, o.status, m.requests[o])
	}
	fmt.Fprintf(&out, "# HELP %s Time to answer a request.\n# TYPE %[1]s histogram\n", duration)
	for i, bound := range m.bounds {
		fmt.Fprintf(&out, "%s_bucket{le=\"%g\"} %d\n", duration, bound, m.buckets[i])
	}
	fmt.Fprintf(&out, "%s_bucket{le=\"+Inf\"} %d\n%[1]s_sum %[3]g\n%[1]s_count %[2]d\n", duration, m.count, m.total.Seconds())
	return out.Bytes()
}

// Metrics returns the handler of GET /metrics. It belongs on an address of its own,
// since its answers are neither signed nor public.
func (s *Server) Metrics() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /metrics", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
		_, _ = w.Write(s.metrics.text()) // the scraper has gone
	})
	return mux
}
