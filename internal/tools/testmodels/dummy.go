package testmodels

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"math"
	"strings"

	"github.com/gaitnet/gait/geom"
)

// The Dummy's measurements, in metres.
const (
	HeadHeight = 1.65
	HeadRadius = 0.15
	// The arm starts 0.3 m to the left of the axis, and points along +X.
	ArmHeight = 1.3
	ArmRadius = 0.06
	ArmEnd    = 2.3
	// Sway is how far the head goes to each side.
	Sway = 0.5
)

// Dummy returns a skinned glTF that is 1.8 m tall. Like many exports, it has its bones in centimetres under a scaled
// armature. They are "Body", "Arm" and "Head", with a tiny "Nose" on that and a "Hook" that moves no vertex. Its clips are:
//
//   - "sway", 1 s, which takes the head to +X at 0.25 s, to -X at 0.75 s, and back, at a steady speed;
//   - "swing", 0.5 s, which turns the arm steadily from +X to +Z.
func Dummy() []byte {
	var m mesh
	m.capsule(0, 1, [3]float64{0, 0.2, 0}, 1.1, 0.2)
	m.capsule(1, 1, [3]float64{0, HeadHeight, 0}, 0, HeadRadius)
	m.capsule(2, 1, [3]float64{0, HeadHeight, HeadRadius}, 0, 0.005)
	m.capsule(3, 0, [3]float64{0.3 + ArmRadius, ArmHeight, 0}, ArmEnd-0.3-2*ArmRadius, ArmRadius)
	var binds []float32
	for _, at := range [][3]float32{{0, 0, 0}, {0, 150, 0}, {0, 165, 15}, {30, 130, 0}} {
		binds = append(binds, 100, 0, 0, 0, 0, 100, 0, 0, 0, 0, 100, 0, -at[0], -at[1], -at[2], 1)
	}

	var data []byte
	var views, accessors []string
	add := func(shape string, component, count int, values any) {
		start := len(data)
		data, _ = binary.Append(data, binary.LittleEndian, values) // they are all lists of numbers
		accessors = append(accessors, fmt.Sprintf(`{"bufferView":%d,"componentType":%d,"count":%d,"type":%q}`, len(views), component, count, shape))
		views = append(views, fmt.Sprintf(`{"buffer":0,"byteOffset":%d,"byteLength":%d}`, start, len(data)-start))
	}
	const byte8, float, half = 5121, 5126, math.Sqrt2 / 2
	add("VEC3", float, len(m.places), m.places)
	add("VEC4", byte8, len(m.places), m.joints)
	add("VEC4", float, len(m.places), m.weights)
	add("MAT4", float, 4, binds)
	add("SCALAR", float, 4, []float32{0, 0.25, 0.75, 1})
	add("VEC3", float, 4, []float32{0, 150, 0, 100 * Sway, 150, 0, -100 * Sway, 150, 0, 0, 150, 0})
	add("SCALAR", float, 2, []float32{0, 0.5})
	add("VEC4", float, 2, []float32{0, 0, 0, 1, 0, -half, 0, half})
	return fmt.Appendf(nil, dummyJSON, strings.Join(accessors, ","), strings.Join(views, ","), len(data), base64.StdEncoding.EncodeToString(data))
}

const dummyJSON = `{"asset":{"version":"2.0"},"scenes":[{"nodes":[0,5]}],
"nodes":[{"name":"Armature","scale":[0.01,0.01,0.01],"children":[1]},{"name":"Body","children":[2,4]},
{"name":"Head","translation":[0,150,0],"children":[3]},{"name":"Nose","translation":[0,15,15]},
{"name":"Arm","translation":[30,130,0],"children":[6]},{"name":"Skin","mesh":0,"skin":0},{"name":"Hook","translation":[200,0,0]}],
"skins":[{"joints":[1,2,3,4],"inverseBindMatrices":3}],
"meshes":[{"primitives":[{"attributes":{"POSITION":0,"JOINTS_0":1,"WEIGHTS_0":2}}]}],
"animations":[{"name":"sway","samplers":[{"input":4,"output":5}],"channels":[{"sampler":0,"target":{"node":2,"path":"translation"}}]},
{"name":"swing","samplers":[{"input":6,"output":7}],"channels":[{"sampler":0,"target":{"node":4,"path":"rotation"}}]}],
"accessors":[%s],"bufferViews":[%s],"buffers":[{"byteLength":%d,"uri":"data:application/octet-stream;base64,%s"}]}`

type mesh struct {
	places  [][3]float32
	joints  [][4]uint8
	weights [][4]float32
}

// capsule adds one that follows a joint, and whose line runs from a point along an axis.
func (m *mesh) capsule(joint uint8, axis int, from [3]float64, length, radius float64) {
	const sides, rings = 16, 8 // and one more ring between its two halves
	corner := func(side, ring int) {
		p := from
		if ring > rings/2 {
			ring, p[axis] = ring-1, p[axis]+length
		}
		across, along := geom.SinCos(math.Pi * float64(ring) / rings)
		sin, cos := geom.SinCos(2 * math.Pi * float64(side) / sides)
		p[axis] -= float64(radius * along)
		p[(axis+1)%3] += float64(radius * across * sin)
		p[(axis+2)%3] += float64(radius * across * cos)
		m.places = append(m.places, [3]float32{float32(p[0]), float32(p[1]), float32(p[2])})
		m.joints, m.weights = append(m.joints, [4]uint8{1: joint}), append(m.weights, [4]float32{1: 1})
	}
	for side := range sides {
		for ring := range rings + 1 {
			for _, step := range [][2]int{{0, 0}, {1, 0}, {0, 1}, {1, 0}, {1, 1}, {0, 1}} {
				corner(side+step[0], ring+step[1])
			}
		}
	}
}
