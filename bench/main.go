//go:build linux

// Command bench measures Gait's server beside Colyseus and a bare socket loop. See README.md.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/gaitnet/gait/bench/internal/results"
	"github.com/gaitnet/gait/bench/internal/workload"
)

func main() {
	log.SetFlags(0)
	playRoleIfChild()
	o, err := parseOptions(os.Args[1:])
	if errors.Is(err, flag.ErrHelp) {
		return
	}
	if err == nil {
		err = run(o)
	}
	if err != nil {
		log.Fatal("bench: ", err)
	}
}

func run(o options) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	runs, err := results.Load(o.earlier...)
	if err != nil {
		return err
	}
	root, err := moduleRoot(ctx)
	if err != nil {
		return err
	}
	if len(o.parts) > 0 {
		b := &bench{options: o, runs: runs, earlier: len(runs), began: time.Now()}
		if err := b.prepare(ctx, root); err != nil {
			return err
		}
		log.Print("Raw results go to ", b.out)
		if err := b.measureAll(ctx); err != nil {
			return err
		}
		runs = b.runs
	}
	if len(runs) == 0 {
		return errors.New("nothing was measured, and no file of results was given")
	}
	fmt.Print("\n", runs.Markdown(""))
	// Profiling costs the server CPU.
	if o.noDocs || o.profiles != "" {
		return nil
	}
	page := filepath.Join(root, "docs", "performance.md")
	log.Print("\nWriting ", page)
	return runs.WriteInto(page)
}

// prepare finds the programs and makes the folders that the runs need.
func (b *bench) prepare(ctx context.Context, root string) (err error) {
	if b.rig.self, err = os.Executable(); err != nil {
		return err
	}
	if slices.Contains(b.servers, workload.Colyseus) {
		b.rig.scripts = filepath.Join(root, "bench", "colyseus")
		if b.rig.node, err = findNode(ctx, b.rig.node); err != nil {
			return err
		}
		if err := installColyseus(ctx, b.rig.node, b.rig.scripts); err != nil {
			return err
		}
	}
	b.machine = describeMachine(ctx, b.rig)
	if b.out == "" {
		cache, err := cacheDir()
		if err != nil {
			return err
		}
		b.out = filepath.Join(cache, time.Now().Format("20060102-150405")+".json")
	}
	if b.profiles != "" {
		if err := os.MkdirAll(b.profiles, 0o755); err != nil {
			return err
		}
	}
	return os.MkdirAll(filepath.Dir(b.out), 0o755)
}
