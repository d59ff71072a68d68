package rigs

import (
	"math"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/timeline"
	"github.com/gaitnet/gait/internal/sim/world"
)

// These agree with the tag of Choice.Rate.
const fastest, rateSteps = 16, 64

// Choice is a clip and how it is played. The zero value is none.
type Choice struct {
	Clip int `gait:"0..1023"`
	Loop bool
	Rate float64 `gait:"-16..16,step=1/64"`
}

// Choose returns a choice with its rate rounded as it will be sent.
func Choose(clip int, loop bool, rate float64) Choice {
	if math.IsNaN(rate) {
		rate = 0
	}
	return Choice{clip, loop, math.Round(float64(geom.Clamp(rate, -fastest, fastest)*rateSteps)) / rateSteps}
}

// State is what a character plays. It does not change while a clip simply plays.
type State struct {
	Choice
	// The clip was From seconds in at the tick Since.
	Since int64
	From  float64 `gait:"0..600,step=1/4096"`
	// Taken is the Count of the last request that a step has carried out.
	Taken uint8
	// Request is the room's. A step starts its clip, so that one that is scheduled ahead plays from its beginning.
	Request Request `wire:"group"`
}

// Request is a choice that the room has made.
type Request struct {
	Choice
	Count uint8
}

// Ask has the character's next step play a clip, and reports true, unless that would change nothing.
func (s *State) Ask(c Choice) bool {
	expected := s.Choice
	if s.Taken != s.Request.Count {
		expected = s.Request.Choice
	}
	if c == expected && (c.Loop || c.Clip == 0) {
		return false
	}
	s.Request = Request{c, s.Request.Count + 1}
	return true
}

// Take carries out the room's request, if there is a new one.
func (d *Declared) Take(s *State, step *world.Step) {
	if s.Taken != s.Request.Count {
		s.Taken = s.Request.Count
		d.Play(s, step, s.Request.Choice)
	}
}

// Play starts a clip. One that is to loop, and is looping already, only changes its rate.
func (d *Declared) Play(s *State, step *world.Step, c Choice) {
	clip, from := d.clip(c.Clip), 0.0
	switch {
	case c == s.Choice && (c.Loop || clip == nil):
		return
	case clip == nil:
	case c.Clip == s.Clip && c.Loop && s.Loop:
		from = clip.time(s, timeline.Moment{Tick: step.Tick}, step.Hz)
	case c.Rate < 0:
		from = clip.Seconds
	}
	s.Choice, s.Since, s.From = c, step.Tick, from
}

// Playing reports whether a clip is looping, or has yet to reach its end.
func (d *Declared) Playing(s *State, step *world.Step, clip int) bool {
	if s.Clip != clip {
		return false
	}
	c := d.clip(clip)
	at := c.time(s, timeline.Moment{Tick: step.Tick}, step.Hz)
	return s.Loop || s.Rate < 0 && at > 0 || s.Rate >= 0 && at < c.Seconds
}

// clip returns nil for none.
func (d *Declared) clip(number int) *Clip {
	if number < 1 || number > len(d.clips) {
		return nil
	}
	return d.clips[number-1]
}

func (c *Clip) time(s *State, at timeline.Moment, hz int) float64 {
	seconds := s.From + float64(at.Since(s.Since)*s.Rate)/float64(hz)
	if s.Loop && c.Seconds > 0 {
		seconds -= float64(math.Floor(seconds/c.Seconds) * c.Seconds)
	}
	return geom.Clamp(seconds, 0, c.Seconds)
}

// Playback implements world.Rigs.
func (d *Declared) Playback(stage *world.Stage, row schema.Row, at timeline.Moment) world.Playback {
	return d.playback(stage.Rules.Layout.Traits[d.trait].In(row), at, stage.Hz)
}

// Now returns what a character is playing as of the room's tick. D is nil in a game with no rigs.
func (d *Declared) Now(room world.Store, entity int64) world.Playback {
	if d != nil {
		if state, _, _ := room.Read(entity, d.trait); state != nil {
			return d.playback(state, timeline.Moment{Tick: room.Now()}, room.Stage().Hz)
		}
	}
	return world.Playback{}
}

func (d *Declared) playback(state schema.Row, at timeline.Moment, hz int) world.Playback {
	var s State
	d.states.Unpack(state, &s)
	if c := d.clip(s.Clip); c != nil {
		return world.Playback{Clip: s.Clip, Time: c.time(&s, at, hz)}
	}
	return world.Playback{}
}
