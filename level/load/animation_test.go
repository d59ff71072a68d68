package load_test

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/level/load"
)

// track is one channel of a test's animation.
type track struct {
	animation, path, how string
	node                 int
	times                []float32
	values               any // []float32, or []int16 for normalized ones
}

// evenly spreads count keys over some seconds.
func evenly(seconds float64, count int) (times []float32) {
	for i := range count {
		times = append(times, float32(seconds*float64(i)/float64(count-1)))
	}
	return times
}

// slide moves a node along X.
func slide(node int, seconds float64, xs ...float32) track {
	var values []float32
	for _, x := range xs {
		values = append(values, x, 0, 0)
	}
	return track{node: node, path: "translation", times: evenly(seconds, len(xs)), values: values}
}

func turn(node int, seconds float64, degrees ...float64) track {
	return roll(node, at(0, 1, 0), seconds, degrees...)
}

func roll(node int, axis geom.Vec3, seconds float64, degrees ...float64) track {
	var values []float32
	for _, d := range degrees {
		q := geom.AxisAngle(axis, geom.Radians(d))
		values = append(values, float32(q.X), float32(q.Y), float32(q.Z), float32(q.W))
	}
	return track{node: node, path: "rotation", times: evenly(seconds, len(degrees)), values: values}
}

func (t track) in(animation string) track {
	t.animation = animation
	return t
}

// animated returns a file whose nodes[0] is a still wedge, and whose nodes[1] is the
// only other root.
func animated(nodes string, tracks ...track) string {
	d := doc{roots: "0,1", nodes: `{"mesh":0},` + nodes, data: pack(wedgeBytes), accessors: wedgeAccessor}
	var names []string
	channels, samplers := map[string][]string{}, map[string][]string{}
	for i, t := range tracks {
		shape, width, component, size, more := "VEC3", 3, 5126, 4, ""
		if t.path == "rotation" {
			shape, width = "VEC4", 4
		}
		if _, ok := t.values.([]int16); ok {
			component, size, more = 5122, 2, `,"normalized":true`
		}
		d.accessors += "," + accessor(len(d.data), 5126, len(t.times), "SCALAR", "")
		d.data = pack(d.data, t.times)
		d.accessors += "," + accessor(len(d.data), component, len(pack(t.values))/size/width, shape, more)
		d.data = pack(d.data, t.values)

		name := cmp.Or(t.animation, "Action")
		if channels[name] == nil {
			names = append(names, name)
		}
		channels[name] = append(channels[name], fmt.Sprintf(`{"sampler":%d,"target":{"node":%d,"path":%q}}`, len(samplers[name]), t.node, t.path))
		samplers[name] = append(samplers[name], fmt.Sprintf(`{"input":%d,"output":%d,"interpolation":%q}`, 2*i+1, 2*i+2, cmp.Or(t.how, "LINEAR")))
	}
	for i, name := range names {
		names[i] = fmt.Sprintf(`{"name":%q,"channels":[%s],"samplers":[%s]}`, name, strings.Join(channels[name], ","), strings.Join(samplers[name], ","))
	}
	d.top = `"animations":[` + strings.Join(names, ",") + "]"
	return d.String()
}

// platformsOf reads a file that must bake, and have count platforms.
func platformsOf(t *testing.T, count int, content string, opts load.Options) (*load.Result, []level.Platform) {
	t.Helper()
	r := mustRead(t, "a.gltf", content, opts)
	if _, err := level.Bake(r.Source); err != nil || len(r.Source.Platforms) != count {
		t.Fatalf("%d platforms, want %d; warnings %q; baking: %v", len(r.Source.Platforms), count, r.Warnings, err)
	}
	return r, r.Source.Platforms
}

// wantTrail checks, to a millimetre, where the second corner of a platform's first
// triangle goes. In a wedge that is (0, 0, 2).
func wantTrail(t *testing.T, p level.Platform, seconds float64, want func(s float64) geom.Vec3) {
	t.Helper()
	if math.Abs(p.Path.Duration()-seconds) > 1e-9 {
		t.Fatalf("%q lasts %v s, want %v", p.Name, p.Path.Duration(), seconds)
	}
	for i := range 97 {
		s := seconds * (float64(i) + 0.3) / 97
		if got := p.Path.FrameAt(s).World(p.Triangles[0][1]); !near(got, want(s), 1e-3) {
			t.Fatalf("%q at %.3f s: %v, want %v", p.Name, s, got, want(s))
		}
	}
}

func yawed(yaw float64, v geom.Vec3) geom.Vec3 { return geom.AxisAngle(at(0, 1, 0), yaw).Rotate(v) }

// thereAndBack rises from 0 to half, falls again, and repeats.
func thereAndBack(s, half float64) float64 { return half - math.Abs(half-math.Mod(s, 2*half)) }
