package rigs_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/mechanics/rigs"
	"github.com/gaitnet/gait/internal/sim/world"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/internal/tools/testmodels"
	"github.com/gaitnet/gait/move"
	"github.com/gaitnet/gait/rig"
)

func rulesWith(t testing.TB, all ...rig.Baked) *world.Rules {
	g := gait.NewGame("test", "")
	for i, baked := range all {
		gait.NewRig(g, string(rune('a'+i)), baked)
	}
	if err := g.Err(); err != nil {
		t.Fatal(err)
	}
	return world.Open((*world.Game)(g))
}

func TestAFaultyRigIsReported(t *testing.T) {
	t.Parallel()
	good := testmodels.Bake(t)
	for want, spoil := range map[string]func(*rig.Baked){
		"it has 0 parts":          func(b *rig.Baked) { b.Parts = nil },
		"a radius above 0":        func(b *rig.Baked) { b.Parts[0].Radius = math.NaN() },
		"needs a name of its own": func(b *rig.Baked) { b.Clips[1].Name = "sway" },
		"must last":               func(b *rig.Baked) { b.Clips[1].Seconds = -1 },
		"are damaged":             func(b *rig.Baked) { b.Clips[1].Keys += "g" },
		"are for other parts":     func(b *rig.Baked) { b.Parts = b.Parts[1:] },
		`it has no clip "sway", only ["a" "swing"]`: func(b *rig.Baked) { b.Clips[0].Name = "a" },
	} {
		g, baked := gait.NewGame("test", ""), rig.Baked{Parts: slices.Clone(good.Parts), Clips: slices.Clone(good.Clips)}
		spoil(&baked)
		gait.NewRig(g, "dummy", baked).Clip("sway")
		if err := g.Err(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestBothEndsMustHaveTheSameRig(t *testing.T) {
	t.Parallel()
	baked, wider := testmodels.Bake(t), testmodels.Bake(t)
	wider.Parts[1].Radius += 0.001
	if first := rulesWith(t, baked).Hash; first != rulesWith(t, testmodels.Bake(t)).Hash || first == rulesWith(t, wider).Hash {
		t.Error("the game's hash does not follow its rig")
	}
}

// The dummy's shapes are checked against the distance to their capsules, which is worked out apart from any ray.
func TestARayEntersAtTheSurfaceAndLimbsBoundEveryClip(t *testing.T) {
	t.Parallel()
	rules, dice, hits := rulesWith(t, testmodels.Bake(t), testmodels.Bake(t)), rand.New(rand.NewPCG(1, 2)), 0
	if l := rules.Limbs; math.Abs(l.Reach-testmodels.ArmEnd) > 0.02 || math.Abs(l.Top-1.8) > 0.02 || l.Bottom < -0.02 {
		t.Errorf("its limbs are %+v", l)
	}
	stage, d := &world.Stage{Rules: rules, Params: move.DefaultParams()}, rigs.Of(rules)
	point := func() geom.Vec3 { return XYZ(dice.NormFloat64(), 1+dice.NormFloat64()/2, dice.NormFloat64()) }
	for range 2000 {
		target := &world.Target{Entity: 2, Yaw: 7 * dice.Float64(), Playback: world.Playback{Clip: 1 + dice.IntN(4), Time: dice.Float64()}}
		from := point()
		dir := point().Scale(0.3).Add(XYZ(0, 0.8, 0)).Sub(from).Unit()
		marched := 0.0
		for range 2000 {
			gap := d.Nearest(stage, target, from.Add(dir.Scale(marched))).Distance
			if marched += max(gap, 0); gap < 1e-7 || marched > 20 {
				break
			}
		}
		hit := d.Enter(stage, target, from, dir)
		if hit.Entity != 0 {
			hits++
		}
		if (hit.Entity == 0) != (marched > 20) || hit.Entity != 0 && math.Abs(hit.Distance-marched) > 1e-3 {
			t.Fatalf("from %v along %v it found %+v, but the surface is %g away", from, dir, hit, marched)
		}
	}
	if hits < 500 || hits > 1500 {
		t.Errorf("%d rays hit", hits)
	}
}

func BenchmarkARayThroughACharacter(b *testing.B) {
	rules := rulesWith(b, testmodels.Bake(b))
	stage, target := &world.Stage{Rules: rules, Params: move.DefaultParams()}, &world.Target{Playback: world.Playback{Clip: 2, Time: 0.3}}
	for b.Loop() {
		rules.Rigs.Enter(stage, target, XYZ(0, 1, 5), XYZ(0, 0, -1))
	}
}
