package page

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gaitnet/gait/internal/tools/build/cache"
)

// inputs is all that decides what a client compiles to.
type inputs struct {
	Settings []string
	// Files gives where each file is, by a name that is the same in any checkout.
	Files map[string]string
}

// listedPackage is the part of go list's answer that names a package's files.
type listedPackage struct {
	ImportPath, Name, Dir               string
	Standard, DepOnly                   bool
	GoFiles, SFiles, HFiles, EmbedFiles []string
	Module                              struct{ Path, GoMod string }
}

// currentInputs asks Go which files a package is built from, in whichever modules they are.
func currentInputs(ctx context.Context, module, pkg string) (in inputs, key string, err error) {
	toolchain, err := runGo(ctx, module, "env", "GOVERSION", "GOFLAGS", "GOEXPERIMENT", "GOWASM")
	if err != nil {
		return in, "", err
	}
	const fields = "ImportPath,Name,Dir,Standard,DepOnly,GoFiles,SFiles,HFiles,EmbedFiles,Module"
	listing, err := runGo(ctx, module, "list", "-deps", "-buildvcs=false", "-json="+fields, "--", pkg)
	if err != nil {
		return in, "", err
	}
	in = inputs{Settings: []string{pkg, toolchain}, Files: map[string]string{}}
	for packages := json.NewDecoder(strings.NewReader(listing)); packages.More(); {
		var p listedPackage
		if err := packages.Decode(&p); err != nil {
			return in, "", fmt.Errorf("read go list's answer: %w", err)
		}
		if !p.DepOnly && p.Name != "main" {
			return in, "", fmt.Errorf("the client %s must be a main package, and is package %s", p.ImportPath, p.Name)
		}
		in.add(p)
	}
	key, err = in.key()
	return in, key, err
}

func (in inputs) add(p listedPackage) {
	if p.Standard {
		return // Go's version stands for these.
	}
	for _, name := range slices.Concat(p.GoFiles, p.SFiles, p.HFiles, p.EmbedFiles) {
		in.Files[p.ImportPath+"/"+name] = filepath.Join(p.Dir, name)
	}
	if p.Module.GoMod != "" {
		in.Files[p.Module.Path+"/go.mod"] = p.Module.GoMod
	}
}

func (in inputs) key() (string, error) {
	files := Files{}
	for name, path := range in.Files {
		content, err := os.ReadFile(path)
		if err != nil {
			return "", fmt.Errorf("read the client's source: %w", err)
		}
		files[name] = content
	}
	// The version rises when wasmpack changes, which is no input of the client.
	return cache.Key("packed-wasm", files, append([]string{"version 3"}, in.Settings...)...), nil
}

// remember keeps the list for findLastBuild, ignoring errors: without the list, the next build only needs Go.
func (in inputs) remember(c *cache.Cache, module, pkg string) {
	path, _ := c.Find(cache.Key("inputs", nil, module, pkg))
	if text, err := json.Marshal(in); err == nil {
		_ = os.WriteFile(path, text, 0o600)
	}
}

// findLastBuild finds a client without Go, if none of the files of its last build has changed.
func findLastBuild(c *cache.Cache, module, pkg string) (dir string, found bool) {
	path, _ := c.Find(cache.Key("inputs", nil, module, pkg))
	var in inputs
	if text, err := os.ReadFile(path); err != nil || json.Unmarshal(text, &in) != nil {
		return "", false
	}
	key, err := in.key()
	if err != nil {
		return "", false
	}
	return c.Find(key)
}
