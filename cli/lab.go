package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gaitnet/gait/lab"
)

type labFlags struct {
	app    App
	seed   int64
	trace  string
	record string
	asJSON bool
}

func labCommand(app App) *cobra.Command {
	flags := labFlags{app: app}
	cmd := &cobra.Command{
		Use:   "lab SCENARIO.toml",
		Short: "Run a room and its players in virtual time, and measure how it feels",
		Long: `Run a scenario: a real room and real clients, over seeded links, in virtual
time. The same file always gives the same result.`,
		Example: `  gait lab examples/scenarios/bad-link.toml
  gait lab examples/scenarios/bad-link.toml --seed 7 --trace run.jsonl --json`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return flags.run(cmd, args[0]) },
	}
	cmd.Flags().Int64Var(&flags.seed, "seed", 0, "use this seed, not the scenario's")
	cmd.Flags().StringVar(&flags.trace, "trace", "", "write every step, frame, correction and packet to this `file`, as JSON lines")
	cmd.Flags().StringVar(&flags.record, "record", "", "record the room to this `file`, for gait replay")
	cmd.Flags().BoolVar(&flags.asJSON, "json", false, "print the result as one JSON object")
	return cmd
}

func (f *labFlags) run(cmd *cobra.Command, path string) error {
	scenario, err := lab.ReadScenario(path)
	if err != nil {
		return usageError(err)
	}
	if cmd.Flags().Changed("seed") {
		scenario.Seed = f.seed
	}
	options := lab.Options{Game: f.app.Game}
	var trace traceFile
	if f.trace != "" {
		options.Trace = trace.write
	}
	l, err := newLab(cmd.Context(), scenario, options)
	if err := cmd.Context().Err(); err != nil {
		return err
	}
	if err != nil {
		return usageError(fmt.Errorf("%s: %w", path, err))
	}
	// Only a scenario that can run may replace an earlier trace.
	if err := trace.create(f.trace); err != nil {
		return usageError(err)
	}
	stopRecording, err := recordLab(l, f.record)
	if err != nil {
		return usageError(errors.Join(err, trace.close()))
	}
	// A second at a time, so that an interrupt is heard.
	for t := 0.0; t < scenario.Seconds && cmd.Context().Err() == nil; {
		t = min(t+1, scenario.Seconds)
		l.RunUntil(t)
	}
	if err := errors.Join(trace.close(), stopRecording(), cmd.Context().Err()); err != nil {
		return err
	}

	result := l.Result()
	var failure error
	if !result.OK {
		failure = errors.New("the run failed: " + strings.Join(result.Problems, "; "))
	}
	return printReport(cmd, f.asJSON, result, result.String(), failure)
}

// newLab is lab.New, but hears an interrupt while a large level's navmesh is baked.
func newLab(ctx context.Context, s lab.Scenario, o lab.Options) (*lab.Lab, error) {
	var l *lab.Lab
	done := make(chan error, 1)
	go func() {
		var err error
		l, err = lab.New(s, o)
		done <- err
	}()
	select {
	case err := <-done:
		return l, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// traceFile writes rows as JSON lines. With no path it does nothing.
type traceFile struct {
	file   *os.File
	buffer *bufio.Writer
}

func (t *traceFile) create(path string) (err error) {
	if path == "" {
		return nil
	}
	t.file, err = os.Create(path)
	t.buffer = bufio.NewWriterSize(t.file, 1<<16)
	return err
}

func (t *traceFile) write(r lab.Row) {
	_, _ = t.buffer.Write(append(r.AppendJSON(t.buffer.AvailableBuffer()), '\n')) // an error sticks until close
}

func (t *traceFile) close() error {
	if t.file == nil {
		return nil
	}
	return errors.Join(t.buffer.Flush(), t.file.Close())
}
