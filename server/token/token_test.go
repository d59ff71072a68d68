package token_test

import (
	"crypto/ed25519"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/gaitnet/gait/server/token"
)

var (
	secret     = []byte(strings.Repeat("s", 32))
	private    = ed25519.NewKeyFromSeed([]byte(strings.Repeat("p", 32)))
	public     = private.Public().(ed25519.PublicKey)
	publicPEM  = pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: must(x509.MarshalPKIXPublicKey(public))})
	privatePEM = pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(private))})
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func verifier(rules token.Rules, files ...[]byte) *token.Verifier {
	for _, file := range files {
		rules.Keys = append(rules.Keys, must(token.ParseKey(file)))
	}
	return must(token.NewVerifier(rules))
}

// made is a token from another library, with some claims changed, or if nil left out.
func made(method jwt.SigningMethod, key any, changes jwt.MapClaims) string {
	claims := jwt.MapClaims{"sub": "ann", "room": "a", "exp": time.Now().Unix() + 600}
	maps.Copy(claims, changes)
	maps.DeleteFunc(claims, func(_ string, value any) bool { return value == nil })
	return must(jwt.NewWithClaims(method, claims).SignedString(key))
}

func TestATokenFromAnyOfTheKeysCarriesItsClaims(t *testing.T) {
	old := []byte(strings.Repeat("o", 40))
	v := verifier(token.Rules{Issuer: "shop", Audience: "game"}, old, secret, publicPEM)
	asSaved := func(file []byte) []byte {
		return []byte("\ufeff" + strings.ReplaceAll(string(file), "\n", "\r\n") + "\r\n")
	}
	seen := map[string]bool{}
	for _, file := range [][]byte{old, secret, asSaved(secret), asSaved(privatePEM)} {
		claims := map[string]any{"iss": "shop", "aud": "game", "id": 1<<62 + 1, "tags": []string{"<a>"}, "Room": "b"}
		signed := must(token.Sign(must(token.ParseKey(file)), token.Grant{Player: "ann", Room: "a", Expires: time.Now().Add(time.Hour), Claims: claims}))
		pass, err := v.Verify(signed, "a")
		want := map[string]string{"iss": "shop", "aud": "game", "id": "4611686018427387905", "tags": `["<a>"]`, "Room": "b"}
		if err != nil || pass.ID != "ann" || !maps.Equal(pass.Claims, want) || seen[pass.Once] {
			t.Errorf("got %+v and %v", pass, err)
		}
		seen[pass.Once] = true
	}
}

func TestBadTokensAreRefusedWithTheCause(t *testing.T) {
	hs := func(changes jwt.MapClaims) string { return made(jwt.SigningMethodHS256, secret, changes) }
	good, now := strings.Split(hs(nil), "."), time.Now().Unix()
	both, edOnly := verifier(token.Rules{}, secret, publicPEM), verifier(token.Rules{}, publicPEM)
	if _, err := both.Verify(hs(nil), "a"); err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct {
		v           *token.Verifier
		token, want string
	}{
		{both, hs(jwt.MapClaims{"exp": now - 10}), "expired"},
		{both, hs(jwt.MapClaims{"exp": nil}), `lacks "exp"`},
		{both, hs(jwt.MapClaims{"exp": "never"}), `lacks "exp"`},
		{both, hs(jwt.MapClaims{"exp": now + 3700}), "within 1h"},
		{both, hs(jwt.MapClaims{"exp": 1e300}), "expire"},
		{both, hs(jwt.MapClaims{"nbf": now + 60}), "not valid yet"},
		{both, hs(jwt.MapClaims{"room": "b"}), "not for this room"},
		{both, hs(jwt.MapClaims{"room": []string{"a"}}), "not for this room"},
		{both, hs(jwt.MapClaims{"room": nil}), "not for this room"},
		{both, hs(jwt.MapClaims{"sub": nil}), `"sub"`},
		{both, hs(jwt.MapClaims{"sub": 7}), `"sub"`},
		{both, hs(jwt.MapClaims{"bio": strings.Repeat("a", 4096)}), "over 4096"},
		{both, "a.b", "not a JWT"},
		{both, good[0] + "." + good[1] + ".", "not signed"},
		{both, good[0] + "." + strings.Split(hs(jwt.MapClaims{"sub": "eve"}), ".")[1] + "." + good[2], "not signed"},
		{both, made(jwt.SigningMethodNone, jwt.UnsafeAllowNoneSignatureType, nil), "not signed"},
		{both, made(jwt.SigningMethodHS512, secret, nil), "not signed"},
		{both, made(jwt.SigningMethodEdDSA, ed25519.NewKeyFromSeed(secret), nil), "not signed"},
		// The public key, in either form, is no HS256 secret.
		{both, made(jwt.SigningMethodHS256, []byte(public), nil), "not signed"},
		{edOnly, made(jwt.SigningMethodHS256, []byte(public), nil), "not signed"},
		{edOnly, made(jwt.SigningMethodHS256, publicPEM, nil), "not signed"},
		{verifier(token.Rules{Audience: "game"}, secret), hs(jwt.MapClaims{"aud": "shop"}), "audience"},
		{verifier(token.Rules{Issuer: "shop"}, secret), hs(nil), `"iss"`},
	} {
		if _, err := test.v.Verify(test.token, "a"); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%.200s: got %v, want %q", test.token, err, test.want)
		}
	}
}

func TestBadKeysAndGrantsAreErrors(t *testing.T) {
	for _, file := range []string{"", "short", string(publicPEM[:60]), "ssh-ed25519 " + string(secret), strings.ReplaceAll(string(publicPEM), "PUBLIC KEY", "CERTIFICATE"), strings.ReplaceAll(string(publicPEM), "PUBLIC", "PRIVATE")} {
		if _, err := token.ParseKey([]byte(file)); err == nil {
			t.Errorf("%q is a key", file)
		}
	}
	if _, err := token.Secret(publicPEM); err == nil {
		t.Error("a public key is a secret")
	}
	if _, err := token.NewVerifier(token.Rules{Keys: []token.Key{{}}}); err == nil {
		t.Error("the zero key is a key")
	}
	key, soon := must(token.Secret(secret)), time.Now().Add(time.Minute)
	for _, g := range []token.Grant{{Room: "a", Expires: soon}, {Player: "ann", Expires: soon}, {Player: "ann", Room: "a"}, {Player: "ann", Room: "a", Expires: soon, Claims: map[string]any{"sub": "eve"}}} {
		if _, err := token.Sign(key, g); err == nil {
			t.Errorf("%+v was signed", g)
		}
	}
	if _, err := token.Sign(must(token.ParseKey(publicPEM)), token.Grant{Player: "ann", Room: "a", Expires: soon}); err == nil {
		t.Error("a public key signed")
	}
	if printed := fmt.Sprintf("%+v", token.Rules{Keys: []token.Key{key}}); !strings.Contains(printed, "[HS256 key]") {
		t.Errorf("a key prints as %s", printed)
	}
}

// FuzzVerify signs what it is given, so that it gets past the signature, and also tries that with a signature of its own.
func FuzzVerify(f *testing.F) {
	f.Add(`{"alg":"HS256"}`, fmt.Sprintf(`{"sub":"ann","room":"a","exp":%d,"n":[1.5,{}]}`, time.Now().Unix()+3000), "AAAA")
	f.Add(`{"alg":"none"}`, `null`, "")
	f.Add(`{"alg":"EdDSA"}`, `{"exp":1e999,"nbf":"","aud":[1]}`, ".")
	v, encode := verifier(token.Rules{}, secret, publicPEM), base64.RawURLEncoding.EncodeToString
	f.Fuzz(func(t *testing.T, header, claims, signature string) {
		text := encode([]byte(header)) + "." + encode([]byte(claims))
		pass, err := v.Verify(text+"."+encode(must(jwt.SigningMethodHS256.Sign(text, secret))), "a")
		if life := time.Until(pass.Expires); err == nil && (pass.ID == "" || pass.Once == "" || life < -time.Second || life > 61*time.Minute) {
			t.Errorf("it passed as %+v", pass)
		}
		for _, forged := range []string{text + "." + signature, signature} {
			if _, err := v.Verify(forged, "a"); err == nil {
				t.Errorf("%q passed", forged)
			}
		}
	})
}

func TestATokenWithACriticalExtensionIsRefused(t *testing.T) {
	for _, crit := range []any{[]string{"b64"}, []string{}, "x", nil} {
		unsigned := jwt.NewWithClaims(jwt.SigningMethodHS256, jwt.MapClaims{"sub": "ann", "room": "a", "exp": time.Now().Unix() + 600})
		unsigned.Header["crit"] = crit
		if _, err := verifier(token.Rules{}, secret).Verify(must(unsigned.SignedString(secret)), "a"); err == nil || !strings.Contains(err.Error(), `"crit"`) {
			t.Errorf("with %v: got %v", crit, err)
		}
	}
}
