package web

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// sourceFile is an input of a build, with its slash-separated path.
type sourceFile struct {
	path    string
	content []byte
}

// readSources reads the files under root that wanted accepts, in a fixed order.
func readSources(root string, wanted func(path string) bool) ([]sourceFile, error) {
	var files []sourceFile
	tree := os.DirFS(root)
	err := fs.WalkDir(tree, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == "." {
			return err
		}
		name := entry.Name()
		ignored := name[0] == '.' || name == "node_modules" || name == "testdata"
		if entry.IsDir() && ignored {
			return fs.SkipDir
		}
		if entry.IsDir() || ignored || !wanted(path) {
			return nil
		}
		content, err := fs.ReadFile(tree, path)
		files = append(files, sourceFile{path, content})
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("read the source in %s: %w", root, err)
	}
	return files, nil
}

func writeSources(root string, files []sourceFile) error {
	for _, file := range files {
		path := filepath.Join(root, filepath.FromSlash(file.path))
		if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
			return err
		}
		if err := os.WriteFile(path, file.content, 0o600); err != nil {
			return err
		}
	}
	return nil
}

// inCopy runs a build in a temporary copy of its files, so that an edit made
// meanwhile cannot be cached under the key of what was read.
func inCopy(parent string, files []sourceFile, build func(dir string) error) error {
	dir, err := os.MkdirTemp(parent, "source")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	if err := writeSources(dir, files); err != nil {
		return err
	}
	return build(dir)
}

// cacheKey names a build after its files and whatever else changes its result.
func cacheKey(kind string, files []sourceFile, settings ...string) string {
	digest := sha256.New()
	for _, file := range files {
		_, _ = fmt.Fprintf(digest, "%q %d %s", file.path, len(file.content), file.content)
	}
	_, _ = digest.Write([]byte(strings.Join(settings, "\x00")))
	return fmt.Sprintf("%s-%x", kind, digest.Sum(nil)[:12])
}
