package pitch

import (
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/client"
	"github.com/gaitnet/gait/physics"
)

// order is the kick that the room asks of a stand-in, which has no client to send a command.
type order struct{ Now, Lob bool }

// addStandIns has the room play every place that nobody has taken, so a match is always three a side, offline too.
func (p *Pitch) addStandIns(g *gait.Game) {
	minds, orders := gait.NewTrait(g, "mind", mind{}, gait.RoomOnly()), gait.NewControls[order](g, "order")
	g.EachStep(gait.BeforeMove, "orders", func(s *gait.Step) {
		if o := orders.Get(s); o.Now {
			_ = p.kick(s, Kick{o.Lob}) // a miss changes nothing
		}
	})
	g.EachTick(gait.BeforeSteps, "stand-ins", func(r *gait.Room) {
		p.fillPlaces(r)
		for e, player := range p.Players.All(r) {
			if !player.StandIn {
				continue
			}
			m, _ := minds.Get(r, e)
			kart, _ := physics.Find(r, player.Kart)
			in, o := m.decide(p.situation(r, e, p.ball(r).State(), kart.State()), float64(r.Now())/float64(r.Ticks(time.Second)))
			r.Steer(e, in)
			orders.Steer(r, e, o)
			_ = minds.Set(r, e, m) // it is there, and the trait has no limit
			if o.Now {
				p.touch(r, e)
			}
		}
	})
}

func (p *Pitch) fillPlaces(r *gait.Room) {
	for team, places := range p.lineup(r) {
		for place, holder := range places {
			if player := (Player{Team: Team(team), Place: place, StandIn: true}); holder == 0 {
				e, _ := r.SpawnNPC(player.spot().Pos, player.spot().Yaw) // if the room is full, the next tick tries again
				_ = p.Players.Set(r, e, player)
				p.hold(r, e)
			}
		}
	}
}

// Bot plays as a stand-in does but through a client, so it knows only what a person would see.
type Bot struct {
	pitch *Pitch
	mind  mind
	// OnKick, if set, is given each kick that it sends.
	OnKick func(*gait.Pending[gait.None])
}

// NewBot returns a bot.
func (p *Pitch) NewBot() *Bot { return &Bot{pitch: p} }

// Play takes one frame's turn.
func (b *Bot) Play(now time.Duration, c *client.Client) error {
	p, view := b.pitch, c.View()
	var ball, kart physics.State
	for body := range physics.Drawn(view) {
		if body.Kind() == p.Ball.Name() {
			ball = body.State
		} else if body.Rider(0) == view.Self() {
			kart = body.State
		}
	}
	in, o := b.mind.decide(p.situation(view, view.Self(), ball, kart), now.Seconds())
	if o.Now {
		if sent := p.Kick.Send(view, Kick{o.Lob}); b.OnKick != nil {
			b.OnKick(sent)
		}
	}
	return c.SetInput(now, in)
}
