package cli

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/replay"
)

func replayCommand(g *games) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "replay",
		Short:   "Check or watch a recording",
		Long:    `Recordings come from "gait serve --record" and "gait lab --record".`,
		Example: "  gait replay verify match.gaitplay\n  gait replay view match.gaitplay",
	}
	cmd.AddCommand(verifyCommand(g), viewCommand(g))
	return cmd
}

// verifyReport is what came of running a recording again.
type verifyReport struct {
	OK        bool   `json:"ok"`
	Ticks     int64  `json:"ticks"`
	StateHash string `json:"state_hash"`
	// Complete is false for a file that is cut short or damaged.
	Complete   bool               `json:"complete"`
	Divergence *replay.Divergence `json:"divergence,omitempty"`
	Error      string             `json:"error,omitempty"`
}

func verifyCommand(g *games) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "verify RECORDING",
		Short: "Run a recording again, and compare every tick",
		Long: `Verify runs a recording on this build of the game, and compares each tick's state with the hash that was
recorded. If they differ, it names the first tick and field. A file that is cut short is checked as far as it goes.`,
		Example: "  gait replay verify match.gaitplay",
		Args:    oneOperand,
		RunE: func(cmd *cobra.Command, args []string) error {
			rec, err := openRecording(cmd, args[0])
			if err != nil {
				return err
			}
			player, err := readInterruptibly(cmd.Context(), func() (*replay.Playback, error) { return rec.Play(g.forRecording(rec).Game) })
			if err != nil {
				return fmt.Errorf("%s: %w", args[0], err)
			}
			report, err := untilInterrupted(cmd.Context(), func() (verifyReport, error) { return verify(rec, player) })
			if cmd.Context().Err() != nil {
				return context.Cause(cmd.Context())
			}
			text := fmt.Sprintf("%d ticks (%.1f s) replay as recorded, to state hash %s\n", report.Ticks, float64(report.Ticks)/float64(rec.TickHz), report.StateHash)
			if panicked, ok := errors.AsType[*replay.Panic](err); ok {
				cmd.PrintErrln(panicked.Stack)
			}
			if err != nil {
				text = ""
			}
			return printReport(cmd, asJSON, report, text, err)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object")
	return cmd
}

// openRecording warns if the recording ends early.
func openRecording(cmd *cobra.Command, path string) (*replay.Recording, error) {
	rec, err := readInterruptibly(cmd.Context(), func() (*replay.Recording, error) { return replay.Open(path) })
	if err == nil && rec.Incomplete != nil {
		cmd.PrintErrf("warning: %s: %v. It is whole up to tick %d.\n", path, rec.Incomplete, rec.Last)
	}
	return rec, err
}

func verify(rec *replay.Recording, player *replay.Playback) (verifyReport, error) {
	err := player.Verify()
	report := verifyReport{Ticks: int64(min(player.Room().Now(), rec.Last) - rec.First), Complete: rec.Incomplete == nil}
	if errors.As(err, &report.Divergence) {
		report.Ticks = int64(report.Divergence.Tick - rec.First)
	} else if err == nil {
		report.StateHash = player.Room().StateHash()
	}
	if err == nil && errors.Is(rec.Incomplete, replay.ErrDamaged) {
		err = rec.Incomplete
	}
	report.OK = err == nil
	if !report.OK {
		report.Error = err.Error()
	}
	return report, err
}

// recordLab records a lab to a file, unless the path is empty.
func recordLab(l *lab.Lab, path string) (stop func() error, err error) {
	if path == "" {
		return func() error { return nil }, nil
	}
	file, err := os.Create(path)
	if err != nil {
		return nil, err
	}
	l.Record(file)
	return func() error { return errors.Join(l.StopRecording(), file.Close()) }, nil
}
