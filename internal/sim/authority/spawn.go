package authority

import (
	"fmt"
	"math"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/level"
)

const (
	// goldenAngle spreads the points of a spiral evenly.
	goldenAngle = 2.399963229728653
	// spiralTries bounds the search for a free place around taken spawn points.
	spiralTries = 256
)

// spawner places players.
type spawner struct {
	// points returns the level's. The search for open floor takes a while, so a game that chooses spawns may never pay for it.
	points func() []level.Spawn
	next   int
}

// CheckSpawns returns an error if players would have nowhere to appear, unless the room's caller chooses.
func (w *World) CheckSpawns() error {
	if len(w.spawner.points()) == 0 && w.Rules.ChooseSpawn == nil {
		return fmt.Errorf("the level has no spawn point, and no floor with room for a character %g m tall", w.Stage.Params.Height)
	}
	return nil
}

func (s *spawner) spawn(p *Player) {
	w := p.World
	if p.spawning {
		return // a hook has asked for the spawn that it is part of
	}
	p.spawning = true
	at, chosen := w.Network.ChooseSpawn(p)
	if !chosen && w.Rules.ChooseSpawn != nil && p.Role().Plays {
		was := w.Act(world.Actor{Kind: "hook", Name: "ChooseSpawns"})
		at, chosen = w.Rules.ChooseSpawn(&w.Game, p.ID)
		w.Acted(was)
	}
	if !chosen || !at.Pos.Finite() {
		at = s.freePoint(p.Character)
	}
	p.placed = true
	putAt(p.Character, at, world.Spawned)
	p.runHooks(world.OnSpawn)
	p.spawning = false
}

// freePoint takes the spawn points in turn, passing over those where somebody
// stands or a large character has no room. If all are taken it looks further and further around them.
func (s *spawner) freePoint(c *Character) level.Spawn {
	w, points := c.World, s.points()
	if len(points) == 0 {
		return level.Spawn{}
	}
	if s.next >= len(points) {
		s.next = 0 // the room was saved on a level with more
	}
	taken := make([]level.Capsule, 0, len(w.Players))
	for _, p := range w.Players {
		if p.placed && p.Role().Plays {
			taken = append(taken, level.Capsule{Feet: p.Body().Pos, Radius: p.Params().Radius})
		}
	}
	const spacing = 1.25
	own, rooms := c.Params(), &w.Stage.Params
	gap := float64(spacing * 2 * own.Radius)
	free := func(pos geom.Vec3) bool {
		for _, other := range taken {
			if d, least := other.Feet.Sub(pos), float64(spacing*(own.Radius+other.Radius)); d.Dot(d) < float64(least*least) {
				return false
			}
		}
		return own.Radius <= rooms.Radius && own.Height <= rooms.Height || hasRoom(c, pos)
	}

	// The spiral starts further out in a fuller room, where the middle is taken.
	inner := len(taken) / len(points) / 2
	for try := range len(points) + spiralTries {
		at, ok := pointNow(w, points[s.next]), true
		s.next = (s.next + 1) % len(points)
		if try >= len(points) {
			n := float64(inner + try - len(points) + 1)
			at.Pos, ok = c.ControllerAt(w.Tick).Beside(at.Pos, geom.Heading(float64(n*goldenAngle)).Scale(float64(gap*math.Sqrt(n))))
		}
		if ok && free(at.Pos) {
			return at
		}
	}
	return pointNow(w, points[s.next]) // characters do not block each other, so sharing is safe
}

// hasRoom reports whether a character can stand up at a place, or within its own radius of that.
func hasRoom(c *Character, pos geom.Vec3) bool {
	controller := c.ControllerAt(c.World.Tick)
	placed := controller.Place(pos, 0)
	return !placed.Crouched && placed.Pos.Sub(pos).Len() <= c.Params().Radius && controller.Fits(placed)
}

// pointNow returns where one of the level's spawn points is now. One that the level has on a platform goes with that.
func pointNow(w *World, at level.Spawn) level.Spawn {
	platforms := w.Stage.Level.Platforms()
	if len(platforms) == 0 {
		return at
	}
	start := func(platform int) geom.Frame { return platforms[platform-1].Path.FrameAt(0) }
	controller := w.ControllerAt(0)
	controller.PinPlatforms(0, start)
	placed := controller.Place(at.Pos, at.Yaw)
	if on := int(placed.Platform); on != 0 {
		now := w.Stage.Frame(on, w.Tick)
		return level.Spawn{Pos: now.World(placed.Local), Yaw: geom.WrapAngle(at.Yaw + now.Yaw - start(on).Yaw)}
	}
	return at
}
