package main

import (
	"encoding/json"
	"errors"
	"io"
	"time"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/collide"
	"github.com/gaitnet/gait/internal/sim/rigid"
	"github.com/gaitnet/gait/level"
)

// serve answers each scene with a result, as rapier.mjs does.
func serve(in io.Reader, out io.Writer) error {
	scenes, results := json.NewDecoder(in), json.NewEncoder(out)
	for {
		var s scene
		err := scenes.Decode(&s)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		r, err := run(&s)
		if err != nil {
			return err
		}
		if err := results.Encode(r); err != nil {
			return err
		}
	}
}

func run(s *scene) (r result, err error) {
	var bodies []*rigid.Body
	for i, b := range s.Bodies {
		form := rigid.Form{Kind: rigid.Box, Size: geom.Vec3{X: b.Width, Y: b.Width, Z: b.Width}}
		if b.Ball {
			form = rigid.Form{Kind: rigid.Sphere, Radius: b.Width / 2}
		}
		shape, err := rigid.NewShape(form)
		if err != nil {
			return r, err
		}
		bodies = append(bodies, &rigid.Body{
			ID: int64(i + 1), Shape: shape,
			Properties: rigid.Properties{Mass: 1, Friction: s.Friction, GravityScale: 1, Layer: 1, Mask: 1},
			State:      rigid.State{Pos: b.Pos, Rot: b.Rot, Vel: b.Vel, Spin: b.Spin},
		})
	}
	world, solver := collide.NewWorld(level.Flat(), s.Hz), rigid.Solver{Gravity: s.Gravity, Hz: s.Hz}
	for tick := range int64(s.Steps) {
		start := time.Now()
		for _, b := range bodies {
			b.Wake()
		}
		solver.Step(world, tick+1, bodies, nil)
		r.Micros = append(r.Micros, float64(time.Since(start))/float64(time.Microsecond))
	}
	for _, b := range bodies {
		r.Height += b.Pos.Y / float64(len(bodies))
	}
	return r, nil
}
