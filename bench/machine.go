//go:build linux

package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
)

func cacheDir() (string, error) {
	dir, err := os.UserCacheDir()
	return filepath.Join(dir, "gait-bench"), err
}

func moduleRoot(ctx context.Context) (string, error) {
	root := output(ctx, "go", "list", "-m", "-f", "{{.Dir}}", "github.com/gaitnet/gait")
	if root == "" {
		return "", errors.New("run this in a clone of Gait")
	}
	return root, nil
}

// output returns what a program prints, or nothing if it fails.
func output(ctx context.Context, program string, args ...string) string {
	out, _ := exec.CommandContext(ctx, program, args...).Output()
	return strings.TrimSpace(string(out))
}

// describeMachine names the hardware and the versions that are measured.
func describeMachine(ctx context.Context, r rig) string {
	processor := runtime.GOARCH
	info, _ := os.ReadFile("/proc/cpuinfo")
	if model := regexp.MustCompile(`model name\s*: (.+)`).FindSubmatch(info); model != nil {
		processor = string(model[1])
	}
	text := fmt.Sprintf("%s, %d cores, Linux, Go %s", processor, runtime.NumCPU(), strings.TrimPrefix(runtime.Version(), "go"))
	if r.scripts == "" {
		return text
	}
	var core struct{ Version string }
	manifest, _ := os.ReadFile(filepath.Join(r.scripts, "node_modules", "@colyseus", "core", "package.json"))
	_ = json.Unmarshal(manifest, &core) // Without it, the first run fails and says so.
	return fmt.Sprintf("%s, Node %s, Colyseus %s", text, strings.TrimPrefix(output(ctx, r.node, "--version"), "v"), core.Version)
}
