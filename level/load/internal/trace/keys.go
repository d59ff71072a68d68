package trace

import (
	"fmt"
	"math"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level/load/internal/scene"
)

const (
	// tolerance is the error, in metres, that sampling and simplifying may each add.
	tolerance = 0.0005
	// shortest is the time, in seconds, that a jump may take.
	shortest = 0.001
	// maxSkew is the largest tilt in radians, or change of scale, that is ignored.
	maxSkew = 0.005
)

// refine adds keys up to a time, subdividing until straight lines follow the path.
func (n *Node) refine(to float64) {
	from := n.keys[len(n.keys)-1]
	middle := n.sample(float64((from.Time+to)/2), from)
	end := n.sample(to, middle)
	switch {
	case n.err != nil:
	case to-from.Time <= shortest || n.straight(geom.Curve{from, middle, end}):
		n.keys = append(n.keys, middle, end)
	default:
		n.refine(middle.Time)
		n.refine(to)
	}
}

// straight reports whether the line from the first key to the last passes the others.
func (n *Node) straight(keys geom.Curve) bool {
	line := geom.Curve{keys[0], keys[len(keys)-1]}
	for _, k := range keys {
		on := line.FrameAt(k.Time)
		turn := math.Abs(on.Yaw-k.Yaw) + geom.Vec2{X: on.Tilt.X - k.Tilt.X, Y: on.Tilt.Z - k.Tilt.Z}.Len()
		if on.Pos.Sub(k.Pos).Len()+float64(turn*n.Radius) > tolerance {
			return false
		}
	}
	return true
}

// simplify drops the keys that lie on the way between others.
func (n *Node) simplify(keys geom.Curve) geom.Curve {
	kept := geom.Curve{keys[0]}
	for len(keys) > 1 {
		// Steps that double and then halve find a long line in few tries.
		end, step := 1, 1
		reaches := func() bool { return end+step < len(keys) && n.straight(keys[:end+step+1]) }
		for ; reaches(); step *= 2 {
			end += step
		}
		for step /= 2; step > 0; step /= 2 {
			if reaches() {
				end += step
			}
		}
		kept, keys = append(kept, keys[end]), keys[end:]
	}
	return kept
}

// sample returns the key at a time, with its yaw and tilt within half a turn of near's.
func (n *Node) sample(seconds float64, near geom.Key) geom.Key {
	world := n.world(seconds)
	key := geom.Key{Time: seconds, Placement: geom.Placement{Pos: world.Origin}}
	if n.Tilts {
		key.Yaw, key.Tilt = split(n.start, world, near)
	} else if !n.NoTurn {
		key.Yaw = near.Yaw + geom.WrapAngle(twist(n.start, world)-near.Yaw)
	}
	if n.NoVertical {
		key.Pos.Y = n.start.Origin.Y
	}
	switch {
	case !key.Pos.Finite() || !geom.Finite(key.Yaw):
		n.err = fmt.Errorf("its transform is not finite at %.3g s", seconds)
	case n.Rigid && !turned(n.start, world, key.Frame()):
		n.err = ErrNotRigid
	}
	return key
}

// twist returns the turn about Y that best takes the axes of a to those of b.
func twist(a, b scene.Affine) float64 {
	var sin, cos float64
	for _, axis := range [][2]geom.Vec3{{a.X, b.X}, {a.Y, b.Y}, {a.Z, b.Z}} {
		from, to := axis[0].Unit(), axis[1].Unit()
		sin, cos = sin+from.Cross(to).Y, cos+from.Ground().Dot(to.Ground())
	}
	return geom.Atan2(sin, cos)
}

// turned reports whether a frame's rotation takes the axes of a to those of b.
func turned(a, b scene.Affine, by geom.Frame) bool {
	near := func(from, to geom.Vec3) bool {
		return by.Rotate(from).Sub(to).Len() <= maxSkew*from.Len()
	}
	return near(a.X, b.X) && near(a.Y, b.Y) && near(a.Z, b.Z)
}
