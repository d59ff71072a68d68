package solids

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/collide"
)

// rewind gives a shot the world without the changes that its shooter had yet to hear of.
func (r *roomSide) rewind(shot authority.Rewind) {
	heard := shot.Earliest
	if behind := shot.Call.Claim.Heard; behind > 0 {
		heard = max(heard, shot.Call.Tick-behind)
	}
	// In version 1, a shot met a door whether or not its shooter had heard of it.
	if r.w.Version1 || r.lastChange <= heard {
		return
	}
	stage := *shot.Sight.Stage
	stage.Solids = stage.Solids.Fork()
	shot.Sight.Stage = &stage
	for _, d := range r.doors.recent[len(r.doors.recent.Through(heard)):] {
		stage.Solids.Platforms.ForgetFrom(d.platform, d.tick)
	}
	if set := r.built.Set; set != nil {
		seen := &asSeen{set, shot.Player.ID, heard}
		stage.Solids.Replace(set, seen)
		stage.Solids.Parts.Gone = seen.partGone
	}
}

// asSeen is a set as a player had it, who had heard of the changes up to a tick, and knew its own.
type asSeen struct {
	set           *Set
	player, heard int64
}

// known returns a solid without its later changes.
func (v *asSeen) known(e *entry) *entry {
	own := e.Builder == v.player
	last, _ := e.glides.Last()
	if max(e.bornAt, e.goneAt, last.madeAt) <= v.heard {
		return e
	}
	was := *e
	if e.bornAt > v.heard && (!own || e.ID < builtByPlayer) {
		was.born = never
	}
	if e.goneAt > v.heard && (!own || !e.demolished) {
		was.gone = never
	}
	for len(was.glides) > 0 && was.glides[len(was.glides)-1].madeAt > v.heard {
		was.glides = was.glides[:len(was.glides)-1]
	}
	return &was
}

func (v *asSeen) Near(to []collide.Solid, box geom.Box, tick int64) []collide.Solid {
	v.set.found = v.set.index.within(v.set.found, &box)
	for _, e := range v.set.found {
		if e = v.known(e); e.exists(tick) {
			to = append(to, collide.Solid{})
			v.set.place(&to[len(to)-1], e, tick)
		}
	}
	return to
}

func (v *asSeen) Find(id collide.ID, tick int64) (solid collide.Solid, ok bool) {
	e := v.set.named(id)
	if e != nil {
		v.set.place(&solid, v.known(e), tick)
		solid.ID = id
	}
	return solid, e != nil
}

func (v *asSeen) partGone(index int, tick int64) bool {
	line := v.set.parts[index].Through(tick)
	for i := len(line) - 1; i >= 0; i-- {
		if line[i].madeAt <= v.heard {
			return line[i].gone
		}
	}
	return false
}
