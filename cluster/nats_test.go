package cluster

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	natsd "github.com/nats-io/nats-server/v2/server"
)

// configured starts NATS from the text of a config file.
func configured(t *testing.T, text string) *natsd.Server {
	t.Helper()
	path := filepath.Join(t.TempDir(), "nats.conf")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return startNATS(t, func(o *natsd.Options) {
		if err := o.ProcessConfigFile(path); err != nil {
			t.Fatal(err)
		}
	})
}

// account is the text of a config under which every client has an account with these limits.
func account(limits string) string {
	return fmt.Sprintf("accounts { A { jetstream { %s }, users: [{user: gait, password: p}] } }\nno_auth_user: gait\n", limits)
}

// startCluster returns one server alone, or several once they have all met.
func startCluster(t *testing.T, size int, text string) []*natsd.Server {
	t.Helper()
	if size == 1 {
		return []*natsd.Server{configured(t, text)}
	}
	// A server with JetStream must be given a route. The first has one that leads nowhere, and the others find it.
	nowhere, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { nowhere.Close() })
	route := nowhere.Addr().String()
	var servers []*natsd.Server
	for i := range size {
		cluster := fmt.Sprintf("server_name: n%d\ncluster { name: test, listen: \"127.0.0.1:-1\", routes: [\"nats://%s\"] }\n", i, route)
		servers = append(servers, configured(t, cluster+text))
		route = "127.0.0.1:" + strconv.Itoa(servers[0].ClusterAddr().Port)
	}
	eventually(t, "the cluster has a leader who knows all", func() bool {
		for _, s := range servers {
			if len(s.JetStreamClusterPeers()) == size {
				return true
			}
		}
		return false
	})
	return servers
}

func wantSaid(t *testing.T, what string, err error, words ...string) {
	t.Helper()
	for _, want := range words {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: wanted %q, got %v", what, want, err)
		}
	}
}
