package lab

import (
	"fmt"
	"slices"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/world"
)

// blockingMoves has each kind of client walk into an NPC, who is there under every hosting.
func blockingMoves() []Move {
	into := func(name string, aside float64, happened func(t Take, width float64) error) Move {
		return Move{
			Name: name, Blocking: true, Seconds: 2.8,
			Cues:     []Cue{{0, func(r *gait.Room, _ gait.Entity) { _, _ = r.SpawnNPC(geom.Vec3{X: 2, Z: aside}, 0) }}}, // Happened misses it if it fails
			Script:   []Action{{Time: 0.8, Do: "move", Dir: geom.Vec2{X: 1}}, {Time: 2.4, Do: "move"}},
			Happened: func(t Take) error { return happened(t, float64(2*t.Room.Params().Radius)) },
		}
	}
	stopped := func(t Take, width float64) error { return t.wantTravel(geom.Vec3{X: 2 - width}, 0.02) }
	owned, thin := into("blocked-owner", 0, stopped), into("blocked-thin", 0, stopped)
	owned.Authority, thin.Thin = "owner", true
	return []Move{into("blocked", 0, stopped), owned, thin, into("slide-round-another", 0.3, func(t Take, width float64) error {
		if went := t.Travel(); went.X < 2 || went.Z > 0.3-width+0.02 {
			return fmt.Errorf("the actor went %v", went)
		}
		return nil
	})}
}

// bodiesDiffer compares a player's last frame with those of the room's bodies that are asleep and sent to it.
func (t *trial) bodiesDiffer(p *player) (found []string) {
	const turnRounding = 0.02 // radians: the wire keeps about 1°
	drawn := p.guest().Bodies()
	for number, entity := range t.bodies.entities {
		want, there := t.bodies.probe.Read(t.bodies.room(), entity)
		i := slices.IndexFunc(drawn, func(d world.DrawnBody) bool { return d.Entity == entity })
		switch {
		case !there && i >= 0:
			found = append(found, fmt.Sprintf("draws body %d, which the room does not have", number))
		case !there || !t.host().Sees(int64(p.entity), entity):
		case i < 0:
			found = append(found, fmt.Sprintf("does not draw body %d", number))
		case !want.Asleep:
		case drawn[i].Pos.Sub(want.Pos).Len() > restingError || turnBetween(drawn[i].Rot, want.Rot) > turnRounding:
			found = append(found, fmt.Sprintf("draws body %d at %v, %v, and the room has %v, %v", number, drawn[i].Pos, drawn[i].Rot, want.Pos, want.Rot))
		}
	}
	return found
}

// turnBetween returns about the angle between two rotations that are close.
func turnBetween(a, b geom.Quat) (most float64) {
	for _, axis := range [...]geom.Vec3{{X: 1}, {Y: 1}, {Z: 1}} {
		most = max(most, a.Rotate(axis).Sub(b.Rotate(axis)).Len())
	}
	return most
}
