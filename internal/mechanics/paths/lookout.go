package paths

import (
	"cmp"

	"github.com/gaitnet/gait/internal/mechanics/avoidance"
	"github.com/gaitnet/gait/internal/sim/predict"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
)

// lookout steers a player's walk round those whom its client sees.
type lookout struct {
	seat   *predict.Seat
	solver avoidance.Crowd
	memory avoidance.Memory
}

// steer adds a swerve to the input that is being stamped.
func (l *lookout) steer(input schema.Row, pilot *Pilot) {
	character, stage, named := l.seat.Character, l.seat.Stage, uint32(*world.RouteIn(input))
	if !pilot.used {
		return
	}
	// With an input delay, the last step is some ticks before this input's.
	now := character.Stamped - 1
	last := min(now, character.Newest())
	body := world.BodyOf(character.State(last))
	if !body.Route.Walking && named <= body.Route.ID {
		l.memory = avoidance.Memory{}
		return
	}
	params, route, dt := stage.ParamsOf(&body), body.Route, 1/float64(stage.Hz)
	floor := ground{character.Step().For(&body, last), params}
	body.Pos = body.Pos.Add(body.Vel.Ground().Scale(float64(float64(now-last) * dt)).AtHeight(0))
	pilot.start(&route, named, &body, params, floor)

	own, s := obstacle(character.Entity, &body, params), steering{params: floor.gripping(&body.State), hz: stage.Hz, floor: floor}
	s.describe(&own, &body, route, pilot.Find(route.ID))
	if own.Role != avoidance.Walker {
		return
	}
	own.Memory = &l.memory
	l.solver.Agents = append(l.solver.Agents[:0], own)
	l.addOthers(now)
	l.solver.SolveFirst(dt)
	setSwerve(input, s.swerve(&l.solver.Agents[0]))
}

// addOthers adds everyone else, each where it will be at a tick if it goes on as it was last seen.
func (l *lookout) addOthers(tick int64) {
	const longestGuess = 0.5 // seconds
	picture := l.seat.Picture
	for i := 1; i < picture.Len(); i++ {
		id := picture.Entity(i)
		at, playing := picture.Playhead(id)
		seen, ok := picture.Sampled(id, at)
		if !playing || !ok || seen.Kind == world.Prop || seen.Dead {
			continue
		}
		vel, age := seen.Velocity.Ground(), min(-at.Since(tick)/float64(l.seat.Stage.Hz), longestGuess)
		size := cmp.Or(seen.Size, l.seat.Stage.Params.Size())
		l.solver.Agents = append(l.solver.Agents, avoidance.Agent{
			ID: id, Pos: seen.Pos.Add(vel.Scale(max(age, 0)).AtHeight(0)), Vel: vel, Radius: size.Radius, Height: size.Height,
		})
	}
}
