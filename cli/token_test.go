package cli

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gaitnet/gait/server/token"
)

// newKey returns the path of a key for signing.
func newKey(t *testing.T, flags ...string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "auth.key")
	if r := runCommandLine(t, append([]string{"token", "key", path}, flags...)...); r.status != 0 {
		t.Fatalf("%+v", r)
	}
	return path
}

func TestATokenOfEitherKindSaysWhatItWasTold(t *testing.T) {
	for kind, public := range map[string]string{"--ed25519=false": "", "--ed25519": ".pub"} {
		path := newKey(t, kind)
		text, _ := os.ReadFile(path + public)
		key, err := token.ParseKey(text)
		if err != nil {
			t.Fatal(err)
		}
		verifier, _ := token.NewVerifier(token.Rules{Keys: []token.Key{key}, Issuer: "us"})
		r := runCommandLine(t, "token", "--auth-keys", path+public+","+path, "--auth-issuer", "us", "--player", "ada", "--room", "cave", "--seconds", "600",
			"--claim", "team=red", "--claim", "id=9007199254740993", "--claim", `bag=[1, "a"]`)
		pass, err := verifier.Verify(strings.TrimSpace(r.stdout), "cave")
		want := map[string]string{"iss": "us", "team": "red", "id": "9007199254740993", "bag": `[1,"a"]`}
		if left := time.Until(pass.Expires); err != nil || pass.ID != "ada" || !maps.Equal(pass.Claims, want) || left < 8*time.Minute || left > 11*time.Minute {
			t.Errorf("%s: %+v gave %+v, %v", kind, r, pass, err)
		}
	}
}

func TestAKeyIsNeverReplacedAndAPublicOneCannotSign(t *testing.T) {
	path := newKey(t, "--ed25519")
	before, _ := os.ReadFile(path)
	r := runCommandLine(t, "token", "key", path)
	if after, _ := os.ReadFile(path); r.status != 2 || string(after) != string(before) {
		t.Errorf("%+v", r)
	}
	if r := runCommandLine(t, "token", "--player", "ada", "--auth-keys", path+".pub"); r.status != 2 || !strings.Contains(r.stderr, "private key") {
		t.Errorf("%+v", r)
	}
}

func TestOnlyBotsWithTheServersKeyGetIn(t *testing.T) {
	t.Parallel()
	key := newKey(t, "--ed25519")
	url := startServing(t, "--auth-keys", key+".pub", "--auth-audience", "arena")
	// Three seats a room hold six only if they are spread.
	if r, status := runBots(t, url, "-n 6 --rooms 2 --auth-audience arena --auth-keys "+key); status != 0 || r.Joined != 6 {
		t.Errorf("status %d, %+v", status, r)
	}
	for _, flags := range []string{"", "--auth-keys " + key, "--auth-audience arena --auth-keys " + newKey(t)} {
		if r, status := runBots(t, url, "-n 1 "+flags); status != 1 || r.Reasons["unauthorized"] != 1 {
			t.Errorf("with %q: status %d, %+v", flags, status, r)
		}
	}
}

func TestCheckPrintsTheSettingsAndFailsOnAStrayVariable(t *testing.T) {
	secret := strings.Repeat("hush", 8)
	t.Setenv("GAIT_AUTH_SECRET", secret)
	if r := runCommandLine(t, "serve", "--check", "--addr", ":0"); r.status != 0 || !strings.Contains(r.stdout, `addr = ":0"`) || strings.Contains(r.stdout+r.stderr, "hush") {
		t.Errorf("%+v", r)
	}
	t.Setenv("GAIT_DRIAN", "5")
	if r := runCommandLine(t, "serve", "--check"); r.status != 1 || !strings.Contains(r.stderr, "GAIT_DRIAN") {
		t.Errorf("%+v", r)
	}
	t.Setenv("GAIT_AUTH_SECRET", "hush")
	if r := runCommandLine(t, "serve", "--check"); r.status != 2 || !strings.Contains(r.stderr, "GAIT_AUTH_SECRET cannot be used") || strings.Contains(r.stderr, "hush") {
		t.Errorf("%+v", r)
	}
}
