package cli

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/gaitnet/gait/client"
	"github.com/gaitnet/gait/lab"
)

type labFlags struct {
	app                      App
	seed                     int64
	trace, record, report    string
	sweep, unchecked, asJSON bool
}

func labCommand(app App) *cobra.Command {
	flags := labFlags{app: app}
	cmd := &cobra.Command{
		Use:   "lab SCENARIO",
		Short: "Run a room and its players in virtual time, and measure how it feels",
		Long: `Run a scenario: a real room and real clients, over seeded links, in virtual
time. The same file always gives the same result.

The run fails if a player cannot play, the game's predicted code is not
deterministic, a body jumps over 2 m on a screen, or a limit under [expect]
is passed.`,
		Example: `  gait lab bad-link.toml
  gait lab bad-link.toml --seed 7 --trace run.jsonl --json
  gait lab bad-link.toml --sweep --report run.html`,
		Args: oneOperand,
		RunE: func(cmd *cobra.Command, args []string) error { return flags.run(cmd, args[0]) },
	}
	cmd.Flags().Int64Var(&flags.seed, "seed", 0, "use this seed, not the scenario's")
	cmd.Flags().StringVar(&flags.trace, "trace", "", "write every step, frame, correction and packet to this `file`, as JSON lines")
	cmd.Flags().StringVar(&flags.record, "record", "", "record the room to this `file`, for gait replay")
	cmd.Flags().StringVar(&flags.report, "report", "", "write paths, charts and corrections to this `file`, as one HTML page")
	cmd.Flags().BoolVar(&flags.sweep, "sweep", false, "also run it over a grid of latency and loss, and show where it begins to feel bad")
	cmd.Flags().BoolVar(&flags.unchecked, "unchecked", false, "skip the determinism check, which waits up to a second for the clock to change")
	cmd.Flags().BoolVar(&flags.asJSON, "json", false, "print the result as one JSON object")
	return cmd
}

func (f *labFlags) run(cmd *cobra.Command, path string) error {
	ctx := cmd.Context()
	scenario, err := readInterruptibly(ctx, func() (lab.Scenario, error) { return lab.ReadScenario(path, f.app.Room) })
	if err != nil {
		return err
	}
	if cmd.Flags().Changed("seed") {
		scenario.Seed = f.seed
	}
	options := lab.Options{Game: f.app.Game, Report: f.report != "", Unchecked: f.unchecked}
	if f.app.Bot != nil {
		options.Bot = func(player int) func(time.Duration, *client.Client) error { return f.app.Bot(player) }
	}
	if options.Levels, err = f.app.bakeLevels(roomMesh{meshFlags: meshFlags{level: &levelFlags{cmd: cmd}}}); err != nil {
		return err
	}
	var trace traceFile
	if f.trace != "" {
		options.Trace = trace.write
	}
	if err := errors.Join(checkOutput(f.report, path), checkOutput(f.trace, path), checkOutput(f.record, path)); err != nil {
		return usageError(err)
	}
	var result labResult
	l, err := untilInterrupted(ctx, func() (*lab.Lab, error) { return lab.New(scenario, options) })
	if err == nil && f.sweep {
		result.Sweep, err = untilInterrupted(ctx, func() (*lab.HeatMap, error) { return lab.RunSweep(ctx, scenario, options) })
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	} else if err != nil {
		return usageError(fmt.Errorf("%s: %w", path, err))
	}
	// Only a scenario that can run may replace an earlier trace.
	if err := trace.create(f.trace); err != nil {
		return usageError(err)
	}
	if f.record != "" && slices.ContainsFunc(scenario.At, func(a lab.Action) bool { return a.Do == "migrate" || a.Do == "crash" }) {
		cmd.PrintErrln("warning: a recording is of one room, so it will end where the room first migrates or crashes")
	}
	stopRecording, err := recordLab(l, f.record)
	if err != nil {
		return usageError(errors.Join(err, trace.close()))
	}
	if err := errors.Join(finishChecked(ctx, l), trace.close(), stopRecording()); err != nil {
		return err
	}

	result.Result = l.Result()
	text := result.String()
	if f.sweep {
		text += "\n" + result.Sweep.String()
	}
	var failure error
	if !result.OK {
		failure = errors.New("the run failed: " + strings.Join(result.Problems, "; "))
		result.Error = failure.Error()
	}
	if err := writeReport(f.report, l, filepath.Base(path), result.Sweep); err != nil {
		return errors.Join(err, failure)
	}
	return printReport(cmd, f.asJSON, result, text, failure)
}

type labResult struct {
	lab.Result
	Error string       `json:"error,omitempty"`
	Sweep *lab.HeatMap `json:"sweep,omitempty"`
}

// finishChecked runs to the end, and then on until the wall clock's second has changed, so that the determinism check catches code that reads the clock.
func finishChecked(ctx context.Context, l *lab.Lab) error {
	turn := time.Now().Truncate(time.Second).Add(time.Second)
	err := l.Finish(ctx)
	if err == nil {
		l.Linger(max(time.Until(turn), 0) + time.Millisecond)
	}
	return err
}
