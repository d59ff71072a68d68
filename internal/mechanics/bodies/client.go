package bodies

import (
	"slices"
	"time"

	"github.com/gaitnet/gait/internal/mechanics/contact"
	"github.com/gaitnet/gait/internal/net/wire"
	"github.com/gaitnet/gait/internal/sim/predict"
	"github.com/gaitnet/gait/internal/sim/world"
)

const (
	// EffectLifetime is how late a contact is still worth showing.
	EffectLifetime = 500 * time.Millisecond
	// sameContact is how far a correction may shift a contact in time without it counting as a new one.
	sameContact = 250 * time.Millisecond
)

// StartPredicting implements contact.Bodies.
func (d *Declared) StartPredicting(c *contact.Client) contact.Solver {
	p := d.newPass(c.Scene, func(b *Body) *contact.Member { return c.Throw(b) })
	e := &effects{client: c, pass: p}
	c.OnSettled, c.OnAdopted, c.Seat.Played = e.play, e.rename, e.heard
	return p
}

// effects plays each contact once, whether it is first predicted, found in a replay, or heard of from the room.
type effects struct {
	client *contact.Client
	pass   *pass
	played []played
	// stepped is the tick of the last step.
	stepped int64
}

type played struct {
	body, other, tick int64
	// stands says that the prediction still has it, and confirmed that the room's word of it has come.
	stands, confirmed bool
}

// find returns an earlier playing of what may be the same contact, or nil.
func (e *effects) find(body, other, tick int64, counts func(*played) bool) *played {
	within := world.Ticks(sameContact, e.client.Scene.Stage.Hz)
	for i := range e.played {
		if p := &e.played[i]; p.body == body && p.other == other && max(p.tick-tick, tick-p.tick) <= within && counts(p) {
			return p
		}
	}
	return nil
}

func (e *effects) add(p played) {
	const most = 4096
	oldest := p.tick - e.client.Seat.Character.Len()
	if len(e.played) > 0 && (e.played[0].tick < oldest || len(e.played) == most) {
		e.played = slices.DeleteFunc(e.played[1:], func(p played) bool { return p.tick < oldest })
	}
	e.played = append(e.played, p)
}

func (e *effects) play() {
	seat, tick := e.client.Seat, e.client.Scene.Tick
	// A replay takes back what was predicted from its tick on. It is likely to find the same again, a little sooner or later.
	for i := 0; tick <= e.stepped && i < len(e.played); i++ {
		e.played[i].stands = e.played[i].stands && e.played[i].tick < tick
	}
	e.stepped = tick
	if seat.Character.Newest()-tick > world.Ticks(EffectLifetime, seat.Stage.Hz) {
		return
	}
	// The old prediction carries on while a replay is under way, and may come to what that has found already.
	outdated := tick == seat.Character.Newest() && seat.Character.Stale() > 1
	for _, c := range e.pass.contacts.began {
		kind, subject := c.Body.Kind, c.Body.ID
		if kind.Effect == 0 {
			continue
		}
		if p := e.find(subject, c.Other, tick, func(p *played) bool { return !p.stands || outdated }); p != nil {
			if !outdated {
				p.tick, p.stands = tick, true
			}
			continue
		}
		e.add(played{body: subject, other: c.Other, tick: tick, stands: true})
		if contact.Thrown(subject) {
			subject = 0
		}
		seat.Play(kind.Effect-1, subject, c.payload())
	}
}

func (e *effects) rename(thrown, entity int64) {
	for i := range e.played {
		for _, id := range [...]*int64{&e.played[i].body, &e.played[i].other} {
			if *id == thrown {
				*id = entity
			}
		}
	}
}

// heard reports whether an event from the room is a contact that has been played.
func (e *effects) heard(event wire.Event) bool {
	if !slices.ContainsFunc(e.pass.Kinds, func(k *Kind) bool { return k.Effect-1 == event.Index }) {
		return false
	}
	var impact Impact
	Impacts.Unpack(event.Payload, &impact)
	if p := e.find(event.Subject, impact.Other, event.Tick, func(p *played) bool { return !p.confirmed }); p != nil {
		p.confirmed = true
		return true
	}
	e.add(played{body: event.Subject, other: impact.Other, tick: event.Tick, confirmed: true})
	return false
}

// StartClient implements predict.Mechanic. It gives the interpolated bodies their details, which are in their traits.
func (d *Declared) StartClient(s *predict.Seat) {
	known := map[int64]*Body{}
	s.AfterDraw = append(s.AfterDraw, func() {
		all := s.Picture.Bodies()
		if len(known) > 2*len(all)+16 {
			clear(known)
		}
		for i := range all {
			drawn := &all[i]
			if drawn.Detail != nil {
				continue
			}
			traits, row := s.Picture.Known(drawn.Entity)
			if !traits.Has(d.specTrait) {
				continue
			}
			b := known[drawn.Entity]
			if b == nil || b.fault != nil {
				var spec Spec
				specs.Unpack(d.layout.Traits[d.specTrait].In(row), &spec)
				b = &Body{declared: d, stage: s.Stage}
				b.setSpec(&spec)
				b.ID, known[drawn.Entity] = drawn.Entity, b
			}
			b.Ties, drawn.Detail = Ties{}, b
			if traits.Has(d.tiesTrait) {
				ties.Unpack(d.layout.Traits[d.tiesTrait].In(row), &b.Ties)
			}
		}
	})
}
