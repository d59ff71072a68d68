package client

import (
	"iter"
	"math"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/predict"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/timeline"
	"github.com/gaitnet/gait/internal/sim/world"
)

// guest is what game code reaches through the view: a [world.Guest].
type guest struct {
	*notices
	stage    *world.Stage
	link     *link
	input    *heldInput
	commands *commands
	writes   *predict.Writes
	driver   driver
	seat     *seat // nil until the welcome
	scratch  world.Scratch
}

func (g *guest) joined() bool {
	return g.link.ended == nil && g.seat != nil && g.seat.Character.Started
}

func (g *guest) Stage() *world.Stage          { return g.stage }
func (g *guest) Scratch(words int) schema.Row { return g.scratch.Row(words) }

func (g *guest) Self() int64 {
	if g.seat == nil {
		return 0
	}
	return g.seat.Character.Entity
}

func (g *guest) Now() int64 {
	if g.seat == nil {
		return 0
	}
	return g.seat.Character.Newest()
}

func (g *guest) Platforms() timeline.Moment {
	if g.seat == nil {
		return timeline.Moment{}
	}
	return g.seat.picture.frame.Platforms
}

func (g *guest) Past() timeline.Moment {
	if g.seat == nil {
		return timeline.Moment{}
	}
	// The frame's tick jumps with each new estimate of the delay, whereas a playhead eases.
	if self := &g.seat.entities.self; self.Playing {
		return timeline.MomentOf(g.seat.Origin, self.RoomTick())
	}
	return timeline.MomentOf(g.seat.Origin, g.seat.picture.frame.RoomTick)
}

func (g *guest) Entities() iter.Seq[int64] {
	return func(yield func(int64) bool) {
		if g.seat != nil {
			g.seat.entities.all(yield)
		}
	}
}

func (g *guest) Read(id int64, trait int) (from, to schema.Row, fraction float64) {
	if g.seat == nil {
		return nil, nil, 0
	}
	e, decl := g.seat.entities.find(id), g.stage.Rules.Layout.Traits[trait]
	if e == nil || !(e.known.traits &^ world.PoseTrait).Has(trait) {
		return nil, nil, 0
	}
	from = decl.In(e.known.row)
	own := e == &g.seat.entities.self
	switch {
	case own && decl.Writer == world.ByOwner:
		from = decl.In(g.writes.Row)
	case !decl.Interpolated:
	case own && decl.Writer == world.ByPrediction && g.predicts():
		// It goes back from the newest step, so that the fields that do not glide are the newest.
		at, _ := g.driver.moment()
		before := g.seat.Character.State(at.Tick)
		if was, is := world.BodyOf(before), g.seat.Character.Body(); was.Cuts() == is.Cuts() {
			return from, decl.In(before), 1 - at.Fraction
		}
	case e.Playing && !g.seat.picture.display.NoInterpolation:
		a, b := e.History.At(e.Point.From), e.History.At(e.Point.To)
		if a != nil && b != nil && (a.Traits & b.Traits).Has(trait) {
			return decl.In(a.Row), decl.In(b.Row), min(e.Point.Fraction, 1)
		}
	}
	return from, from, 0
}

func (g *guest) predicts() bool {
	_, predicted := g.driver.moment()
	return predicted
}

func (g *guest) Pose(id int64) (world.Pose, bool) {
	if g.joined() {
		if c := g.seat.picture.character(id); c != nil {
			return world.Pose(c.Pose), true
		}
		if i, found := g.seat.picture.bodyPlace(id); found {
			return g.seat.picture.bodies[i].Pose, true
		}
	}
	return world.Pose{}, false
}

func (g *guest) Playback(id int64) world.Playback {
	if g.stage.Rules.Rigs != nil && g.joined() {
		if c := g.seat.picture.character(id); c != nil {
			if traits, row := g.seat.picture.Known(id); traits != 0 {
				return g.stage.Playback(row, timeline.Moment{Tick: int64(c.Tick), Fraction: c.Fraction})
			}
		}
	}
	return world.Playback{}
}

func (g *guest) Bodies() []world.DrawnBody {
	if !g.joined() {
		return nil
	}
	return g.seat.picture.bodies
}

func (g *guest) Path(id int64) []geom.Vec3 {
	if !g.joined() || id != g.Self() {
		return nil
	}
	return g.seat.Path()
}

func (g *guest) eye() geom.Vec3 {
	if !g.joined() {
		return geom.Vec3{}
	}
	at, _ := g.driver.stance()
	for _, f := range g.seat.OnEye {
		at = f(at)
	}
	return g.stage.EyeOf(at)
}

func (g *guest) Sight() *world.Sight {
	sight := &world.Sight{Stage: g.stage, Platforms: g.Platforms(), Eye: g.eye(), Poses: g}
	if !g.joined() {
		return sight
	}
	sight.At = timeline.MomentOf(g.seat.Origin, g.seat.picture.frame.RoomTick)
	for _, c := range g.seat.picture.others {
		if c.Kind != world.Prop && !c.Dead {
			target := (*world.Pose)(&c.Pose).Target(int64(c.Entity))
			target.Playback = g.Playback(target.Entity)
			sight.Targets = append(sight.Targets, target)
		}
	}
	for _, b := range g.seat.picture.bodies {
		if shape, known := b.Detail.(world.Shootable); known && b.Entity != 0 {
			sight.AddBody(g.Self(), world.BodyTarget{Entity: b.Entity, Pos: b.Pos, Rot: b.Rot, Shootable: shape})
		}
	}
	return sight
}

func (g *guest) SetControl(index int, value schema.Row) {
	g.input.setControl(g.stage.Rules.Controls[index], value)
}

func (g *guest) Write(trait int, value schema.Row) { g.writes.Set(trait, value, g.carried()) }

// carried returns the owner-written traits that a mechanic is sending.
func (g *guest) carried() world.Traits {
	if !g.joined() {
		return 0
	}
	return g.seat.Mover.Carried()
}

func (g *guest) Send(index int, target int64, payload schema.Row, done func(schema.Row, world.Refusal)) {
	c := &call{done: done, after: g.input.latest, ticksLeft: math.MaxInt}
	c.Index, c.Command, c.Target, c.Payload = index, g.stage.Rules.Commands[index], target, payload
	if !g.driver.takesCommands() {
		g.commands.refuse(c, world.Invalid)
		return
	}
	if c.Command.Builds && g.joined() && !g.seat.canStepOn() {
		g.commands.refuse(c, world.Late) // a snapshot may have overtaken the news of a change of level
		return
	}
	if queued := g.commands.add(c); !queued || !g.joined() {
		return
	}
	c.ticksLeft = c.Command.Window
	if c.Command.Builds {
		c.Claim.Cut = g.seat.Character.Body().Cut
	}
	if c.Command.Rewound || c.Command.FromEye {
		_, fraction := g.driver.stance()
		aim := predict.Aim{Sight: g.Sight(), Look: g.input.direction(), Fraction: fraction}
		c.OthersAt, c.PlatformsAt = g.seat.picture.frame.RoomTick, g.Platforms().Since(g.seat.Origin)
		for _, f := range g.seat.OnAim {
			f(&c.Call, aim)
		}
	}
	if c.Command.Rewound || c.Claim.NamesEye {
		g.commands.hurry() // it must run on the very next tick, and calls keep their order
	}
}
