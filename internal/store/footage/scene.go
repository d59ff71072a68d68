package footage

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/debug/describe"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/move"
)

// Scene is what there is to see of a room at one tick.
type Scene struct {
	// Level is a place among the recording's levels.
	Level      int
	Entities   []describe.Entity
	Characters []describe.Character
	Bodies     []describe.Body
	Solids     []world.Solid
	// GoneParts names those of the level that have been removed.
	GoneParts []string
	Platforms []geom.Frame
}

// Scene returns the room at a tick. Between two frames things glide, except across a cut or a change of level.
func (c *Clip) Scene(tick int64, tickHz int) (s Scene) {
	frame := c.frameAt(tick)
	next := min(frame+1, len(c.ticks)-1)
	for r := range c.records(roomTable, frame) {
		s.Level = int(get[float64](r, "level"))
		if int(get[float64](r.at(next), "level")) != s.Level {
			next = frame
		}
	}
	ticks := max(float64(c.ticks[next])-float64(c.ticks[frame]), 1)
	share := geom.Clamp(float64(tick-c.ticks[frame])/ticks, 0, 1)

	for r := range c.records(entityTable, frame) {
		s.Entities = append(s.Entities, describe.Entity{ID: r.id, Kind: get[string](r, "kind"), Name: get[string](r, "name")})
	}
	var platforms [][2]geom.Frame
	for r := range c.records(platformTable, frame) {
		from, to := frameOf(r), frameOf(r.at(next))
		platforms, s.Platforms = append(platforms, [2]geom.Frame{from, to}), append(s.Platforms, from.Lerp(to, share))
	}
	for r := range c.records(poseTable, frame) {
		pose, to := poseOf(r), poseOf(r.at(next))
		pose.Size = cmp.Or(pose.Size, c.size)
		var vel geom.Vec3
		if to.Cut == pose.Cut && r.has(next) && next > frame {
			// A rider's velocity leaves out its platform's.
			carried := pose.Pos
			if on := pose.Platform - 1; on >= 0 && on < len(platforms) {
				carried = platforms[on][1].World(platforms[on][0].Local(pose.Pos))
			}
			vel = to.Pos.Sub(carried).Scale(float64(tickHz) / ticks)
			pose.Pos, pose.Yaw, pose.Pitch = pose.Pos.Lerp(to.Pos, share), geom.LerpAngle(pose.Yaw, to.Yaw, share), geom.LerpAngle(pose.Pitch, to.Pitch, share)
		}
		s.Characters = append(s.Characters, describe.Character{Entity: r.id, Pose: pose, Vel: vel, Grounded: pose.Locomotion != move.Airborne})
	}
	s.Solids, s.GoneParts = c.solids(frame, next, share)
	s.Bodies = c.bodies(frame, next, share, ticks/float64(tickHz))
	return s
}

func frameOf(r record) geom.Frame {
	return geom.Frame{Placement: placementOf(r), Tilt: geom.Tilt{X: get[float64](r, "tiltX"), Z: get[float64](r, "tiltZ")}}
}

func placementOf(r record) geom.Placement {
	return geom.Placement{Pos: geom.Vec3{X: get[float64](r, "x"), Y: get[float64](r, "y"), Z: get[float64](r, "z")}, Yaw: get[float64](r, "yaw")}
}

// poseOf takes a kind that this build does not know for a prop, and such a locomotion for idle.
func poseOf(r record) world.Pose {
	at := placementOf(r)
	p := world.Pose{
		Pos: at.Pos, Yaw: at.Yaw, Pitch: get[float64](r, "pitch"), Kind: world.Prop,
		Cut: uint8(get[float64](r, "cut")), Platform: int(get[float64](r, "platform")),
		Crouched: get[bool](r, "crouched"), Dead: get[bool](r, "dead"), Mode: get[string](r, "mode"), Motion: get[string](r, "motion"),
		Size: move.Size{Radius: get[float64](r, "radius"), Height: get[float64](r, "height"), CrouchHeight: get[float64](r, "crouchHeight")},
	}
	if kind := slices.Index(describe.Kinds[:world.Rigid], get[string](r, "kind")); kind >= 0 {
		p.Kind = world.Kind(kind)
	}
	name := get[string](r, "locomotion")
	for _, l := range [...]move.Locomotion{move.Walking, move.Running, move.Crouching, move.Airborne} {
		if l.String() == name {
			p.Locomotion = l
		}
	}
	return p
}

// Traits returns an entity's body as it is in the scene at a tick, and its public traits as they were in the frame before.
func (c *Clip) Traits(tick int64, tickHz int, entity int64) []describe.Trait {
	traits, frame := []describe.Trait{}, c.frameAt(tick)
	scene := c.Scene(tick, tickHz)
	for _, one := range scene.Characters {
		if one.Entity == entity {
			traits = append(traits, one.Body())
		}
	}
	for _, one := range scene.Bodies {
		if one.Entity == entity {
			traits = append(traits, one.Trait())
		}
	}
	for _, t := range c.tables {
		name, isTrait := strings.CutPrefix(t.Name, traitPrefix)
		if i := slices.IndexFunc(t.rows, func(r row) bool { return r.id == entity && r.has(frame) }); isTrait && i >= 0 {
			traits = append(traits, describe.Trait{Name: name, Fields: fieldsOf(record{t.rows[i], t.Columns, c.texts, nil}.at(frame))})
		}
	}
	return traits
}

func fieldsOf(r record) []describe.Field {
	fields := []describe.Field{}
	for i, column := range r.columns {
		value := r.value(i)
		if text, ok := value.(string); ok && !utf8.ValidString(text) {
			value = []byte(text)
		}
		fields = append(fields, describe.Field{Name: column.Name, Value: describe.Text(value)})
	}
	return fields
}
