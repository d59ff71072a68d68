package web

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	esbuild "github.com/evanw/esbuild/pkg/api"
)

// ownPage is where a game's own page is put among Gait's TypeScript, whose tsconfig.json resolves its imports.
const ownPage = "games/_page"

// buildPage bundles the page in a folder of a module, or with none, the playground.
func buildPage(ctx context.Context, c *cache, webDir, module, folder string) (string, error) {
	if folder == "" {
		return buildScripts(ctx, c, webDir, "playground", nil)
	}
	dir := filepath.Join(module, filepath.FromSlash(folder))
	for _, name := range []string{"index.html", "main.ts", "style.css"} {
		if !exists(filepath.Join(dir, name)) {
			return "", fmt.Errorf("the game's page in %s lacks %s", dir, name)
		}
	}
	files, err := readSources(dir, func(path string) bool { return !strings.HasSuffix(path, ".go") })
	if err != nil {
		return "", err
	}
	for i := range files {
		files[i].path = ownPage + "/" + files[i].path
	}
	return buildScripts(ctx, c, webDir, ownPage, files)
}

// buildScripts bundles the page in a folder of webDir, to which some files are added.
func buildScripts(ctx context.Context, c *cache, webDir, page string, added []sourceFile) (string, error) {
	// This package's Go is in the key because it holds the bundler's settings.
	files, err := readSources(webDir, func(path string) bool { return !strings.HasSuffix(path, "_test.go") })
	if err != nil {
		return "", err
	}
	files = append(files, added...)
	key := cacheKey("page", files, page)
	if dir, found := c.find(key); found {
		return dir, nil
	}
	packages, err := installPackages(ctx, c, files)
	if err != nil {
		return "", err
	}
	return c.ensure(key, "Bundling the page", func(out string) error {
		// There it resolves to the locked packages, never to the checkout's own node_modules.
		return inCopy(packages, files, func(stage string) error { return bundle(stage, page, out) })
	})
}

func installPackages(ctx context.Context, c *cache, files []sourceFile) (string, error) {
	manifests := slices.DeleteFunc(slices.Clone(files), func(file sourceFile) bool {
		return file.path != "package.json" && file.path != "package-lock.json"
	})
	return c.ensure(cacheKey("packages", manifests), "Installing the page's npm packages", func(out string) error {
		if _, err := exec.LookPath("npm"); err != nil {
			return errors.New("building the page needs Node.js, and npm is not on the PATH: install it from https://nodejs.org")
		}
		if err := writeSources(out, manifests); err != nil {
			return err
		}
		_, err := run(exec.CommandContext(ctx, "npm", "ci", "--omit=dev", "--ignore-scripts", "--no-audit", "--no-fund"), out)
		return err
	})
}

func bundle(dir, page, out string) error {
	result := esbuild.Build(esbuild.BuildOptions{
		AbsWorkingDir:     dir,
		EntryPoints:       []string{page + "/index.html", page + "/main.ts", page + "/style.css"},
		Loader:            map[string]esbuild.Loader{".html": esbuild.LoaderCopy},
		Outdir:            out,
		Write:             true,
		Bundle:            true,
		Format:            esbuild.FormatESModule,
		Target:            esbuild.ES2022,
		MinifyWhitespace:  true,
		MinifyIdentifiers: true,
		MinifySyntax:      true,
		Sourcemap:         esbuild.SourceMapLinked,
	})
	if len(result.Errors) > 0 {
		messages := esbuild.FormatMessages(result.Errors, esbuild.FormatMessagesOptions{Kind: esbuild.ErrorMessage})
		return fmt.Errorf("bundle the page:\n%s", strings.TrimSpace(strings.Join(messages, "")))
	}
	return nil
}

// run runs cmd in dir and returns its output. An error includes what it complained of.
func run(cmd *exec.Cmd, dir string) (string, error) {
	var complaints bytes.Buffer
	cmd.Dir, cmd.Stderr = dir, &complaints
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s %s: %w\n%s", cmd.Args[0], cmd.Args[1], err, bytes.TrimSpace(complaints.Bytes()))
	}
	return strings.TrimSpace(string(out)), nil
}
