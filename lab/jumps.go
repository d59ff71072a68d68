package lab

import (
	"fmt"
	"time"

	"github.com/gaitnet/gait/geom"
)

const (
	// defaultBodyJump is the limit, in metres, of a scenario that sets none.
	defaultBodyJump = 2
	// truthWait is how long a jump waits to be judged, as a prediction is drawn before the room has its truth.
	truthWait = 2 * time.Second
	// smallestJump is the wire's precision.
	smallestJump = 0.01
	// freshStart is how long a screen has to catch up with the room on a new connection.
	freshStart = time.Second
)

// Jump is how far a thing moved on a screen from one frame to the next, beyond what its own speed explains.
// Cuts are left out, and so is the second after a player has resumed its seat.
type Jump struct {
	Metres float64 `json:"metres"`
	// T is the time of the frame, Viewer the player who drew it, and Of the thing, as in "body 3", "player 0" or "NPC 12".
	T      float64 `json:"t"`
	Viewer int     `json:"viewer"`
	Of     string  `json:"of"`
}

func (j Jump) String() string {
	if j.Metres == 0 {
		return j.where()
	}
	return fmt.Sprintf("%.3g m: %s", j.Metres, j.where())
}

func (j Jump) where() string {
	if j.Metres == 0 {
		return "none over 1 cm"
	}
	return fmt.Sprintf("%s on player %d's screen at %.2f s", j.Of, j.Viewer, j.T)
}

// subject is a thing on a screen. An NPC's number is its entity.
type subject struct {
	kind   subjectKind
	number int
}

type subjectKind uint8

const (
	aPlayer subjectKind = iota
	anNPC
	aBody
)

func (s subject) String() string {
	return fmt.Sprint([...]string{"player", "NPC", "body"}[s.kind], " ", s.number)
}

// sighting is a thing in one frame.
type sighting struct {
	pos geom.Vec3
	// riding is its place on a platform, if any.
	riding place
	// speed is as it is drawn.
	speed       float64
	tick, frame int64
	cut         uint8
}

// truePath is a character's or a body's.
type truePath interface {
	// longestStride returns the furthest that it went in one tick between two, other than by a cut.
	longestStride(from, to int64) float64
}

// screen finds the jumps in one player's frames.
type screen struct {
	viewer *player
	// frame counts them. at is the time of the last, and length the seconds from the one before.
	frame  int64
	at     time.Duration
	length float64
	// calmFrom is when the screen has had time to settle.
	calmFrom time.Duration
	// players is by number, which is quicker in a crowd.
	players []sighting
	others  map[subject]*sighting
}

// begin starts a frame.
func (s *screen) begin() {
	l := s.viewer.lab
	if s.players == nil {
		s.players, s.others, s.frame = make([]sighting, len(l.players)), map[subject]*sighting{}, 1
	}
	if s.viewer.dead || s.viewer.client.Resuming() {
		s.calmFrom = l.now + freshStart
	}
	for of, last := range s.others {
		if last.frame != s.frame {
			delete(s.others, of)
		}
	}
	s.frame, s.at, s.length = s.frame+1, l.now, (l.now - s.at).Seconds()
}

func (s *screen) last(of subject) *sighting {
	if of.kind == aPlayer {
		return &s.players[of.number]
	}
	if s.others[of] == nil {
		s.others[of] = new(sighting)
	}
	return s.others[of]
}

// see takes a thing as it is drawn in this frame. Its path may be nil.
func (s *screen) see(of subject, now sighting, path truePath) {
	kept := s.last(of)
	last := *kept
	*kept, kept.frame = now, s.frame
	if last.frame != s.frame-1 || last.cut != now.cut || s.at < max(warmUp, s.calmFrom) {
		return
	}
	moved := now.pos.Sub(last.pos).Len()
	if now.riding.platform != 0 && now.riding.platform == last.riding.platform {
		moved = min(moved, now.riding.pos.Sub(last.riding.pos).Len())
	}
	if speed := max(last.speed, now.speed); moved-float64(speed*s.length) > smallestJump {
		jumps := &s.viewer.lab.jumps
		jumps.waiting = append(jumps.waiting, lurch{s.viewer.number, of, s.at, s.length, moved, speed, min(last.tick, now.tick), max(last.tick, now.tick), path})
	}
}

// lurch is a move that is further than the drawn speed explains. The true speed may yet explain it.
type lurch struct {
	viewer               int
	of                   subject
	at                   time.Duration
	length, moved, speed float64
	from, to             int64
	path                 truePath
}

func (c *lurch) metres(hz int) float64 {
	speed := c.speed
	if c.path != nil {
		speed = max(speed, float64(c.path.longestStride(c.from, c.to+1)*float64(hz)))
	}
	return c.moved - float64(speed*c.length)
}

// jumps keeps the largest of a body, and of a character.
type jumps struct {
	waiting         []lurch
	body, character Jump
	// tolerated says that no jump fails the run.
	tolerated bool
}

// judge settles those from before a time. The report may be nil.
func (j *jumps) judge(before time.Duration, hz int, r *report) {
	for ; len(j.waiting) > 0 && j.waiting[0].at <= before; j.waiting = j.waiting[1:] {
		c, largest := &j.waiting[0], &j.character
		if c.of.kind == aBody {
			largest = &j.body
		}
		metres := c.metres(hz)
		if metres > max(largest.Metres, smallestJump) {
			*largest = Jump{metres, c.at.Seconds(), c.viewer, c.of.String()}
		}
		r.addJump(c, metres)
	}
}
