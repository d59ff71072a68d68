package gait

import "github.com/gaitnet/gait/geom"

// WhileInSight sends a prop's trait only to the players who could see the metre above its place, in a room that hides
// behind walls. Use it for a pickup, whose going would tell where a hidden player is. It is a [VisibleTo] rule.
func WhileInSight() TraitOption {
	return VisibleTo(func(w World, viewer, subject Entity) bool {
		pose, placed := w.Pose(subject)
		return !placed || w.(*Room).host().CouldSee(int64(viewer), pose.Pos, pose.Pos.Add(geom.Vec3{Y: 1}))
	})
}
