package lab

import (
	"cmp"
	"fmt"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/schema"
	"github.com/gaitnet/gait/internal/world"
	"github.com/gaitnet/gait/move"
)

func (l *Lab) act(a Action) {
	until := l.now + seconds(a.Seconds)
	if a.Do == "stall" {
		l.stalledUntil = max(l.stalledUntil, until)
		return
	}
	switch p := l.players[a.Player]; a.Do {
	case "move":
		p.Bot, p.input.Move, p.input.Buttons = "", a.Dir, 0
		if a.Run {
			p.input.Buttons |= move.Run
		}
		if a.Crouch {
			p.input.Buttons |= move.Crouch
		}
		p.press()
	case "face":
		p.Bot, p.input.Yaw, p.input.Pitch = "", geom.Radians(a.Yaw), geom.Radians(a.Pitch)
		p.press()
	case "jump":
		p.jumpKeys++
		p.press()
		l.agenda.add(l.now+seconds(cmp.Or(a.Hold, 0.05)), func() {
			p.jumpKeys--
			p.press()
		})
	case "teleport":
		l.room.World().Teleport(p.entity, *a.To, geom.Radians(a.Yaw))
	case "outage":
		if a.Way != string(Down) {
			p.up.outUntil = max(p.up.outUntil, until)
		}
		if a.Way != string(Up) {
			p.down.outUntil = max(p.down.outUntil, until)
		}
	case "freeze":
		p.frozenUntil = max(p.frozenUntil, until)
		p.startFrames(max(p.frozenUntil, seconds(p.Join)))
	case "fps":
		p.FPS = a.FPS
		p.startFrames(max(l.now, p.frozenUntil, seconds(p.Join)))
	case "link":
		p.link = a.Link
	case "warp":
		p.warp = p.warp.Add(a.By)
	case "command":
		index, payload, _ := l.command(a) // checked when it was scheduled
		guest := *world.Open((*world.View)(p.client.View()))
		guest.Send(index, a.Target, payload, func(_ schema.Row, refusal world.Refusal) { p.recordResult(a.Name, refusal) })
	case "reconnect":
		p.reconnect(seconds(a.After))
	case "leave":
		p.client.Close()
		p.left = true
		// Its goodbyes may be lost, but a closed socket is noticed in the end.
		l.agenda.add(l.now+noticeAfter, p.session.Close)
	}
}

// command finds the command of an action that sends one, and packs its payload.
func (l *Lab) command(a Action) (index int, payload schema.Row, err error) {
	if a.Do != "command" {
		return 0, nil, nil
	}
	var names []string
	for i, c := range world.Open((*world.Game)(l.options.Game)).Commands {
		if names = append(names, c.Name); c.Name != a.Name {
			continue
		}
		if payload, err = c.Payload.Row(a.Payload); err != nil {
			err = fmt.Errorf("the payload of %q: %w", a.Name, err)
		}
		return i, payload, err
	}
	return 0, nil, fmt.Errorf("the game has no command %q; it has %q", a.Name, names)
}
