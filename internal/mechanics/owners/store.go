package owners

import (
	"slices"

	"github.com/gaitnet/gait/internal/sim/authority"
	"github.com/gaitnet/gait/internal/store/checkpoint"
	"github.com/gaitnet/gait/internal/store/codec"
)

func (r *roomSide) store(a *checkpoint.Archive, c *authority.Character) {
	if a.Reading {
		a.Check(c.Player != nil && c.Role().Plays && c.Role().Predicts)
		if a.Err() != nil {
			return
		}
		c.Driver = &driver{Driver: c.Driver, p: c.Player, room: r, acceptedAt: checkpoint.UnknownTime}
	}
	d := driverOf(c)
	index := slices.Index(r.policies, d.policy)
	checkpoint.Named(a, "policy", &index, r.policies, func(p *Policy) string { return p.Name })
	d.policy = r.policies[index]
	a.Values(&d.posed)
	a.Body(&d.body)
	a.Body(&d.shadow)
	a.Values(&d.tick, &d.complete, &d.acceptedTick, d.fields())
	codec.List(&a.Codec, &d.waiting, func(p *Pose) {
		a.Values(&p.Number, &p.Tick)
		a.Row("pose", &r.Fields, &p.Fields, checkpoint.MayDrop)
	})
	a.Check(len(d.waiting) <= MaxPoses)
	if a.Version > 1 {
		d.storeFlight(a)
	} else {
		d.drop.falls = d.policy == stock
		d.settle()
	}
	if a.HasNetwork() {
		a.Values(&d.sent, &d.lastNumber)
	} else {
		a.Values(&d.acceptedAt)
	}
}

// storeFlight stores what version 1 lacks.
func (d *driver) storeFlight(a *checkpoint.Archive) {
	f, s, u := &d.allowance.flight, &d.shown, &d.unheard
	a.Values(
		codec.Fields{&f.top, &f.hang, &f.speed, &f.tick, &f.aloft, &f.paused, &f.ground, &f.leaving, &f.began, &f.resumed},
		codec.Fields{&d.drop.falls, &d.drop.adrift, &d.drop.seized, &d.drop.due, &d.drop.speed},
		codec.Fields{&u.tick, &u.until, &u.speed, &u.lift, &u.hold},
		&d.allowance.sinking, &d.allowance.plainStalled, &d.doubted, &d.led, d.pace.fields(), d.hold.fields(),
		codec.Fields{&s.tick, &s.saved, &s.used, &s.refilled, &s.delayed, &s.lateAt},
	)
	a.Body(&s.body)
	codec.List(&a.Codec, &s.legs, func(l *leg) {
		a.Body(&l.to)
		a.Values(&l.tick, &l.ticks, &l.aloft, l.pace.fields())
	})
	a.Check(len(s.legs) <= MaxPoses)
}

func (p *pace) fields() codec.Fields { return codec.Fields{&p.ground, &p.rise, &p.fall, &p.overall} }

func (p *peak) fields() func(*codec.Codec) {
	return codec.Each((*[]lasting)(p), func(l *lasting) codec.Fields { return codec.Fields{&l.value, &l.until} })
}

func (a *allowances) fields() codec.Fields {
	left := &a.allowance
	return codec.Fields{
		codec.Fields{&left.spent, &left.plain, &left.Stalled, &left.Granted, &left.climbed}, &a.slideSpeed, &a.slideUntil, &a.stalledUntil,
		a.speed.fields(), a.lift.fields(),
	}
}
