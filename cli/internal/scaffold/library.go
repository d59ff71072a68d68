package scaffold

import (
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/gaitnet/gait/internal/tools/build/page"
	"github.com/gaitnet/gait/internal/tools/build/source"
)

// copyFolder is where a game keeps its copy of Gait. The dot keeps editors' searches and "./..." out of it.
const copyFolder = ".gait"

// needed is what a game builds on. A checkout may hold anything else.
var needed = []string{
	"*.go", "LICENSE", "go.mod", "go.sum",
	"bot", "capi", "cli", "client", "cluster", "dial", "geom", "internal", "lab", "level", "local",
	"move", "nav", "physics", "replay", "rig", "room", "server", "transport", "wasm",
	"web/package.json", "web/package-lock.json", "web/tsconfig.json", "web/embedded", "web/playground", "web/sdk", "web/viewer",
}

var unneeded = regexp.MustCompile(`^(\..*|node_modules|testdata|dist|.*_test\.go|.*\.test(\.ts)?)$`)

// copyOfGait returns the part of Gait's source that a game needs, by its path in the game.
func copyOfGait(gait fs.FS) (page.Files, error) {
	var roots []string
	for _, pattern := range needed {
		found, _ := fs.Glob(gait, pattern) // Only a bad pattern fails.
		roots = append(roots, found...)
	}
	files := page.Files{}
	for _, root := range roots {
		err := fs.WalkDir(gait, root, func(name string, entry fs.DirEntry, err error) error {
			switch {
			case err != nil:
			case !unneeded.MatchString(entry.Name()) && entry.Type().IsRegular():
				files[path.Join(copyFolder, name)], err = fs.ReadFile(gait, name)
			case unneeded.MatchString(entry.Name()) && entry.IsDir():
				return fs.SkipDir
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

var (
	goLine      = regexp.MustCompile(`(?m)^go \S+`)
	requirement = regexp.MustCompile(`(?m)^(?:\t|require )(\S+ v\S+)`)
	// onlyForTests are the modules that Gait's own tests need. One that is missed here only makes a game's go.mod longer.
	onlyForTests = regexp.MustCompile(`chromedp|go-json-experiment|goleak|rapid|nats-server|nats-io/jwt|antithesis|go-tpm|highwayhash`)
	// Go takes any version for a replaced module, if it is well formed.
	wellFormed = regexp.MustCompile(`^v[01]\.\d+\.\d+(-[0-9A-Za-z.-]+)?`)
)

// goMod returns a game's go.mod. It is made from Gait's, so that writing a game needs no network.
func goMod(module, version string, gaitMod []byte) []byte {
	version = wellFormed.FindString(version)
	if version == "" {
		version = "v0.0.0"
	}
	var indirect []string
	for _, match := range requirement.FindAllSubmatch(gaitMod, -1) {
		if !onlyForTests.Match(match[1]) {
			indirect = append(indirect, fmt.Sprintf("\t%s // indirect\n", match[1]))
		}
	}
	slices.Sort(indirect)
	return fmt.Appendf(nil, "module %s\n\n%s\n\nrequire %s %s\n\n// README.md says how to upgrade this copy.\nreplace %[3]s => ./%[5]s\n\nrequire (\n%s)\n",
		module, goLine.Find(gaitMod), source.Module, version, copyFolder, strings.Join(indirect, ""))
}
