package nav

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"

	"github.com/gaitnet/gait/internal/store/format"
	"github.com/gaitnet/gait/nav/internal/lattice"
)

// The binary form is little-endian:
//
//	magic, version  7 bytes, 1 byte
//	key             32 bytes
//	scale           4 float64: cell, seam, radius, height
//	polygons        each a count in 1 byte, then that many corners as 3 int32
//	checksum        CRC-32 of all the above
//
// Links are worked out again on reading, so they cannot be wrong. A mesh with no polygons is one that is baked on demand.
const (
	magic = "GAITNAV"
	// version is that of the encoding alone. A better bake does not change it, so that stored
	// meshes and recordings still open.
	version      = format.Navmesh
	headerSize   = len(magic) + 1 + len(Key{}) + 4*8
	cornerSize   = 3 * 4
	checksumSize = 4
)

var order = binary.LittleEndian

// Bytes returns the binary form, which [Decode] reads.
func (m *Mesh) Bytes() []byte { return encode(m.key, m.scale, m.shapes()) }

func encode(key Key, s scale, shapes []lattice.Polygon) []byte {
	data := append(append([]byte(magic), version), key[:]...)
	data = appendFloats(data, s.cell, s.seam, s.radius, s.height)
	for _, corners := range shapes {
		data = append(data, byte(len(corners)))
		for _, c := range corners {
			for _, v := range [...]int32{c.X, c.Y, c.Z} {
				data = order.AppendUint32(data, uint32(v))
			}
		}
	}
	return order.AppendUint32(data, crc32.ChecksumIEEE(data))
}

func appendFloats(data []byte, values ...float64) []byte {
	for _, v := range values {
		data = order.AppendUint64(data, math.Float64bits(v))
	}
	return data
}

// Decode reads what [Mesh.Bytes] wrote. The result gives the same paths as the
// original. Data need not be trusted: all of it is checked. To know that the mesh
// suits a level and a character, compare its [Mesh.Key] with [KeyOf]. One that is
// baked on demand can only be searched through a [Map], which has its level.
func Decode(data []byte) (*Mesh, error) {
	m, err := decode(data)
	if err != nil {
		return nil, fmt.Errorf("nav: bad mesh: %w", err)
	}
	return m, nil
}

func decode(data []byte) (*Mesh, error) {
	key, s, shapes, err := decodeShapes(data)
	switch {
	case err != nil:
		return nil, err
	case len(shapes) == 0 && key != Key{}:
		return &Mesh{key: key, scale: s, tiles: new(cache)}, nil
	}
	return newMesh(key, s, shapes)
}

func decodeShapes(data []byte) (key Key, s scale, shapes []lattice.Polygon, err error) {
	end := len(data) - checksumSize
	switch {
	case !bytes.HasPrefix(data, []byte(magic)):
		return key, s, nil, errors.New("it does not start with " + magic)
	case end < headerSize:
		return key, s, nil, errors.New("it is cut short")
	case data[len(magic)] != version:
		return key, s, nil, fmt.Errorf("its version is %d, and this build reads version %d", data[len(magic)], version)
	case crc32.ChecksumIEEE(data[:end]) != order.Uint32(data[end:]):
		return key, s, nil, errors.New("its checksum is wrong, so it is damaged or cut short")
	}
	key = Key(data[len(magic)+1:])
	var sizes [4]float64
	for i := range sizes {
		const least, most = 1.0 / lattice.PerMetre, 1000
		sizes[i] = math.Float64frombits(order.Uint64(data[len(magic)+1+len(key)+8*i:]))
		if !(sizes[i] >= least && sizes[i] <= most) {
			return key, s, nil, fmt.Errorf("it has a size of %g m, which must be from %g to %d", sizes[i], least, most)
		}
	}
	for rest := data[headerSize:end]; len(rest) > 0 && len(shapes) <= maxPolygons; {
		shape, err := decodePolygon(rest)
		if err != nil {
			return key, s, nil, fmt.Errorf("polygon %d %w", len(shapes), err)
		}
		shapes, rest = append(shapes, shape), rest[1+len(shape)*cornerSize:]
	}
	return key, scale{sizes[0], sizes[1], sizes[2], sizes[3]}, shapes, nil
}

func decodePolygon(data []byte) (lattice.Polygon, error) {
	count, data := int(data[0]), data[1:]
	if count < 3 || count > lattice.MaxCorners {
		return nil, fmt.Errorf("has %d corners, but must have from 3 to %d", count, lattice.MaxCorners)
	}
	if len(data) < count*cornerSize {
		return nil, errors.New("is cut short")
	}
	shape := make(lattice.Polygon, count)
	for i := range shape {
		c := data[i*cornerSize:]
		x, y, z := int32(order.Uint32(c)), int32(order.Uint32(c[4:])), int32(order.Uint32(c[8:]))
		if min(x, y, z) < -lattice.MaxCoordinate || max(x, y, z) > lattice.MaxCoordinate {
			return nil, errors.New("has a corner out of range")
		}
		shape[i] = lattice.Point{X: x, Y: y, Z: z}
	}
	if !shape.Convex() {
		return nil, errors.New("is not convex")
	}
	return shape, nil
}
