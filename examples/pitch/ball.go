package pitch

import (
	"slices"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/physics"
)

// Kick is a kick along the way that the player looks.
type Kick struct{ Lob bool }

// Legs is when a player can next kick, and until when the ball counts as in its reach.
type Legs struct{ ReadyAt, InReachUntil gait.Tick }

// Why a kick is refused.
const (
	OutOfReach gait.Refusal = "out of reach"
	NotReady   gait.Refusal = "not ready"
)

// Style is what differs between a match on foot and one in karts.
type Style struct {
	BallRadius, BallMass float64
	// Reach is the widest gap between a player and a ball that it kicks.
	Reach float64
	// Shot and Lob are the ball's velocity, ahead in X and up in Y.
	Shot, Lob geom.Vec2
}

// The styles.
var (
	OnFoot  = Style{BallRadius: 0.4, BallMass: 2, Reach: 0.7, Shot: geom.Vec2{X: 15, Y: 4}, Lob: geom.Vec2{X: 10, Y: 9}}
	InKarts = Style{BallRadius: 0.85, BallMass: 15, Reach: 1.3, Shot: geom.Vec2{X: 18, Y: 4}, Lob: geom.Vec2{X: 13, Y: 9}}
)

const (
	kickCooldown = 400 * time.Millisecond
	// A player aims at the ball that its screen has, and hears of another's kick a round trip late. So, as a platform
	// game forgives a late jump, a kick still connects from a little further, and for a moment after the ball has left.
	stretch, grace = 0.5, 350 * time.Millisecond
)

func (p *Pitch) addBall(g *gait.Game) {
	p.Ball = physics.NewKind(g, "ball", physics.Sphere(OnFoot.BallRadius), physics.Bounce(0.6), physics.Damping(0.25, 0.8), physics.GravityScale(0.8))
	p.Ball.Impacts()
	p.Ball.OnFall(func(r *gait.Room, _ physics.Body) { p.dropBall(r) })
	p.Goal = physics.NewKind(g, "goal", physics.Box(2*GoalHalfWidth, GoalHeight, 1), physics.Sensor())

	p.Legs, p.Kicked = gait.NewPredictedTrait(g, "legs", Legs{}), gait.NewEffect[Kick](g, "kicked")
	p.Kick = gait.NewPredictedCommand[Kick, gait.None](g, "kick", gait.Refusals(OutOfReach, NotReady))
	p.Kick.Handle(p.kick)
	g.EachStep(gait.AfterMove, "reach", p.trackBall)
	p.Kick.Outcome(func(r *gait.Room, c gait.Call[Kick]) gait.None {
		p.touch(r, c.From)
		return gait.None{}
	})
	p.Ball.OnContact(func(r *gait.Room, c physics.Contact) {
		if kart, ok := physics.Find(r, c.Other); ok {
			c.Other = kart.Rider(0)
		}
		p.touch(r, c.Other)
	})
}

func styleOf(s *gait.Step) Style {
	if _, driving := physics.Ridden(s); driving {
		return InKarts
	}
	return OnFoot
}

func (p *Pitch) trackBall(s *gait.Step) {
	if _, near := p.Ball.Nearest(s, styleOf(s).Reach+stretch); near {
		p.Legs.Edit(s).InReachUntil = s.Now() + s.Ticks(grace)
	}
}

// kick is predicted, so the ball leaves at once on the kicker's screen.
func (p *Pitch) kick(s *gait.Step, k Kick) error {
	p.trackBall(s)
	style, legs := styleOf(s), p.Legs.Edit(s)
	if s.Frozen() || s.Now() < legs.ReadyAt {
		return NotReady
	}
	ball, near := p.Ball.Nearest(s, physics.MaxReach)
	if !near || s.Now() > legs.InReachUntil {
		return OutOfReach
	}
	velocity := style.Shot
	if k.Lob {
		velocity = style.Lob
	}
	ball.SetVelocity(s.Facing().Scale(velocity.X).AtHeight(velocity.Y), ball.State().Spin)
	legs.ReadyAt = s.Now() + s.Ticks(kickCooldown)
	p.Kicked.Play(s, k)
	return nil
}

// furnish starts afresh, with a ball and the goals. A goal's sensor is a ball's width behind the line, so all of the ball must cross that.
func (p *Pitch) furnish(r *gait.Room, karts bool) {
	for _, b := range slices.Collect(physics.All(r)) {
		r.Despawn(b.Entity())
	}
	p.edit(r, func(m *Match) { *m = Match{Karts: karts} })
	style := p.match(r).style()
	// The room has space for these.
	_, _ = p.Ball.Spawn(r, physics.State{Pos: geom.Vec3{Y: style.BallRadius}}, physics.Shaped(physics.Sphere(style.BallRadius)), physics.Mass(style.BallMass))
	for _, team := range [...]Team{Red, Blue} {
		_, _ = p.Goal.Spawn(r, physics.State{Pos: team.turn(geom.Vec3{Y: GoalHeight / 2, Z: HalfLength + 0.5 + float64(2*style.BallRadius)})})
	}
}

func (p *Pitch) ball(r *gait.Room) physics.Body {
	for ball := range p.Ball.All(r) {
		return ball
	}
	return physics.Body{}
}

// dropBall lets it fall on the centre spot.
func (p *Pitch) dropBall(r *gait.Room) {
	_ = p.ball(r).Teleport(physics.State{Pos: geom.Vec3{Y: 4}}) // a room may
}
