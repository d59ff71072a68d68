package rigid

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"
	"testing"

	"github.com/gaitnet/gait/internal/tools/sweep"
	"github.com/gaitnet/gait/level"
)

const heapSize = 8

// busyStage has three heaps far apart, with their IDs mixed. A shot hits the first, a character walks into the second, and the third is on a turntable.
// Its numbers are whole until they are scaled, so that they are the same on every processor.
func busyStage(seed int64) *stage {
	r := random(seed)
	whole := func(most int, scale float64) vec {
		return v(float64(r.IntN(2*most)-most), float64(r.IntN(2*most)-most), float64(r.IntN(2*most)-most)).Scale(scale)
	}
	s := newStage(tickRates[seed%3], bake(append(floor(0, 500), wall(4)...), level.Platform{Triangles: slab, Path: level.Spin(v(0, 0.5, 200), 9)}))
	rock := Form{Kind: Hull}
	for range 20 {
		rock.Points = append(rock.Points, whole(40, 0.01))
	}
	both := Form{Kind: Compound, Parts: []Part{{Form: rock, Pos: v(0.3, 0, 0)}, {Form: capsule(0.1, 1).Form()}}}
	shapes := []*Shape{ball(0.3), box(0.6, 0.5, 0.7), capsule(0.2, 0.8), must(NewShape(rock)), must(NewShape(both))}
	for i := range 3 * heapSize {
		b := s.add(shapes[i%len(shapes)], v(0, float64(1+i/6), float64(i%3*100)).Add(whole(50, 0.01)))
		b.Spin, b.Mass, b.Bounce, b.SpinDamping, b.Report = whole(5, 1), float64(1+r.IntN(30)), float64(r.IntN(2))/2, 2, i%2 == 0
	}
	shot := s.bodies[0]
	shot.Pos, shot.Vel, shot.GravityScale = v(-150, 0.4, 0), v(90, 0, 0), 0
	s.addCharacter(v(-4, 0, 100), 80).Vel.X = 3
	return s
}

func (s *stage) clone() *stage {
	c := &stage{Solver: Solver{Gravity: s.Gravity, Hz: s.Hz}, world: s.world, tick: s.tick, characters: slices.Clone(s.characters)}
	for _, b := range s.bodies {
		copied := *b
		c.bodies = append(c.bodies, &copied)
	}
	return c
}

func (s *stage) hash() string {
	h := sha256.New()
	for _, b := range s.bodies {
		_ = binary.Write(h, binary.LittleEndian, b.State)
	}
	_ = binary.Write(h, binary.LittleEndian, s.characters)
	_ = binary.Write(h, binary.LittleEndian, s.contacts)
	return fmt.Sprintf("%x", h.Sum(nil)[:8])
}

func TestRestoreAtAnyTick(t *testing.T) {
	t.Parallel()
	for seed := range sweep.Seeds(30) {
		s := busyStage(seed)
		for range 3 * s.Hz {
			restored := s.clone()
			s.step()
			restored.step()
			if restored.hash() != s.hash() {
				t.Fatalf("seed %d: a new solver differs at tick %d", seed, s.tick)
			}
		}
	}
}

func TestASubsetGivesTheSameBits(t *testing.T) {
	t.Parallel()
	for seed := range sweep.Seeds(30) {
		s := busyStage(seed)
		for range 4 * s.Hz {
			part := s.clone()
			s.step()
			// One heap, less what stayed asleep, with other IDs and other reports.
			var want []*Body
			all := part.bodies
			part.bodies = nil
			for i, b := range all {
				if i%3 == int(s.tick%3) && (!b.Asleep() || !s.bodies[i].Asleep()) {
					b.ID, b.Report = 7*b.ID+100, !b.Report
					part.bodies, want = append(part.bodies, b), append(want, s.bodies[i])
				}
			}
			if s.tick%3 != 1 {
				part.characters = nil
			}
			part.step()
			for i, b := range part.bodies {
				if b.State != want[i].State {
					t.Fatalf("seed %d, tick %d: body %d is\n%+v, not\n%+v", seed, s.tick, want[i].ID, b.State, want[i].State)
				}
			}
		}
	}
}

// The hash changes with any change to the solver's arithmetic. It must be the same on every target.
func TestEveryProcessorGivesTheSameBits(t *testing.T) {
	t.Parallel()
	s := busyStage(2)
	s.run(3)
	if got, want := s.hash(), "2dc8397a66e2d639"; got != want {
		t.Errorf("the hash is %s, want %s", got, want)
	}
}

func TestAWarmStepAllocatesNothing(t *testing.T) {
	s := busyStage(2)
	start := s.clone()
	allocations := testing.AllocsPerRun(1, func() {
		s.tick, s.characters[0] = 0, start.characters[0]
		for i, b := range start.bodies {
			s.bodies[i].State = b.State
		}
		s.run(2)
		for _, b := range s.bodies {
			b.Ray(b.Pos.Add(v(0, 5, 0)), b.Pos)
			b.Sweep(s.characters[0].Capsule, b.Pos.Sub(s.characters[0].Feet))
			b.Overlap(level.Capsule{Feet: b.Pos, Radius: 0.4, Height: 1.8})
		}
	})
	if allocations > 0 {
		t.Errorf("%g allocations", allocations)
	}
}
