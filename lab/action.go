package lab

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/mechanics/contact"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/move"
)

func (l *Lab) act(a Action) {
	switch a.Do {
	case "stall":
		l.stalledUntil = max(l.stalledUntil, l.now+seconds(a.Seconds))
	case "migrate":
		if !l.down {
			l.replaceRoom(l.stopRoom(), seconds(a.Seconds))
		}
	case "crash":
		l.crash(seconds(a.After), seconds(a.Seconds))
	case "drive":
		l.room.World().Drive(a.Name, *a.Progress)
	case "build", "remove":
		l.builder.act(a)
	case "push", "set_velocity", "place", "despawn":
		l.bodies.act(a)
	default:
		l.players[a.Player].act(a)
	}
}

func (p *player) act(a Action) {
	l := p.lab
	switch until := l.now + seconds(a.Seconds); a.Do {
	case "move":
		p.Bot, p.input.Move, p.input.Buttons = "", a.Dir, a.buttons()
		p.press()
	case "face":
		p.Bot, p.input.Yaw, p.input.Pitch = "", geom.Radians(a.Yaw), geom.Radians(a.Pitch)
		p.press()
	case "jump":
		p.jumpKeys++
		p.press()
		l.agenda.add(l.now+a.hold(), func() {
			p.jumpKeys--
			p.press()
		})
	case "teleport":
		l.room.World().Teleport(p.entity, *a.To, geom.Radians(a.Yaw))
	case "impulse", "launch", "speed":
		a.applyInRoom(l.room.World(), p.entity)
	case "move_to":
		p.Bot, p.input.Move, p.input.Buttons = "", geom.Vec2{}, 0
		p.press()
		p.client.View().MoveTo(a.goal()).Then(func(_ gait.Plan, err error) {
			refusal, _ := errors.AsType[gait.Refusal](err)
			p.recordResult(a.Do, refusal)
		})
	case "controls":
		index, value, _ := a.resolve(l.options) // checked when it was scheduled
		p.press()                               // controls take the time of the last input
		p.guest().SetControl(index, value)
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
		index, payload, _ := a.resolve(l.options) // checked when it was scheduled
		p.guest().Send(index, a.Target, payload, func(_ schema.Row, refusal world.Refusal) { p.recordResult(a.Name, refusal) })
	case "reconnect":
		p.reconnect(seconds(a.After))
	case "leave":
		p.client.Close()
		p.left = true
		// Its goodbye packets may be lost, but the room notices a closed socket in the end.
		l.agenda.add(l.now+noticeAfter, p.session.Close)
	}
}

func (p *player) guest() world.Guest { return *world.Open((*world.View)(p.client.View())) }

func (a Action) buttons() (held move.Buttons) {
	if a.Run {
		held |= move.Run
	}
	if a.Crouch {
		held |= move.Crouch
	}
	return held
}

func (a Action) hold() time.Duration { return seconds(cmp.Or(a.Hold, 0.05)) }

func (a Action) goal() gait.Goal { return gait.Goal{To: *a.To, Run: a.Run, Closest: a.Closest} }

// applyInRoom carries out an impulse, a launch or a change of speed, at once or scheduled ahead.
func (a Action) applyInRoom(r *gait.Room, e gait.Entity) {
	a.schedule(r, func() {
		switch a.Do {
		case "impulse":
			r.Impulse(e, a.Dir, a.Distance, a.Speed)
		case "launch":
			r.Launch(e, a.Velocity)
		case "speed":
			r.SetSpeed(e, *a.Factor)
		}
	})
}

func (a Action) schedule(r *gait.Room, change func()) {
	if a.Ahead {
		r.Ahead(change)
	} else {
		change()
	}
}

// resolve finds the command, controls or platform that an action names, and packs its payload.
func (a Action) resolve(o Options) (index int, payload schema.Row, err error) {
	var names []string
	var layouts []*schema.Struct
	switch rules := world.Open((*world.Game)(o.Game)); a.Do {
	case "command":
		for _, c := range rules.Commands {
			names, layouts = append(names, c.Name), append(layouts, c.Payload)
		}
	case "controls":
		for _, c := range rules.Controls {
			names, layouts = append(names, c.Name), append(layouts, c.Struct)
		}
	case "drive":
		for _, p := range o.Level.Platforms() {
			if p.Driven {
				names = append(names, p.Name)
			}
		}
		if !slices.Contains(names, a.Name) {
			err = fmt.Errorf("the level has no driven platform %q; it has %q", a.Name, names)
		}
		return 0, nil, err
	case "build", "remove":
		if !slices.ContainsFunc(rules.Mechanics, func(m any) bool { _, builds := m.(world.BuildingStarter); return builds }) {
			err = errNoSolids
		}
		return 0, nil, err
	default:
		if a.Body != nil && contact.ProbeOf(rules) == nil {
			err = errNoPhysics
		}
		return 0, nil, err
	}
	index = slices.Index(names, a.Name)
	if index < 0 {
		return 0, nil, fmt.Errorf("the game has no %s %q; it has %q", a.Do, a.Name, names)
	}
	if payload, err = layouts[index].Row(a.Payload); err != nil {
		err = fmt.Errorf("the payload of %q: %w", a.Name, err)
	}
	return index, payload, err
}
