package gait

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
)

// nearMiss is how close a shot must pass to a player for that one to see it, in metres.
const nearMiss = 2.5

// Hear is Listen with the shooter's place. If that is coarse so is the shot, which starts above
// the middle of the cube and has no Distance. It ends where it starts for a player who only hears it.
func (h *Hitscan) Hear(v *View, f func(Sound, Shot)) { h.shots.Hear(v, f) }

// overhear sends a shot to those from whom its shooter is hidden. The true line would lead back to the
// eye, so they get one from the shooter's cube: to the victim, or through a whole metre near them.
func (h *Hitscan) overhear(r *Room, by Entity, shot Shot, earshot world.Earshot) {
	host := r.host()
	if !host.Hiding() {
		return
	}
	shooter, _ := r.Pose(by)
	cell := earshot.CellOf(shooter.Pos)
	chest := geom.Vec3{Y: float64(0.7 * host.Stage().Params.Height)}
	from := cell.Middle().Add(chest)
	row := make(schema.Row, h.shots.codec.Len())
	host.Overhear(world.Overheard{Event: h.shots.index, Subject: int64(by), From: cell, Payload: func(id int64, feet geom.Vec3) schema.Row {
		listener, told := Entity(id), Shot{From: from, Hit: Hit{Point: from}}
		passes := nearestOn(shot.From, shot.Hit.Point, feet.Add(chest))
		heard, passed := earshot.Reaches(cell, feet), passes != shot.From && passes.Sub(feet.Add(chest)).Len() <= nearMiss
		victim, struck := r.Pose(shot.Hit.Entity)
		switch {
		case struck && (listener == shot.Hit.Entity || (heard || passed) && r.Sees(listener, shot.Hit.Entity)):
			told.Hit = Hit{Entity: shot.Hit.Entity, Head: shot.Hit.Head, Point: victim.Pos}
			if victim.Kind != Body {
				told.Hit.Point.Y += float64(0.7 * victim.Size.Height)
			}
		case passed:
			const beyond = 20 // metres
			through := world.Earshot{Cell: 1}.CellOf(passes).Middle()
			empty := sightOf(&world.Sight{Stage: host.Stage(), Platforms: host.Platforms()})
			end, _ := empty.Ray(through, through.Sub(from), beyond)
			told.Hit.Point = end.Point
		case !heard:
			return nil
		}
		h.shots.codec.Pack(&told, row)
		return row
	}})
}

// nearestOn returns the point of a line segment that is nearest to another.
func nearestOn(from, to, point geom.Vec3) geom.Vec3 {
	way := to.Sub(from)
	return from.Add(way.Scale(geom.Clamp(point.Sub(from).Dot(way)/max(way.Dot(way), 1e-9), 0, 1)))
}
