package client

import (
	"time"

	"github.com/gaitnet/gait/internal/net/lane"
	"github.com/gaitnet/gait/internal/sim/timeline"
	"github.com/gaitnet/gait/internal/sim/world"
)

// driver moves the player's character. Nothing else in the client knows what kind of client it is.
type driver interface {
	takesCommands() bool
	// sit gives it each new seat. The methods below need one.
	sit(*seat)
	// ready reports whether it can update. Until then the client says hello.
	ready() bool
	update(frame time.Duration)
	// unsent returns the tick by which packets are timed, and the first whose input the room may not have.
	unsent() (now, first int64)
	// steer is given the header of each newest snapshot, and returns the queue depth that it shows.
	steer(lane.Header) (depth int64, ok bool)

	// moment returns when the character is drawn, and whether that is from its prediction or like anyone else's.
	moment() (at timeline.Moment, predicted bool)
	// stance returns where it stands to shoot, and how far that is between its last two steps.
	stance() (at world.Target, fraction float64)
	log(to *movementLog, frame time.Duration)
}

// newDriver chooses the driver, and names it in the hello.
func newDriver(c *Config, input *heldInput, commands *commands, corrections *corrections, link *link, warmUp *warmUp, stream *stream) driver {
	link.hello.Thin, link.hello.Spectator = c.Thin, c.Spectator
	steps := stepper{input: input, commands: commands, warmUp: warmUp, heard: &link.hello.Heard, flies: c.Spectator, footing: footing{stream: stream}}
	var d driver = &predicting{steps: steps, corrections: corrections, link: link}
	if c.Thin {
		d = &thin{input: input, commands: commands}
	}
	if c.Spectator {
		d = spectator{d}
	}
	return d
}

// spectator flies a camera, in the way of another driver, and may only watch.
type spectator struct{ driver }

func (spectator) takesCommands() bool { return false }

// thin does not predict: its character is the room's newest state.
type thin struct {
	input    *heldInput
	commands *commands
	seat     *seat
}

func (d *thin) takesCommands() bool             { return true }
func (d *thin) sit(s *seat)                     { d.seat = s }
func (d *thin) ready() bool                     { return true }
func (d *thin) steer(lane.Header) (int64, bool) { return 0, false }

func (d *thin) update(time.Duration) {
	s, own := d.seat, d.seat.downlink.own()
	if !s.Character.Started {
		d.input.start(world.BodyOf(own.Row).Turn)
	}
	s.Character.StartAt(own.Tick, own.Row)
	s.Character.Acked = own.Tick
	d.commands.forget(own.Tick)
	if now, _ := d.unsent(); s.uplink.due(now) {
		// One input goes in each packet, so a tap lasts for a packet.
		d.input.fill(s.clock.Time, s.Character.Input(own.Tick), &s.Hooks)
		d.commands.schedule(own.Tick, s.clock.Time)
	}
}

func (d *thin) unsent() (now, first int64) {
	return int64(d.seat.Ticks(d.seat.clock.Time)), d.seat.Character.Newest()
}

func (d *thin) moment() (timeline.Moment, bool) {
	return timeline.Moment{Tick: d.seat.Character.Newest()}, false
}

func (d *thin) stance() (world.Target, float64) {
	own := (*world.Pose)(&d.seat.picture.own.Pose)
	return own.Target(0), 1
}

func (d *thin) log(to *movementLog, frame time.Duration) {
	to.addDrawn(&d.seat.picture.own, &d.seat.entities.self, frame)
}
