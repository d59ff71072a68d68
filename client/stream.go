package client

import (
	"cmp"
	"slices"
	"time"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/level"
)

const (
	// surveyEvery is how often the wanted chunks are listed. A cut lists them at once.
	surveyEvery = 200 * time.Millisecond
	// lookAhead is how many seconds of travel are fetched beyond the view, up to longestLookAhead metres.
	lookAhead, longestLookAhead = 4, 512
	// linger is how long a chunk is kept once it is not wanted. That outlasts any replay, and a step back over an edge.
	linger = 5 * time.Second
	// holdWithin is how near a missing chunk the player is held, in metres beyond what the client predicts.
	holdWithin = 24

	// maxFetches is how many wanted chunks may be under way. More would only delay the nearest.
	maxFetches = 6
	// A fetch is given up after patience, plus its time at slowestRate bytes a second.
	patience, slowestRate = 4 * time.Second, 8 << 10
	// The wait after a failure starts at firstRetry, and doubles up to 8 s.
	firstRetry, maxDoublings = 250 * time.Millisecond, 5
)

// stream keeps the chunks of a large level that are near the player.
type stream struct {
	view         float64
	viewpoint    geom.Vec3
	hasViewpoint bool

	level *level.Level
	// partial is nil if the level is whole, and nothing need be fetched.
	partial *level.Partial
	// near has the chunks that are wanted or linger, by rising index.
	near []nearChunk
	// waiting says that the player is held.
	waiting bool
	// holds counts the times that it has been held or let go.
	holds uint8

	// These are as of the last survey.
	surveyed time.Duration
	pos      geom.Vec3
	cuts     uint8
	begun    bool

	indices, drawn []int
}

type nearChunk struct {
	*level.Chunk
	// distance is from the player. Chunks that are wanted for another reason count as further.
	distance float64
	wantedAt time.Duration
	// due is when it may be asked for. While fetching, that is when the fetch is given up.
	due      time.Duration
	fetching bool
	failures uint8
}

// change starts on a level, and returns the copy of it to play on.
func (s *stream) change(l *level.Level) *level.Level {
	if l != s.level {
		*s = stream{view: s.view, holds: s.holds, level: l}
		if !l.Whole() {
			s.partial = level.NewPartial(l)
			s.level = s.partial.Level()
		}
	}
	return s.level
}

// column returns the box of all heights within a distance of a place.
func column(at geom.Vec3, within float64) geom.Box {
	return geom.BoxAt(at).Grow(geom.Vec3{X: within, Y: 4 * level.MaxCoordinate, Z: within})
}

// update follows the player's character. Reach is how far from it the client predicts other things.
func (s *stream) update(now time.Duration, body *world.Body, reach float64) {
	hold := reach + holdWithin
	if waiting := !s.level.Holds(column(body.Pos, hold)); waiting != s.waiting {
		s.waiting, s.holds = waiting, s.holds+1
	}
	jumped := !s.begun || body.Cuts() != s.cuts
	if !jumped && now-s.surveyed < surveyEvery {
		return
	}
	// The body's own velocity would leave out a vehicle's or a platform's.
	var ahead geom.Vec3
	if !jumped && now > s.surveyed {
		ahead = body.Pos.Sub(s.pos).Scale(lookAhead / (now - s.surveyed).Seconds())
		ahead.Y = 0
		ahead = ahead.Unit().Scale(min(ahead.Len(), longestLookAhead))
	}
	s.begun, s.surveyed, s.pos, s.cuts = true, now, body.Pos, body.Cuts()

	view := max(s.view, 2*hold)
	s.want(body.Pos, view, 0)
	for _, share := range [...]float64{0.25, 0.5, 0.75, 1} {
		s.want(body.Pos.Add(ahead.Scale(share)), view, float64(share*ahead.Len()))
	}
	if s.hasViewpoint {
		s.want(s.viewpoint, view, hold)
	}
	s.near = slices.DeleteFunc(s.near, func(n nearChunk) bool {
		gone := now-n.wantedAt > linger
		if gone && s.partial != nil {
			s.partial.Unload(n.Index)
		}
		return gone
	})
}

// want marks the chunks within a distance of a place, which is itself some way off.
func (s *stream) want(at geom.Vec3, within, off float64) {
	s.indices = s.level.ChunksIn(s.indices[:0], column(at, within))
	for _, index := range s.indices {
		chunk := &s.level.Chunks()[index]
		distance := chunk.Box.Clamp(at).Sub(at).Ground().Len()
		if distance > within {
			continue
		}
		i, found := slices.BinarySearchFunc(s.near, index, func(n nearChunk, index int) int { return cmp.Compare(n.Index, index) })
		if !found {
			s.near = slices.Insert(s.near, i, nearChunk{Chunk: chunk, wantedAt: -1})
		}
		if n := &s.near[i]; n.wantedAt != s.surveyed || distance+off < n.distance {
			n.wantedAt, n.distance = s.surveyed, distance+off
		}
	}
}

func (s *stream) next(now time.Duration) (level.Chunk, bool) {
	var nearest *nearChunk
	fetches := 0
	for i := range s.near {
		switch n := &s.near[i]; {
		case n.wantedAt != s.surveyed || s.level.Chunk(n.Index) != nil:
		case now < n.due:
			if n.fetching {
				fetches++
			}
		case nearest == nil || n.distance < nearest.distance:
			nearest = n
		}
	}
	if nearest == nil || fetches >= maxFetches {
		return level.Chunk{}, false
	}
	if nearest.fetching {
		nearest.failures = min(nearest.failures+1, maxDoublings)
	}
	wait := patience + time.Duration(nearest.Size)*time.Second/slowestRate
	nearest.fetching, nearest.due = true, now+wait*time.Duration(1+nearest.failures)
	return *nearest.Chunk, true
}

func (s *stream) find(hash level.Hash) *nearChunk {
	for i := range s.near {
		if n := &s.near[i]; n.Hash == hash && s.level.Chunk(n.Index) == nil {
			return n
		}
	}
	return nil
}

func (s *stream) take(hash level.Hash, data []byte) error {
	if n := s.find(hash); n != nil {
		return s.partial.Load(n.Index, data)
	}
	return nil
}

func (s *stream) fail(hash level.Hash, now time.Duration) {
	if n := s.find(hash); n != nil {
		n.fetching, n.due, n.failures = false, now+firstRetry<<n.failures, min(n.failures+1, maxDoublings)
	}
}

func (s *stream) shown() []int {
	s.drawn = s.drawn[:0]
	for _, n := range s.near {
		if s.level.Chunk(n.Index) != nil {
			s.drawn = append(s.drawn, n.Index)
		}
	}
	return s.drawn
}
