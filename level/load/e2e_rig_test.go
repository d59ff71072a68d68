//go:build e2e

package load_test

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/internal/tools/testmodels"
	"github.com/gaitnet/gait/level/load"
	"github.com/gaitnet/gait/level/load/internal/scene"
	"github.com/gaitnet/gait/move"
	"github.com/gaitnet/gait/rig"
)

// threeMoment is a moment of a clip, as testdata/three_rig.mjs has three.js play it.
type threeMoment struct {
	Clip          string
	Seconds, Time float64
	Bones         map[string][]float64
	Rays          []struct {
		From, Way geom.Vec3
		Bone      string
	}
}

func (m *threeMoment) bone(name string) scene.Affine {
	matrix := m.Bones[name]
	return scene.Affine{X: scene.Vec3(matrix), Y: scene.Vec3(matrix[4:]), Z: scene.Vec3(matrix[8:]), Origin: scene.Vec3(matrix[12:])}
}

func playInThree(t *testing.T, file string, scale, turn float64) (moments []threeMoment) {
	modules, _ := filepath.Abs("../../web/node_modules")
	cmd := exec.CommandContext(t.Context(), "node", "testdata/three_rig.mjs", modules, file, fmt.Sprint(scale), fmt.Sprint(turn))
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err == nil {
		err = json.Unmarshal(out, &moments)
	}
	if err != nil {
		t.Fatal(err)
	}
	return moments
}

func TestRealCharactersCapsulesAreWhereThreeJSDrawsThem(t *testing.T) {
	const turn = 0.7
	for _, name := range testmodels.Real {
		file := testmodels.Path(t, name)
		model, err := load.RigFile(file, load.RigOptions{Height: 1.8, Turn: turn})
		if err != nil {
			t.Fatal(err)
		}
		g, baked := gait.NewGame("test", ""), model.Baked
		gait.NewRig(g, "model", baked)
		stage := &world.Stage{Rules: world.Open((*world.Game)(g)), Params: move.DefaultParams()}

		var onBones []geom.Vec3 // each end in its bone's space, from the first moment
		var furthest, onMesh, onCapsules, onBoth, samePart float64
		for _, m := range playInThree(t, file, model.Scale, turn) {
			clip := slices.IndexFunc(baked.Clips, func(c rig.Clip) bool { return c.Name == m.Clip })
			if math.Abs(baked.Clips[clip].Seconds-m.Seconds) > 1e-5 {
				t.Errorf("%s: %q lasts %g s, and not %g", name, m.Clip, m.Seconds, baked.Clips[clip].Seconds)
			}
			for i, end := range endsAt(baked.Clips[clip], m.Time) {
				bone := m.bone(baked.Parts[i/2].Name)
				if i == len(onBones) {
					onBones = append(onBones, bone.Local(end))
				}
				furthest = max(furthest, bone.Point(onBones[i]).Sub(end).Len())
			}
			for _, ray := range m.Rays {
				hit := stage.Rules.Rigs.Enter(stage, &world.Target{Playback: world.Playback{Clip: clip + 1, Time: m.Time}}, ray.From, ray.Way)
				count := func(sum *float64, is bool) {
					if is {
						*sum++
					}
				}
				count(&onMesh, ray.Bone != "")
				count(&onCapsules, hit.Part != "")
				count(&onBoth, ray.Bone != "" && hit.Part != "")
				count(&samePart, ray.Bone != "" && hit.Part == ray.Bone)
			}
		}
		t.Logf("%s: ends stray %.1f mm from their bones. Of %.0f rays that meet the mesh, %.1f%% meet a capsule and %.1f%% that of the same bone. "+
			"%.1f%% of hits on a capsule miss the mesh.", name, 1000*furthest, onMesh, 100*onBoth/onMesh, 100*samePart/onMesh, 100-100*onBoth/onCapsules)
		// An end may be 5 mm out in the first moment, and as much in any other.
		if furthest > 0.01 || !(onBoth > 0.9*onMesh && samePart > 0.8*onMesh && onBoth > 0.75*onCapsules) {
			t.Fail()
		}
	}
}
