package gltf

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"sort"

	"github.com/gaitnet/gait/geom"
)

// The component types, by glTF's numbers.
const (
	typeInt8    = 5120
	typeUint8   = 5121
	typeInt16   = 5122
	typeUint16  = 5123
	typeUint32  = 5125
	typeFloat32 = 5126
)

var (
	componentSizes = map[integer]int{typeInt8: 1, typeUint8: 1, typeInt16: 2, typeUint16: 2, typeUint32: 4, typeFloat32: 4}
	shapeWidths    = map[string]int{"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
)

type accessorJSON struct {
	BufferView    *integer    `json:"bufferView"`
	ByteOffset    integer     `json:"byteOffset"`
	ComponentType integer     `json:"componentType"`
	Normalized    bool        `json:"normalized"`
	Count         integer     `json:"count"`
	Type          string      `json:"type"`
	Sparse        *sparseJSON `json:"sparse"`
}

type sparseJSON struct {
	Count   integer        `json:"count"`
	Indices sparsePartJSON `json:"indices"`
	Values  sparsePartJSON `json:"values"`
}

type sparsePartJSON struct {
	BufferView    integer `json:"bufferView"`
	ByteOffset    integer `json:"byteOffset"`
	ComponentType integer `json:"componentType"`
}

// accessor reads elements in place from a buffer, so a huge or shared accessor costs only as much as is used of it.
type accessor struct {
	count      int
	shape      string
	component  integer
	normalized bool

	width, size int    // components in an element, and bytes in a component
	data        []byte // nil: all zeros
	stride      int

	// A sparse accessor replaces the elements at these rising indices.
	sparseIndices, sparseValues *accessor
}

// accessor returns an accessor that must have the given shape.
func (r *reader) accessor(i integer, shape string) (*accessor, error) {
	a, err := r.accessors.get(i)
	if err == nil && a.shape != shape {
		return nil, fmt.Errorf("accessors[%d] is %s, want %s", i, a.shape, shape)
	}
	return a, err
}

func (r *reader) buildAccessor(_ int, j *accessorJSON) (*accessor, error) {
	a := &accessor{
		count: int(j.Count), shape: j.Type, component: j.ComponentType, normalized: j.Normalized,
		width: shapeWidths[j.Type], size: componentSizes[j.ComponentType],
	}
	switch {
	case a.width == 0:
		return nil, fmt.Errorf("type is %.24q, want SCALAR, VEC2, VEC3, VEC4 or MAT4", j.Type)
	case a.size == 0:
		return nil, fmt.Errorf("unknown componentType %d", j.ComponentType)
	case j.BufferView != nil:
		v, err := r.views.get(*j.BufferView)
		if err != nil {
			return nil, err
		}
		a.stride = cmp.Or(v.stride, a.width*a.size)
		if a.stride < a.width*a.size {
			return nil, fmt.Errorf("its elements take %d bytes, but the byteStride of bufferViews[%d] is %d", a.width*a.size, *j.BufferView, v.stride)
		}
		end := int64(j.ByteOffset) + int64(a.width*a.size) + int64(a.count-1)*int64(a.stride)
		end = max(end, int64(j.ByteOffset))
		if end > int64(len(v.data)) {
			return nil, fmt.Errorf("its %d elements end at byte %d, but bufferViews[%d] has only %d", a.count, end, *j.BufferView, len(v.data))
		}
		a.data = v.data[j.ByteOffset:]
	}
	if j.Sparse != nil {
		if err := r.addSparse(a, j.Sparse); err != nil {
			return nil, fmt.Errorf("sparse: %w", err)
		}
	}
	return a, nil
}

func (r *reader) addSparse(a *accessor, s *sparseJSON) error {
	indices, err := r.buildAccessor(0, &accessorJSON{
		BufferView: &s.Indices.BufferView, ByteOffset: s.Indices.ByteOffset, Count: s.Count,
		Type: "SCALAR", ComponentType: s.Indices.ComponentType,
	})
	if err == nil {
		err = indices.checkIndexType()
	}
	if err != nil {
		return fmt.Errorf("indices: %w", err)
	}
	values, err := r.buildAccessor(0, &accessorJSON{
		BufferView: &s.Values.BufferView, ByteOffset: s.Values.ByteOffset, Count: s.Count,
		Type: a.shape, ComponentType: a.component, Normalized: a.normalized,
	})
	if err != nil {
		return fmt.Errorf("values: %w", err)
	}
	if err := r.spend(int64(s.Count)); err != nil {
		return err
	}
	previous := int64(-1)
	for i := range indices.count {
		index := indices.index(i)
		if index <= previous || index >= int64(a.count) {
			return fmt.Errorf("index %d is %d, but they must rise and stay under %d", i, index, a.count)
		}
		previous = index
	}
	a.sparseIndices, a.sparseValues = indices, values
	return nil
}

func (a *accessor) checkIndexType() error {
	if a.normalized || a.component != typeUint8 && a.component != typeUint16 && a.component != typeUint32 {
		return fmt.Errorf("componentType is %d, want an unsigned integer that is not normalized", a.component)
	}
	return nil
}

// plain reports whether elements are of a type, and all in the buffer. Nearly all are, and are read directly.
func (a *accessor) plain(component integer) bool {
	return a.component == component && a.data != nil && a.sparseIndices == nil
}

func (a *accessor) index(i int) int64 {
	switch {
	case a.plain(typeUint32):
		return int64(binary.LittleEndian.Uint32(a.data[i*a.stride:]))
	case a.plain(typeUint16):
		return int64(binary.LittleEndian.Uint16(a.data[i*a.stride:]))
	}
	return int64(a.at(i)[0])
}

func (a *accessor) vec3(i int) geom.Vec3 {
	if a.plain(typeFloat32) {
		b := a.data[i*a.stride:][:12]
		return geom.Vec3{X: float32At(b), Y: float32At(b[4:]), Z: float32At(b[8:])}
	}
	v := a.at(i)
	return geom.Vec3{X: v[0], Y: v[1], Z: v[2]}
}

func (a *accessor) at(i int) (element [4]float64) {
	if indices := a.sparseIndices; indices != nil {
		k := sort.Search(indices.count, func(k int) bool { return indices.index(k) >= int64(i) })
		if k < indices.count && indices.index(k) == int64(i) {
			return a.sparseValues.at(k)
		}
	}
	if a.data != nil {
		for c := range a.width {
			element[c] = a.number(a.data[i*a.stride+c*a.size:])
		}
	}
	return element
}

func float32At(b []byte) float64 { return float64(math.Float32frombits(binary.LittleEndian.Uint32(b))) }

func (a *accessor) number(b []byte) float64 {
	var v, full float64
	switch le := binary.LittleEndian; a.component {
	case typeFloat32:
		return float32At(b)
	case typeInt8:
		v, full = float64(int8(b[0])), math.MaxInt8
	case typeUint8:
		v, full = float64(b[0]), math.MaxUint8
	case typeInt16:
		v, full = float64(int16(le.Uint16(b))), math.MaxInt16
	case typeUint16:
		v, full = float64(le.Uint16(b)), math.MaxUint16
	case typeUint32:
		v, full = float64(le.Uint32(b)), math.MaxUint32
	}
	if a.normalized {
		return max(v/full, -1)
	}
	return v
}
