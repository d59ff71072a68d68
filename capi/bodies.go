//go:build cgo

package capi

import (
	"fmt"
	"slices"

	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/internal/tools/binding"
)

func (s *session) bodies() *binding.Bodies { return &s.picture.drawn.Bodies }

func (s *session) body(b binding.DrawnBody) cBody {
	out := cBody{
		key: i64(b.Key), entity: i64(b.Entity), position: toVec3(b.Pos), rotation: toQuat(b.Rot), velocity: toVec3(b.Velocity),
		holder: i64(b.Holder), thrown_by: i64(b.ThrownBy), thrown_at: i64(b.ThrownAt), model: i32(b.Model.ID), cut: i32(b.Cut),
		flags: u32(toInt(b.Predicted)*flagPredicted | toInt(b.Asleep)*flagAsleep | toInt(b.Sensor)*flagSensor),
	}
	if kind := b.Model.Kind; kind != nil {
		out.kind = i32(s.catalog.All[kind.Number].ID)
	}
	return out
}

func (s *session) riders(key int64, out *i64, capacity i32) (int, error) {
	all := s.bodies().All
	i := slices.IndexFunc(all, func(b binding.DrawnBody) bool { return b.Key == key })
	if i < 0 {
		return 0, fmt.Errorf("no body of this frame has the key %d", key)
	}
	return putFixed(out, capacity, all[i].Riders, func(rider int64) i64 { return i64(rider) })
}

func (s *session) model(id i32) (*binding.Model, error) {
	if m := s.bodies().Model(int(id)); m != nil {
		return m, nil
	}
	return nil, fmt.Errorf("no body of this frame has the model %d", id)
}

func (s *session) parts(model i32, out *cPart, capacity, size i32) (int, error) {
	m, err := s.model(model)
	if err != nil {
		return 0, err
	}
	return putList(out, capacity, size, leastPart, m.Parts, func(p world.ShapePart) cPart {
		return cPart{
			position: toVec3(p.Pos), rotation: toQuat(p.Rotation), size: toVec3(p.Size), radius: double(p.Radius), height: double(p.Height), form: i32(p.Form),
		}
	})
}

func (s *session) hull(model, part i32, out *cTriangle, capacity i32) (int, error) {
	m, err := s.model(model)
	if err != nil {
		return 0, err
	}
	p, err := at(m.Parts, part, "part")
	if err != nil {
		return 0, err
	}
	return putFixed(out, capacity, slices.Collect(slices.Chunk(p.Triangles, 3)), func(t []int) cTriangle {
		return cTriangle{toVec3(p.Points[t[0]]), toVec3(p.Points[t[1]]), toVec3(p.Points[t[2]])}
	})
}
