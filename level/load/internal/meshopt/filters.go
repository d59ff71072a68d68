package meshopt

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"

	"github.com/gaitnet/gait/geom"
)

// findFilter returns the function that decodes one element in place, or nil if
// the layout has no filter.
func findFilter(l Layout) (func(element []byte), error) {
	var filter func([]byte)
	fits := l.Stride == 4 || l.Stride == 8
	switch l.Filter {
	case "", "NONE":
		return nil, nil
	case "OCTAHEDRAL":
		filter = octahedral
	case "QUATERNION":
		filter, fits = quaternion, l.Stride == 8
	case "EXPONENTIAL":
		filter, fits = exponential, l.Stride%4 == 0
	case "COLOR":
		filter = color
	default:
		return nil, fmt.Errorf("unknown filter %q", l.Filter)
	}
	if !fits {
		return nil, fmt.Errorf("filter %s cannot have a byteStride of %d", l.Filter, l.Stride)
	}
	return filter, nil
}

// quad is an element of four components, of 8 or 16 bits each.
type quad []byte

func (q quad) unsignedMax() int { return 1<<(2*len(q)) - 1 }

func (q quad) unsigned(i int) int {
	if len(q) == 4 {
		return int(q[i])
	}
	return int(binary.LittleEndian.Uint16(q[2*i:]))
}

func (q quad) signed(i int) int {
	if len(q) == 4 {
		return int(int8(q[i]))
	}
	return int(int16(q.unsigned(i)))
}

// set stores v × full. Bad input is clamped, because processors disagree on
// how to make an integer of a float that is out of range.
func (q quad) set(i int, v float64, full int) {
	n := int(math.Round(geom.Clamp(v, -1, 1) * float64(full)))
	if len(q) == 4 {
		q[i] = byte(n)
		return
	}
	binary.LittleEndian.PutUint16(q[2*i:], uint16(n))
}

func octahedral(element []byte) {
	q := quad(element)
	one := float64(max(q.signed(2), 1))
	v := geom.Vec3{X: float64(q.signed(0)) / one, Y: float64(q.signed(1)) / one}
	v.Z = 1 - math.Abs(v.X) - math.Abs(v.Y)
	if v.Z < 0 { // the lower half is folded over the corners
		v.X -= math.Copysign(v.Z, v.X)
		v.Y -= math.Copysign(v.Z, v.Y)
	}
	v = v.Unit()
	for i, component := range [3]float64{v.X, v.Y, v.Z} {
		q.set(i, component, q.unsignedMax()/2)
	}
}

func quaternion(element []byte) {
	q := quad(element)
	largest := q.signed(3) & 3
	v := geom.Vec3{X: float64(q.signed(0)), Y: float64(q.signed(1)), Z: float64(q.signed(2))}
	v = v.Scale(1 / (math.Sqrt2 * float64(q.signed(3)|3)))
	w := math.Sqrt(max(0, 1-v.Dot(v)))
	for i, component := range [4]float64{w, v.X, v.Y, v.Z} {
		q.set((largest+i)%4, component, math.MaxInt16)
	}
}

func exponential(element []byte) {
	for i := 0; i < len(element); i += 4 {
		word := int32(binary.LittleEndian.Uint32(element[i:]))
		v := math.Ldexp(float64(word<<8>>8), min(max(int(word>>24), -100), 100))
		binary.LittleEndian.PutUint32(element[i:], math.Float32bits(float32(v)))
	}
}

func color(element []byte) {
	q := quad(element)
	// Alpha's highest set bit tells how many bits the other components have.
	one := 1<<max(bits.Len(uint(q.unsigned(3))), 1) - 1
	luma, orange, green := q.unsigned(0), q.signed(1), q.signed(2)
	alpha := q.unsigned(3) & (one >> 1)
	for i, component := range [4]int{luma + orange - green, luma + green, luma - orange - green, alpha<<1 | alpha&1} {
		q.set(i, float64(component)/float64(one), q.unsignedMax())
	}
}
