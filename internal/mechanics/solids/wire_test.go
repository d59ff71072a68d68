package solids

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/net/bits"
	"github.com/gaitnet/gait/internal/net/wire"
	"github.com/gaitnet/gait/internal/sim/collide"
	"github.com/gaitnet/gait/internal/sim/predict"
	"github.com/gaitnet/gait/internal/sim/timeline"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
)

var sample = entry{born: 98, gone: 200, Solid: world.Solid{
	ID: builtID(7, 3, 1), Placement: geom.Placement{Pos: geom.Vec3{X: -1.25, Y: 1 + 1.0/4096}, Yaw: yawOf(-1234)}, Data: 1<<32 - 1,
	SolidForm: world.SolidForm{Size: geom.Vec3{X: 1, Y: 2, Z: 3}, Ramp: true, Kind: "é", Builder: 7, Surface: level.Surface{OneWay: true, Slippery: 0.5}},
}}

// sampleMessage has a record of each kind that changes the world.
func sampleMessage() []byte {
	var w bits.Writer
	w.Bits(wire.SolidsMessage, 8)
	c, e := coder{w: &w}, sample
	c.start(100)
	w.Uint(solidRecord, 0)
	c.id(e.ID)
	c.origin(&e)
	c.changes(&e)
	w.Uint(changeRecord, 0)
	c.id(e.ID)
	e.glides = []glide{{tick: 110, ticks: 5, from: e.Placement, carrier: collide.MaxCarrier}}
	c.changes(&e)
	w.Uint(dropRecord, 0)
	c.id(5)
	w.Uint(driveRecord, 0)
	c.drive(collide.Drive{Platform: 1, Tick: 90, To: 1})
	w.Uint(partRecord, 0)
	c.part(0, partChange{tick: 100, gone: true})
	w.Uint(endOfMessage, 0)
	return w.AppendTo(nil)
}

// receive gives a message to a new client, and then has it look at all that it has.
func receive(t *testing.T, message []byte) (*world.Stage, error) {
	cube := level.Cuboid(geom.Box{Max: geom.Vec3{X: 1, Y: 1, Z: 1}})
	l, err := level.Bake(level.Source{
		Triangles: cube, Platforms: []level.Platform{{Triangles: cube, Driven: true, Path: level.Spin(geom.Vec3{}, 1)}},
		Pieces: []level.Piece{{Name: "a", Triangles: cube}, {Name: "b", Triangles: cube, Prefab: true}},
	})
	if err != nil {
		t.Fatal(err)
	}
	stage := world.NewStage(&world.Rules{Mechanics: []any{new(Declared), new(Building)}}, l)
	stage.SetMovement(move.DefaultParams(), 60)
	seat := &predict.Seat{Stage: &stage}
	seat.StartMechanics()
	err = seat.Messages[wire.SolidsMessage](message)
	for _, tick := range []int64{0, 100, 112, 1 << 40} {
		for _, s := range stage.Solids.At(timeline.Moment{Tick: tick, Fraction: 0.5}).Near(geom.BoxAt(geom.Vec3{}).Grow(geom.Vec3{X: 2e6, Y: 2e6, Z: 2e6})) {
			if !s.Pos.Finite() || s.Shape == nil {
				t.Fatalf("after % x it has %+v", message, s)
			}
		}
	}
	return &stage, err
}

func TestAMessageIsReadAsItWasWritten(t *testing.T) {
	t.Parallel()
	stage, err := receive(t, sampleMessage())
	if err != nil {
		t.Fatal(err)
	}
	e := Of(stage).entries[sample.ID]
	if end, _ := e.at(115); e.Solid != sample.Solid || e.born != sample.born || e.gone != sample.gone || end != (geom.Placement{}) {
		t.Errorf("the solid is %+v", e)
	}
	if !PartGone(stage, 0, 100) || PartGone(stage, 0, 99) || stage.Solids.Platforms.Target(1) != 1 {
		t.Error("the part or the door is wrong")
	}
}

func TestDamagedMessagesAreSurvived(t *testing.T) {
	t.Parallel()
	random, refused := rand.New(rand.NewPCG(1, 2)), 0
	for range 1000 {
		message := slices.Clone(sampleMessage())
		message[1+random.IntN(len(message)-1)] ^= 1 << random.IntN(8)
		if _, err := receive(t, message); err != nil {
			refused++
		}
	}
	if refused == 0 {
		t.Error("none was refused")
	}
}

func FuzzMessage(f *testing.F) {
	f.Add(sampleMessage()[1:])
	f.Fuzz(func(t *testing.T, data []byte) { _, _ = receive(t, append([]byte{wire.SolidsMessage}, data...)) })
}
