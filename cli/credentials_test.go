package cli

import (
	"bytes"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"math/big"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	natsserver "github.com/nats-io/nats-server/v2/server"
	"github.com/quic-go/quic-go"

	"github.com/gaitnet/gait"
)

// testPair is a certificate for 127.0.0.1 and its key, in PEM.
type testPair struct{ cert, key []byte }

func newTestPair(t *testing.T, serial int64, from, until time.Duration) testPair {
	t.Helper()
	key, _ := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	template := &x509.Certificate{
		SerialNumber: big.NewInt(serial), NotBefore: time.Now().Add(from), NotAfter: time.Now().Add(until), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
	}
	cert, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		t.Fatal(err)
	}
	private, _ := x509.MarshalPKCS8PrivateKey(key)
	return testPair{pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: cert}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private})}
}

// write puts the pair in a folder, and returns its files.
func (p testPair) write(t *testing.T, dir string) (cert, key string) {
	t.Helper()
	cert, key = filepath.Join(dir, "site.crt"), filepath.Join(dir, "site.key")
	overwrite(t, cert, p.cert)
	overwrite(t, key, p.key)
	return cert, key
}

func overwrite(t *testing.T, path string, data []byte) {
	t.Helper()
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
}

// awaitLog waits until the log has a text, and then empties it.
func (s *serving) awaitLog(t *testing.T, text string) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(10 * time.Millisecond) {
		s.mu.Lock()
		all := s.logs.String()
		found := strings.Contains(all, text)
		if found {
			s.logs.Reset()
		}
		s.mu.Unlock()
		if found {
			return
		} else if time.Now().After(deadline) {
			t.Fatalf("%q is not in the log:\n%s", text, all)
		}
	}
}

func TestARenewedCertificateIsServedAndABrokenOneIsNot(t *testing.T) {
	t.Parallel()
	dir, renewed := t.TempDir(), newTestPair(t, 2, -time.Hour, time.Hour)
	cert, key := newTestPair(t, 1, -time.Hour, time.Hour).write(t, dir)
	s := serveApp(t, App{Game: gait.NewGame("test", "")}, "--admin", "off", "--cert", cert, "--key", key)
	quicAddr := s.logged(t, "serving")["wt"].(string)
	wantSerial := func(want int64) {
		t.Helper()
		site, err := tls.Dial("tcp", strings.TrimPrefix(s.url, "https://"), &tls.Config{InsecureSkipVerify: true})
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = site.Close() }()
		q, err := quic.DialAddr(t.Context(), quicAddr, &tls.Config{InsecureSkipVerify: true, NextProtos: []string{"h3"}}, &quic.Config{HandshakeIdleTimeout: time.Minute})
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = q.CloseWithError(0, "") }()
		https, wt := site.ConnectionState().PeerCertificates[0].SerialNumber, q.ConnectionState().TLS.PeerCertificates[0].SerialNumber
		if https.Int64() != want || wt.Int64() != want {
			t.Errorf("HTTPS has certificate %v and WebTransport %v, want %d", https, wt, want)
		}
	}
	overwrite(t, cert, renewed.cert)
	s.awaitLog(t, "does not match")
	wantSerial(1)
	testPair{append(bytes.Clone(renewed.cert), renewed.cert[:100]...), renewed.key}.write(t, dir)
	s.awaitLog(t, "cut short")
	newTestPair(t, 3, -time.Hour, -time.Minute).write(t, dir)
	s.awaitLog(t, "expired at")
	wantSerial(1)
	renewed.write(t, dir)
	s.awaitLog(t, "certificate renewed")
	wantSerial(2)
}

func TestANodeShowsNATSItsRenewedCertificate(t *testing.T) {
	t.Parallel()
	own, shown := newTestPair(t, 9, -time.Hour, time.Hour), make(chan int64, 16)
	authority, _ := own.write(t, t.TempDir())
	pair, _ := tls.X509KeyPair(own.cert, own.key)
	broker, err := natsserver.NewServer(&natsserver.Options{
		Host: "127.0.0.1", Port: -1, JetStream: true, StoreDir: t.TempDir(), NoSigs: true, TLSTimeout: 60,
		TLSConfig: &tls.Config{Certificates: []tls.Certificate{pair}, ClientAuth: tls.RequireAnyClientCert, VerifyConnection: func(c tls.ConnectionState) error {
			shown <- c.PeerCertificates[0].SerialNumber.Int64()
			return nil
		}},
	})
	if err != nil {
		t.Fatal(err)
	}
	broker.Start()
	t.Cleanup(broker.Shutdown)
	if !broker.ReadyForConnections(time.Minute) {
		t.Fatal("NATS did not start")
	}
	dir := t.TempDir()
	cert, key := newTestPair(t, 1, -time.Hour, time.Hour).write(t, dir)
	s := serveApp(t, App{Game: gait.NewGame("test", "")}, "--admin", "off", "--nats", broker.ClientURL(), "--fleet-ca", authority, "--fleet-cert", cert, "--fleet-key", key)
	newTestPair(t, 2, -time.Hour, time.Hour).write(t, dir)
	s.awaitLog(t, "certificate renewed")
	clients, err := broker.Connz(nil)
	if err == nil {
		err = broker.DisconnectClientByID(clients.Conns[0].Cid)
	}
	if err != nil {
		t.Fatal(err)
	}
	if first, second := <-shown, <-shown; first != 1 || second != 2 {
		t.Errorf("NATS was shown certificate %d and then %d", first, second)
	}
}

func TestCheckFailsACertificateThatIsOutOfDate(t *testing.T) {
	for want, pair := range map[string]testPair{
		"":                newTestPair(t, 1, -time.Hour, time.Hour),
		"expired at":      newTestPair(t, 1, -time.Hour, -time.Minute),
		"not valid until": newTestPair(t, 1, time.Hour, 2*time.Hour),
	} {
		cert, key := pair.write(t, t.TempDir())
		for _, flags := range [][]string{{"--cert", cert, "--key", key}, {"--nats", "tls://127.0.0.1:1", "--fleet-cert", cert, "--fleet-key", key}} {
			r := runCommandLine(t, append([]string{"serve", "--check"}, flags...)...)
			if (r.status == 0) != (want == "") || !strings.Contains(r.stderr, want) {
				t.Errorf("%q: got %+v, want %q", flags, r, want)
			}
		}
	}
}
