package nav

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"

	"github.com/gaitnet/gait/internal/store/digest"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
	"github.com/gaitnet/gait/nav/internal/bake"
)

// Bake finds where a character can walk in a level, upright and without jumping
// or falling. The same level and parameters always give the same mesh.
//
// If progress is not nil, it is called as each tile is done. Bake stops with the
// context's error when that is cancelled.
func Bake(ctx context.Context, l *level.Level, p move.Params, progress func(done, total int)) (*Mesh, error) {
	if err := checkInput(l, &p); err != nil {
		return nil, err
	}
	if l.Terrain() != nil && mapArea(l, &p) > mostTerrain {
		return nil, errors.New("nav: the terrain is too large to bake whole; use nav.OnDemand, or set Params.Bounds")
	}
	if progress == nil {
		progress = func(int, int) {}
	}
	shapes, err := bake.Polygons(ctx, l, p, progress)
	if err != nil {
		return nil, fmt.Errorf("nav: %w", err)
	}
	m, err := newMesh(KeyOf(l, p), scaleOf(&p), shapes)
	if err != nil {
		return nil, fmt.Errorf("nav: %w", err)
	}
	return m, nil
}

func checkInput(l *level.Level, p *move.Params) error {
	switch {
	case l == nil:
		return errors.New("nav: no level; use level.Flat() for an empty floor")
	case !l.Whole():
		return errors.New("nav: the level lacks some of its chunks, as a client's copy of a large one does")
	}
	return p.Validate()
}

// mostTerrain is the square metres of heightfield that are baked whole: about two minutes' work, in a gigabyte.
const mostTerrain = 1500 * 1500

// Key identifies the result of a bake, for a cache.
type Key [32]byte

// keyMark must never change: a room refuses a mesh with another key, and stored meshes must still be accepted.
const keyMark = 2

// KeyOf returns the key of the mesh that [Bake] would make. It depends on the
// level's hash and the parameters that shape a mesh:
// Radius, Height, StepHeight, MaxSlope, SnapDistance and Bounds.
func KeyOf(l *level.Level, p move.Params) Key {
	hash, lo, hi := l.Hash(), p.Bounds.Min, p.Bounds.Max
	data := append([]byte{keyMark}, hash[:]...)
	return digest.Sum(appendFloats(data,
		p.Radius, p.Height, p.StepHeight, p.MaxSlope, p.SnapDistance, lo.X, lo.Y, lo.Z, hi.X, hi.Y, hi.Z))
}

// String returns the key in hexadecimal.
func (k Key) String() string { return hex.EncodeToString(k[:]) }
