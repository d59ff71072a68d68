package world_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/internal/tools/sweep"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
)

func TestASmallCharacterRunsThroughATunnelAndGrowsOnlyBeyondIt(t *testing.T) {
	t.Parallel()
	tunnel := OnWideFloor(t, level.Source{Triangles: Box(XYZ(2, 1, -3), XYZ(12, 1.05, 3))})
	for _, authority := range []string{"predicted", "owner"} {
		s := Pair(BadLink, RunEast(2), Stop(3), RunEast(5), Stop(7))
		s.Players[0].Authority, s.Players[0].Radius, s.Players[0].Height = authority, 0.2, 0.9
		PlayRecorded(t, s, lab.Options{Game: gait.NewGame("test", ""), Level: tunnel}, func(r *Run) {
			r.RunUntil(3.5)
			r.World().Ahead(func() { Must(t, r.World().SetParams(r.Entity(0), resized(1, 4))) })
			r.RunUntil(5)
			wantSize(r, 2, 0.2, 0.9)
			r.RunUntil(8)
			wantSize(r, 2, 1, 4)
			if at := r.Character(0).Pos; at.X < 16 || at.Y != 0 {
				t.Errorf("%s: it ends at %v", authority, at)
			}
			r.WantNoCorrection(1)
		})
	}
}

func TestGrowingNeverPutsACharacterInAWallOrThroughOne(t *testing.T) {
	t.Parallel()
	// A cell of 3 m by 2.5 m by 3 m, whose walls have no thickness, with a ramp in it.
	triangles := append(Box(XYZ(-1.5, 0, -1.5), XYZ(1.5, 2.5, 1.5)), level.Triangle{XYZ(0, 0, 1.5), XYZ(1.5, 1, 1.5), XYZ(1.5, 0, 0)})
	for i := range 12 {
		triangles[i][1], triangles[i][2] = triangles[i][2], triangles[i][1]
	}
	cell := OnWideFloor(t, level.Source{Triangles: triangles})
	for seed := range sweep.Seeds(20) {
		r, random := StartWatching(t, CleanLink, lab.Options{Level: cell}), rand.New(rand.NewPCG(uint64(seed), 1))
		w, e, grown, waited := r.World(), r.NewNPC(XYZ(-0.5, 0, -0.5)), 0, 0
		for range 200 {
			radius := 0.05 * math.Pow(60, random.Float64())
			was := w.ParamsOf(e)
			Must(t, w.SetParams(e, resized(radius, radius*(2+3*random.Float64()))))
			if now := w.ParamsOf(e); now.Radius > was.Radius {
				grown++
			} else if now == was {
				waited++
			}
			w.Steer(e, gait.Input{Move: geom.Heading(7 * random.Float64()), Buttons: move.Buttons(random.IntN(8))})
			r.EveryFrame(0.1, func() {
				pose, _ := w.Pose(e)
				c := level.Capsule{Feet: pose.Pos, Radius: pose.Size.Radius, Height: pose.Size.Height}
				if pose.Crouched {
					c.Height = pose.Size.CrouchHeight
				}
				contact, _ := cell.Overlap(c)
				if contact.Depth > 0.003 || max(math.Abs(c.Feet.X), math.Abs(c.Feet.Z)) > 1.5 || c.Feet.Y < -0.003 || c.Feet.Y > 2.5 {
					t.Fatalf("seed %d: at %.2f s %+v is %g m into a wall, or outside", seed, r.Now(), c, contact.Depth)
				}
			})
		}
		if grown < 30 || waited < 30 {
			t.Errorf("seed %d: it grew %d times and had to wait %d times", seed, grown, waited)
		}
	}
}

func TestGrowingAgainstAWallOrOnADeckMakesRoom(t *testing.T) {
	t.Parallel()
	r := Start(t, Pair(BadLink, RunEast(1), Stop(2)), lab.Options{Level: SquareFloor(t, 20, [2]geom.Vec3{XYZ(2, 0, -9), XYZ(2, 9, 9)})})
	r.RunUntil(3)
	r.World().Ahead(func() { Must(t, r.World().SetParams(r.Entity(0), resized(1.5, 5))) })
	r.RunUntil(5)
	wantSize(r, 2, 1.5, 5)
	r.WantSeenAt(r.Entity(0), XYZ(0.5, 0, 0), 0.01)
	r.WantNoCorrection(1)

	s := Pair(BadLink)
	s.Players[0].Spawn = &geom.Vec3{X: 1, Y: 0.2}
	r = Start(t, s, lab.Options{Level: DeckLevel(t, BackAndForth(*Origin, XYZ(0, 0, 80), 20))})
	r.RunUntil(3)
	before := r.OnDeck(0, r.Entity(0))
	r.World().Ahead(func() { Must(t, r.World().SetParams(r.Entity(0), resized(1.5, 5))) })
	r.RunUntil(5)
	wantSize(r, 2, 1.5, 5)
	if after := r.OnDeck(0, r.Entity(0)); after.Sub(before).Len() > 0.002 || math.Abs(after.Y-0.2) > 0.01 {
		t.Errorf("on the deck it went from %v to %v", before, after)
	}
	r.WantNoCorrection(2)
}

func TestALargeCharacterSpawnsWhereItFits(t *testing.T) {
	t.Parallel()
	l := OnWideFloor(t, level.Source{Triangles: Box(XYZ(-9, 2, -9), XYZ(9, 3, 9)), Spawns: []level.Spawn{{}, {Pos: XYZ(20, 0, 0)}}})
	r := Play(t, lab.Scenario{Seconds: 2, Players: []lab.Player{{Radius: 1, Height: 4}}}, lab.Options{Level: l})
	r.WantSeenAt(r.Entity(0), XYZ(20, 0, 0), 0.01)
}

func TestShotsAndEyesFollowTheSize(t *testing.T) {
	t.Parallel()
	s := Pair(BadLink)
	s.Players[0].Radius, s.Players[0].Height, s.Players[1].Radius, s.Players[1].Height = 1, 4, 0.2, 0.8
	game := gait.NewGame("test", "")
	gun := gait.NewHitscan(game, "gun", gait.Weapon{})
	PlayRecorded(t, s, lab.Options{Game: game}, func(r *Run) {
		r.RunUntil(3)
		g := ShootingRange{Run: r, Gun: gun}
		if own, rooms := r.Client(1).Eye().Y, r.World().Sight(r.Entity(1)).Eye().Y; math.Abs(own-0.72) > 1e-9 || rooms != own {
			t.Errorf("the shooter's eye is at %g, and in the room at %g", own, rooms)
		}
		shoot := func(height, aside float64, want string) {
			t.Helper()
			if got := g.Shoot(g.AimPast(height, aside)); got != want {
				t.Errorf("%g m up and %g m aside is a %s, not a %s", height, aside, got, want)
			}
		}
		shoot(1.5, 0.98, "body")
		shoot(1.5, 1.02, "miss")
		shoot(3.8, 0, "head")
		// The shooter has yet to see this, so its shot meets the size that it drew.
		Must(t, r.World().SetParams(r.Entity(0), resized(0.2, 0.9)))
		shoot(1.5, 0.98, "body")
		r.Wait(1)
		shoot(0.4, 0.22, "miss")
		shoot(0.4, 0.18, "body")
		Must(t, r.World().SetParams(r.Entity(0), resized(1, 4)))
		shoot(1.5, 0.5, "miss")
	})
}

func TestCharactersBlockAtTheSumOfTheirRadii(t *testing.T) {
	t.Parallel()
	s := Pair(BadLink, RunEast(2))
	s.Room.Blocking = true
	s.Players[0].Radius, s.Players[1] = 0.3, lab.Player{Spawn: &geom.Vec3{X: 5}, Radius: 0.8}
	s.Players[0].Height, s.Players[1].Height = 2, 3
	r := Start(t, s)
	r.RunUntil(4)
	gap := func() float64 { return r.Character(1).Pos.Sub(r.Character(0).Pos).Len() }
	if other := r.OnScreen(0, r.Entity(1)); math.Abs(gap()-1.1) > 0.005 || !other.Predicted || other.Size.Radius != 0.8 {
		t.Errorf("it stops %g m from the other, which it draws as %+v", gap(), other)
	}
	r.WantNoCorrection(2)
	r.MustDo(Stop(0))
	Must(t, r.World().SetParams(r.Entity(1), resized(1.4, 4)))
	r.Wait(2)
	if math.Abs(gap()-1.7) > 0.02 {
		t.Errorf("once the other has grown they are %g m apart", gap())
	}
}

func TestATriggerAndAProjectileMeetTheWholeSize(t *testing.T) {
	t.Parallel()
	g, entered := gait.NewGame("test", ""), map[gait.Entity]bool{}
	g.Trigger("lamp", gait.Trigger{
		Boxes:   []geom.Box{{Min: XYZ(-9, 3, -9), Max: XYZ(9, 4, 9)}},
		Outcome: func(_ *gait.Room, e gait.Entity, _ level.Marker) { entered[e] = true },
	})
	var struck gait.Entity
	bow := gait.NewProjectile(g, "bow", gait.Ballistics{Speed: 30, OnHit: func(_ *gait.Room, _ gait.Entity, hit gait.Hit) { struck = hit.Entity }})
	s := Pair(BadLink)
	s.Players[0].Radius, s.Players[0].Height = 1, 4
	r := Start(t, s, lab.Options{Game: g})
	r.RunUntil(3)
	bow.Fire(r.View(1), ShootingRange{Run: r}.AimPast(2, 0.9))
	r.Wait(1)
	if len(entered) != 1 || !entered[r.Entity(0)] || struck != r.Entity(0) {
		t.Errorf("%v reached the lamp and %d was struck: want only %d", entered, struck, r.Entity(0))
	}
}

func TestAnAttachedCharacterGrowsOnceItIsPutDown(t *testing.T) {
	t.Parallel()
	g := gait.NewGame("test", "")
	carried := gait.NewAttachment(g, "carried")
	r := Start(t, Pair(BadLink), lab.Options{Game: g})
	r.RunUntil(2)
	Must(t, carried.Attach(r.World(), r.Entity(0), gait.Mount{Parent: r.Entity(1), Offset: XYZ(0, 2, 0)}))
	Must(t, r.World().SetParams(r.Entity(0), resized(1, 4)))
	r.Wait(1)
	wantSize(r, 2, 0.4, 1.8)
	carried.Detach(r.World(), r.Entity(0))
	r.Wait(1)
	wantSize(r, 2, 1, 4)
}
