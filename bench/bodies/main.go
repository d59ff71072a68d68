// Command bodies times Gait's rigid-body solver, native and as WebAssembly, beside Rapier's deterministic build in Node.
//
//	go run ./bench/bodies
//
// The engines take turns at the same scenes. Every run of a scene is the same, so each step counts at its
// quickest, which leaves out compilers and other programs. It needs Node and npm.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

func main() {
	rounds := flag.Int("rounds", 7, "how many times each engine runs each scene")
	child := flag.Bool("serve", false, "run the scenes on standard input (the benchmark starts itself with this)")
	flag.Parse()
	var err error
	if *child {
		err = serve(os.Stdin, os.Stdout)
	} else {
		err = compare(max(*rounds, 1))
	}
	if err != nil {
		log.Fatal(err)
	}
}

func compare(rounds int) error {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	scratch, err := os.MkdirTemp("", "gait-bodies")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	engines, err := startEngines(ctx, scratch)
	if err != nil {
		return err
	}
	fmt.Println("| Microseconds a step | Rapier | Gait | Ratio | Gait as wasm | Ratio | Mean height, Rapier and Gait |\n|---|---|---|---|---|---|---|")
	for _, s := range scenes() {
		best := make([]result, len(engines))
		for range rounds {
			for i, e := range engines {
				if err := e.improve(&best[i], &s); err != nil {
					return fmt.Errorf("%s: %w", s.Name, err)
				}
			}
		}
		if best[1].Height != best[2].Height {
			return fmt.Errorf("%s: Gait's native and WebAssembly builds differ", s.Name)
		}
		rapier, native, wasm := mean(best[0].Micros), mean(best[1].Micros), mean(best[2].Micros)
		fmt.Printf("| %s | %.1f | %.1f | %.2f | %.1f | %.2f | %.2f m, %.2f m |\n", s.Name, rapier, native, native/rapier, wasm, wasm/rapier, best[0].Height, best[1].Height)
	}
	return nil
}

func mean(values []float64) (sum float64) {
	for _, x := range values {
		sum += x / float64(len(values))
	}
	return sum
}

// engine is a process that runs scenes.
type engine struct {
	in  io.Writer
	out *json.Decoder
}

// improve runs a scene, and keeps the least time for each step.
func (e engine) improve(best *result, s *scene) error {
	var r result
	if err := errors.Join(json.NewEncoder(e.in).Encode(s), e.out.Decode(&r)); err != nil {
		return err
	}
	for i, micros := range best.Micros {
		r.Micros[i] = min(r.Micros[i], micros)
	}
	*best = r
	return nil
}

// startEngines starts Rapier, Gait, and Gait as WebAssembly.
func startEngines(ctx context.Context, scratch string) (engines []engine, err error) {
	dir, dirErr := exec.CommandContext(ctx, "go", "list", "-f", "{{.Dir}}", "github.com/gaitnet/gait/bench/bodies").Output()
	goroot, rootErr := exec.CommandContext(ctx, "go", "env", "GOROOT").Output()
	self, selfErr := os.Executable()
	if err := errors.Join(dirErr, rootErr, selfErr); err != nil {
		return nil, fmt.Errorf("run this in a clone of Gait: %w", err)
	}
	command := func(program string, args ...string) *exec.Cmd {
		cmd := exec.CommandContext(ctx, program, args...)
		cmd.Dir, cmd.Stderr = strings.TrimSpace(string(dir)), os.Stderr
		return cmd
	}
	wasm := filepath.Join(scratch, "bodies.wasm")
	build := command("go", "build", "-o", wasm)
	build.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	if err := errors.Join(build.Run(), command("npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline").Run()); err != nil {
		return nil, err
	}
	loader := filepath.Join(strings.TrimSpace(string(goroot)), "lib", "wasm", "wasm_exec_node.js")
	for _, cmd := range []*exec.Cmd{command("node", "rapier.mjs"), command(self, "-serve"), command("node", loader, wasm, "-serve")} {
		in, inErr := cmd.StdinPipe()
		out, outErr := cmd.StdoutPipe()
		if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
			return nil, err
		}
		engines = append(engines, engine{in, json.NewDecoder(out)})
	}
	return engines, nil
}
