package gait

import (
	"fmt"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/mechanics/rigs"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/rig"
)

// Rig is the hit shapes of one model. While a player or an NPC plays one of its clips, a [Sight] finds the rig's
// capsules in place of the usual capsule and ball. They turn with the character, and scale with its own height.
type Rig struct {
	name   string
	clips  []*Clip
	player clipPlayer
}

// NewRig declares a rig, which "gait level rig" bakes from a skinned glTF. A game may have several, with 1,023 clips in all.
// The first also declares a predicted trait and a system, both named "clip-playback".
func NewRig(g *Game, name string, baked rig.Baked) *Rig {
	r, what := g.rules(), fmt.Sprintf("rig %q", name)
	made := &Rig{name: name, player: clipPlayerOf(g)}
	clips, err := rigs.Open(name, baked)
	first := 0
	if err == nil {
		r.Declare(what, func() { first, err = rigs.Of(r).Add(r, baked, clips) })
	}
	if err != nil {
		r.Fault(what, err)
	}
	for i := 0; first != 0 && i < len(clips); i++ {
		made.clips = append(made.clips, &Clip{made.player, first + i, clips[i].Name})
	}
	return made
}

// Clip returns one of the rig's clips. Call it while declaring the game: a name that the rig lacks is a fault of the game.
func (r *Rig) Clip(name string) *Clip {
	var names []string
	for _, c := range r.clips {
		if c.name == name {
			return c
		}
		names = append(names, c.name)
	}
	if names != nil { // a faulty rig has been reported already
		r.player.rules.Fault(fmt.Sprintf("rig %q", r.name), fmt.Errorf("it has no clip %q, only %q", name, names))
	}
	return &Clip{player: r.player}
}

// Stop ends whatever clip the stepping character plays, which makes it a capsule and a ball again.
func (r *Rig) Stop(s *Step) { r.player.play(s, rigs.Choice{}) }

// StopOn is Stop from the room.
func (r *Rig) StopOn(room *Room, e Entity) { r.player.ask(room, e, rigs.Choice{}) }

// Playback is the moment of a clip that a character shows.
type Playback struct {
	Rig, Clip string
	// Time is in seconds, from 0 to the clip's length. It has the rate and any looping in it.
	Time float64
}

// Playback returns what a character is playing as it is drawn in this frame, which is what the room rewinds to.
func (v *View) Playback(e Entity) (Playback, bool) {
	return playbackOf(v.guest().Stage(), v.guest().Playback(int64(e)))
}

// Playback returns what a character is playing now.
func (r *Room) Playback(e Entity) (Playback, bool) {
	stage := r.host().Stage()
	return playbackOf(stage, rigs.Of(stage.Rules).Now(r.host(), int64(e)))
}

func playbackOf(stage *world.Stage, p world.Playback) (Playback, bool) {
	if p.Clip == 0 {
		return Playback{}, false
	}
	rig, clip := stage.Rules.Rigs.Names(p.Clip)
	return Playback{rig, clip, p.Time}, true
}

// Capsule is one part of a rig, in the world: all that is within Radius of the line between From and To.
type Capsule struct {
	Part     string
	Head     bool
	From, To geom.Vec3
	Radius   float64
}

// Capsules returns the parts of a character as it is drawn, or in the room as it is now, if it is playing one of the rig's clips.
func (r *Rig) Capsules(w World, e Entity) (all []Capsule) {
	store := w.store()
	pose, _ := store.Pose(int64(e))
	stage, target := store.Stage(), pose.Target(int64(e))
	if guest, drawn := store.(world.Guest); drawn {
		target.Playback = guest.Playback(int64(e))
	} else {
		target.Playback = rigs.Of(stage.Rules).Now(store, int64(e))
	}
	if playing, ok := playbackOf(stage, target.Playback); ok && playing.Rig == r.name {
		for _, c := range rigs.Of(stage.Rules).Capsules(stage, &target) {
			all = append(all, Capsule(c))
		}
	}
	return all
}
