package wasm

import (
	"bytes"
	"slices"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/client"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/internal/tools/binding"
	"github.com/gaitnet/gait/move"
)

// news gathers what has happened since the last update.
type news struct {
	Outgoing    [][]byte
	Notices     []notice
	Glides      []glide
	Results     []result
	Corrections []correction
	Movements   []movement
	// Errors are for the SDK to report as uncaught.
	Errors []string
}

func (n *news) sent(packet []byte) { n.Outgoing = append(n.Outgoing, bytes.Clone(packet)) }

type notice struct {
	Kind   binding.NoticeKind
	Entity int64
	Name   declared
	Value  any
	// Sound is nil unless it is an event with a place.
	Sound *sound
}

type sound struct {
	Pos  geom.Vec3
	Cell float64
}

func (n *news) notify(from binding.Notice) {
	added := notice{Kind: from.Kind, Entity: from.Entity, Name: refer(from.About)}
	if from.HasValue() {
		added.Value = from.About.Schema.Value(from.Value, from.Value, 0)
	}
	if from.Sound.Placed {
		added.Sound = &sound{from.Sound.Pos, from.Sound.Cell}
	}
	n.Notices = append(n.Notices, added)
}

// glide is this frame's value of an interpolated trait that is between two snapshots.
type glide struct {
	Entity int64
	Name   declared
	Value  any
}

func (n *news) findGlides(g *binding.Game, guest world.Guest) {
	for _, d := range g.All {
		if d.Kind != binding.Trait || !g.Rules.Traits[d.Index].Interpolated {
			continue
		}
		for entity := range guest.Entities() {
			from, to, fraction := d.Read(guest, entity)
			// The samples of a value that has not changed share one row, which saves comparing them.
			if len(from) > 0 && &from[0] != &to[0] && !slices.Equal(from, to) {
				n.Glides = append(n.Glides, glide{entity, refer(d), d.Schema.Value(from, to, fraction)})
			}
		}
	}
}

// result answers the command that was sent with the same ID.
type result struct {
	ID      int
	Reply   any
	Refusal gait.Refusal
	Detail  string
}

// fieldValue is a plain number, bool or string.
type fieldValue any

type difference struct {
	Trait, Field      string
	Predicted, Actual fieldValue
}

type correction struct {
	Tick   gait.Tick
	Error  float64
	Cause  client.Cause
	Text   string
	First  gait.Tick
	Exact  bool
	Fields []difference
	Reason *client.CorrectionReason
	Also   []client.CorrectionReason
}

func (n *news) corrected(c client.Correction) {
	var fields []difference
	for _, d := range c.Fields {
		fields = append(fields, difference{d.Trait, d.Field, d.Predicted, d.Actual})
	}
	reason := optional(c.Reason, c.Reason.What != "")
	n.Corrections = append(n.Corrections, correction{c.Tick, c.Error, c.Cause, c.String(), c.First, c.Exact, fields, reason, slices.Clone(c.Also)})
}

// fieldValues is a plain record of them.
type fieldValues any

type activeMove struct {
	Name string
	// Left is in milliseconds.
	Left float64
}

type movement struct {
	Entity, Tick                int64
	Locomotion                  move.Locomotion
	Error                       float64
	Corrections                 int
	Role                        move.Role
	Mode                        *string
	Text                        string
	Pos, Velocity, Acceleration geom.Vec3
	Input                       move.Input
	Controls                    fieldValues
	Moves                       []activeMove
}

func (n *news) moved(r move.Record) {
	controls, moves := map[string]any{}, []activeMove{}
	for _, c := range r.Controls {
		controls[c.Name] = c.Value
	}
	for _, m := range r.Moves {
		moves = append(moves, activeMove{m.Name, float64(m.Left * 1000)})
	}
	n.Movements = append(n.Movements, movement{
		r.Entity, r.Tick, r.Locomotion, r.Error, r.Corrections, r.Role, optional(r.Mode, r.Mode != ""), r.String(),
		r.Pos, r.Velocity, r.Acceleration, r.Input, controls, moves,
	})
}
