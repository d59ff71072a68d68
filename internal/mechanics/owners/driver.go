package owners

import (
	"errors"
	"time"

	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/move"
)

// driver moves a character by its owner's poses. The driver that it replaces goes on stepping the character with the
// owner's inputs, as a shadow that nobody sees. Predicted code and triggers act on that, and whatever they do to it,
// the owner is entitled to do too.
type driver struct {
	authority.Driver
	p      *authority.Player
	room   *roomSide
	policy *Policy

	// posed is false from a handover until the first pose. Inputs move the
	// character meanwhile, so that it never stops for the round trip.
	posed bool
	// body is as of the last accepted pose. The shadow is where the inputs would have taken it since the pose that is shown.
	body, shadow world.Body
	// tick is how far the body is known: that of the last pose, or later if it
	// has stood still since. sent is the tick that observers were last sent.
	tick, sent int64
	shown      playback
	drop       drop
	// doubted says that the first waiting pose has failed once, and gets its verdict when the shadow has caught up with it.
	doubted bool
	// led says that the shadow has been put where it is since its last step.
	led bool
	// pace is the last accepted pose's.
	pace    pace
	unheard unheard

	inbox
	check        Check
	acceptedTick int64
	acceptedAt   time.Duration
	allowances
	// former is the parameters from before the last change. The owner may be late with that, so they pass too until formerUntil.
	former      *move.Params
	formerUntil int64
}

func driverOf(c *authority.Character) *driver {
	d, _ := c.Driver.(*driver)
	return d
}

func (d *driver) Role() authority.Role {
	return authority.Role{Plays: true, Predicts: true, Uncorrected: true, Follows: d.posed}
}

func (d *driver) Latest() (*world.Body, int64) {
	if !d.posed {
		return d.Driver.Latest()
	}
	if d.p.World.Version1 {
		return &d.body, d.tick
	}
	return &d.shown.body, d.shown.wholeTick()
}

func (d *driver) Start() *world.Body {
	if !d.posed {
		return d.Driver.Start()
	}
	return &d.shadow
}

// ShownTick goes on for a silent owner, so that others see it stop where it stopped.
func (d *driver) ShownTick() int64 {
	if !d.posed {
		return d.Driver.ShownTick()
	}
	_, tick := d.Latest()
	d.sent = max(d.sent, tick, d.p.World.Tick-longestLag(d.p.World))
	return d.sent
}

func (d *driver) Prepare() {
	takePoses(d.p)
	if d.posed && (d.drop.adrift || d.shown.late(d.p.Tick) || d.shown.far(d.p.World)) {
		d.p.Report(authority.Event{Kind: authority.Estimated})
	}
}

func (d *driver) Advanced() { takePoses(d.p) }

func (d *driver) Store(result *world.Body) {
	if !d.posed {
		d.Driver.Store(result)
		return
	}
	world.SetBody(d.room.row, result)
	d.shadow = world.BodyOf(d.room.row)
	shadow := &d.shadow
	for _, body := range [...]*world.Body{&d.body, &d.shown.body} {
		body.Standing, body.Route, body.Pace, body.Moves, body.Turn = shadow.Standing, shadow.Route, shadow.Pace, shadow.Moves, shadow.Turn
	}

	// The owner takes the whole row at the next cut, which it may hear of late.
	sent := d.p.State
	sent.Standing = shadow.Standing
	d.p.SetBody(&sent)
}

func (d *driver) Stepped(from *world.Body) {
	if !d.posed {
		d.Driver.Stepped(from)
		return
	}
	followShadow(d, from)
}

// restart takes a cut: poses from before it are void.
func (d *driver) restart() {
	body, tick := d.p.State, d.p.Tick
	d.body, d.shadow, d.posed, d.waiting = body, body, body.Why != world.HandedOver, d.waiting[:0]
	d.tick, d.acceptedTick = max(d.tick, tick), tick
	if body.Why != world.Refused {
		d.allowance = Allowance{}
	}
	d.settle()
	d.drop.due += d.p.World.Ticks(allowanceSlack) // for the news to reach the owner
}

// settle shows the body where it is, with nothing left to play and no flight behind it.
func (d *driver) settle() {
	d.shown.jumpTo(&d.body, d.tick)
	d.drop = drop{falls: d.drop.falls, due: d.p.World.Tick + d.p.World.Ticks(longestHang)}
	d.doubted, d.led, d.allowance.flight = false, true, flight{}
}

// roomSide is the room's half.
type roomSide struct {
	*Declared
	// policies is all that a character may have: the stock one, and then the game's.
	policies []*Policy
	row      schema.Row // scratch space
}

// StartRoom implements authority.Starter.
func (declared *Declared) StartRoom(w *authority.World) authority.Mechanic {
	r := &roomSide{declared, append([]*Policy{stock}, declared.Policies...), make(schema.Row, w.Rules.Layout.Words)}
	ifOwned := func(f func(*driver)) func(*authority.Character) {
		return func(c *authority.Character) {
			if d := driverOf(c); d != nil {
				f(d)
			}
		}
	}
	w.On.Cutting.Add(flagOwned)
	w.On.Cut.Add(ifOwned((*driver).restart))
	w.On.Scheduled.Add(ifOwned(anticipate))
	w.On.MadeInput.Add(ifOwned(func(d *driver) { d.unheard.tick = d.p.Tick + 1 }))
	w.On.Ticking.Add(func(now time.Duration) { watchClock(w, now) })
	w.On.Briefing.Add(func(p *authority.Player) {
		if d := driverOf(p.Character); d != nil {
			d.lastNumber = -1 // a new client counts its poses afresh
		}
	})
	w.On.Returning.Add(func(p *authority.Player) {
		if driverOf(p.Character) != nil && !p.Own.Role().Predicts {
			handOver(p, p.Own)
		}
	})
	return authority.Mechanic{
		Name: "owners", State: r, Uplink: &uplink{Trail{Layout: &declared.Fields}},
		Edits:    map[string]authority.Edit{"policy": new(Give)},
		Arrivals: map[string]authority.Edit{"poses": new(addPoses), "hurry poses": new(hurryPoses)},
		Has:      func(c *authority.Character) bool { return driverOf(c) != nil }, StoreCharacter: r.store,
	}
}

// flagOwned tells the client, through the body of each cut, who moves its character.
func flagOwned(c *authority.Character) {
	if body := c.State; body.Owned != (driverOf(c) != nil) {
		body.Owned = !body.Owned
		c.SetBody(&body)
	}
}

// Give hands a character to its owner, changes its policy, or takes it back.
type Give struct {
	Entity int64
	// Policy is TakeBack, StockPolicy, or a place among the game's own, counting from 1.
	Policy int
}

// The policies that are not the game's own.
const (
	TakeBack    = -1
	StockPolicy = 0
)

// Code implements authority.Edit.
func (g *Give) Code(c *authority.Coder) { c.Values(&g.Entity, &g.Policy) }

// Valid implements authority.Validator.
func (g Give) Valid(w *authority.World) bool {
	return g.Policy >= TakeBack && g.Policy < len(authority.StateOf[roomSide](w).policies)
}

// Apply implements authority.Edit.
func (g Give) Apply(w *authority.World) error {
	p, r := w.Player(g.Entity), authority.StateOf[roomSide](w)
	if p == nil || !p.Role().Plays {
		return nil
	}
	switch d := driverOf(p.Character); {
	case g.Policy == TakeBack:
		if d != nil {
			handOver(p, p.Own)
		}
	case d != nil:
		d.policy = r.policies[g.Policy]
	case !p.Role().Predicts:
		return errors.New("a character was not given to its owner: a thin client sends no poses")
	default:
		handOver(p, &driver{Driver: p.Own, p: p, room: r, policy: r.policies[g.Policy], acceptedAt: w.Now, inbox: inbox{lastNumber: -1}, drop: drop{falls: true}})
	}
	return nil
}

func handOver(p *authority.Player, to authority.Driver) {
	body := *p.Driver.Start()
	p.SetBody(&body)
	p.Driver = to
	if p.Placed() {
		p.Cut(body.State, world.HandedOver)
	}
}
