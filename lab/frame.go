package lab

import (
	"cmp"
	"fmt"
	"time"

	"github.com/gaitnet/gait/bot"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/move"
)

var botStyles = map[string]bot.Style{"wander": bot.Wander, "weave": bot.Weave, "romp": bot.Romp}

// gameBot is the value of Player.Bot that selects Options.Bot.
const gameBot = "game"

func (p *player) startFrames(at time.Duration) {
	p.frameSerial++
	p.framesFrom, p.frames = at, 0
	serial := p.frameSerial
	var frame func()
	frame = func() {
		if serial != p.frameSerial || p.left {
			return
		}
		p.frame()
		p.frames++
		p.lab.agenda.add(p.framesFrom+seconds(float64(p.frames)/p.FPS), frame)
	}
	p.lab.agenda.add(at, frame)
}

func (p *player) frame() {
	now := p.clock()
	for _, packet := range p.backlog {
		p.client.Receive(now, packet)
	}
	p.backlog = nil

	if style, isBot := botStyles[p.Bot]; isBot && p.client.Joined() {
		state, _ := p.client.Predicted()
		if p.bot == nil {
			p.bot = bot.New(bot.Config{Style: style, Seed: p.random.Uint64(), Center: *cmp.Or(p.Spawn, &state.Pos), Area: p.Area})
		}
		p.input = p.bot.Input(now, state.Pos)
		p.press()
	}
	if p.Bot == gameBot && p.client.Joined() {
		p.playGameBot(now)
	}
	if own, ok := p.client.Own(); ok && p.warp != (geom.Vec3{}) {
		// An engine with its own physics goes on from its own last pose, until a cut.
		if state, _ := p.client.Predicted(); !p.OwnPhysics || p.engine.Cut != own.Cut {
			p.engine.Pos, p.engine.Cut = state.Pos, own.Cut
		}
		p.engine.Pos, p.warp = p.engine.Pos.Add(p.warp), geom.Vec3{}
		own.Pos = p.engine.Pos
		_ = p.client.SetPose(now, own.Pose) // a scenario is checked to be finite
	}
	if game := p.lab.offline; game != nil {
		game.Update(p.lab.now)
	} else {
		p.client.Update(now)
	}
	p.fetchChunks()
	p.noteCorrections()
	p.keepLogging()
	// Turn the view when the world turns the character, as a game's camera would.
	if own, _ := p.client.Own(); own.Turned != 0 && p.Bot != gameBot {
		p.input.Yaw += own.Turned
		p.press()
	}
	p.recordFrame()
}

func (p *player) playGameBot(now time.Duration) {
	if p.gameBot == nil {
		p.gameBot = p.lab.options.Bot(p.number)
	}
	if err := p.gameBot(now, p.client); err != nil {
		p.Bot, p.lab.problems = "", append(p.lab.problems, fmt.Sprintf("player %d's bot failed: %v", p.number, err))
	}
}

// press gives the client the keys that are now held.
func (p *player) press() {
	in := p.input
	if p.jumpKeys > 0 {
		in.Buttons |= move.Jump
	}
	_ = p.client.SetInput(p.clock(), in) // a scenario is checked to be finite
}
