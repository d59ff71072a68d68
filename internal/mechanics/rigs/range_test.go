package rigs_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/rig"
)

// The players of a firingRange.
const quarry, shooter, bystander = 0, 1, 2

// firingRange is a game with a rig and both weapons, and three players on the bad link.
type firingRange struct {
	*Run
	scenario lab.Scenario
	game     *gait.Game
	rig      *gait.Rig
	clips    []*gait.Clip
	riding   *gait.Attachment
	gun      *gait.Hitscan
	rocket   *gait.Projectile
	// perform plays a clip once, from predicted code.
	perform *gait.PredictedCommand[Count, gait.None]
	blasts  []gait.Hit
}

func newRange(baked rig.Baked, seed int64, weapon gait.Weapon) *firingRange {
	g := gait.NewGame("test", "")
	weapon.Cooldown = 1
	// The weapons come before the rig, which must not matter.
	f := &firingRange{game: g, riding: gait.NewAttachment(g, "riding"), gun: gait.NewHitscan(g, "gun", weapon)}
	f.rocket = gait.NewProjectile(g, "rocket", gait.Ballistics{OnHit: func(_ *gait.Room, _ gait.Entity, h gait.Hit) { f.blasts = append(f.blasts, h) }})
	f.rig = gait.NewRig(g, "model", baked)
	for _, c := range baked.Clips {
		f.clips = append(f.clips, f.rig.Clip(c.Name))
	}
	f.perform = gait.NewPredictedCommand[Count, gait.None](g, "perform")
	f.perform.Handle(func(s *gait.Step, clip Count) error {
		f.clips[clip.N].Play(s, 1)
		return nil
	})
	f.scenario = lab.Scenario{Seconds: 1000, Seed: seed, Link: BadLink, Players: []lab.Player{
		{Spawn: Origin, Trace: new(false)}, {Spawn: &geom.Vec3{Z: 12}, FPS: 143, Trace: new(false)}, {Spawn: &geom.Vec3{X: -30}, Trace: new(false)},
	}}
	return f
}

// play runs a test once all have joined, and checks that its recording replays.
func (f *firingRange) play(t *testing.T, test func()) {
	PlayRecorded(t, f.scenario, lab.Options{Game: f.game}, func(r *Run) {
		f.Run = r
		r.RunUntil(2)
		test()
	})
}

// part returns a part of a character as the shooter draws it.
func (f *firingRange) part(e gait.Entity, is func(gait.Capsule) bool) gait.Capsule {
	parts := f.rig.Capsules(f.View(shooter), e)
	i := slices.IndexFunc(parts, is)
	if i < 0 {
		f.T.Fatalf("at %.2f s, the shooter has drawn entity %d as %v", f.Now(), e, parts)
	}
	return parts[i]
}

func isHead(c gait.Capsule) bool { return c.Head }
func isArm(c gait.Capsule) bool  { return c.Part == "Arm" }

// tally compares the verdicts of the shooter's screen with the room's.
type tally struct{ shots, heads, agreed int }

// fire shoots at a head, or up to so many of its radii off it along each axis, so that many shots graze.
func (t *tally) fire(f *firingRange, e gait.Entity, dice *rand.Rand, spread float64) {
	head, sight := f.part(e, isHead), f.View(shooter).Sight()
	off := func() float64 { return (2*dice.Float64() - 1) * spread * head.Radius }
	aim := gait.AimAt(sight.Eye(), head.From.Lerp(head.To, 0.5).Add(XYZ(off(), off(), off())))
	seen, _ := sight.Ray(sight.Eye(), geom.Look(aim.Yaw, aim.Pitch), 100)
	t.shots++
	if seen.Head {
		t.heads++
	}
	f.gun.Fire(f.View(shooter), aim).Then(func(shot gait.Shot, err error) {
		if err == nil && shot.Hit.Entity == seen.Entity && shot.Hit.Head == seen.Head && shot.Hit.Part == seen.Part {
			t.agreed++
		} else {
			f.T.Logf("at %.2f s the screen had %+v, and the room %+v (%v)", f.Now(), seen, shot.Hit, err)
		}
	})
}

// want fails unless a share of the verdicts agreed, of shots that were neither all headshots nor none.
func (t *tally) want(test *testing.T, name string, share float64) {
	test.Helper()
	test.Logf("%s: %d of %d verdicts agreed, with %d headshots on screen", name, t.agreed, t.shots, t.heads)
	if float64(t.agreed) < share*float64(t.shots) || t.heads < t.shots/5 || t.heads > t.shots*19/20 {
		test.Fail()
	}
}
