package client

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/mechanics/paths"
	"github.com/gaitnet/gait/internal/net/bits"
	"github.com/gaitnet/gait/internal/net/wire"
	"github.com/gaitnet/gait/internal/sim/collide"
	"github.com/gaitnet/gait/internal/sim/predict"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
	"github.com/gaitnet/gait/room"
)

// ordered is a client whose game and level have one of everything that an order or a drive can name.
func ordered(t testing.TB) *wired {
	g, path := gait.NewGame("test", ""), geom.Curve{{}, {Time: 1, Placement: geom.Placement{Pos: geom.Vec3{Y: 1, Z: 1}}}}
	gait.NewPredictedTrait(g, "coins", struct{ N int8 }{})
	gait.NewMotion(g, "hop", path, gait.Overrides)
	gait.NewMode(g, "float", func(*gait.Step) geom.Vec3 { return geom.Vec3{Y: 1} })
	slab := level.Cuboid(geom.Box{Min: geom.Vec3{X: -9, Y: -1, Z: -9}, Max: geom.Vec3{X: 9, Z: 9}})
	l, err := level.Bake(level.Source{Triangles: slab, Platforms: []level.Platform{{Triangles: slab, Path: path, Driven: true}, {Triangles: slab, Path: path[:1]}}})
	if err != nil {
		t.Fatal(err)
	}
	w := connect(t, room.Config{Game: g, Level: l}, Config{Game: g, Level: l})
	w.frames(9)
	return w
}

func (w *wired) orderMessage(c world.Change) []byte {
	var m bits.Writer
	c.Tick, c.Cut = w.seat.Character.Newest()+2, 1
	wire.WriteOrder(&m, &world.Order{Change: c, Values: []int64{5}, Changed: []bool{true}}, w.seat.Stage.Rules)
	return m.AppendTo(nil)
}

func driveMessage(d collide.Drive) []byte {
	var m bits.Writer
	m.Bits(wire.SolidsMessage, 8)
	m.Uint(uint64(d.Tick), 14)
	m.Uint(4, 0) // a drive
	m.Uint(uint64(d.Platform), 0)
	m.Int(0, 4)
	m.Bool(false) // from 0
	if m.Bool(d.To == 1) {
		m.Bits(15, 4)
		m.Int(2, 2)
	}
	m.Uint(1, 0) // the end
	return m.AppendTo(nil)
}

func pathMessage(points ...geom.Vec3) []byte {
	var m bits.Writer
	(&paths.Path{Offer: paths.Offer{ID: 1, Cut: 1}, Points: points}).Write(&m)
	return m.AppendTo(nil)
}

func stepMessages(t testing.TB) [][]byte {
	w := ordered(t)
	return [][]byte{
		w.orderMessage(world.Change{Kind: world.SetBoost, Boost: 2}), w.orderMessage(world.Change{Kind: world.SetMode, Index: 1}),
		w.orderMessage(world.Change{Kind: world.Grant, Index: world.FirstTrait}), w.orderMessage(world.Change{Kind: world.Play, Index: 1}),
		w.orderMessage(world.Change{Kind: world.Slide, Slide: move.Layer{Scale: 3, Seconds: 1}}),
		w.orderMessage(world.Change{Kind: world.Launch, Vel: geom.Vec3{X: 1, Y: 2}}),
		driveMessage(collide.Drive{Platform: 1, Tick: 10, To: 1}), pathMessage(geom.Vec3{X: 1}, geom.Vec3{X: 1}, geom.Vec3{Z: 5}), pathMessage(),
	}
}

func survivesMessage(t *testing.T, message []byte) {
	w := ordered(t)
	_, _ = w.takeUrgent(message)
	for range 8 {
		w.frames(1)
		// A change of level leaves no platforms to draw.
		adrift := slices.ContainsFunc(w.Platforms(), func(f geom.Placement) bool { return !f.Pos.Finite() })
		if own, _ := w.Own(); !own.Pos.Finite() || !geom.Finite(own.Yaw) || adrift {
			t.Fatalf("after % x it draws %+v", message, own)
		}
		w.View().Path()
	}
}

func TestDamagedOrdersDrivesAndPathsAreSurvived(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	for _, seed := range stepMessages(t) {
		if taken, err := ordered(t).takeUrgent(seed); !taken || err != nil {
			t.Fatalf("% x: %v", seed, err)
		}
		for range 60 {
			message := slices.Clone(seed)
			message[random.IntN(len(message))] ^= 1 << random.IntN(8)
			survivesMessage(t, message)
		}
	}
}

func FuzzStepMessages(f *testing.F) {
	for _, seed := range stepMessages(f) {
		f.Add(seed)
	}
	f.Fuzz(survivesMessage)
}

func TestAMessageThatNamesNothingOrHasNoEndIsAnError(t *testing.T) {
	t.Parallel()
	w := ordered(t)
	for name, message := range map[string][]byte{
		"no such mode":     w.orderMessage(world.Change{Kind: world.SetMode, Index: 2}),
		"no such motion":   w.orderMessage(world.Change{Kind: world.Play}),
		"none to cancel":   w.orderMessage(world.Change{Kind: world.Cancel, Index: 2}),
		"no such platform": driveMessage(collide.Drive{Platform: 3}),
		"not driven":       driveMessage(collide.Drive{Platform: 2}),
		"a path too long":  pathMessage(make([]geom.Vec3, paths.MaxPoints+1)...),
		"cut short":        {wire.OrderMessage},
	} {
		if _, err := w.takeUrgent(message); err == nil {
			t.Errorf("%s was taken", name)
		}
	}
	var err error
	for n := 0; n <= predict.MaxOrders && err == nil; n++ {
		_, err = w.takeUrgent(w.orderMessage(world.Change{}))
	}
	if err == nil {
		t.Error("there is no end to the orders that it keeps")
	}
}
