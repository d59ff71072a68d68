package room_test

import (
	"bytes"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/room"
)

const spectatorDelay = 3

// broadcast is a match with one of everything that a spectator is sent. Player 2 watches it late.
type broadcast struct {
	*Run
	score, secret *gait.Trait[Count]
	news          *gait.Event[Count]
	gun           *gait.Hitscan
	solids        *gait.Solids
	second        *level.Level
	ticks         int
}

func newBroadcast(t *testing.T, s lab.Scenario, spectator lab.Player, intercept func(*lab.Packet)) *broadcast {
	g := gait.NewGame("broadcast", "1")
	b := &broadcast{
		score: gait.NewTrait(g, "score", Count{}, gait.OnRoom()),
		secret: gait.NewTrait(g, "secret", Count{N: 1}, gait.OnCharacters(), gait.VisibleTo(func(w gait.World, _, subject gait.Entity) bool {
			pose, _ := w.Pose(subject)
			return pose.Pos.X > 3
		})),
		news: gait.NewEvent[Count](g, "news"), gun: gait.NewHitscan(g, "gun", gait.Weapon{}), solids: gait.NewSolids(g, gait.SolidRules{}),
		second: SquareFloor(t, 80),
	}
	g.EachTick(gait.AfterSteps, "count", func(*gait.Room) { b.ticks++ })
	spectator.Spectator, spectator.Spawn = true, &geom.Vec3{Y: 1, Z: 20}
	s.Players, s.Room.SpectatorDelay = append(s.Players, spectator), spectatorDelay*time.Second
	b.Run = Start(t, s, lab.Options{Game: g, Level: DoorLevel(t), Levels: map[string]room.Venue{"second": {Level: b.second}}, Intercept: intercept})
	return b
}

// act changes one of everything.
func (b *broadcast) act() gait.SolidID {
	r := b.World()
	Must(b.T, b.score.Set(r, gait.TheRoom, Count{N: 7}))
	b.news.Send(r, gait.Everyone, Count{N: 7})
	b.news.Send(r, gait.Only(b.Entity(0)), Count{N: 8})
	r.Drive("door", 1)
	r.Teleport(b.Entity(0), XYZ(4, 0, 0), 0)
	b.NewNPC(XYZ(-5, 0, 0))
	b.gun.Fire(b.View(1), gait.Aim{})
	id, err := b.solids.Add(r, gait.BoxSolid(geom.Box{Min: XYZ(-9, 0, 9), Max: XYZ(-8, 1, 10)}))
	Must(b.T, err)
	return id
}

func TestADelayedSpectatorGetsEverythingLate(t *testing.T) {
	t.Parallel()
	b := newBroadcast(t, Pair(BadLink), lab.Player{}, nil)
	v := b.View(2)
	var heard []int
	shots := 0
	b.news.Listen(v, func(c Count) { heard = append(heard, c.N) })
	b.gun.Listen(v, func(gait.Entity, gait.Shot) { shots++ })
	b.RunUntil(2)
	id := b.act()
	b.RunUntil(3)
	Must(t, b.solids.Move(b.World(), id, geom.Placement{Pos: XYZ(-20, 0, 9)}, time.Second))
	has := func() []bool {
		score, _ := b.score.Get(v, gait.TheRoom)
		_, secret := b.secret.Get(v, b.Entity(0))
		door, _ := v.Platform("door")
		pose, _ := v.Pose(b.Entity(0))
		_, built := b.solids.Get(v, id)
		return []bool{score.N == 7, secret, slices.Equal(heard, []int{7}), shots == 1, door.Pos.Y > 0, pose.Pos.X == 4, built, len(b.Client(2).Others()) == 3}
	}
	b.RunUntil(2 + spectatorDelay - 0.05)
	if got := has(); slices.Contains(got, true) || len(b.Client(2).Others()) != 2 {
		t.Errorf("before the delay is over it has %v, and sees %d", got, len(b.Client(2).Others()))
	}
	b.Wait(0.9)
	if got := has(); slices.Contains(got, false) {
		t.Errorf("after the delay it has %v", got)
	}
	b.RunUntil(8)
	if s, _ := b.solids.Get(v, id); s.Pos.X != -20 {
		t.Errorf("the solid has moved to %v", s.Pos)
	}
	b.solids.Remove(b.World(), id)
	b.RunUntil(9)
	Must(t, b.World().ChangeLevel("second"))
	b.RunUntil(9 + spectatorDelay - 0.05)
	if _, built := b.solids.Get(v, id); built || b.Client(2).Level().Hash() == b.second.Hash() || b.Room().WatchedLevel() == b.second {
		t.Errorf("it is on the new level too soon, or still has the solid: %t", built)
	}
	b.Wait(1)
	if b.Client(2).Level().Hash() != b.second.Hash() || len(b.Client(2).Others()) != 2 {
		t.Errorf("it has not followed to the new level, and sees %d", len(b.Client(2).Others()))
	}
	if want := int(math.Round(b.Now() * 60)); b.ticks > want+1 || b.Room().Spectators() != 1 || b.Room().Players() != 2 {
		t.Errorf("a system ran %d times in %d ticks, with %d spectators", b.ticks, want, b.Room().Spectators())
	}
	b.MustDo(lab.Action{Do: "leave", Player: 2})
	b.Wait(1)
	if b.Room().Spectators() != 0 {
		t.Error("its seat was not freed")
	}
}

func TestNothingLiveReachesADelayedSpectator(t *testing.T) {
	t.Parallel()
	const from = 4
	for name, c := range map[string]struct {
		spectator lab.Player
		then      []lab.Action
	}{
		"watching":     {},
		"thin":         {spectator: lab.Player{Thin: true}},
		"joining":      {spectator: lab.Player{Join: from + 1.2}},
		"reconnecting": {then: []lab.Action{{Time: from + 1.2, Do: "reconnect", Player: 2}}},
		"restored":     {then: []lab.Action{{Time: from + 1.2, Do: "migrate"}}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			sent := func(eventful bool) (early, late []byte) {
				b := newBroadcast(t, Pair(lab.Link{}, c.then...), c.spectator, func(p *lab.Packet) {
					switch {
					case p.Player != 2 || p.Way != lab.Down:
					case p.T < from+spectatorDelay-0.02:
						early = append(early, p.Data...)
					default:
						late = append(late, p.Data...)
					}
				})
				b.RunUntil(from)
				if eventful {
					b.act()
				}
				b.Wait(1)
				if eventful {
					Must(t, b.World().ChangeLevel("second"))
				}
				b.Wait(1)
				b.gun.Fire(b.View(2), gait.Aim{})
				b.Wait(2 * spectatorDelay)
				if c := b.Client(2); !c.Joined() || len(c.Others()) != 2 || (c.Level().Hash() == b.second.Hash()) != eventful {
					t.Errorf("in the end it sees %d others, with the error %v", len(c.Others()), c.Err())
				}
				return early, late
			}
			quiet, quietLater := sent(false)
			busy, busyLater := sent(true)
			if len(quiet) == 0 || !bytes.Equal(quiet, busy) || bytes.Equal(quietLater, busyLater) {
				t.Errorf("within the delay it got %d and %d bytes, which must be the same, and then %d and %d", len(quiet), len(busy), len(quietLater), len(busyLater))
			}
		})
	}
}

func TestAChosenSpectatorWatchesLive(t *testing.T) {
	t.Parallel()
	s := Pair(lab.Link{})
	s.Base.WatchesLive = func(gait.Identity) bool { return true }
	b := newBroadcast(t, s, lab.Player{}, nil)
	b.RunUntil(1)
	if seen := len(b.Client(2).Others()); seen != 2 {
		t.Errorf("it sees %d others", seen)
	}
}

func TestTheDelayHasALimit(t *testing.T) {
	t.Parallel()
	for _, delay := range []time.Duration{-1, 5*time.Minute + 1} {
		if err := (room.Config{Game: gait.NewGame("g", "1"), Level: level.Flat(), SpectatorDelay: delay}).Validate(); err == nil {
			t.Errorf("%v is allowed", delay)
		}
	}
}

func TestADelayedSpectatorIsToldWhomAProjectileHitInARoomThatHides(t *testing.T) {
	t.Parallel()
	g := gait.NewGame("test", "1")
	rocket := gait.NewProjectile(g, "rocket", gait.Ballistics{})
	r := Start(t, lab.Scenario{
		Seconds: 10, Room: lab.Room{HideBehindWalls: true, SpectatorDelay: time.Second},
		Players: []lab.Player{{Spawn: &geom.Vec3{}}, {Spawn: &geom.Vec3{X: 8}}, {Spectator: true}},
	}, lab.Options{Game: g, Level: SquareFloor(t, 80)})
	var hits []gait.Hit
	rocket.Listen(r.View(2), func(hit gait.Hit) { hits = append(hits, hit) })
	r.RunUntil(1)
	rocket.Fire(r.View(0), gait.AimAt(XYZ(0, 1.6, 0), XYZ(8, 1, 0)))
	r.Wait(2)
	if len(hits) != 1 || hits[0].Entity != r.Entity(1) || hits[0].Distance < 7 {
		t.Errorf("it is told %+v", hits)
	}
}
