package contact

import (
	"slices"

	"github.com/gaitnet/gait/internal/sim/motor"
	"github.com/gaitnet/gait/move"
)

const (
	// longestReach, in metres, bounds the search around something very fast.
	longestReach = 32
	// Bodies this close are linked even when both are asleep, as one would wake the other.
	resting = 0.1
	// A body that can go no further than slowReach is slow. To go through up to fewLively others is quicker than a wide search.
	slowReach, fewLively = 1, 256
)

// links finds the members that could touch each other soon.
type links struct {
	scene *Scene
	// seconds is what counts as soon. It is longer than any member can be behind the room.
	seconds float64
	// usual is the longest reach of all but those in fast, which every search looks at.
	usual      float64
	fast, near []*Member
	// slow is the longest reach of a slow body, and lively is all other members.
	slow   float64
	lively []*Member
	// riding is the members that are on platforms.
	riding []*Member
}

// measure works out how far each member could go.
func (l *links) measure() {
	params := &l.scene.Stage.Params
	l.usual, l.fast = min(max(float64(1.5*params.RunSpeed*l.seconds), MaxReach+1), longestReach), l.fast[:0]
	l.riding, l.lively, l.slow = l.riding[:0], l.lively[:0], 0
	for _, m := range l.scene.Members {
		if m.Rides {
			l.riding = append(l.riding, m)
		}
		speed := 0.0
		if c := m.Character; c != nil {
			speed = max(motor.FullSpeed(l.scene.Params(m), &c.State, move.Run), c.Vel.Ground().Len())
		} else if !m.Dormant {
			speed = m.Body.Speed() + 1 // it may be about to fall, or be hit
		}
		reach := min(float64(speed*l.seconds), longestReach)
		recordOf(m).reach = reach
		if isSlow(m) {
			l.slow = max(l.slow, reach)
		} else {
			l.lively = append(l.lively, m)
		}
		if reach > l.usual {
			l.fast = append(l.fast, m)
		}
	}
}

func isSlow(m *Member) bool { return m.Body != nil && recordOf(m).reach <= slowReach }

// forget drops members that have gone.
func (l *links) forget(gone func(*Member) bool) {
	l.fast, l.riding, l.lively = slices.DeleteFunc(l.fast, gone), slices.DeleteFunc(l.riding, gone), slices.DeleteFunc(l.lively, gone)
}

// each calls f with the members that could touch one within some multiple of the time, but for those that it skips.
func (l *links) each(m *Member, times float64, skip func(*Member) bool, f func(*Member)) {
	within, far := max(recordOf(m).reach, MaxReach+1)+l.usual, l.fast
	if isSlow(m) && len(l.lively) <= fewLively {
		within, far = recordOf(m).reach+l.slow, l.lively // or each body of a pile would look at all the rest
	}
	box := Grown(m.Bounds, float64(times*within)+resting)
	l.near = slices.DeleteFunc(l.scene.nearInAnyOrder(l.near[:0], &box), skip)
	slices.SortFunc(l.near, byID)
	for _, list := range [...][]*Member{l.near, far} {
		for _, other := range list {
			if other != m && !skip(other) && l.linked(m, other, times) {
				f(other)
			}
		}
	}
}

func (l *links) linked(a, b *Member, times float64) bool {
	if b.Character != nil {
		a, b = b, a
	}
	gap, first, second := Gap(&a.Bounds, &b.Bounds), recordOf(a).reach, recordOf(b).reach
	switch blocks := l.scene.blocks; {
	case b.Character != nil:
		return blocks != nil && gap <= times*(first+second) && a.Character.Present() && b.Character.Present() && blocks(a, b)
	case a.Character != nil:
		first = max(first, MaxReach+1)
	}
	return gap-resting <= times*(first+second)
}
