package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
)

const gaitModule = "github.com/gaitnet/gait"

var errNoSource = errors.New("cannot find Gait's source, which the page is built from: set GAIT_SOURCE to a checkout")

// locate returns the roots of Gait's source and of the game's module, which may be one.
func locate(ctx context.Context, opts Options) (source, module string, err error) {
	if opts.Client == "" {
		return "", "", errors.New("the game names no client: set Client to the import path of its main package for js/wasm")
	}
	if source, err = namedSource(opts); err != nil {
		return "", "", err
	}
	module, err = findModule(opts, source)
	switch {
	case source != "":
	case err != nil:
		err = errNoSource
	default:
		source, err = requiredSource(ctx, module)
	}
	return source, module, err
}

// namedSource returns the root of Gait's source if that is named or at hand, or else nothing.
func namedSource(opts Options) (string, error) {
	source := cmp.Or(opts.Source, os.Getenv("GAIT_SOURCE"))
	if source == "" {
		return findSource(), nil
	} else if !isSource(source) {
		return "", fmt.Errorf("%s is not a checkout of Gait: it lacks go.mod or web/playground", source)
	}
	return filepath.Abs(source)
}

// requiredSource returns the root of the copy of Gait that a module requires.
func requiredSource(ctx context.Context, module string) (string, error) {
	if source, _ := runGo(ctx, module, "list", "-m", "-f={{.Dir}}", gaitModule); source != "" {
		return source, nil
	}
	return "", errNoSource
}

// findSource returns the root of Gait's source, or nothing.
func findSource() string {
	// This file's path is relative after -trimpath, and stale if the checkout moved.
	if _, file, _, ok := runtime.Caller(0); ok && filepath.IsAbs(file) {
		if dir := filepath.Dir(filepath.Dir(file)); isSource(dir) {
			return dir
		}
	}
	dir, _ := os.Getwd()
	return enclosing(dir, isSource)
}

func isSource(dir string) bool {
	return exists(filepath.Join(dir, "go.mod")) && exists(filepath.Join(dir, "web", "playground", "index.html"))
}

// findModule returns the root of the module that holds the client.
func findModule(opts Options, source string) (string, error) {
	if dir := cmp.Or(opts.Module, os.Getenv("GAIT_MODULE")); dir != "" {
		if !exists(filepath.Join(dir, "go.mod")) {
			return "", fmt.Errorf("%s is not a Go module: it lacks go.mod", dir)
		}
		return filepath.Abs(dir)
	}
	working, _ := os.Getwd()
	for _, start := range append(append([]string{source}, callerFolders()...), working) {
		if dir := enclosing(start, func(dir string) bool { return holds(dir, opts.Client) }); dir != "" {
			return dir, nil
		}
	}
	return "", fmt.Errorf("cannot find the module that holds %s: run from within it, or set GAIT_MODULE to its folder", opts.Client)
}

// callerFolders returns where the calling code was compiled from. A game's main is among it.
func callerFolders() (dirs []string) {
	for depth := 0; ; depth++ {
		_, file, _, ok := runtime.Caller(depth)
		if !ok {
			return dirs
		}
		dirs = append(dirs, filepath.Dir(file))
	}
}

var moduleLine = regexp.MustCompile(`(?m)^\s*module\s+"?([^\s"]+)`)

// holds reports whether dir is the root of the module that a package is in.
func holds(dir, pkg string) bool {
	manifest, _ := os.ReadFile(filepath.Join(dir, "go.mod"))
	name := moduleLine.FindSubmatch(manifest)
	if name == nil {
		return false
	}
	within, ok := strings.CutPrefix(pkg+"/", string(name[1])+"/")
	folder := filepath.Join(dir, within)
	return ok && exists(folder) && enclosing(folder, func(dir string) bool { return exists(filepath.Join(dir, "go.mod")) }) == dir
}

// enclosing returns the nearest folder, from an absolute one upwards, that is wanted, or nothing.
func enclosing(dir string, wanted func(dir string) bool) string {
	for ; filepath.IsAbs(dir); dir = filepath.Dir(dir) {
		if wanted(dir) {
			return dir
		}
		if dir == filepath.Dir(dir) {
			break
		}
	}
	return ""
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
