package pitch

import (
	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
	"github.com/gaitnet/gait/physics"
)

const boost, boostedSpeed = 12, 18 // metres a second squared, and a second

// KartTuning returns how a kart drives: slower than the default, and nimbler.
func KartTuning() physics.Vehicle {
	v := physics.DefaultVehicle()
	v.Acceleration, v.TopSpeed, v.ReverseSpeed, v.Braking, v.Coasting = 12, 12, 8, 20, 4
	v.TurnRadius, v.Cornering, v.Frequency = 2.6, 22, 2.2
	return v
}

func (p *Pitch) addKarts(g *gait.Game) {
	p.Kart = physics.NewKind(g, "kart", physics.Box(1.5, 0.4, 2.1), physics.Mass(200), physics.Friction(0.05), physics.Bounce(0.2))
	p.Kart.Seats(geom.Vec3{Y: -0.15, Z: -0.1})
	p.Kart.Vehicle(KartTuning())
	p.Kart.Forces(func(f physics.Forces) {
		pedals, _ := f.Driver()
		ahead := f.State().Rot.Rotate(geom.Vec3{Z: 1})
		if pedals.Input.Buttons&move.Run != 0 && pedals.Throttle > 0 && f.State().Velocity.Dot(ahead) < boostedSpeed {
			f.Push(ahead.Ground().Scale(boost * f.Mass()).AtHeight(0))
		}
	})
	p.Kart.OnFall(func(r *gait.Room, kart physics.Body) { p.lineUp(r, kart.Rider(0)) })
	g.EachTick(gait.AfterSteps, "drivers", p.seatDrivers)
}

func parkedAt(spot level.Spawn) physics.State {
	return physics.State{Pos: spot.Pos.Add(geom.Vec3{Y: 0.45}), Rot: geom.AxisAngle(geom.Vec3{Y: 1}, spot.Yaw)}
}

// seatDrivers gives a kart to whoever has none.
func (p *Pitch) seatDrivers(r *gait.Room) {
	if !p.match(r).Karts {
		return
	}
	for e, player := range p.Players.All(r) {
		if kart, _ := physics.Find(r, player.Kart); kart.Rider(0) != e {
			r.Despawn(player.Kart)
			r.Teleport(e, player.spot().Pos, player.spot().Yaw)
			kart, _ = p.Kart.Spawn(r, parkedAt(player.spot())) // if the room is full, the next tick tries again
			kart.Board(e, 0)
			p.Players.Edit(r, e, func(player *Player) { player.Kart = kart.Entity() })
		}
	}
}
