package server

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/transport/ws"
)

// invitation is the body of /join. Its URLs are relative to that route.
type invitation struct {
	LevelHash string `json:"level_hash"`
	LevelURL  string `json:"level_url"`
	WebSocket string `json:"websocket"`
	// These are where to ask for a ticket, which is good for too short a time to be given here.
	UDP          string `json:"udp,omitempty"`
	WebTransport string `json:"webtransport,omitempty"`
}

func (s *Server) serveJoin(w http.ResponseWriter, _ *http.Request) {
	s.offer(w, func() (any, error) { return s.invite, nil })
}

// offer answers with a way to connect, unless a connection would be refused.
func (s *Server) offer(w http.ResponseWriter, way func() (any, error)) {
	w.Header().Set("Cache-Control", "no-store")
	// A browser cannot read why an upgrade failed, so it is told here first.
	s.mu.Lock()
	err := s.refusal()
	s.mu.Unlock()
	var body any
	if err == nil {
		body, err = way()
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(body)
}

func (s *Server) serveWebSocket(w http.ResponseWriter, r *http.Request) {
	if err := s.admit(); err != nil {
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
		return
	}
	conn, err := ws.Accept(w, r, s.config.WebSocket)
	if err != nil {
		s.release()
		return
	}
	s.host.serve(conn, s.release)
}

func (s *Server) serveHealth(w http.ResponseWriter, _ *http.Request) {
	s.mu.Lock()
	closing := s.closing
	s.mu.Unlock()
	if closing {
		http.Error(w, errClosing.Error(), http.StatusServiceUnavailable)
		return
	}
	select {
	case <-s.host.stopping:
		http.Error(w, errCrashed.Error(), http.StatusServiceUnavailable)
	default:
		_, _ = w.Write([]byte("ok\n"))
	}
}

// servedLevel is a baked level at a path that names its hash, so caches may keep it for ever.
type servedLevel struct {
	hash, path string
	plain      []byte
	gzipped    func() []byte
}

func newServedLevel(l *level.Level) servedLevel {
	hash, plain := l.Hash().String(), l.Bytes()
	return servedLevel{hash: hash, path: "levels/" + hash, plain: plain, gzipped: sync.OnceValue(func() []byte {
		var out bytes.Buffer
		zip := gzip.NewWriter(&out)
		_, _ = zip.Write(plain) // Writes to memory cannot fail.
		_ = zip.Close()
		return out.Bytes()
	})}
}

func (l servedLevel) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header, body := w.Header(), l.plain
	header.Set("Content-Type", "application/octet-stream")
	header.Set("Cache-Control", "public, max-age=31536000, immutable")
	header.Set("Vary", "Accept-Encoding")
	if acceptsGzip(r) {
		header.Set("Content-Encoding", "gzip")
		body = l.gzipped()
	}
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(body))
}

func acceptsGzip(r *http.Request) bool {
	for offer := range strings.SplitSeq(r.Header.Get("Accept-Encoding"), ",") {
		coding, weight, weighted := strings.Cut(strings.ReplaceAll(offer, " ", ""), ";q=")
		if strings.EqualFold(coding, "gzip") {
			q, _ := strconv.ParseFloat(weight, 64)
			return !weighted || q > 0
		}
	}
	return false
}
