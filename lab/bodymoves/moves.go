package bodymoves

import (
	"errors"
	"fmt"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/physics"
)

// start is when the actor sets off, by when every client has heard of the bodies.
const start = 0.8

// Add gives a game the rules of the moves, and returns those for [lab.Matrix.Moves]. Each is made by a client
// that predicts, by a thin one and by one that owns its character. Call it before the game is used.
func Add(g *gait.Game) (all []lab.Move) {
	k := declare(g)
	for _, m := range k.moves() {
		owned, thin := m, m
		owned.Name, owned.Authority = m.Name+"-owner", "owner"
		thin.Name, thin.Thin = m.Name+"-thin", true
		if m.Name == "drive-a-sled" {
			owned.Name, owned.Script = "no-seat-for-an-owner", []lab.Action{hold(0, "ride"), hold(1, "")}
			owned.Happened = func(t lab.Take) error { return errors.Join(wantActor(t, 0, 0), wantBody(t, k.sled, 1.99, 2.01)) }
		}
		all = append(all, m, owned, thin)
	}
	return all
}

// Each goes along +Z, which is the way that the actor faces.
func (k kinds) moves() []lab.Move {
	return []lab.Move{{
		Name: "push-a-ball", Seconds: 4.5, Cues: put(k.ball, geom.Vec3{Y: 0.4, Z: 1.5}),
		Script:   []lab.Action{walk(0), stop(1)},
		Happened: func(t lab.Take) error { return wantBody(t, k.ball, t.Travel().Z+0.5, 20) },
	}, {
		Name: "kick-a-ball", Seconds: 4.5, Cues: put(k.ball, geom.Vec3{Y: 0.4, Z: 1.2}),
		Script:   []lab.Action{hold(0, "kick"), hold(0.2, "")},
		Happened: func(t lab.Take) error { return errors.Join(wantActor(t, 0, 0), wantBody(t, k.ball, 3, 20)) },
	}, {
		Name: "push-crates", Seconds: 4, Cues: put(k.crate, geom.Vec3{Y: 0.4, Z: 1.5}, geom.Vec3{Y: 1.2, Z: 1.5}),
		Script:   []lab.Action{walk(0), stop(1)},
		Happened: func(t lab.Take) error { return wantBody(t, k.crate, 1.9, 20) },
	}, {
		Name: "carry-a-crate", Seconds: 4.5, Cues: put(k.crate, geom.Vec3{Y: 0.4, Z: 1.5}),
		Script: []lab.Action{hold(0, "hold"), walk(0.4), stop(1.2), hold(1.7, "")},
		Happened: func(t lab.Take) error {
			return errors.Join(wantActor(t, 1, 9), wantBody(t, k.crate, t.Travel().Z+2, 20))
		},
	}, {
		Name: "drive-a-sled", Seconds: 5, Cues: put(k.sled, geom.Vec3{Y: 0.2, Z: 2}),
		Script: []lab.Action{hold(0, "ride"), walk(0.6), stop(1.8), hold(3, "")},
		Happened: func(t lab.Take) error {
			if went := t.Travel(); max(went.X, -went.X) < 0.7 {
				return fmt.Errorf("the actor went %v, and so did not get out at the side", went)
			}
			return errors.Join(wantActor(t, 4, 20), wantBody(t, k.sled, t.Travel().Z-1, t.Travel().Z+1))
		},
	}}
}

func walk(at float64) lab.Action {
	return lab.Action{Time: start + at, Do: "move", Dir: geom.Vec2{Y: 1}}
}
func stop(at float64) lab.Action { return lab.Action{Time: start + at, Do: "move"} }

// hold holds one key, or none.
func hold(at float64, key string) lab.Action {
	a := lab.Action{Time: start + at, Do: "controls", Name: "lab_body_keys"}
	if key != "" {
		a.Payload = map[string]any{key: true}
	}
	return a
}

func put(k *physics.Kind, places ...geom.Vec3) []lab.Cue {
	return []lab.Cue{{Run: func(r *gait.Room, _ gait.Entity) {
		for _, pos := range places {
			_, _ = k.Spawn(r, physics.State{Pos: pos}) // wantBody misses it if it fails
		}
	}}}
}

func wantActor(t lab.Take, least, most float64) error {
	if z := t.Travel().Z; z < least || z > most {
		return fmt.Errorf("the actor went %g m, and not from %g to %g", z, least, most)
	}
	return nil
}

// wantBody checks how far along Z the first of a kind has come to rest.
func wantBody(t lab.Take, k *physics.Kind, least, most float64) error {
	for b := range k.All(t.Room) {
		if s := b.State(); s.Pos.Z < least || s.Pos.Z > most || !s.Asleep {
			return fmt.Errorf("%s ends as %+v, and not asleep with a Z from %g to %g", k.Name(), s, least, most)
		}
		return nil
	}
	return fmt.Errorf("the room has no %s", k.Name())
}
