package pitch

import (
	"math"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/move"
	"github.com/gaitnet/gait/physics"
)

// situation is what a bot sees, turned so that it attacks along +Z.
type situation struct {
	Match
	Player
	self gait.Entity
	// Of pos, Y is the world's Z.
	pos, ball, ballVelocity geom.Vec2
	ballHeight              float64
	// heading and speed are its kart's.
	heading, speed float64
	mates          [TeamSize]geom.Vec2
	// live says that the ball is in play, and the player free to move.
	live bool
}

func (p *Pitch) situation(w gait.World, self gait.Entity, ball, kart physics.State) *situation {
	s := &situation{Match: p.match(w), Player: p.player(w, self), self: self, ballHeight: ball.Pos.Y}
	flat := func(v geom.Vec3) geom.Vec2 { return s.Team.turn(v).Ground() }
	for e, player := range p.Players.All(w) {
		if pose, ok := w.Pose(e); ok && player.Team == s.Team {
			s.mates[player.Place] = flat(pose.Pos)
		}
	}
	ahead := kart.Rot.Rotate(geom.Vec3{Z: 1})
	s.pos, s.ball, s.ballVelocity = s.mates[s.Place], flat(ball.Pos), flat(ball.Velocity)
	s.heading, s.speed = flat(ahead).Yaw(), kart.Velocity.Dot(ahead)
	s.live = s.Phase == WarmUp || s.Phase == Playing || s.Phase == Countdown && w.Now() >= s.Ends
	return s
}

// reaction is how long a bot takes to notice that the ball has changed course, in seconds.
// It is about a person's. With none, a keeper stops every shot.
const reaction = 0.25

// mind is all that a bot remembers. Times are in seconds.
type mind struct {
	// MovedAt is when its kart last did, and BackUntil when it will stop backing out of trouble.
	MovedAt, BackUntil float64 `gait:"0..1e12,step=0.01"`
	KickAt, ReactsAt   float64 `gait:"0..1e12,step=0.01"`
	// Goal is where it is going, and Course the ball's velocity when it last looked.
	Goal, Course geom.Vec2 `gait:"-256..256,step=0.01"`
}

// decide returns what to press.
func (m *mind) decide(s *situation, now float64) (in gait.Input, o order) {
	// Its aim wanders across the goal.
	mark := geom.Vec2{X: float64(0.8 * GoalHalfWidth * geom.Sin(float64(0.9*now)+float64(s.self))), Y: HalfLength + 1}
	aim, toBall := unit(mark.Sub(s.ball)), s.ball.Sub(s.pos)
	if s.ballVelocity.Sub(m.Course).Len() > 6 {
		m.ReactsAt = now + reaction
	}
	m.Course = s.ballVelocity
	if !s.live {
		m.Goal = s.pos
	} else if now >= m.ReactsAt {
		m.Goal = s.post(aim)
	}

	look := toBall.Yaw()
	if toBall.Len() < 4 {
		look = aim.Yaw()
	}
	if s.Karts {
		pedals, buttons := m.drive(s, now)
		in.Move, in.Buttons = geom.Heading(look+pedals.Yaw()).Scale(min(pedals.Len(), 1)), buttons
	} else {
		in.Move = m.Goal.Sub(s.pos).Limit(1)
	}
	in.Move, in.Yaw = s.Team.turn(in.Move.AtHeight(0)).Ground(), s.Team.turn(geom.Heading(look).AtHeight(0)).Ground().Yaw()

	// The page kicks by the same rule while its button is held.
	const radius, height = 0.4, 1.8
	style := s.style()
	gap := geom.Hypot(toBall.Len(), max(s.ballHeight-(height-radius), 0)) - radius - style.BallRadius
	if s.live && now >= max(m.KickAt, m.ReactsAt) && gap <= style.Reach && unit(toBall).Dot(aim) > -0.1 {
		m.KickAt, o = now+kickCooldown.Seconds()+0.1, order{Now: true, Lob: s.ball.Y < -HalfLength/3}
	}
	return in, o
}

// post returns where to go. The best placed of a team goes for the ball, the hindmost of the rest keeps goal, and the third waits upfield.
func (s *situation) post(aim geom.Vec2) geom.Vec2 {
	cost := func(place int) float64 {
		return s.mates[place].Sub(s.ball).Len() + geom.Clamp(s.mates[place].Y-s.ball.Y, 0, 4)
	}
	chaser := 0
	for place := range TeamSize {
		if cost(place) < cost(chaser) {
			chaser = place
		}
	}
	home := geom.Vec2{Y: -HalfLength}
	switch {
	case chaser == s.Place:
		return s.approach(aim)
	case s.pos.Y < s.mates[TeamSize-chaser-s.Place].Y:
		return home.Add(s.ball.Sub(home).Scale(0.25).Limit(4))
	}
	return inside(geom.Vec2{X: s.ball.X - math.Copysign(6, s.ball.X), Y: s.ball.Y + 6}, 9)
}

// approach heads for where the ball will be, and goes round it to come from behind.
func (s *situation) approach(aim geom.Vec2) geom.Vec2 {
	style := s.style()
	ball := inside(s.ball.Add(s.ballVelocity.Scale(min(s.ball.Sub(s.pos).Len()/14, 0.7))), style.BallRadius)
	from, side := s.pos.Sub(ball), geom.Vec2{X: aim.Y, Y: -aim.X}
	if from.Dot(aim) < 0 {
		return inside(ball.Sub(aim.Scale(min(from.Len()/4, 3))), 0.5)
	}
	wide := style.BallRadius + style.Reach
	return inside(ball.Sub(aim.Scale(wide)).Add(side.Scale(math.Copysign(wide, from.Dot(side)))), 0.5)
}

// drive returns the pedals that take a kart to the goal, with the throttle in Y and left in X.
func (m *mind) drive(s *situation, now float64) (pedals geom.Vec2, buttons move.Buttons) {
	way := m.Goal.Sub(s.pos)
	off := geom.WrapAngle(way.Yaw() - s.heading)
	arrived := way.Len() < 2.5 && s.ball.Sub(s.pos).Len() > 5 || !s.live
	if arrived || math.Abs(s.speed) > 1 || now < m.BackUntil {
		m.MovedAt = now
	}
	// It backs up if it is stuck, or if the place is inside its turning circle.
	if now-m.MovedAt > 0.6 || now > m.BackUntil+0.8 && math.Abs(off) > 1.2 && way.Len() < 4 {
		m.BackUntil = now + 0.7
	}
	steer := geom.Clamp(2.5*off, -1, 1)
	switch {
	case arrived && s.speed > 2:
		return geom.Vec2{Y: -1}, 0
	case arrived:
		return pedals, 0
	case now < m.BackUntil:
		return geom.Vec2{X: -math.Copysign(1, off), Y: -1}, 0
	case math.Abs(off) > 1:
		return geom.Vec2{X: steer, Y: 0.6}, 0
	case math.Abs(off) < 0.2 && way.Len() > 12:
		buttons = move.Run
	}
	return geom.Vec2{X: steer, Y: 1}, buttons
}

func unit(v geom.Vec2) geom.Vec2 { return v.AtHeight(0).Unit().Ground() }

// inside returns the nearest place that is a margin from the side walls and the goal lines.
func inside(v geom.Vec2, margin float64) geom.Vec2 {
	return geom.Vec2{X: geom.Clamp(v.X, margin-HalfWidth, HalfWidth-margin), Y: geom.Clamp(v.Y, margin-HalfLength, HalfLength-margin)}
}
