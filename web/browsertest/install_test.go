//go:build e2e && linux

package browsertest

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io/fs"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gaitnet/gait/internal/tools/build/source"
	"github.com/gaitnet/gait/internal/tools/build/tool"
)

type versions struct {
	Gait, Commit string
	Modified     bool
	Games        []struct{ Name string }
}

func TestE2EGoInstallFromAGitURL(t *testing.T) {
	t.Parallel()
	const version = "v1.2.3"
	origin, bin, tools := repository(t, version), t.TempDir(), withTools(t)
	// The module cache is this test's own, and is filled from the usual one before any other source.
	proxy := "file://" + tools.run("go", "env", "GOMODCACHE") + "/cache/download," + tools.run("go", "env", "GOPROXY")
	// Go reuses what it has compiled only from the same path, so each checkout has one path for that cache.
	here, _ := os.Getwd()
	modules := filepath.Join(os.TempDir(), fmt.Sprintf("gait-install-test-%x", crc32.ChecksumIEEE([]byte(here))))
	env := []string{
		"GOMODCACHE=" + modules, "GOPROXY=" + proxy, "GOSUMDB=off", "GOBIN=" + bin, "GAIT_CACHE=" + t.TempDir(), "GOPRIVATE=github.com/gaitnet",
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://" + origin.dir + ".insteadOf", "GIT_CONFIG_VALUE_0=https://" + source.Module,
		"GODEBUG=goindex=0", // Go remembers which files a version has, and here one version stands for every commit.
	}
	m, gait := withTools(t, env...), filepath.Join(bin, "gait")
	t.Cleanup(func() { _ = m.command(context.Background(), "go", "clean", "-modcache").Run() }) // It is read-only.

	m.run("go", "clean", "-modcache") // A run that was killed may have left it.
	m.run("go", "install", source.Module+"/cmd/gait@latest")
	if got := report[versions](m, gait, "version"); got.Gait != version {
		t.Errorf("got %+v", got)
	}
	t.Run("serve", func(t *testing.T) { bare(t).servesALevelToBots(gait) })
	t.Run("play", func(t *testing.T) { withTools(t, env...).visit(gait, "play", "--bots", "1").join().await("other") })

	t.Run("after the module cache is cleaned", func(t *testing.T) {
		m := withTools(t, env...)
		m.run("go", "clean", "-modcache")
		offline := withTools(t, append(env, "GOPRIVATE=", "GOPROXY=off")...)
		if said, _ := offline.command(t.Context(), gait, "new", "lost").CombinedOutput(); !bytes.Contains(said, []byte("set GAIT_SOURCE")) {
			t.Errorf("with no way to the source, it said %q", said)
		}
		m.run(gait, "new", "found")
		if !tool.Has(m.dir, "found/.gait/gait.go") {
			t.Error("the new game has no copy of Gait")
		}
	})
}

func TestE2EReleaseArchive(t *testing.T) {
	t.Parallel()
	gait, version := unpackRelease(t)
	parallel(t, "serve", func(t *testing.T) { checkDownload(t, bare(t).servesALevelToBots(gait)+"/game.wasm") })
	for _, game := range []string{"courtyard", "arena", "plaza", "pitch"} {
		parallel(t, "play "+game, func(t *testing.T) { bare(t).visit(gait, "play", "--game", game, "--bots", "1").join().await("other") })
	}
	parallel(t, "lab and replay", func(t *testing.T) { bare(t).recordsAndViews(gait) })
	parallel(t, "wasm", func(t *testing.T) {
		m := bare(t)
		m.run(gait, "wasm", "site")
		if files, _ := os.ReadDir(m.in("site").dir); len(files) != 5 || !tool.Has(m.dir, "site/offline.wasm") {
			t.Errorf("it wrote %v", files)
		}
	})
	parallel(t, "new and build", func(t *testing.T) { checkBuiltGame(t, buildNewGame(t, gait), version) })
	parallel(t, "upgrade and vendor", func(t *testing.T) { upgradeAndVendor(t, gait, version) })
}

// unpackRelease makes a release from a repository, which it then deletes. It returns the binary and its version.
func unpackRelease(t *testing.T) (gait, version string) {
	t.Helper()
	var sdk struct{ Version string }
	if text, err := os.ReadFile("../sdk/package.json"); err != nil || json.Unmarshal(text, &sdk) != nil {
		t.Fatal("cannot read the SDK's version", err)
	}
	version = "v" + sdk.Version
	origin, m := repository(t, version), withTools(t)
	commit := origin.run("git", "rev-parse", "HEAD")
	origin.run("go", "run", "-trimpath", "./internal/tools/build/release", "-targets", tool.Host.String(), "-out", m.dir)
	if err := os.RemoveAll(origin.dir); err != nil {
		t.Fatal(err)
	}

	folder := "gait-" + sdk.Version + "-linux-" + tool.Host.Arch
	if got, want := m.run("sha256sum", "--check", "SHA256SUMS"), "gaitnet-sdk-"+sdk.Version+".tgz: OK\n"+folder+".tar.gz: OK"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	m.run("tar", "-xzf", folder+".tar.gz")
	notices := m.in(folder).run("cat", "LICENSE", "THIRD-PARTY-NOTICES.txt")
	for _, project := range []string{"Go: LICENSE", "github.com/spf13/cobra v", "\nthree ", "\nuplot "} {
		if !strings.Contains(notices, project) {
			t.Errorf("the notices lack %q", project)
		}
	}
	gait = filepath.Join(m.dir, folder, "gait")
	if got := report[versions](bare(t), gait, "version"); got.Gait != version || got.Commit != commit || got.Modified {
		t.Errorf("got %+v, want %s of %s", got, version, commit)
	}
	return gait, version
}

// buildNewGame returns the binary of a game whose source is gone.
func buildNewGame(t *testing.T, gait string) (binary string) {
	t.Helper()
	m := withTools(t)
	m.run(gait, "new", "moon")
	m, binary = m.in("moon"), filepath.Join(t.TempDir(), "moon")
	m.write("page/sounds/ui/click 1.ogg", "a click")
	before := listFiles(m.dir)
	m.run(gait, "build", "--out", filepath.Dir(binary))
	if !maps.Equal(listFiles(m.dir), before) {
		t.Error("build wrote to the game's folder")
	}
	if err := os.RemoveAll(m.dir); err != nil {
		t.Fatal(err)
	}
	return binary
}

// upgradeAndVendor follows the README of a game whose copy of Gait is old, and then builds it from a vendor folder.
func upgradeAndVendor(t *testing.T, gait, version string) {
	// With -trimpath, Go reuses what it has compiled in other folders.
	outside := withTools(t, "GOFLAGS=-trimpath "+withTools(t).run("go", "env", "GOFLAGS"))
	m := outside.in("moon")
	outside.run(gait, "new", "moon")
	m.run("go", "mod", "edit", "-require", source.Module+"@v0.0.0")
	m.write(".gait/old.go", "This stands for an older copy, and does not compile.")

	outside.run(gait, "new", "scratch")
	m.run("rm", "-r", ".gait")
	m.run("mv", "../scratch/.gait", ".gait")
	m.run("go", "mod", "edit", "-require", source.Module+"@"+version)
	m.write("library/main.go", `package main

import (
	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/capi"
)

func init() { capi.Export(gait.NewGame("moon", "")) }

func main() {}
`)
	m.run("go", "mod", "tidy")
	m.run("go", "mod", "vendor")

	m.run(gait, "build")
	moon := filepath.Join(m.dir, "moon")
	if got := report[versions](bare(t), moon, "version"); got.Gait != version {
		t.Errorf("got %+v", got)
	}
	checkDownload(t, bare(t).start(moon, "serve", "--admin", "off")+"/game.wasm")
	m.run(moon, "library", "out")
	if !tool.Has(m.dir, "out/csharp/Client.cs") || !tool.Has(m.dir, "out/libgaitclient.so") {
		t.Errorf("the library's folder has %v", listFiles(m.in("out").dir))
	}
}

func checkBuiltGame(t *testing.T, moon, version string) {
	if got := report[versions](bare(t), moon, "version"); got.Gait != version || len(got.Games) != 1 || got.Games[0].Name != "moon" {
		t.Errorf("got %+v", got)
	}
	for _, line := range []string{"play --bots 0", "serve --admin off --drain 5 --grace 0.1 --log-level warn"} {
		parallel(t, strings.Fields(line)[0], func(t *testing.T) {
			m := bare(t)
			s := m.visit(moon, strings.Fields(line)...)
			p := s.visit(s.url)
			p.poll("the page plays", `document.querySelector("#status").textContent.includes("1 playing")`)
			p.expect(`fetch("sounds/ui/click 1.ogg").then((r) => r.text())`, "a click")
			for name, served := range map[string]bool{"level.bin": true, "offline.wasm": true, "main.ts": false} {
				if got := fetch(t, s.url+"/"+name, ""); (got.StatusCode == http.StatusOK) != served {
					t.Errorf("%s: %s", name, got.Status)
				}
			}
			m.botsPlay(moon, s.url)
		})
	}
	parallel(t, "serve without the page", func(t *testing.T) {
		if got := fetch(t, bare(t).start(moon, "serve", "--admin", "off", "--no-page"), "").StatusCode; got != http.StatusNotFound {
			t.Errorf("got status %d", got)
		}
	})
	parallel(t, "lab and replay", func(t *testing.T) { bare(t).recordsAndViews(moon) })
}

func (m machine) recordsAndViews(program string) {
	m.t.Helper()
	m.write("s.toml", "seconds = 2\n[[player]]\ncount = 2\nbot = \"romp\"\n")
	m.run(program, "lab", "s.toml", "--record", "s.gaitplay")
	s := m.visit(program, "replay", "view", "s.gaitplay")
	s.visit(s.url+"/?quality=0").poll("the recording opens", `document.querySelector("#notice").hidden`)
}

func checkDownload(t *testing.T, url string) {
	t.Helper()
	first := fetch(t, url, "")
	if first.StatusCode != http.StatusOK || !first.Uncompressed || first.Header.Get("Content-Type") != "application/wasm" {
		t.Errorf("got %+v, want compressed WebAssembly", first)
	}
	if again := fetch(t, url, first.Header.Get("ETag")); again.StatusCode != http.StatusNotModified {
		t.Errorf("asked again, got %s", again.Status)
	}
}

func fetch(t *testing.T, url, tag string) http.Response {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	if err != nil {
		t.Fatal(err)
	}
	request.Header.Set("If-None-Match", tag)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	_ = response.Body.Close()
	return *response
}

// listFiles returns when each file and folder was last written.
func listFiles(dir string) map[string]int64 {
	written := map[string]int64{}
	_ = filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			written[path] = info.ModTime().UnixNano()
		}
		return err
	})
	return written
}
