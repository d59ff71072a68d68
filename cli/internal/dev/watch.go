package dev

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/fsnotify/fsnotify"

	"github.com/gaitnet/gait/internal/tools/build/page"
)

var (
	goSource   = regexp.MustCompile(`(\.go|\bgo\.(mod|sum|work))$`)
	pageSource = regexp.MustCompile(`\.([cm]?[jt]sx?|css|html|json)$`)
	levelFile  = regexp.MustCompile(`(?i)\.(obj|gltf|glb|bin|r16|raw|toml)$`)
	// skipped are hidden files, other people's packages, tests, and editors' drafts.
	skipped = regexp.MustCompile(`^([.#].*|node_modules|testdata|.*_test\.go|.*~)$`)
)

// watcher finds changes to the files of a module that a build may read. A log or a recording is none of those.
type watcher struct {
	*fsnotify.Watcher
	root string
	// All of the page's folder counts, as does any file that Go embeds.
	page     string
	embedded []string
	// known has every file and folder, since one event stands for all that was in a folder that has gone.
	known map[string]bool
}

func newWatcher(root string) (*watcher, error) {
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, fmt.Errorf("watch the game's files: %w", err)
	}
	w := &watcher{Watcher: events, root: root, known: map[string]bool{}}
	if _, err := w.rescan(root); err != nil {
		return nil, errors.Join(err, w.Close())
	}
	return w, nil
}

func (w *watcher) watchPage(folder string) {
	w.page = filepath.Join(w.root, folder) + string(filepath.Separator)
}

// watchEmbedded takes go:embed's patterns, each after its package's folder and a tab.
func (w *watcher) watchEmbedded(patterns []string) {
	w.embedded = nil
	for _, line := range patterns {
		dir, pattern, _ := strings.Cut(line, "\t")
		if within, err := filepath.Rel(w.root, dir); err == nil {
			w.embedded = append(w.embedded, filepath.Join(within, strings.TrimPrefix(pattern, "all:")))
		}
	}
}

// embeds reports whether a pattern fits a file, or a folder that it is in.
func (w *watcher) embeds(path string) bool {
	for within, _ := filepath.Rel(w.root, path); within != filepath.Dir(within); within = filepath.Dir(within) {
		for _, pattern := range w.embedded {
			if fits, _ := filepath.Match(pattern, within); fits {
				return true
			}
		}
	}
	return false
}

func (w *watcher) forGo(path string) bool { return goSource.MatchString(path) || w.embeds(path) }

func (w *watcher) onlyForPage(path string) bool {
	mayBeImported := pageSource.MatchString(path) || page.IsAsset(path) && !isLevel(path)
	return !w.forGo(path) && (mayBeImported || w.page != "" && strings.HasPrefix(path, w.page))
}

// levelOnDisk reports whether a file may be a level that changes while the binary stays the same.
func (w *watcher) levelOnDisk(path string) bool {
	return isLevel(path) && !w.embeds(path)
}

// isLevel takes a PNG for a heightmap if it has 16 bits a sample, which a page's pictures hardly ever do.
func isLevel(path string) bool {
	if !strings.EqualFold(filepath.Ext(path), ".png") {
		return levelFile.MatchString(path)
	}
	const depthAt = 24
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	var head [depthAt + 1]byte
	_, _ = io.ReadFull(f, head[:]) // A short file leaves the depth at 0.
	return head[depthAt] == 16
}

// changes returns the files that an event wrote, added or removed, of those that a build may read.
func (w *watcher) changes(event fsnotify.Event) ([]string, error) {
	path := filepath.Clean(event.Name)
	switch {
	case event.Op == fsnotify.Chmod || skipped.MatchString(filepath.Base(path)):
		return nil, nil
	case event.Op == fsnotify.Write:
		return slices.DeleteFunc([]string{path}, w.ignores), nil
	}
	return w.rescan(path)
}

// rescan watches what is now at a path and below it, in place of what was. It returns the files of both that a build may read.
func (w *watcher) rescan(top string) (changed []string, _ error) {
	for path := range w.known {
		if path == top || strings.HasPrefix(path, top+string(filepath.Separator)) {
			_ = w.Remove(path) // It may have no watch of its own.
			delete(w.known, path)
			changed = append(changed, path)
		}
	}
	if top == w.root {
		top += string(filepath.Separator) // This lets the root be a symbolic link.
	}
	err := filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		path = filepath.Clean(path)
		switch {
		case err != nil: // What cannot be read has gone, as far as a build can tell.
			return nil
		case path != w.root && skipped.MatchString(entry.Name()):
			if entry.IsDir() {
				return fs.SkipDir
			}
			return nil
		}
		w.known[path], changed = true, append(changed, path)
		if !w.needsWatch(path, entry) {
			return nil
		}
		if err := w.Add(path); err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) {
			return fmt.Errorf("watch %s, for which the system's limit on watched files may need raising: %w", path, err)
		}
		return nil
	})
	return slices.DeleteFunc(changed, w.ignores), err
}

// needsWatch is true of a folder, whose watch covers the files in it, and of a link that leads somewhere. The exception is
// a link to one of the module's folders: the system has one watch for both, so the link would take the folder's events.
func (w *watcher) needsWatch(path string, entry fs.DirEntry) bool {
	if entry.Type() != fs.ModeSymlink {
		return entry.IsDir()
	}
	info, err := os.Stat(path)
	if err != nil || !info.IsDir() {
		return err == nil
	}
	root, _ := filepath.EvalSymlinks(w.root)
	target, _ := filepath.EvalSymlinks(path)
	within, _ := filepath.Rel(root, target)
	return !filepath.IsLocal(within)
}

func (w *watcher) ignores(path string) bool {
	return !w.forGo(path) && !w.onlyForPage(path) && !w.levelOnDisk(path)
}
