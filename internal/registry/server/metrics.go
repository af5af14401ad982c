package server

import (
	"fmt"
	"net/http"
	"time"

	"github.com/VictoriaMetrics/metrics"
)

// requestMetrics count and time the requests of one server.
type requestMetrics struct {
	set       *metrics.Set
	durations *metrics.PrometheusHistogram
}

func newRequestMetrics() requestMetrics {
	metrics.ExposeMetadata(true) // without its TYPE line, a scraper cannot tell that a metric is a histogram
	set := metrics.NewSet()
	seconds := []float64{0.0005, 0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10}
	durations := set.NewPrometheusHistogramExt("assay_registry_request_duration_seconds", seconds)
	return requestMetrics{set: set, durations: durations}
}

// observe counts a request. route is one of our own names, so a caller cannot add to the labels.
func (m requestMetrics) observe(route string, status int, took time.Duration) {
	m.set.GetOrCreateCounter(fmt.Sprintf(`assay_registry_requests_total{route=%q,status="%d"}`, route, status)).Inc()
	m.durations.Update(took.Seconds())
}

// Metrics returns the handler of GET /metrics. It belongs on an address of its own,
// since its answers are neither signed nor public.
func (s *Server) Metrics() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /metrics", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
		s.metrics.set.WritePrometheus(w)
	})
	return mux
}
