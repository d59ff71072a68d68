package settings

import (
	"crypto/tls"
	"crypto/x509"
	"os"

	"github.com/gaitnet/gait/internal/tomlfile"
	"github.com/gaitnet/gait/server/token"
)

// These read the files that settings name. Each error is a [tomlfile.KeyError], for [Loaded.Blame].

// Open returns the config for HTTPS, or nil if there is no certificate.
func (t TLS) Open() (*tls.Config, error) { return openPair("tls", t.Cert, t.Key) }

func openPair(table, cert, key string) (*tls.Config, error) {
	if cert == "" {
		return nil, nil
	}
	certPEM, err := readText(table+".cert", cert)
	if err != nil {
		return nil, err
	}
	keyPEM, err := readText(table+".key", key)
	if err != nil {
		return nil, err
	}
	pair, err := tls.X509KeyPair(certPEM, keyPEM)
	if err != nil {
		return nil, tomlfile.BadKey(table+".cert", "and its key cannot be used: %v", err)
	}
	return &tls.Config{Certificates: []tls.Certificate{pair}}, nil
}

func readText(key, path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, tomlfile.BadKey(key, "cannot be read: %v", err)
	}
	return tomlfile.AsUTF8(data), nil
}

// OpenTLS returns the config for NATS, or nil if the usual one will do.
func (f Fleet) OpenTLS() (*tls.Config, error) {
	config, err := openPair("fleet", f.Cert, f.Key)
	if err != nil || f.CA == "" {
		return config, err
	}
	authority, err := readText("fleet.ca", f.CA)
	if err != nil {
		return nil, err
	}
	if config == nil {
		config = new(tls.Config)
	}
	if config.RootCAs = x509.NewCertPool(); !config.RootCAs.AppendCertsFromPEM(authority) {
		return nil, tomlfile.BadKey("fleet.ca", "is %s, which holds no certificate in PEM", f.CA)
	}
	return config, nil
}

// OpenKeys returns the secret's key, and then those of the files.
func (a Auth) OpenKeys() (keys []token.Key, err error) {
	if a.Secret != "" {
		key, err := token.ParseKey([]byte(a.Secret))
		if err != nil {
			return nil, tomlfile.BadKey("auth.secret", "cannot be used: %v", err)
		}
		keys = append(keys, key)
	}
	for _, path := range a.Keys {
		text, err := readText("auth.keys", path)
		if err != nil {
			return nil, err
		}
		key, err := token.ParseKey(text)
		if err != nil {
			return nil, tomlfile.BadKey("auth.keys", "has %s, which cannot be used: %v", path, err)
		}
		keys = append(keys, key)
	}
	return keys, nil
}
