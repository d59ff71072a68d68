package cli

import (
	"bufio"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/room"
	"github.com/gaitnet/gait/transport"
)

// startServing runs gait serve with a few seats, until the test ends.
func startServing(t *testing.T, flags ...string) (url string) {
	t.Helper()
	ctx, interrupt := context.WithCancel(context.Background())
	printed, stdout := io.Pipe()
	var running sync.WaitGroup
	running.Go(func() {
		defer func() { _ = stdout.Close() }()
		app := App{Game: gait.NewGame("test", ""), Room: room.Config{Seats: 3}}
		if status := Run(ctx, app, append([]string{"serve", "--addr", "127.0.0.1:0"}, flags...), stdout, t.Output()); status != 0 {
			t.Errorf("gait serve exited with status %d", status)
		}
	})
	t.Cleanup(func() { interrupt(); running.Wait() })
	line, _ := bufio.NewReader(printed).ReadString('\n')
	url, ok := strings.CutPrefix(strings.TrimSpace(line), "Serving at ")
	if !ok {
		t.Fatalf("gait serve printed %q", line)
	}
	return url
}

func runBots(t *testing.T, url, flags string) (report botsReport, status int) {
	t.Helper()
	r := runCommandLine(t, strings.Fields("bots --json --seconds 0.3 --url "+url+" "+flags)...)
	r.decode(t, &report)
	return report, r.status
}

func TestBotsPlayOverEachTransport(t *testing.T) {
	for _, name := range transportNames {
		r, status := runBots(t, startServing(t), "-n 3 --transport "+name)
		if status != 0 || !r.OK || r.Joined != 3 || r.Transports[transport.Kind(name)] != 3 || r.Snapshots == 0 {
			t.Errorf("%s: status %d, %+v", name, status, r)
		}
	}
}

func TestBotsThatCannotJoinFailTheRun(t *testing.T) {
	url := startServing(t, "--transports", "ws")
	if r, status := runBots(t, url, "-n 2 --transport udp"); status != 1 || r.Failed != 2 || !strings.Contains(r.Error, "does not offer") {
		t.Errorf("over UDP: status %d, %+v", status, r)
	}
	if r, status := runBots(t, url, "-n 4"); status != 1 || r.OK || r.Joined != 3 || r.Failed != 1 || r.Dropped != 0 {
		t.Errorf("in three seats: status %d, %+v", status, r)
	}
}

func TestTheOperatorsCertificateServesHTTPSAndWebTransport(t *testing.T) {
	site := httptest.NewTLSServer(nil)
	site.Close()
	key, _ := x509.MarshalPKCS8PrivateKey(site.TLS.Certificates[0].PrivateKey)
	both := append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: site.Certificate().Raw}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...)
	path := filepath.Join(t.TempDir(), "site.pem")
	if err := os.WriteFile(path, both, 0o600); err != nil {
		t.Fatal(err)
	}
	roots := x509.NewCertPool()
	roots.AddCert(site.Certificate())
	defer func(usual http.RoundTripper) { http.DefaultTransport = usual }(http.DefaultTransport)
	http.DefaultTransport = &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}}

	url := startServing(t, "--cert", path, "--key", path)
	for _, name := range transportNames {
		if r, _ := runBots(t, url, "-n 1 --transport "+name); !r.OK || !strings.HasPrefix(url, "https://") {
			t.Errorf("%s at %s: %+v", name, url, r)
		}
	}
}

func TestServeAndBotsRefuseBadFlags(t *testing.T) {
	const bots = "bots --url http://127.0.0.1:0 "
	for line, want := range map[string]string{
		"serve --addr :0":                    "--public",
		"serve --addr 0.0.0.0:0":             "--public",
		"serve --addr 8080":                  "--addr must look like",
		"serve --transports tcp":             "takes ws, udp and wt",
		"serve --udp-port 9 --wt-port 9":     "must differ",
		"serve --udp-port 70000":             "--udp-port",
		"serve --wt-public host":             "--wt-public must look like",
		"serve --cert a.pem":                 "missing [key]",
		"serve --cert absent.pem --key .pem": "absent.pem",
		"serve --level absent.obj":           "absent.obj",
		"bots":                               "--url must look like",
		bots + "-n 0":                        "-n must be from 1 to 10000",
		bots + "--seconds NaN":               "--seconds must be",
		bots + "--seconds 3601":              "--seconds must be",
		bots + "--transport tcp":             "must be ws, udp or wt",
	} {
		if r := runCommandLine(t, strings.Fields(line)...); r.status != 2 || r.stdout != "" || !strings.Contains(r.stderr, want) {
			t.Errorf("gait %s: %+v, want status 2 and %q", line, r, want)
		}
	}
}
