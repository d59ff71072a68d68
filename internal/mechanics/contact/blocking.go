package contact

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/motor"
)

const (
	// Touching is the gap, in metres, under which a character is against something.
	Touching = 0.01
	// Characters that overlap by more than sunk are eased apart, at up to easeSpeed in metres a second.
	sunk, easeSpeed = 0.005, 3
	// leastEase lets a crowd with no room come to rest.
	leastEase = 0.001
	// goldenAngle gives pairs on the very same spot directions that differ.
	goldenAngle = 2.399963229728653
)

// eachBlocker calls f with each character that blocks one and is within a gap of it, with how far they overlap and the way out over the ground.
func eachBlocker(sc *Scene, m *Member, gap float64, f func(other *Character, depth float64, away geom.Vec2)) {
	if sc.blocks == nil || m.Character.Pinned {
		return
	}
	own, box := sc.Capsule(m), Grown(m.Bounds, Touching)
	for _, other := range sc.obstacles.of(m).within(&m.Bounds) {
		if other.Character == nil || !sc.obstacles.mayBeIn(other, &box) {
			continue
		}
		theirs := sc.Capsule(other)
		way := apart(theirs, own)
		depth := own.Radius + theirs.Radius - way.Len()
		if depth < -gap {
			continue
		}
		away := way.Ground()
		if length := away.Len(); length > leastEase {
			away = away.Scale(1 / length)
		} else {
			away = geom.Heading(float64(float64((m.ID+other.ID)%1024) * goldenAngle)).Scale(float64(geom.Clamp(float64(m.ID-other.ID), -1, 1)))
		}
		f(other.Character, depth, away)
	}
}

// keepPace lets a character that has run into a slower one go on at that one's speed.
// It would otherwise stop dead, catch up, and stop again.
func keepPace(sc *Scene, m *Member) {
	c := m.Character
	eachBlocker(sc, m, Touching, func(other *Character, _ float64, away geom.Vec2) {
		wish := motor.WishedVelocity(sc.Params(m), &c.State, c.Input)
		pace := min(-other.Vel.Ground().Dot(away), -wish.Dot(away), -c.Coast.Dot(away))
		if lost := pace + c.Vel.Ground().Dot(away); pace > 0 && lost > 0 {
			sc.SetVelocity(m, c.Vel.Sub(away.Scale(lost).AtHeight(0)))
		}
	})
}

// easeApart moves a character out of those that it is inside, as after a spawn, a teleport or a platform's push.
// It goes no further than their average, so a crowd settles and does not shake.
func easeApart(sc *Scene, m *Member) {
	var sum geom.Vec2
	count := 0.0
	eachBlocker(sc, m, -sunk, func(_ *Character, depth float64, away geom.Vec2) {
		sum, count = sum.Add(away.Scale(depth)), count+1
	})
	if by := sum.Scale(1 / max(count, 2)).Limit(easeSpeed / float64(sc.Stage.Hz)); by.Len() >= leastEase {
		sc.Shove(m, by.AtHeight(0), false)
	}
}
