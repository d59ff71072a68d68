package wasm

import (
	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
)

type levelInfo struct {
	Hash      string
	Bounds    geom.Box
	Streamed  bool
	Triangles []level.Triangle
	Terrain   []level.Heightfield
	Platforms []platform
	Pieces    []piece
	Markers   []level.Marker
}

type platform struct {
	Name      string
	Driven    bool
	Triangles []level.Triangle
	Surface   level.Surface
}

type piece struct {
	Name      string
	Prefab    bool
	Triangles []level.Triangle
	Surface   level.Surface
}

func describeLevel(l *level.Level) levelInfo {
	info := levelInfo{Hash: l.Hash().String(), Bounds: l.Bounds(), Streamed: len(l.Chunks()) > 0, Markers: l.Markers()}
	if !info.Streamed {
		info.Triangles, info.Terrain = l.Triangles(), l.Terrain()
	}
	for _, p := range l.Platforms() {
		info.Platforms = append(info.Platforms, platform{p.Name, p.Driven, p.Shape.Triangles(), p.Surface})
	}
	for _, p := range l.Pieces() {
		info.Pieces = append(info.Pieces, piece{p.Name, p.Prefab, p.Shape.Triangles(), p.Surface})
	}
	return info
}

func (b *bridge) setLevel(baked []byte) error {
	l, err := level.Decode(baked)
	if err != nil {
		return err
	}
	return b.client.SetLevel(l)
}

type segment struct{ From, To geom.Vec3 }

// cast returns the share of each segment that comes before anything solid, as it is drawn.
func (b *bridge) cast(segments []segment) (shares []float64, _ error) {
	for _, s := range segments {
		shares = append(shares, b.clearShare(s.From, s.To))
	}
	return shares, nil
}

func (b *bridge) clearShare(from, to geom.Vec3) float64 {
	if !from.Finite() || !to.Finite() {
		return 1
	}
	if b.client.Joined() {
		if hit, ok := b.guest.Stage().Solids.At(b.guest.Platforms()).Ray(from, to); ok {
			return hit.Fraction
		}
	} else if hit, ok := b.level.Ray(from, to); ok { // The page shows the old level until the next has loaded.
		return hit.Fraction
	}
	return 1
}

type rayArgs struct {
	From, Direction geom.Vec3
	Reach           float64
}

func (b *bridge) ray(args rayArgs) (*gait.Hit, error) {
	return optional(b.client.View().Sight().Ray(args.From, args.Direction, args.Reach)), nil
}

// optional returns a value that is there as a pointer, and one that is not as nil, which the SDK reads as undefined.
func optional[T any](value T, there bool) *T {
	if !there {
		return nil
	}
	return new(value)
}
