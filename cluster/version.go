package cluster

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"sync"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// versionKey is where the leader of a stream puts its version, among the stream's metadata.
const versionKey = "_nats.ver"

// checkVersion refuses a server on which a lease would not expire. Before 2.11 a message had no time to live.
// Until 2.11.10 and 2.12.1, each message with one put off the expiry of all others (nats-server PR 7344).
func checkVersion(server, version string) error {
	v := make([]int, 3)
	if _, err := fmt.Sscanf(version, "%d.%d.%d", &v[0], &v[1], &v[2]); err != nil {
		return nil // Between two connections, there is none.
	}
	if slices.Compare(v, []int{2, 11, 10}) < 0 || slices.Equal(v, []int{2, 12, 0}) {
		return fmt.Errorf("%s is NATS %s, on which a dead node's leases never expire: use 2.11.10, or 2.12.1 or newer", server, version)
	}
	return nil
}

func checkConnected(conn *nats.Conn) error {
	return checkVersion("the server at "+conn.ConnectedAddr(), conn.ConnectedServerVersion())
}

func checkLeader(info *jetstream.StreamInfo) error {
	return checkVersion("the leader of stream "+info.Config.Name, info.Config.Metadata[versionKey])
}

// checkServers checks each server that the connection could fail over to, as any
// of them may come to lead the stream. One that cannot be reached now is passed over.
func checkServers(conn *nats.Conn) error {
	own, err := url.Parse(conn.ConnectedUrl())
	if err != nil {
		return checkConnected(conn)
	}
	servers := conn.Servers()
	faults := make([]error, len(servers))
	var checks sync.WaitGroup
	for i, server := range servers {
		if other, err := url.Parse(server); err == nil && other.Host != own.Host {
			other.User = own.User
			checks.Go(func() { faults[i] = checkServer(conn.Opts, other) })
		}
	}
	checks.Wait()
	return cmp.Or(checkConnected(conn), cmp.Or(faults...))
}

func checkServer(options nats.Options, server *url.URL) error {
	options.Url, options.Servers, options.Timeout, options.AllowReconnect = server.String(), nil, attemptWait, false
	conn, err := options.Connect()
	if err != nil {
		return nil
	}
	defer conn.Close()
	return checkConnected(conn)
}
