package cli

import (
	"fmt"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/motor"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/level/load"
	"github.com/gaitnet/gait/move"
)

func levelCheckCommand() *cobra.Command {
	var flags levelFlags
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "check LEVEL",
		Short: "Read a level and say what was found",
		Long: `Read a .glb, .gltf or .obj level, a heightmap or a terrain's .toml as a room
would, and report its triangles, terrain, bounds, spawn points, platforms, parts,
prefabs, markers, bodies, size and hash.

A pattern matches a whole node name, in any case; * stands for any text and ?
for one character. The exit status is 1 if a character has nowhere to stand,
and 2 if the file cannot be read.`,
		Example: `  gait level check castle.glb
  gait level check castle.obj --scale 0.01 --up z
  gait level check island.png --terrain-height 600
  gait level check castle.glb --not-solid 'Grass*,Water' --json`,
		Args: oneOperand,
		RunE: func(cmd *cobra.Command, args []string) error {
			result, l, err := flags.read(args[0])
			if err != nil {
				return err
			}
			report, failure := untilInterrupted(cmd.Context(), func() (*levelReport, error) {
				report := newLevelReport(args[0], result, l)
				return report, report.addSpawns(result, l)
			})
			if report == nil {
				return failure
			}
			if failure != nil {
				report.OK, report.Error = false, failure.Error()
			}
			return printReport(cmd, asJSON, report, report.text(), failure)
		},
	}
	flags.register(cmd)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the report as one JSON object")
	return cmd
}

type levelReport struct {
	OK         bool            `json:"ok"`
	Error      string          `json:"error,omitempty"`
	File       string          `json:"file"`
	Format     string          `json:"format"`
	Triangles  int             `json:"triangles"`
	Solid      int             `json:"solid"`
	Degenerate int             `json:"degenerate"`
	Skipped    []levelSkipped  `json:"skipped"`
	Terrain    *levelTerrain   `json:"terrain,omitempty"`
	Min        levelPoint      `json:"min"`
	Max        levelPoint      `json:"max"`
	Spawns     []levelSpawn    `json:"spawns"`
	SpawnsFrom string          `json:"spawns_from"` // "nodes" or "floor"
	Platforms  []levelPlatform `json:"platforms"`
	Parts      []levelPiece    `json:"parts"`
	Prefabs    []levelPiece    `json:"prefabs"`
	Markers    []levelMarker   `json:"markers"`
	Bodies     []levelBody     `json:"bodies"`
	BakedBytes int             `json:"baked_bytes"`
	Chunks     int             `json:"chunks"` // 0 unless it streams
	Hash       string          `json:"hash"`
	Warnings   []string        `json:"warnings"`
}

type levelSkipped struct {
	Name      string `json:"name"`
	Reason    string `json:"reason"`
	Triangles int    `json:"triangles"`
}

type levelSpawn struct {
	Name string     `json:"name,omitempty"`
	Pos  levelPoint `json:"pos"`
	Yaw  float64    `json:"yaw"` // degrees
}

type levelPoint [3]float64

func newLevelPoint(v geom.Vec3) levelPoint { return levelPoint{v.X, v.Y, v.Z} }

// String rounds to a centimetre, and never shows -0.
func (p levelPoint) String() string {
	for i, v := range p {
		if math.Abs(v) < 0.005 {
			p[i] = 0
		}
	}
	return fmt.Sprintf("(%.2f, %.2f, %.2f)", p[0], p[1], p[2])
}

func newLevelReport(path string, result *load.Result, l *level.Level) *levelReport {
	r := &levelReport{
		OK: true, File: path, Format: result.Format,
		Triangles: result.Triangles, Solid: l.TriangleCount(), Degenerate: result.Degenerate,
		Platforms: convert(l.Platforms(), newLevelPlatform), Markers: convert(l.Markers(), newLevelMarker), Bodies: convert(l.Bodies(), newLevelBody),
		Parts: newLevelPieces(l, false), Prefabs: newLevelPieces(l, true),
		Terrain: newLevelTerrain(result.Source.Terrain),
		Min:     newLevelPoint(result.Bounds.Min), Max: newLevelPoint(result.Bounds.Max),
		BakedBytes: l.Size(), Chunks: len(l.Chunks()), Hash: l.Hash().String(),
		Skipped: convert(result.Skipped, func(s load.Skipped) levelSkipped { return levelSkipped(s) }),
		// Scripts get an empty list, never null.
		Spawns: []levelSpawn{}, Warnings: append([]string{}, result.Warnings...),
	}
	for _, p := range r.Platforms {
		r.Solid += p.Triangles
	}
	for _, p := range l.Pieces() {
		r.Solid += p.Shape.TriangleCount()
	}
	return r
}

// addSpawns lists where a character of the default size would appear, and
// fails if there is nowhere.
func (r *levelReport) addSpawns(result *load.Result, l *level.Level) error {
	params := move.DefaultParams()
	controller, err := motor.NewController(l, params, 60)
	if err != nil {
		return err
	}
	r.SpawnsFrom = "floor"
	usable := 0
	spawns, doubt := controller.Spawns()
	if doubt != "" {
		r.Warnings = append(r.Warnings, doubt)
	}
	for i, s := range spawns {
		spawn := levelSpawn{Pos: newLevelPoint(s.Pos), Yaw: geom.Degrees(s.Yaw)}
		if i < len(result.SpawnNames) {
			r.SpawnsFrom, spawn.Name = "nodes", result.SpawnNames[i]
		}
		r.Spawns = append(r.Spawns, spawn)

		state := controller.Place(s.Pos, s.Yaw)
		body := level.Capsule{Feet: state.Pos, Radius: params.Radius, Height: params.Height}
		if state.Grounded || overFloor(l, body) {
			usable++
		} else {
			r.Warnings = append(r.Warnings, fmt.Sprintf("spawn %.40q at %v has no floor under it", spawn.Name, spawn.Pos))
		}
	}
	switch {
	case usable > 0:
		return nil
	case r.SpawnsFrom == "nodes":
		return fmt.Errorf("%s: no spawn has a floor under it; move them, or check --up and which nodes are solid", r.File)
	}
	return fmt.Errorf("%s: a character has nowhere to stand; check --up, --scale and which nodes are solid", r.File)
}

func (r *levelReport) text() string {
	var b strings.Builder
	row := func(label, format string, args ...any) {
		fmt.Fprintf(&b, "%-10s %s\n", label, fmt.Sprintf(format, args...))
	}
	// list prints the first few of count lines under the row before.
	list := func(count int, line func(i int) string) {
		const shown = 8
		for i := range min(count, shown) {
			row("", "  %s", line(i))
		}
		if count > shown {
			row("", "  and %d more, which --json lists", count-shown)
		}
	}
	row("file", "%s (%s)", r.File, r.Format)
	row("triangles", "%d: %d solid, %d with no area, %d not solid", r.Triangles, r.Solid, r.Degenerate, r.Triangles-r.Solid-r.Degenerate)
	list(len(r.Skipped), func(i int) string {
		return fmt.Sprintf("%q: %d (%s)", r.Skipped[i].Name, r.Skipped[i].Triangles, r.Skipped[i].Reason)
	})
	if r.Terrain != nil {
		row("terrain", "%v", r.Terrain)
	}
	row("bounds", "%v to %v", r.Min, r.Max)
	row("size", "%.2f by %.2f m, %.2f m high", r.Max[0]-r.Min[0], r.Max[2]-r.Min[2], r.Max[1]-r.Min[1])
	if r.SpawnsFrom == "nodes" {
		row("spawns", "%d named", len(r.Spawns))
		list(len(r.Spawns), func(i int) string {
			return fmt.Sprintf("%q at %v, yaw %d°", r.Spawns[i].Name, r.Spawns[i].Pos, int(math.Round(r.Spawns[i].Yaw)))
		})
	} else {
		row("spawns", "%d found on open floor", len(r.Spawns))
	}
	row("platforms", "%d", len(r.Platforms))
	list(len(r.Platforms), func(i int) string { return r.Platforms[i].String() })
	if len(r.Parts)+len(r.Prefabs) > 0 {
		row("parts", "%d", len(r.Parts))
		list(len(r.Parts), func(i int) string { return r.Parts[i].String() })
		row("prefabs", "%d", len(r.Prefabs))
		list(len(r.Prefabs), func(i int) string { return r.Prefabs[i].String() })
	}
	row("markers", "%d", len(r.Markers))
	list(len(r.Markers), func(i int) string { return r.Markers[i].String() })
	row("bodies", "%d", len(r.Bodies))
	list(len(r.Bodies), func(i int) string { return r.Bodies[i].String() })
	row("baked", "%d bytes", r.BakedBytes)
	if r.Chunks > 0 {
		row("chunks", "%d, of which a client fetches those near it", r.Chunks)
	}
	row("hash", "%s", r.Hash)
	for _, warning := range r.Warnings {
		row("warning", "%s", warning)
	}
	return b.String()
}
