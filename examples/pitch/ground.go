package pitch

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
)

// The ground, in metres. Red defends the goal where Z is negative.
const (
	HalfWidth     = 15.0
	HalfLength    = 23.0
	GoalHalfWidth = 4.5
	GoalHeight    = 3.2
	GoalDepth     = 4.0
	// Corner is how much is cut off each, so that the ball does not lodge there.
	Corner     = 4.0
	WallHeight = 12.0
)

// Outline returns the foot of the walls round the half where Z is positive, goal included.
func Outline() []geom.Vec2 {
	side := []geom.Vec2{
		{X: HalfWidth}, {X: HalfWidth, Y: HalfLength - Corner}, {X: HalfWidth - Corner, Y: HalfLength},
		{X: GoalHalfWidth, Y: HalfLength}, {X: GoalHalfWidth, Y: HalfLength + GoalDepth},
	}
	for i := len(side) - 1; i >= 0; i-- {
		side = append(side, geom.Vec2{X: -side[i].X, Y: side[i].Y})
	}
	return side
}

// Level returns what is solid: a floor, the walls and the goals' roofs.
func Level() (source level.Source) {
	for _, team := range [...]Team{Red, Blue} {
		// face adds a parallelogram, from a corner and its two neighbours.
		face := func(a, b, c geom.Vec3) {
			a, b, c = team.turn(a), team.turn(b), team.turn(c)
			source.Triangles = append(source.Triangles, level.Triangle{a, b, c}, level.Triangle{b, b.Add(c).Sub(a), c})
		}
		const back = HalfLength + GoalDepth
		face(geom.Vec3{X: -HalfWidth}, geom.Vec3{X: -HalfWidth, Z: back}, geom.Vec3{X: HalfWidth})
		outline := Outline()
		for i, to := range outline[1:] {
			from, height := outline[i], WallHeight
			if max(from.Y, to.Y) == back {
				height = GoalHeight
			}
			face(from.AtHeight(0), to.AtHeight(0), from.AtHeight(height))
		}
		left, right := geom.Vec3{X: GoalHalfWidth, Y: GoalHeight, Z: HalfLength}, geom.Vec3{X: -GoalHalfWidth, Y: GoalHeight, Z: HalfLength}
		face(left, right, left.Add(geom.Vec3{Z: GoalDepth}))
		face(left, right, left.Ground().AtHeight(WallHeight))
		for place := range TeamSize {
			source.Spawns = append(source.Spawns, Player{Team: team, Place: place}.spot())
		}
	}
	return source
}
