package gait

import (
	"github.com/gaitnet/gait/internal/mechanics/rigs"
	"github.com/gaitnet/gait/internal/sim/world"
)

// Clip is one animation of a [Rig]. A character plays one at a time, with no blending, and sends nothing while it simply plays.
//
// A rate is 1 for the speed at which it was made, and negative for backwards. It is rounded to 1/64, and held to 16 either way.
type Clip struct {
	player clipPlayer
	// number is 0 if the declaration failed.
	number int
	name   string
}

// Play plays the clip once on the stepping character, from its beginning, and then holds its last pose.
func (c *Clip) Play(s *Step, rate float64) { c.player.play(s, rigs.Choose(c.number, false, rate)) }

// Loop plays the clip over and over. If it is looping already, it carries on at the given rate, so a system may call this in every step.
func (c *Clip) Loop(s *Step, rate float64) { c.player.play(s, rigs.Choose(c.number, true, rate)) }

// Playing reports whether the stepping character is looping the clip, or has yet to reach its end.
func (c *Clip) Playing(s *Step) bool {
	step := s.open()
	return c.number != 0 && c.player.in(step.Stage) && rigs.Of(step.Rules).Playing(c.player.state(s), step, c.number)
}

// PlayOn is Play from the room, for a player or an NPC, from its next step. A player gets a correction, unless this is done in [Room.Ahead].
func (c *Clip) PlayOn(r *Room, e Entity, rate float64) {
	c.player.ask(r, e, rigs.Choose(c.number, false, rate))
}

// LoopOn is Loop from the room, in the same way.
func (c *Clip) LoopOn(r *Room, e Entity, rate float64) {
	c.player.ask(r, e, rigs.Choose(c.number, true, rate))
}

// clipPlayer is the trait that holds what each character plays. All of a game's rigs share it.
type clipPlayer struct{ *PredictedTrait[rigs.State] }

func clipPlayerOf(g *Game) clipPlayer {
	const name = "clip-playback"
	r := g.rules()
	if p := world.Find[clipPlayer](r); p != nil {
		return *p
	}
	p := clipPlayer{NewPredictedTrait(g, name, rigs.State{})}
	p.decl.BuiltIn, p.decl.HiddenWithPose = true, true
	g.EachStep(BeforeMove, name, func(s *Step) { p.state(s) })
	r.Declare(name, func() {
		*world.Use[clipPlayer](r) = p
		rigs.Declare(r, p.index, p.codec)
	})
	return p
}

// state returns the stepping character's, with any request from the room carried out.
func (p clipPlayer) state(s *Step) *rigs.State {
	state, step := p.Edit(s), s.open()
	rigs.Of(step.Rules).Take(state, step)
	return state
}

func (p clipPlayer) play(s *Step, c rigs.Choice) {
	if step := s.open(); p.in(step.Stage) {
		rigs.Of(step.Rules).Play(p.state(s), step, c)
	}
}

func (p clipPlayer) ask(r *Room, e Entity, c rigs.Choice) {
	if state, ok := p.Get(r, e); ok && state.Ask(c) {
		_ = p.set(r, e, &state) // the character has the trait
	}
}
