package authority

import (
	"slices"
	"time"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/net/wire"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/internal/store/checkpoint"
)

const (
	// maxOrders bounds those that wait for one character.
	maxOrders = 256
	// LongestLead is the furthest ahead that an order is scheduled.
	LongestLead = time.Second
)

// schedules reports whether a change to the character waits until its client can have heard of it.
func schedules(c *Character, kind world.OrderKind) bool {
	role := c.Role()
	return role.Predicts && c.placed && (c.World.running.ahead || role.Uncorrected && kind != world.Grant)
}

// Order changes a character's predicted state: now, or during [World.Ahead] at a tick that its client will hear of in time.
type Order struct {
	Entity int64
	Change world.Change
}

// Code implements Edit.
func (o *Order) Code(c *Coder) { c.Values(&o.Entity, checkpoint.Change(&o.Change)) }

// Valid implements Validator.
func (o Order) Valid(w *World) bool {
	return o.Change.Kind <= world.Nudge && o.Change.Kind != world.Grant && w.Rules.Knows(&o.Change)
}

// Apply implements Edit.
func (o Order) Apply(w *World) error {
	e, order := w.Entities.Find(o.Entity), world.Order{Change: o.Change}
	if e == nil || e.Character == nil || !e.inGame() || order.Kind >= world.Cancel && !e.Character.InWorld() {
		return nil
	}
	c, body := e.Character, *e.Character.Driver.Start()
	order.Cut = body.Era(order.Kind)
	wire.WriteOrder(&w.Message, &order, w.Rules) // which rounds it, as the client will have it
	switch {
	case changesNothing(c, &order, &body):
	case schedules(c, order.Kind):
		schedule(c.Player, order)
	default:
		carryOut(c, &order, body)
	}
	return nil
}

func carryOut(c *Character, o *world.Order, body world.Body) {
	// What was scheduled earlier must not undo it. Both ends hold that, so this is said again afterwards.
	if o.Kind <= world.SetMode && slices.ContainsFunc(c.Orders, func(waiting world.Order) bool { return waiting.Kind == o.Kind }) {
		schedule(c.Player, *o)
	}
	if o.Kind >= world.Slide {
		body = c.Driver.Shoved(body, o.Kind)
	}
	if o.Kind == world.Play && !body.Route.Faces {
		body.Yaw = geom.WrapAngle(c.HeldInput().Yaw + body.Turn) // it may have been steered in this very tick
	}
	c.World.Step.Apply(o, &body, c.Row)
	c.SetBody(&body)
	mayMispredict(c, causeOf(o.Kind))
	c.did(Ordered, int(o.Index), int(o.Kind))
}

func causeOf(kind world.OrderKind) wire.Mispredictions {
	if kind >= world.Cancel {
		return wire.Shoved
	}
	return wire.Granted
}

// changesNothing lets a game set a speed, a freeze or a mode on every tick.
func changesNothing(c *Character, o *world.Order, body *world.Body) bool {
	if o.Kind > world.SetMode {
		return false
	}
	same := func(boost float64, until int64, mode uint8) bool {
		return [...]bool{world.SetBoost: o.Boost == boost, world.SetFreeze: o.Until == until, world.SetMode: o.Index == mode}[o.Kind]
	}
	for _, waiting := range slices.Backward(c.Orders) {
		if waiting.Kind == o.Kind && waiting.Cut == o.Cut {
			return same(waiting.Boost, waiting.Until, waiting.Index) && (schedules(c, o.Kind) || same(body.Boost, body.FrozenUntil, body.Mode))
		}
	}
	return same(body.Boost, body.FrozenUntil, body.Mode)
}

func schedule(p *Player, o world.Order) {
	w := p.World
	if len(p.Orders) == maxOrders {
		w.Warn("a change to a character was dropped: too many are scheduled")
		return
	}
	o.Tick = p.Tick + 1
	if len(p.Orders) > 0 {
		o.Tick = p.Orders[len(p.Orders)-1].Tick
	}
	o.Tick, o.By = max(o.Tick, w.Tick+w.Network.LeadTicks(p, w.Ticks(LongestLead))), w.Actor()
	wire.WriteOrder(&w.Message, &o, w.Rules)
	p.Send(&w.Message, true)
	p.Orders.Add(o)
	w.On.Scheduled.run(p.Character)
}

func briefOrders(p *Player) {
	w := p.World
	for _, o := range p.Orders {
		wire.WriteOrder(&w.Message, &o, w.Rules)
		p.Send(&w.Message, true)
	}
}

// finishOrders drops the orders that a step has carried out. The client may not have had them in time.
func finishOrders(c *Character) {
	for _, o := range c.Orders.Through(c.Tick) {
		mayMispredict(c, causeOf(o.Kind))
	}
	c.Orders.Forget(c.Tick)
}
