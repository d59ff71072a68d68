package room_test

import (
	"cmp"
	"slices"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/client"
	"github.com/gaitnet/gait/room"
)

// player is a real client on a perfect link.
type player struct {
	*client.Client
	session *room.Session
	outbox  [][]byte
}

func (r *rig) newPlayer(g *gait.Game, seat byte, changes ...func(*client.Config)) *player {
	p := new(player)
	c := client.Config{Game: g, Level: cmp.Or(r.level, flat), Seat: [16]byte{seat}, Send: func(packet []byte) { p.outbox = append(p.outbox, slices.Clone(packet)) }}
	for _, change := range changes {
		change(&c)
	}
	var err error
	p.Client, err = client.New(c)
	if err != nil {
		r.t.Fatal(err)
	}
	return p
}

// admit gives a player a new connection, and a second in which to use it.
func (r *rig) admit(p *player, id string) *player {
	p.session, p.outbox = r.Admit(gait.Identity{ID: id, Claims: map[string]string{"team": "red"}}, func(packet []byte) { p.Receive(r.now, packet) }), nil
	p.Reconnect()
	r.play(60, p)
	return p
}

func (r *rig) play(ticks int, players ...*player) {
	for range ticks {
		for _, p := range players {
			p.Update(r.now)
			for _, packet := range p.outbox {
				p.session.Receive(r.now, packet)
			}
			p.outbox = nil
		}
		r.ticks(1)
	}
}

func (r *rig) restored(c room.Config, checkpoint []byte) *rig {
	r.t.Helper()
	next, err := room.Restore(c, checkpoint)
	if err != nil {
		r.t.Fatal(err)
	}
	return &rig{Room: next, t: r.t, now: r.now, rules: rulesOf(c.Game)}
}

func (r *rig) wantRestorable() {
	r.t.Helper()
	r.restored(r.config, r.Checkpoint())
}

func reasonOf(err error) gait.Reason {
	if d, ok := err.(*gait.Disconnect); ok { //nolint:errorlint // It is never wrapped.
		return d.Reason
	}
	return 0
}
