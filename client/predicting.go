package client

import (
	"math"
	"time"

	"github.com/gaitnet/gait/internal/net/clock"
	"github.com/gaitnet/gait/internal/net/interpolate"
	"github.com/gaitnet/gait/internal/net/lane"
	"github.com/gaitnet/gait/internal/net/snapshot"
	"github.com/gaitnet/gait/internal/net/wire"
	"github.com/gaitnet/gait/internal/sim/predict"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/timeline"
	"github.com/gaitnet/gait/internal/sim/world"
)

// longestFrame is how much of a frame is played with the player's input, unless
// the room's bank is longer. For any earlier tick, the room has stopped waiting.
const longestFrame = 250 * time.Millisecond

// predicting is the driver that runs the character ahead of the room, and corrects it where the room's state differs.
type predicting struct {
	steps       stepper
	corrections *corrections
	link        *link

	seat *seat
	// checked is the snapshot that was last compared.
	checked int64
	// Before unsureUntil, the room may have stepped with inputs that a restart of the clock has since replaced.
	unsureUntil int64
	// actual is scratch space for the room's state.
	actual schema.Row
	// neighbours is how those differed in that snapshot.
	neighbours predict.Difference
	replay     replay
}

func (d *predicting) takesCommands() bool { return true }

func (d *predicting) sit(s *seat) {
	d.seat, d.unsureUntil, d.actual = s, 0, make(schema.Row, s.Stage.Rules.Layout.Words)
	d.steps.sit(&s.Seat, &s.clock, &s.events)
}

// ready waits out a stall while joining, for a round trip by which to set the clock.
func (d *predicting) ready() bool {
	return d.seat.Character.Started || !d.steps.warmUp.behind && d.seat.canStepOn()
}

func (d *predicting) update(frame time.Duration) {
	s := d.seat
	if !s.Character.Started {
		if carriesOn := d.start(); !carriesOn {
			s.uplink.restartClock(s.downlink.roomTick, s.downlink.roomTickAt)
			d.steps.advance(0)
			return
		}
	}
	live := min(s.clock.Run(frame), max(int64(s.settings.Bank), int64(clock.Ticks(longestFrame, int(s.Hz)))))
	d.steerDelay(frame)
	if d.steps.warmUp.stalled {
		d.steps.retract(s.uplink.lastTick)
	}
	if d.steps.warmUp.stalled || d.link.resuming {
		live = 0 // the room gets no input, so neither should the prediction
	}
	if d.steps.footing.stream.waiting && !d.steps.flies {
		live = 0 // the player stops short of the missing ground
	}
	d.steps.advance(live)
	s.picture.smoother.Fade(s.picture.display.Own.curve(), frame)
	if s.Character.Stale() == 0 {
		d.reconcile(frame)
	}
	if s.Character.Stale() > 0 {
		shown := d.pose()
		d.replay.run(s.Character.History, s.Ticks(frame))
		s.picture.smoother.Absorb(d.replay.how, shown, d.pose())
	}
}

// steerDelay sets the input delay for a frame.
func (d *predicting) steerDelay(frame time.Duration) {
	s := d.seat
	s.clock.Delay.Steer(s.Ticks(s.picture.display.InputDelay), s.Ticks(d.link.conn.RTT), s.Ticks(frame))
	// The room's state must have a step to be checked against. An owner's poses come from its steps, so those cannot wait.
	now, _ := s.clock.Now()
	s.clock.Delay.Limit(now - s.downlink.own().Tick - 1)
	if s.picture.own.Owned {
		s.clock.Delay.Limit(0)
	}
}

// start takes the room's first state on a level, and reports whether the saved inputs and the clock carry on.
func (d *predicting) start() (carriesOn bool) {
	character, own := d.seat.Character, d.seat.downlink.own()
	// After a change of level, the room may still be taking inputs that were sent before it.
	carriesOn = character.Holds(own.Tick) && own.Tick < character.Newest() && !world.BodyOf(own.Row).Owned
	d.checkNeighbours(own)
	if carriesOn {
		d.steps.correct(own.Tick, own.Row, false)
	} else {
		character.StartAt(own.Tick, own.Row)
	}
	character.Started, character.Acked, d.checked, d.steps.warmUp.spent = true, own.Tick, own.Snapshot, 0
	d.seat.Mover.Start()
	d.steps.input.start(character.Body().Turn)
	return carriesOn
}

// reconcile checks the prediction against the room's newest state of the character.
// Where they differ, the room is right and the steps since are replayed.
func (d *predicting) reconcile(frame time.Duration) {
	s, character, own, layout := d.seat, d.seat.Character, d.seat.downlink.own(), &d.seat.Stage.Rules.Layout
	if own.Snapshot == d.checked || own.Tick < character.Oldest() && d.steps.warmUp.behind {
		return // nothing is new, or it waited out a stall that was longer than the history
	}
	if !s.canStepOn() {
		return
	}
	question := wire.Question{Since: d.checked, Snapshot: own.Snapshot, From: character.Acked, Tick: own.Tick}
	character.Acked, d.checked = own.Tick, own.Snapshot
	d.steps.commands.forget(own.Tick)
	defer character.ForgetOrders(s.downlink.roomTick)

	now, _ := s.clock.Now()
	inStep := character.Holds(own.Tick) && now >= character.Stamped
	predicted := character.State(character.Newest())
	if inStep {
		predicted = character.State(own.Tick)
	}
	copy(d.actual, own.Row)
	d.checkNeighbours(own)
	rooms := world.BodyOf(own.Row)
	cut, keepsBody := rooms.Cut != character.Body().Cut, s.Mover.KeepsBody(rooms)
	question.Bodiless = keepsBody
	if keepsBody && cut {
		if !d.steps.footing.stream.waiting { // one that is held has predicted nothing, and goes where the room has it
			d.report(question, world.BodyTrait, character.State(character.Newest()), false)
		}
		s.Mover.TakeCut(rooms)
		character.ForgetOrders(s.downlink.roomTick)
		character.Orders.Edit(s.Mover.Reschedule)
	}
	if keepsBody {
		layout.Copy(world.BodyTrait, d.actual, predicted)
	}
	differs := !layout.Equal(layout.Predicted, predicted, d.actual)
	// Such a cut has been reported, and what it did to the traits is part of the same correction.
	if differs && (!keepsBody || !cut) {
		d.report(question, question.Traits(layout), predicted, !inStep)
	}
	switch {
	case d.neighbours.Any && inStep && !cut && !keepsBody:
		character.Correct(own.Tick, d.actual)
		d.replay.plan(character.History, s.Neighbours.Steps(), frame)
		d.replay.how = d.smoothing()
	case differs || cut || !inStep || d.neighbours.Any:
		d.rollBack(own.Tick, inStep, keepsBody)
	}
	if cut {
		s.picture.smoother = interpolate.Smoother{}
	}
}

func (d *predicting) checkNeighbours(own *snapshot.Sample) {
	d.neighbours = predict.Difference{}
	if n := d.seat.Neighbours; n != nil {
		d.neighbours = n.Check(own.Snapshot, own.Tick)
	}
}

// rollBack takes the room's state at a tick, and has the picture hide the jump.
func (d *predicting) rollBack(tick int64, inStep, keepsBody bool) {
	s, shown := d.seat, d.pose()
	if inStep {
		d.steps.correct(tick, d.actual, keepsBody)
	} else {
		// The history belongs to a clock that was wrong, so start again from the room's state.
		if now, _ := s.clock.Now(); now >= s.Character.Stamped || now < tick {
			s.uplink.restartClock(s.downlink.roomTick, s.downlink.roomTickAt)
		}
		s.Mover.SetBack(tick)
		s.Character.StartAt(tick, d.actual)
		d.steps.advance(0)
		d.unsureUntil = s.Character.Stamped + int64(s.Hz)
	}
	s.picture.smoother.Absorb(d.smoothing(), shown, d.pose())
}

// smoothing returns how to hide what the newest snapshot does to the character.
func (d *predicting) smoothing() interpolate.Smoothing {
	how := d.seat.picture.display.Own.curve()
	if d.seat.downlink.status.Mispredictions&wire.Shoved != 0 || d.neighbours.Near {
		how.SnapDistance = math.Inf(1) // a knockback or a collision really did take it all that way
	}
	return how
}

// report reports that some traits were mispredicted. The history must still hold the wrong states.
func (d *predicting) report(q wire.Question, traits world.Traits, predicted schema.Row, restarted bool) {
	s, footing := d.seat, &d.steps.footing
	if q.From < footing.blind {
		return // nothing was predicted
	}
	d.corrections.add(q, s.Character, s.clock.Time, misprediction{
		traits: traits, predicted: predicted, actual: d.actual, flagged: s.downlink.status.Mispredictions,
		restarted: restarted || q.From < d.unsureUntil, unwanted: s.Mover.Unwanted(q.From), touched: d.neighbours.Near,
		missedChunk: q.From < footing.guessed,
	})
}

func (d *predicting) unsent() (now, first int64) {
	character := d.seat.Character
	return character.Stamped, max(character.Acked, character.Oldest()) + 1
}

func (d *predicting) steer(header lane.Header) (depth int64, ok bool) {
	s := d.seat
	if d.steps.warmUp.distortsDepth(d.link.conn, header, int(s.settings.SnapshotHz)) {
		return 0, false
	}
	return s.uplink.steer(header, s.downlink.status, s.downlink.roomTick)
}

// moment is between the last two ticks.
func (d *predicting) moment() (timeline.Moment, bool) {
	character := d.seat.Character
	if d.steps.footing.blind >= character.Newest() && !character.Body().Owned {
		return timeline.Moment{Tick: character.Newest()}, false
	}
	if now, fraction := d.seat.clock.Shown(); now == character.Newest() && character.Holds(now-1) {
		return timeline.Moment{Tick: now - 1, Fraction: fraction}, true
	}
	return timeline.Moment{Tick: character.Newest()}, true
}

func (d *predicting) pose() world.Pose {
	at, _ := d.moment()
	pose, _ := d.seat.Character.PoseAt(at)
	return pose
}

// stance leaves out smoothing, of which the room knows nothing.
func (d *predicting) stance() (world.Target, float64) {
	pose := d.pose()
	_, fraction := d.seat.clock.Shown()
	return pose.Target(0), fraction
}

func (d *predicting) log(to *movementLog, _ time.Duration) {
	to.addSteps(d.seat.Character, d.seat.picture.smoother.Distance(), d.corrections.count)
}
