package footage

import (
	"math"
	"slices"

	"github.com/gaitnet/gait/internal/debug/describe"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/move"
)

// The places of the tables, as in builtIn.
const (
	rooms = iota
	entities
	poses
	platforms
	firstTrait
)

// Params returns what is needed to draw a character.
func Params(p move.Params) map[string]float64 {
	return map[string]float64{"radius": p.Radius, "height": p.Height, "crouchHeight": p.CrouchHeight, "walkSpeed": p.WalkSpeed, "runSpeed": p.RunSpeed}
}

// Camera makes the footage of a room. Use it on the room's goroutine.
type Camera struct {
	Schema Schema
	room   describe.Room
	// levels has the names of the room's levels, in the order in which the recording holds them.
	levels []string
	// traits has the places in the room's layout of the traits that everyone is sent.
	traits []int
	bodies bodyWriter
	// solids is the place of the first of solidTables, or 0.
	solids int
	clip   *clipWriter
}

// NewCamera returns a camera with an empty clip.
func NewCamera(room describe.Room, levels []string) *Camera {
	layout := &room.Stage().Rules.Layout
	c := &Camera{room: room, levels: levels, traits: slices.Collect((layout.Games & layout.Others).All())}
	c.Schema = Schema{Params(room.Stage().Params), slices.Clone(builtIn[:])}
	for _, i := range c.traits {
		c.Schema.Tables = append(c.Schema.Tables, tableOf(layout.Traits[i]))
	}
	if room.HasBodies() {
		c.bodies = bodyWriter{len(c.Schema.Tables), map[*describe.Shape]int64{}}
		c.Schema.Tables = append(c.Schema.Tables, bodyColumns)
	}
	if room.Stage().Building != nil {
		c.solids, c.Schema.Tables = len(c.Schema.Tables), append(c.Schema.Tables, solidTables[:]...)
	}
	c.clip = newClipWriter(c.Schema.Tables)
	return c
}

func tableOf(trait *world.Trait) Table {
	table := Table{Name: traitPrefix + trait.Name}
	for field, span := range trait.Spans() {
		column := Column{Name: field.Name, Steps: field.Scale}
		switch field.Value(trait.Zero[span[0]:span[1]]).(type) {
		case bool:
			column.Type = boolType
		case string:
			column.Type = textType
		}
		table.Columns = append(table.Columns, column)
	}
	return table
}

// Capture adds the room's current tick to the clip, unless that has it.
func (c *Camera) Capture() {
	now, stage := c.room.Now(), c.room.Stage()
	if ticks := c.clip.ticks; len(ticks) > 0 && ticks[len(ticks)-1] == now {
		return
	}
	c.clip.startFrame(now)
	row, _ := c.clip.row(rooms, 0)
	row.set(0, int64(slices.Index(c.levels, c.room.LevelName())))
	for i, at := range c.room.Placements() {
		row, _ := c.clip.row(platforms, int64(i+1))
		row.round(at.Pos.X, at.Pos.Y, at.Pos.Z, at.Yaw, at.Tilt.X, at.Tilt.Z)
	}
	if c.solids != 0 {
		captureSolids(c.clip, c.solids, stage, now)
	}
	for id := range c.room.Entities() {
		if row, isNew := c.clip.row(entities, id); isNew {
			e := c.room.Identify(id)
			row.set(0, c.clip.text(e.Kind), c.clip.text(e.Name))
		}
		c.capturePose(id)
		for i, trait := range c.traits {
			if words, _, _ := c.room.Read(id, trait); words != nil {
				c.captureTrait(firstTrait+i, id, stage.Rules.Layout.Traits[trait].Layout, words)
			}
		}
	}
}

func (c *Camera) capturePose(id int64) {
	p, ok := c.room.Character(id)
	if !ok {
		if b, ok := c.room.Body(id); ok {
			c.bodies.add(c.clip, b)
		}
		return
	}
	row, _ := c.clip.row(poses, id)
	row.round(p.Pos.X, p.Pos.Y, p.Pos.Z, p.Yaw, p.Pitch)
	row.set(5, int64(p.Cut), int64(p.Platform), bit(p.Crouched), bit(p.Dead),
		c.clip.text(describe.Kinds[p.Kind]), c.clip.text(p.Locomotion.String()), c.clip.text(p.Mode), c.clip.text(p.Motion))
	if p.Size == c.room.Stage().Params.Size() {
		p.Size = move.Size{}
	}
	steps := func(metres float64) int64 { return int64(math.Round(metres * sizeSteps)) }
	row.set(13, steps(p.Size.Radius), steps(p.Size.Height), steps(p.Size.CrouchHeight))
}

func (c *Camera) captureTrait(table int, id int64, layout *schema.Layout, words schema.Row) {
	row, isNew := c.clip.row(table, id)
	if !isNew && slices.Equal(row.source, words) {
		return
	}
	row.source = append(row.source[:0], words...)
	column := 0
	for field, span := range layout.Spans() {
		value := words[span[0]]
		if field.Text {
			value = c.clip.text(string(field.Bytes(words[span[0]:span[1]])))
		}
		row.set(column, value)
		column++
	}
}

// Cut returns the clip so far with its first tick, and starts an empty one. The clip must have a frame.
func (c *Camera) Cut() (first int64, clip []byte) {
	first = c.clip.ticks[0]
	clear(c.bodies.shapes)
	return first, c.clip.finish()
}

func bit(set bool) int64 {
	if set {
		return 1
	}
	return 0
}
