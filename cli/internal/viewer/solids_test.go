package viewer

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/level"
)

func TestSolidsAreShownWithOrWithoutTheirGame(t *testing.T) {
	t.Parallel()
	game := gait.NewGame("building", "", func(g *gait.Game) { gait.NewSolids(g, gait.SolidRules{}) })
	box := geom.Box{Min: playtest.XYZ(4, 0, 4), Max: playtest.XYZ(5, 2, 7)}
	lvl := playtest.OnWideFloor(t, level.Source{Pieces: []level.Piece{{Name: "gate", Triangles: level.Cuboid(box)}}})
	r := playtest.Start(t, playtest.Pair(playtest.CleanLink,
		lab.Action{Time: 0.2, Do: "build", Name: "wall", Min: &box.Min, Max: &box.Max}, lab.Action{Time: 0.6, Do: "remove", Name: "gate"},
		lab.Action{Time: 0.8, Do: "remove", Name: "wall"}), lab.Options{Game: game, Level: lvl})
	var file bytes.Buffer
	r.Record(&file)
	r.RunUntil(2)
	playtest.Must(t, r.StopRecording())

	for name, g := range map[string]*gait.Game{"rerun": game, "footage": unchanged()} {
		var told []string
		moments := get[stretch](serve(t, file.Bytes(), Options{Game: g}), "/stretches/1").Moments
		for _, m := range moments {
			for _, s := range m.Changed {
				told = append(told, fmt.Sprint(s.Size, m.GoneParts))
			}
			if len(m.Gone) > 0 {
				told = append(told, fmt.Sprint("gone ", m.GoneParts))
			}
		}
		if want := "[map[x:1 y:2 z:3] [] gone [gate]]"; fmt.Sprint(told) != want {
			t.Errorf("%s tells of %v, not %s", name, told, want)
		}
	}
}
