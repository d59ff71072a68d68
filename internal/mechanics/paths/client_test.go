package paths

import (
	"reflect"
	"testing"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/net/bits"
	"github.com/gaitnet/gait/internal/net/wire"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/move"
	"github.com/gaitnet/gait/nav"
)

func TestAClientAgreesToAPathThatItAskedForUnlessItHasSteeredSince(t *testing.T) {
	for name, test := range map[string]struct {
		asked bool
		held  *move.Input
		want  int64
	}{
		"looking about":          {true, &move.Input{Yaw: 1}, 1},
		"a neutral input":        {true, nil, 1},
		"steering":               {true, &move.Input{Move: geom.Vec2{X: 1}}, 0},
		"steering, but sent for": {false, &move.Input{Move: geom.Vec2{X: 1}}, 1},
	} {
		c := clientSide{stage: &world.Stage{Params: move.DefaultParams()}, wanted: true}
		input := make(schema.Row, world.Inputs.Len()+1)
		c.namePath(input, test.held)
		var w bits.Writer
		(&Path{Offer: Offer{ID: 1, Asked: test.asked}}).Write(&w)
		if err := c.takePath(w.AppendTo(nil)); err != nil {
			t.Fatal(err)
		}
		c.namePath(input, nil)
		if got := *world.RouteIn(input); got != test.want {
			t.Errorf("after %s, its input names path %d", name, got)
		}
	}
}

func FuzzPath(f *testing.F) {
	var w bits.Writer
	(&Path{Offer: Offer{ID: 1}, Points: make([]geom.Vec3, 3), Legs: []nav.Leg{{At: 0, Link: nav.Link{Kind: nav.Jump}}, {At: 1, Link: nav.Link{Kind: nav.Lift, Platform: 2}}}}).Write(&w)
	f.Add(w.AppendTo(nil)[1:])
	f.Fuzz(func(t *testing.T, data []byte) {
		path, err := Read(append([]byte{wire.PathMessage}, data...))
		if err != nil {
			return
		}
		for _, l := range path.Legs {
			if l.At+1 >= len(path.Points) {
				t.Fatalf("a link starts at point %d of %d", l.At, len(path.Points))
			}
		}
		var w bits.Writer
		path.Write(&w)
		if again, err := Read(w.AppendTo(nil)); err != nil || !reflect.DeepEqual(again, path) {
			t.Errorf("%+v comes back as %+v: %v", path, again, err)
		}
	})
}
