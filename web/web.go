// Package web builds the playground or a game's own page, and the game's
// WebAssembly from its own module, and keeps the results in a cache keyed by
// what they were built from.
//
// The TypeScript beside it is the SDK, in sdk, and the pages, in playground, games, viewer and inspector.
package web

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"time"
)

// Options say what to build. Only Client is required.
type Options struct {
	// Client is the import path of the game's main package for js/wasm.
	Client string
	// Page is the folder of the game's own page, from the root of Module. Empty means the playground.
	Page string
	// Module is the folder with the game's go.mod. Empty means $GAIT_MODULE, or
	// else the first to hold Client of: Source, the module that the calling code
	// was built from, and one around the working directory.
	Module string
	// Source is the folder with Gait's go.mod. Empty means $GAIT_SOURCE, or else
	// the copy that this program was built from, one around the working
	// directory, or the one that Module requires.
	Source string
	// Cache is where results are kept. Empty means $GAIT_CACHE, or else "gait"
	// in the user's cache folder.
	Cache string
	// Progress, if set, is told when a slow step starts, and what it returns is
	// called when that step ends. Cached steps are not reported.
	Progress func(step string) (done func(error))
}

// Page is a page's files by name, held in memory so that later builds cannot disturb them.
type Page map[string][]byte

// Build returns the page, building what the cache lacks. That takes Go and
// Node; a cached page takes neither. Several processes may build at once.
func Build(ctx context.Context, opts Options) (Page, error) { return build(ctx, opts, true) }

// BuildClient returns only game.wasm, offline.wasm and wasm_exec.js, for a page of the game's own. It needs no Node.
func BuildClient(ctx context.Context, opts Options) (Page, error) { return build(ctx, opts, false) }

// BuildViewer returns the page of gait replay view. It runs no game, so it needs no Client.
func BuildViewer(ctx context.Context, opts Options) (Page, error) {
	source, err := namedSource(opts)
	if err == nil && source == "" {
		source, err = requiredSource(ctx, cmp.Or(opts.Module, os.Getenv("GAIT_MODULE"), "."))
	}
	if err != nil {
		return nil, err
	}
	c, err := openCache(opts.Cache, opts.Progress)
	if err != nil {
		return nil, err
	}
	scripts, err := buildScripts(ctx, c, filepath.Join(source, "web"), "viewer", nil)
	if err != nil {
		return nil, err
	}
	return readPage(scripts)
}

func build(ctx context.Context, opts Options, withPage bool) (Page, error) {
	source, module, err := locate(ctx, opts)
	if err != nil {
		return nil, err
	}
	c, err := openCache(opts.Cache, opts.Progress)
	if err != nil {
		return nil, err
	}
	var dirs []string
	// The page comes first because a missing Node should not cost a compile.
	if withPage {
		scripts, err := buildPage(ctx, c, filepath.Join(source, "web"), module, opts.Page)
		if err != nil {
			return nil, err
		}
		dirs = append(dirs, scripts)
	}
	client, err := buildClient(ctx, c, module, opts.Client)
	if err != nil {
		return nil, err
	}
	return readPage(append(dirs, client)...)
}

func readPage(dirs ...string) (Page, error) {
	page := Page{}
	for _, dir := range dirs {
		if err := page.addFolder(dir); err != nil {
			return nil, fmt.Errorf("read the built page: %w", err)
		}
	}
	return page, nil
}

func (p Page) addFolder(dir string) error {
	files, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	for _, file := range files {
		if p[file.Name()], err = os.ReadFile(filepath.Join(dir, file.Name())); err != nil {
			return err
		}
	}
	return nil
}

// Mount adds a route to mux for each file, with index.html at the root.
func (p Page) Mount(mux *http.ServeMux) {
	for name, content := range p {
		route := "GET /" + name
		if name == "index.html" {
			route = "GET /{$}"
		}
		tag := fmt.Sprintf(`"%x"`, sha256.Sum256(content))
		mux.HandleFunc(route, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Cache-Control", "no-cache")
			w.Header().Set("ETag", tag)
			http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(content))
		})
	}
}
