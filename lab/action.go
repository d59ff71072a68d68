package lab

import (
	"cmp"

	"github.com/gaitnet/gait/geom"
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
		_ = l.room.Teleport(p.session.Entity(), *a.To, geom.Radians(a.Yaw)) // checked to be finite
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
	case "leave":
		p.left = true
		p.session.Close()
	}
}
