package wasm

import (
	"math"

	"github.com/gaitnet/gait/geom"
)

func (b *bridge) cast(r *reader) {
	for n := r.integer(math.MaxInt32); n > 0 && r.err == nil; n-- {
		b.reply.numbers(b.clear(r.vec3(), r.vec3()))
	}
}

// clear returns the share of a line that comes before the level, or a platform as it is drawn.
func (b *bridge) clear(from, to geom.Vec3) float64 {
	free := 1.0
	if !from.Finite() || !to.Finite() {
		return free
	}
	if hit, ok := b.level.Ray(from, to); ok {
		free = hit.Fraction
	}
	for i, frame := range b.client.Platforms() {
		if platform := &b.client.Level().Platforms()[i]; platform.Reach.Overlaps(geom.BoxAt(from).Include(to)) {
			if hit, ok := platform.Shape.Ray(frame.Local(from), frame.Local(to)); ok {
				free = min(free, hit.Fraction)
			}
		}
	}
	return free
}

func (b *bridge) ray(r *reader) {
	from, dir, reach := r.vec3(), r.vec3(), r.number()
	hit, found := b.client.View().Sight().Ray(from, dir, reach)
	if b.reply.flag(found); found {
		b.reply.hit(hit)
	}
}
