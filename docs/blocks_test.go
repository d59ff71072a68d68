// Package docs checks the manual against the code. docs/development.md has the rules for a page,
// and cli/manual_test.go the checks of command lines and settings.
package docs

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/gaitnet/gait/internal/tools/manual"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/level/load"
	"github.com/gaitnet/gait/room"
)

const (
	root = ".."
	// The tutorial's blocks are edits to a new game, which a test of its own makes and runs.
	tutorial = "docs/tutorial.md"
)

// check returns what is wrong with a page.
type check func(t *testing.T, page manual.Page) error

func readPages(t *testing.T) []manual.Page {
	t.Helper()
	pages, err := manual.Read(os.DirFS(root))
	if err != nil {
		t.Fatal(err)
	}
	return pages
}

// passes runs a check on every page, and then shows that it can fail: each mistake is a page, with a part of its error.
func (c check) passes(t *testing.T, mistakes map[string]string) {
	for _, page := range readPages(t) {
		t.Run(filepath.Base(page.Path), func(t *testing.T) {
			if err := c(t, page); err != nil {
				t.Errorf("\n%v", err)
			}
		})
	}
	t.Run("mistakes", func(t *testing.T) {
		for text, want := range mistakes {
			if err := c(t, manual.Parse("docs/page.md", text)); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%q: got %v, want an error with %q", text, err, want)
			}
		}
	})
}

// each collects the errors of a page's pieces, with their places.
func each[P interface{ Place() string }](pieces []P, f func(P) error) (all error) {
	for _, piece := range pieces {
		if err := f(piece); err != nil {
			all = errors.Join(all, fmt.Errorf("%s: %w", piece.Place(), err))
		}
	}
	return all
}

func fenced(language, text string) string { return "```" + language + "\n" + text + "\n```" }

func TestEveryBlockIsChecked(t *testing.T) {
	check(func(t *testing.T, page manual.Page) error {
		return each(page.Blocks, func(block manual.Piece) error { return checkBlock(t, block) })
	}).passes(t, map[string]string{
		fenced("", "x"):                                   "language",
		fenced("rust", "x"):                               "language",
		fenced("hex", "00"):                               "language",
		fenced("go", "r.Teleprot(e, pos, 0)"):             "Teleprot",
		fenced("go", "\nr.Teleport(e, 0, pos)"):           "page.md:3",
		fenced("go", "if true {"):                         "expected",
		fenced("go", "func f() int { return nobody }"):    "nobody",
		fenced("go", "package main\nvar _ gait.Entity"):   "undefined: gait",
		fenced("c", "gait_does_not_exist(client);"):       "excerpt",
		fenced("csharp", "client.DoesNotExist();"):        "excerpt",
		fenced("json", `{"seat": }`):                      "invalid character",
		fenced("toml", "[link]\nlos = 0.1"):               "los",
		fenced("console", "$ gait level check LICENSE\n"): "status",
		fenced("console", "$ gait level check level/load/testdata/lift.gltf\nspawns     9 named"): "9 named",
	})
}

func checkBlock(t *testing.T, block manual.Piece) error {
	switch language := block.Language; {
	case language == "text", language == "sh", language == "ts", block.IsSettings():
		return nil // not code, or another test's
	case language == "hex" && block.Path == "docs/protocol.md", block.Path == tutorial && language != "":
		return nil
	case language == "console":
		return checkOutput(t, block)
	case language == "json":
		return checkJSON(block.Text)
	case language == "toml" && strings.Contains(block.Text, "heightmap ="):
		return checkTerrainFile(block.Text)
	case language == "toml":
		return checkScenario(t, block.Text)
	case extensions[language] == nil:
		return fmt.Errorf("no test checks the language %q; if the block is not code, mark it as text", language)
	case isExcerpt(t, block):
		return nil
	case language == "go":
		return checkGo(t, block)
	default:
		return fmt.Errorf("the block is no excerpt of a file that ends in one of %v", extensions[language])
	}
}

func checkJSON(text string) error {
	for decoder := json.NewDecoder(strings.NewReader(text)); ; {
		if err := decoder.Decode(new(any)); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

// checkTerrainFile passes one whose only fault is that the files that it names are not there.
func checkTerrainFile(text string) error {
	_, err := load.Level(fstest.MapFS{"terrain.toml": {Data: []byte(text)}}, "terrain.toml", load.Options{})
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func checkScenario(t *testing.T, text string) error {
	if !strings.Contains(text, "[[player]]") {
		text = "seconds = 1\n" + text + "[[player]]\n"
	}
	path := filepath.Join(t.TempDir(), "scenario.toml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		return err
	}
	if _, err := lab.ReadScenario(path, room.Config{}); err != nil {
		return fmt.Errorf("as a scenario (a server's settings start with \"# gait.toml\"): %w", err)
	}
	return nil
}

// extensions has the files that a block in each language may be quoted from.
var extensions = map[string][]string{
	"go": {".go"}, "ts": {".ts"}, "js": {".js", ".mjs"}, "html": {".html"}, "c": {".c", ".h"}, "csharp": {".cs"}, "xml": {".csproj"},
}

// sources returns the squeezed text of the repository's code, by extension.
var sources = sync.OnceValues(func() (map[string][]string, error) {
	texts := map[string][]string{}
	for _, all := range extensions {
		for _, extension := range all {
			texts[extension] = nil
		}
	}
	return texts, fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == "." {
			return unlessGone(err)
		}
		if entry.IsDir() && (path == "docs" || entry.Name() == "node_modules" || entry.Name()[0] == '.') {
			return fs.SkipDir
		}
		extension := filepath.Ext(path)
		if _, wanted := texts[extension]; wanted && !entry.IsDir() {
			var text []byte
			text, err = os.ReadFile(filepath.Join(root, path))
			texts[extension] = append(texts[extension], squeeze(string(text)))
		}
		return unlessGone(err)
	})
})

// unlessGone ignores what another package's test has made and removed meanwhile.
func unlessGone(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func squeeze(text string) string { return " " + strings.Join(strings.Fields(text), " ") + " " }

var omission = regexp.MustCompile(`(?m)^\s*(// (\.\.\.|…)|/\* (\.\.\.|…) \*/)$`)

// isExcerpt reports whether one file has the block's text, but for white space and lines of "// ...".
func isExcerpt(t *testing.T, block manual.Piece) bool {
	texts, err := sources()
	if err != nil {
		t.Fatal(err)
	}
	parts := omission.Split(block.Text, -1)
	for i := range parts {
		parts[i] = strings.TrimRight(squeeze(parts[i]), " ")
	}
	return slices.ContainsFunc(extensions[block.Language], func(extension string) bool {
		return slices.ContainsFunc(texts[extension], func(text string) bool { return hasInOrder(text, parts) })
	})
}

func hasInOrder(text string, parts []string) bool {
	for _, part := range parts {
		var found bool
		_, text, found = strings.Cut(text, part)
		if !found {
			return false
		}
	}
	return true
}
