package level

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/store/digest"
	"github.com/gaitnet/gait/internal/store/format"
)

// The baked form. Counts and indices are unsigned varints, floats are little-endian.
//
//	magic, version
//	width      4 if every coordinate is exact as a float32, else 8
//	vertices   a count, then x, y, z of each, in order of first use
//	triangles  a count, then for each corner 0 for the next unused vertex, or how far back from that
//	tree       depth first, for each node over leafSize: the triangles in its first child
//	spawns     a count, then x, y, z and yaw of each as float64
//
// Boxes and normals are not stored, so they cannot disagree with the triangles.
const (
	magic   = "GAITLEVEL"
	version = format.Level
)

func appendCount(data []byte, n int) []byte { return binary.AppendUvarint(data, uint64(n)) }

func appendFloats(data []byte, width int, values ...float64) []byte {
	for _, x := range values {
		if width == 4 {
			data = binary.LittleEndian.AppendUint32(data, math.Float32bits(float32(x)))
		} else {
			data = binary.LittleEndian.AppendUint64(data, math.Float64bits(x))
		}
	}
	return data
}

// Decode reads what [Level.Bytes] wrote. The result answers every query with
// the same bits as the original. Data need not be trusted: all of it is checked,
// and time and memory are in proportion to its length.
// It also reads a [Level.Manifest].
func Decode(data []byte) (*Level, error) {
	if isManifest(data) {
		return decodeChunked(data)
	}
	l, err := decodePlain(data)
	if err == nil {
		l.expand() // but not a chunk, which is one of very many
	}
	return l, err
}

// decodePlain reads a level that is not in chunks.
func decodePlain(data []byte) (*Level, error) {
	l, err := decode(data, true)
	if err == nil && l.empty() && len(l.pieces.nodes) == 0 {
		return nil, errors.New("level: bad baked data: the triangle count is 0")
	}
	return l, err
}

// decode reads a level. whole is false for a platform's shape, which may have no platforms, markers or bodies of its own.
func decode(data []byte, whole bool) (*Level, error) {
	rest, ok := bytes.CutPrefix(data, []byte(magic))
	if !ok || len(rest) < 2 {
		return nil, errors.New("level: not a baked level")
	}
	if rest[0] != version {
		return nil, fmt.Errorf("level: baked as version %d, but this build reads version %d; bake it again", rest[0], version)
	}
	d := decoder{data: data, at: len(magic) + 2, level: new(Level)}
	d.mesh(int(rest[1]))
	if d.level.count == 0 && !whole {
		d.failf("the triangle count is 0")
	}
	d.spawns()
	if whole && d.at < len(data) {
		d.platforms()
		d.markers()
		// Empty lists are written only before bodies or sections, so that each level has only one encoding.
		if d.at < len(data) || len(d.level.platforms)+len(d.level.markers) == 0 {
			d.bodies()
			d.sections()
		}
	}
	if d.at < len(data) {
		d.failf("%d bytes follow the end", len(data)-d.at)
	}
	if d.err != nil {
		return nil, d.err
	}
	if !whole {
		d.level.expand()
	}
	d.level.encoded, d.level.hash = slices.Clone(data), digest.Sum(data)
	return d.level, nil
}

// decoder fills a level from bytes. Its first error sticks, and reads then give zero.
type decoder struct {
	data  []byte
	at    int
	err   error
	level *Level
}

func (d *decoder) failf(form string, args ...any) {
	if d.err == nil {
		d.err = fmt.Errorf("level: bad baked data at byte %d: %w", d.at, fmt.Errorf(form, args...))
	}
}

func (d *decoder) number(what string, lo, hi int) int {
	if d.err != nil {
		return 0
	}
	n, size := binary.Uvarint(d.data[d.at:])
	if size <= 0 {
		d.failf("%s is cut short or malformed", what)
		return 0
	}
	if n < uint64(lo) || n > uint64(hi) {
		d.failf("%s is %d, outside %d to %d", what, n, lo, hi)
		return 0
	}
	d.at += size
	return int(n)
}

// count reads the length of a list whose items take at least size bytes each.
func (d *decoder) count(what string, lo, hi, size int) int {
	n := d.number(what, lo, hi)
	if n > (len(d.data)-d.at)/size {
		d.failf("%s is %d, but the data is cut short", what, n)
		return 0
	}
	return n
}

func (d *decoder) float(width int) float64 {
	b := d.data[d.at:]
	if len(b) < width {
		d.failf("a number is cut short")
		return 0
	}
	d.at += width
	if width == 4 {
		return float64(math.Float32frombits(binary.LittleEndian.Uint32(b)))
	}
	return math.Float64frombits(binary.LittleEndian.Uint64(b))
}

func (d *decoder) point(width int) geom.Vec3 {
	return geom.Vec3{X: d.float(width), Y: d.float(width), Z: d.float(width)}
}

func (d *decoder) spawns() {
	for i := range d.count("the spawn count", 0, math.MaxInt32, 32) {
		s := Spawn{d.point(8), d.float(8)}
		if err := checkSpawn(s); err != nil {
			d.failf("spawn %d: %w", i, err)
			return
		}
		d.level.spawns = append(d.level.spawns, s)
	}
}

// A level with platforms, markers or bodies goes on after its spawns. A frame is x, y, z
// and yaw, all floats are float64, and text is a length and then bytes.
//
//	platforms  a count, then for each: its name, 1 if driven or else 0, a count of keys,
//	           the time and frame of each, and as text a baked level that ends at its spawns
//	markers    a count, then for each: its name, frame, box minimum and maximum, and extras
func appendParts(data []byte, src *Source, shapes [][]byte, sections []byte) []byte {
	platforms, markers := src.Platforms, src.Markers
	if len(platforms)+len(markers)+len(src.Bodies)+len(sections) == 0 {
		return data
	}
	data = appendCount(data, len(platforms))
	for i, p := range platforms {
		data = appendCount(appendBool(appendText(data, p.Name), p.Driven), len(p.Path))
		for _, k := range p.Path {
			data = appendFloats(data, 8, k.Time, k.Pos.X, k.Pos.Y, k.Pos.Z, k.Yaw)
		}
		data = appendText(data, string(shapes[i]))
	}
	data = appendCount(data, len(markers))
	for _, m := range markers {
		lo, hi := m.Box.Min, m.Box.Max
		data = appendFloats(appendText(data, m.Name), 8, m.Pos.X, m.Pos.Y, m.Pos.Z, m.Yaw, lo.X, lo.Y, lo.Z, hi.X, hi.Y, hi.Z)
		data = appendText(data, m.Extras)
	}
	if len(src.Bodies)+len(sections) == 0 {
		return data
	}
	return append(appendBodies(data, src.Bodies), sections...)
}

func appendText(data []byte, text string) []byte {
	return append(appendCount(data, len(text)), text...)
}

func (d *decoder) text(what string) []byte {
	n := d.count(what, 0, len(d.data), 1)
	d.at += n
	return d.data[d.at-n : d.at]
}

func (d *decoder) frame() geom.Placement { return geom.Placement{Pos: d.point(8), Yaw: d.float(8)} }

func (d *decoder) platforms() {
	taken, triangles := map[string]bool{}, d.level.count
	for i := range d.count("the platform count", 0, MaxPlatforms, 40) {
		s := BakedPlatform{Name: string(d.text("a name's length")), Driven: d.bool("the driven flag")}
		s.Path = make(geom.Curve, d.count("the key count", 1, geom.MaxKeys, 40))
		for k := range s.Path {
			s.Path[k] = geom.Key{Time: d.float(8), Placement: d.frame()}
		}
		err := checkPlatform(s.Name, s.Path, s.Driven, s.Surface, taken)
		if err == nil {
			s.Shape, err = decode(d.text("a shape's length"), false)
		}
		if err != nil {
			d.failf("platform %d: %w", i, err)
			return
		}
		triangles += s.Shape.count
		if triangles > MaxTriangles {
			d.failf("with its platforms the level has over %d triangles", MaxTriangles)
		}
		s.Reach = reach(s.Shape.Bounds(), s.Path)
		d.level.platforms = append(d.level.platforms, s)
	}
}

func (d *decoder) markers() {
	for i := range d.count("the marker count", 0, MaxMarkers, 82) {
		m := Marker{string(d.text("a name's length")), d.frame(), geom.Box{Min: d.point(8), Max: d.point(8)}, string(d.text("the extras' length"))}
		if err := checkMarker(&m); err != nil {
			d.failf("marker %d: %w", i, err)
		}
		if d.err != nil {
			return
		}
		d.level.markers = append(d.level.markers, m)
	}
}
