package nav_test

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"slices"
	"strings"
	"testing"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/move"
	"github.com/gaitnet/gait/nav"
)

func sealed(body []byte) []byte {
	return binary.LittleEndian.AppendUint32(slices.Clone(body), crc32.ChecksumIEEE(body))
}

func TestADecodedMeshGivesTheSamePaths(t *testing.T) {
	t.Parallel()
	w := newWorld(t, courtyard(t), move.DefaultParams())
	m, err := nav.Decode(w.mesh.Bytes())
	if err != nil || m.Key() != w.mesh.Key() {
		t.Fatalf("the key is lost: %v", err)
	}
	decoded := world{finder: nav.NewFinder(m)}
	for _, r := range requests(m, 100) {
		if got, want := decoded.find(r.From, r.To), w.find(r.From, r.To); !slices.Equal(got.Points, want.Points) {
			t.Fatalf("got %v, want %v", got.Points, want.Points)
		}
	}
}

func TestDecodeSaysWhatIsWrong(t *testing.T) {
	t.Parallel()
	const firstPolygon = 72
	data := build(t, floor(0, 0, 0, 4, 4)).mesh.Bytes()
	body := data[:len(data)-4]
	with := func(offset int, patch ...byte) []byte {
		changed := slices.Clone(body)
		copy(changed[offset:], patch)
		return sealed(changed)
	}
	for want, bad := range map[string][]byte{
		"does not start":  nil,
		"it is cut short": data[:20],
		"checksum":        data[:len(data)-1],
		"version is 99":   with(7, 99),
		"size of NaN":     with(46, 0xff, 0xff),
		"has 2 corners":   with(firstPolygon, 2),
		"out of range":    with(firstPolygon+4, 0x7f),
		"not convex":      with(firstPolygon+1, body[firstPolygon+13:firstPolygon+25]...),
		"0 is cut short":  sealed(body[:firstPolygon+5]),
		"nowhere to walk": sealed(slices.Concat(body[:8], make([]byte, len(nav.Key{})), body[40:firstPolygon])),
	} {
		if _, err := nav.Decode(bad); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// The checksum is added here, so that changes reach the checks behind it.
func FuzzDecode(f *testing.F) {
	imported, err := nav.Import(slices.Concat(floor(0, 0, 0, 4, 4), floor(0.2, 4, 1, 6, 3), floor(3, 0, 0, 4, 4)), move.DefaultParams())
	if err != nil {
		f.Fatal(err)
	}
	for _, m := range []*nav.Mesh{imported, build(f, floor(0, -3, -3, 3, 3), wall(0, -1, 0.5, 1)).mesh} {
		data := m.Bytes()
		f.Add(data[:len(data)-4])
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		m, err := nav.Decode(sealed(body))
		if err != nil {
			return
		}
		if !bytes.Equal(m.Bytes(), sealed(body)) {
			t.Error("it encodes differently")
		}
		crossAll(t, m)
	})
}

// Each byte is a coordinate of a ready-made mesh, in quarters of a metre, so that edges often meet.
func FuzzImport(f *testing.F) {
	f.Add([]byte{0, 0, 0, 16, 0, 0, 16, 0, 16, 0, 0, 0, 16, 0, 16, 0, 0, 16, 16, 1, 4, 24, 1, 4, 16, 1, 12})
	f.Fuzz(func(t *testing.T, data []byte) {
		triangles := make(shape, min(len(data)/9, 64))
		for i := range 3 * len(triangles) {
			triangles[i/3][i%3] = at(float64(data[3*i])/4, float64(data[3*i+1])/4, float64(data[3*i+2])/4)
		}
		m, err := nav.Import(triangles, move.DefaultParams())
		if err != nil {
			return
		}
		if _, err := nav.Decode(m.Bytes()); err != nil {
			t.Fatal(err)
		}
		crossAll(t, m)
	})
}

// crossAll finds a path from each polygon.
func crossAll(t *testing.T, m *nav.Mesh) {
	w := world{finder: nav.NewFinder(m)}
	for i := range m.Len() {
		path := w.find(m.AppendPolygon(nil, i)[0], m.AppendPolygon(nil, i*7%m.Len())[1])
		if slices.ContainsFunc(path.Points, func(p geom.Vec3) bool { return !p.Finite() }) {
			t.Errorf("a path is %v", path.Points)
		}
	}
}
