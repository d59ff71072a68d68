package server

import (
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// address is what limits are counted by. The zero value has none of its own.
type address = netip.Prefix

func within(prefixes []netip.Prefix, ip netip.Addr) bool {
	return slices.ContainsFunc(prefixes, func(p netip.Prefix) bool { return p.Contains(ip) })
}

// addressOf exempts proxies too, as each carries many players.
func (s *Server) addressOf(ip netip.Addr) address {
	if ip = plain(ip); within(s.config.Limits.Exempt, ip) || within(s.config.TrustedProxies, ip) {
		return address{}
	}
	// One subscriber has a whole /64.
	a, _ := ip.Prefix(min(ip.BitLen(), 64))
	return a
}

func plain(ip netip.Addr) netip.Addr { return ip.Unmap().WithZone("") }

// parseIP reads an address with or without a port.
func parseIP(text string) (ip netip.Addr, ok bool) {
	if withPort, err := netip.ParseAddrPort(text); err == nil {
		return plain(withPort.Addr()), true
	}
	ip, err := netip.ParseAddr(text)
	return plain(ip), err == nil
}

// peerIP takes a peer that has no IP address, as on a Unix socket, for 127.0.0.1.
func peerIP(remote string) netip.Addr {
	if ip, ok := parseIP(remote); ok {
		return ip
	}
	return netip.AddrFrom4([4]byte{127, 0, 0, 1})
}

// ClientIP returns the address that a request came from, looking past trusted proxies.
func (s *Server) ClientIP(r *http.Request) netip.Addr {
	ip := peerIP(r.RemoteAddr)
	// Each proxy appends its peer, so all that is left of the last trusted entry is the client's own word.
	for hops := strings.Join(r.Header.Values("X-Forwarded-For"), ","); hops != ""; {
		if !within(s.config.TrustedProxies, ip) {
			break
		}
		comma := strings.LastIndexByte(hops, ',')
		before, ok := parseIP(strings.TrimSpace(hops[comma+1:]))
		if !ok {
			break
		}
		ip, hops = before, hops[:max(comma, 0)]
	}
	return ip
}

func (s *Server) sender(r *http.Request) address {
	if peer := peerIP(r.RemoteAddr); peer.IsLoopback() && forwarded(r) && !within(s.config.TrustedProxies, peer) {
		s.warnOfProxy.Do(func() {
			s.log.Warn("requests come through a proxy that is not trusted, so all its players count as one address", "proxy", peer)
		})
	}
	return s.addressOf(s.ClientIP(r))
}

func forwarded(r *http.Request) bool {
	for name := range r.Header {
		if name == "Forwarded" || name == "Via" || name == "X-Real-Ip" || strings.HasPrefix(name, "X-Forwarded-") {
			return true
		}
	}
	return false
}

// fromLoopback reports whether a request was made on this machine, and meant for it. The host's
// name gives away a proxy that adds no header, and a page whose own name has been pointed at loopback.
func fromLoopback(r *http.Request) bool {
	peer, _ := parseIP(r.RemoteAddr)
	host := strings.ToLower((&url.URL{Host: r.Host}).Hostname())
	named, _ := parseIP(host)
	local := host == "localhost" || strings.HasSuffix(host, ".localhost") || named.IsLoopback() || named.IsUnspecified()
	return peer.IsLoopback() && local && !forwarded(r)
}
