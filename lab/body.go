package lab

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/mechanics/contact"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/internal/tools/tomlfile"
	"github.com/gaitnet/gait/level"
)

// Body is a rigid body that is in the room from the start. The game must have physics.
type Body struct {
	// Shape is required. The sizes of the other shapes are ignored.
	Shape string `oneof:"sphere box capsule"`
	// Radius is a sphere's or a capsule's, and 0.5 if zero. Height is a capsule's whole length, and twice its width if zero.
	Radius float64 `range:"0.005..100"`
	Height float64 `range:"0.01..200"`
	// Size is a box's whole sides. Nil is 1 m each.
	Size *geom.Vec3

	// Pos is its centre.
	Pos geom.Vec3
	Yaw float64
	// Spin is about the world's axes, in degrees a second.
	Velocity, Spin geom.Vec3

	// Mass is 1 kg if zero, and Friction 0.5 if nil.
	Mass     float64  `range:"0.001..1e9"`
	Friction *float64 `range:"0..10"`
	Bounce   float64  `range:"0..1"`
	// Damping is the rate at which both its speed and its spin decay.
	Damping float64 `range:"0..100"`
}

// These are physics.MaxSpeed and physics.MaxSpin, in degrees.
const maxBodySpeed, maxBodySpin = 200, 200 * 180 / math.Pi

var errNoPhysics = errors.New("the game has no bodies: give it the plugin physics.Use")

func (b *Body) shape() level.Shape {
	radius := cmp.Or(b.Radius, 0.5)
	switch b.Shape {
	case "box":
		return level.Shape{Kind: level.BoxShape, Size: *cmp.Or(b.Size, &geom.Vec3{X: 1, Y: 1, Z: 1})}
	case "capsule":
		return level.Shape{Kind: level.CapsuleShape, Radius: radius, Height: cmp.Or(b.Height, min(4*radius, level.MaxShapeSize))}
	}
	return level.Shape{Kind: level.SphereShape, Radius: radius}
}

func (b *Body) check(path string) error {
	if b.Shape == "" {
		return tomlfile.BadKey(tomlfile.Join(path, "shape"), "is required: one of sphere, box, capsule")
	}
	if err := (&level.Body{Shape: b.shape()}).Validate(); err != nil {
		// A radius has been checked, so this is about the other size.
		return tomlfile.BadKey(tomlfile.Join(path, map[string]string{"box": "size", "capsule": "height"}[b.Shape]), "is wrong: %v", err)
	}
	return cmp.Or(checkPlace(tomlfile.Join(path, "pos"), b.Pos), checkMotion(path, b.Velocity, b.Spin))
}

func checkPlace(key string, p geom.Vec3) error {
	if max(p.X, -p.X, p.Y, -p.Y, p.Z, -p.Z) > level.MaxCoordinate {
		return tomlfile.BadKey(key, "is too far off: each coordinate must be within %g m of 0", float64(level.MaxCoordinate))
	}
	return nil
}

func checkMotion(path string, velocity, spin geom.Vec3) error {
	switch {
	case velocity.Len() > maxBodySpeed:
		return tomlfile.BadKey(tomlfile.Join(path, "velocity"), "comes to %.6g m/s, but a body's most is %d", velocity.Len(), maxBodySpeed)
	case spin.Len() > maxBodySpin:
		return tomlfile.BadKey(tomlfile.Join(path, "spin"), "comes to %.6g degrees a second, but a body's most is %.0f", spin.Len(), maxBodySpin)
	}
	return nil
}

func (b *Body) spawn(probe contact.Probe, r *world.Room) (entity int64, err error) {
	what := contact.Material{Shape: b.shape(), Mass: cmp.Or(b.Mass, 1), Friction: *cmp.Or(b.Friction, new(0.5)), Bounce: b.Bounce, Damping: b.Damping}
	return probe.Spawn(r, what, contact.Reading{Pos: b.Pos, Rot: turned(b.Yaw), Velocity: b.Velocity, Spin: b.Spin.Scale(math.Pi / 180)})
}

// turned returns the rotation of a yaw in degrees.
func turned(yaw float64) geom.Quat {
	half := geom.Heading(geom.Radians(math.Remainder(yaw, 360) / 2))
	return geom.Quat{Y: half.X, W: half.Y}
}

func (a Action) checkBody(path string) error {
	if a.Body == nil {
		return nil
	}
	if a.Impulse.Len() > 1e12 {
		return tomlfile.BadKey(tomlfile.Join(path, "impulse"), "comes to over 1e12 newton seconds")
	}
	return cmp.Or(checkPlace(tomlfile.Join(path, "to"), *cmp.Or(a.To, new(geom.Vec3))), checkMotion(path, a.Velocity, a.Spin))
}

// act carries out an action on a body.
func (bs *bodies) act(a Action) {
	l, r := bs.lab, bs.room()
	b, found := contact.Reading{}, false
	if *a.Body < len(bs.entities) {
		b, found = bs.probe.Read(r, bs.entities[*a.Body])
	}
	if !found {
		l.problems = append(l.problems, fmt.Sprintf("at %.3f s the room has no body %d to %s", l.Now(), *a.Body, a.Do))
		return
	}
	switch spin := a.Spin.Scale(math.Pi / 180); a.Do {
	case "despawn":
		l.room.World().Despawn(gait.Entity(b.Entity))
		return
	case "push":
		b.Velocity = b.Velocity.Add(a.Impulse.Scale(1 / b.Mass))
	case "set_velocity":
		b.Velocity, b.Spin = a.Velocity, spin
	case "place":
		b.Pos, b.Rot, b.Velocity, b.Spin, b.Cut = *a.To, turned(a.Yaw), a.Velocity, spin, b.Cut+1
	}
	bs.probe.Write(r, b)
}
