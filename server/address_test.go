package server

import (
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"
)

func TestOnlyATrustedProxyIsBelievedAndOnlyForWhatItAdded(t *testing.T) {
	s := &Server{config: Config{TrustedProxies: []netip.Prefix{netip.MustParsePrefix("10.0.0.0/8")}}}
	for _, test := range []struct{ peer, lines, want string }{
		{"192.0.2.1:1", "198.51.100.1", "192.0.2.1"},
		{"10.0.0.1:1", "", "10.0.0.1"},
		{"10.0.0.1:1", "127.0.0.1, 192.0.2.1", "192.0.2.1"},
		{"10.0.0.1:1", "10.0.0.3\n192.0.2.1:80,10.0.0.2", "192.0.2.1"},
		{"[::ffff:10.0.0.1]:1", "nonsense, [2001:db8::1]:80", "2001:db8::1"},
		{"10.0.0.1:1", "192.0.2.1, unknown", "10.0.0.1"},
	} {
		r := &http.Request{RemoteAddr: test.peer, Header: http.Header{"X-Forwarded-For": strings.Split(test.lines, "\n")}}
		if got := s.ClientIP(r).String(); got != test.want {
			t.Errorf("%+v: got %s", test, got)
		}
	}
}

func TestPagesFromOtherOriginsNeedPermissionOnEveryRoute(t *testing.T) {
	onStage(t, Config{Origins: []string{"*.friend.test", "https://Exact.test"}}, func(t *testing.T, s *stage) {
		for origin, allowed := range map[string]bool{
			"http://localhost": true, "https://play.friend.test": true, "https://exact.test": true,
			"http://exact.test": false, "https://friend.test.evil.test": false, "http://localhost:81": false, "null": false, "%": false,
		} {
			for _, route := range []string{"POST /join", "OPTIONS /join", "GET /ws", "GET /healthz", "GET /levels/" + s.config.Room.Level.Hash().String()} {
				method, path, _ := strings.Cut(route, " ")
				r, w := httptest.NewRequest(method, "http://localhost"+path, nil), httptest.NewRecorder()
				r.Header.Set("Origin", origin)
				s.ServeHTTP(w, r)
				if readable := w.Header().Get("Access-Control-Allow-Origin") == origin; readable != allowed || (w.Code != http.StatusForbidden) != allowed {
					t.Errorf("%s from %s: %d, with %v", route, origin, w.Code, w.Header())
				}
			}
		}
	})
}

func TestAllowingEveryOriginAllowsNoCookies(t *testing.T) {
	onStage(t, Config{Origins: []string{"*", "friend.test"}}, func(t *testing.T, s *stage) {
		for origin, want := range map[string]string{"https://friend.test": "true", "https://any.test": "", "null": ""} {
			_, response, err := ask(s.Server, request{header: http.Header{"Origin": {origin}}})
			if got := response.Header().Get("Access-Control-Allow-Credentials"); err != nil || got != want {
				t.Errorf("%s: got %v, and credentials %q", origin, err, got)
			}
		}
	})
}
