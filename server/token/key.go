package token

import (
	"bytes"
	"crypto/ed25519"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"slices"

	"github.com/golang-jwt/jwt/v5"
)

// minSecret is the size of HS256's hash, which RFC 7518 requires of its key.
const minSecret = 32

// Key checks tokens, and signs them unless it is a public key. It works with one algorithm only.
type Key struct {
	method       jwt.SigningMethod
	sign, verify any
}

// String names the algorithm, so that printing a key gives nothing away.
func (k Key) String() string {
	if k.method == nil {
		return "no key"
	}
	return k.method.Alg() + " key"
}

// Secret returns an HS256 key. The secret must be at least 32 bytes, and random.
func Secret(secret []byte) (Key, error) {
	switch {
	case len(secret) < minSecret:
		return Key{}, fmt.Errorf("the secret is %d bytes: it must be at least %d", len(secret), minSecret)
	case isPEM(secret) || bytes.HasPrefix(secret, []byte("ssh-")) || bytes.Contains(secret, []byte(`"kty"`)):
		// Whoever knew a public key could sign with it.
		return Key{}, errors.New("the secret looks like a key file: an Ed25519 key must be given as one, in PEM")
	}
	secret = slices.Clone(secret)
	return Key{method: jwt.SigningMethodHS256, sign: secret, verify: secret}, nil
}

// Ed25519 returns the key for an ed25519.PublicKey or an ed25519.PrivateKey.
func Ed25519(key any) (Key, error) {
	if public, ok := key.(ed25519.PublicKey); ok && len(public) == ed25519.PublicKeySize {
		return Key{method: jwt.SigningMethodEdDSA, verify: public}, nil
	}
	if private, ok := key.(ed25519.PrivateKey); ok && len(private) == ed25519.PrivateKeySize {
		return Key{method: jwt.SigningMethodEdDSA, sign: private, verify: private.Public()}, nil
	}
	return Key{}, fmt.Errorf("a %T is not a whole Ed25519 key", key)
}

// ParseKey reads a key file: an Ed25519 key in PEM, public or private, or else
// an HS256 secret. A byte order mark and the white space around it are ignored.
func ParseKey(file []byte) (Key, error) {
	file = bytes.TrimSpace(bytes.TrimPrefix(file, []byte("\ufeff")))
	if !isPEM(file) {
		return Secret(file)
	}
	var key any
	var err error
	switch block, _ := pem.Decode(file); {
	case block == nil:
		return Key{}, errors.New("the key's PEM is damaged")
	case block.Type == "PUBLIC KEY":
		key, err = x509.ParsePKIXPublicKey(block.Bytes)
	case block.Type == "PRIVATE KEY":
		key, err = x509.ParsePKCS8PrivateKey(block.Bytes)
	default:
		return Key{}, fmt.Errorf("the PEM holds %q, not a PUBLIC KEY or a PRIVATE KEY", block.Type)
	}
	if err != nil {
		return Key{}, fmt.Errorf("the key is damaged: %w", err)
	}
	return Ed25519(key)
}

func isPEM(file []byte) bool { return bytes.Contains(file, []byte("-----BEGIN")) }
