package footage

import (
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/debug/describe"
	"github.com/gaitnet/gait/internal/sim/world"
)

// rotationSteps keeps a rotation to within a quarter of a degree.
const rotationSteps = 512

// bodyColumns is the table of rigid bodies, which only the recordings of a game with physics have.
// A shape is the JSON of a describe.Shape, so a clip holds each shape once.
var bodyColumns = Table{bodyTable, append(placement(100, 0)[:3],
	Column{Name: "qx", Steps: rotationSteps, Smooth: true}, Column{Name: "qy", Steps: rotationSteps, Smooth: true},
	Column{Name: "qz", Steps: rotationSteps, Smooth: true}, Column{Name: "qw", Steps: rotationSteps, Smooth: true},
	Column{Name: "cut"}, Column{Name: "asleep", Type: boolType}, Column{Name: "sensor", Type: boolType}, Column{Name: "shape", Type: textType},
)}

// bodyWriter puts rigid bodies in a clip.
type bodyWriter struct {
	table int
	// shapes has the text of each shape in this clip.
	shapes map[*describe.Shape]int64
}

func (w *bodyWriter) add(clip *clipWriter, b describe.Body) {
	shape, known := w.shapes[b.Shape]
	if !known {
		shape = clip.text(b.Shape.JSON())
		w.shapes[b.Shape] = shape
	}
	row, _ := clip.row(w.table, b.Entity)
	row.round(b.Pos.X, b.Pos.Y, b.Pos.Z, b.Rot.X, b.Rot.Y, b.Rot.Z, b.Rot.W)
	row.set(7, int64(b.Cut), bit(b.Asleep), bit(b.Sensor), shape)
}

// shapeOf parses a shape once for the whole clip.
func (c *Clip) shapeOf(text string) *describe.Shape {
	shape, known := c.shapes.Load(text)
	if !known {
		shape, _ = c.shapes.LoadOrStore(text, describe.ParseShape(text))
	}
	return shape.(*describe.Shape)
}

// bodies returns the rigid bodies some share of the way from a frame to the next, which is some seconds later.
func (c *Clip) bodies(frame, next int, share, seconds float64) (all []describe.Body) {
	for r := range c.records(bodyTable, frame) {
		b, to := bodyOf(r), bodyOf(r.at(next))
		b.Shape = c.shapeOf(get[string](r, "shape"))
		if to.Cut == b.Cut && r.has(next) && next > frame {
			b.Vel, b.Spin = to.Pos.Sub(b.Pos).Scale(1/seconds), world.TurnBetween(b.Rot, to.Rot).Scale(1/seconds)
			b.Pos, b.Rot = b.Pos.Lerp(to.Pos, share), b.Rot.Lerp(to.Rot, share)
		}
		all = append(all, b)
	}
	return all
}

func bodyOf(r record) describe.Body {
	part := func(name string) float64 { return geom.Clamp(get[float64](r, name), -1, 1) }
	return describe.Body{
		Entity: r.id, Pos: placementOf(r).Pos, Rot: geom.Quat{X: part("qx"), Y: part("qy"), Z: part("qz"), W: part("qw")}.Unit(),
		Cut: uint8(get[float64](r, "cut")), Asleep: get[bool](r, "asleep"), Sensor: get[bool](r, "sensor"),
	}
}
