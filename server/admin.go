package server

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"runtime"
	"runtime/pprof"
	"runtime/trace"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/gaitnet/gait/server/internal/inspect"
)

const maxRecording = 300 // seconds

// Admin returns the routes for operators. It has no authentication, so serve it on an address that only they can reach.
//
//	GET /inspect/             the live inspector, to which / leads
//	GET /metrics              for Prometheus
//	GET /debug/pprof/{name}   for go tool pprof and go tool trace
//	GET /healthz, /readyz     as on the server itself
func (s *Server) Admin() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /inspect/", http.StripPrefix("/inspect", inspect.New(s.inspected, s.config.InspectorHosts)))
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Location", "inspect/") // http.Redirect would make it absolute, and lose a proxy's prefix.
		w.WriteHeader(http.StatusFound)
	})
	mux.Handle("GET /metrics", promhttp.HandlerFor(s.metrics.registry, promhttp.HandlerOpts{}))
	// Importing net/http/pprof would publish these on every game's http.DefaultServeMux.
	mux.HandleFunc("GET /debug/pprof/{$}", listProfiles)
	mux.HandleFunc("GET /debug/pprof/{name}", serveProfile)
	mux.HandleFunc("GET /debug/pprof/profile", recorder(pprof.StartCPUProfile, pprof.StopCPUProfile, "30"))
	mux.HandleFunc("GET /debug/pprof/trace", recorder(trace.Start, trace.Stop, "1"))
	s.addProbes(mux)
	return mux
}

// Metrics returns the registry behind /metrics, to which a game may add its own.
func (s *Server) Metrics() *prometheus.Registry { return s.metrics.registry }

func listProfiles(w http.ResponseWriter, _ *http.Request) {
	_, _ = fmt.Fprintln(w, "profile\ntrace")
	for _, p := range pprof.Profiles() {
		_, _ = fmt.Fprintln(w, p.Name())
	}
}

func serveProfile(w http.ResponseWriter, r *http.Request) {
	profile := pprof.Lookup(r.PathValue("name"))
	if profile == nil {
		http.NotFound(w, r)
		return
	}
	if gc, _ := strconv.Atoi(r.FormValue("gc")); gc > 0 {
		runtime.GC()
	}
	debug, _ := strconv.Atoi(r.FormValue("debug"))
	_ = profile.WriteTo(w, debug) // The client has gone.
}

func recorder(start func(io.Writer) error, stop func(), usualSeconds string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		seconds, err := strconv.Atoi(cmp.Or(r.FormValue("seconds"), usualSeconds))
		if err != nil || seconds < 1 || seconds > maxRecording {
			http.Error(w, fmt.Sprintf("seconds must be from 1 to %d", maxRecording), http.StatusBadRequest)
			return
		}
		w.Header().Set("Content-Type", "application/octet-stream")
		if err := start(w); err != nil {
			http.Error(w, err.Error(), http.StatusConflict)
			return
		}
		defer stop()
		select {
		case <-time.After(time.Duration(seconds) * time.Second):
		case <-r.Context().Done():
		}
	}
}
