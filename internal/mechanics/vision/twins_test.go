package vision_test

import (
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/client"
	"github.com/gaitnet/gait/geom"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/level"
)

// inSight casts rays from an eye to the head, the feet and both sides of a character.
func inSight(l *level.Level, eye geom.Vec3, of gait.Pose) bool {
	height := 1.8
	if of.Crouched {
		height = 1.2
	}
	side := of.Pos.Sub(eye).Cross(XYZ(0, 1, 0)).Unit().Scale(0.39)
	for _, part := range [...]geom.Vec3{XYZ(0, height-0.02, 0), XYZ(0, 0.05, 0), XYZ(0, height/2, 0).Add(side), XYZ(0, height/2, 0).Sub(side)} {
		if _, blocked := l.Ray(eye, of.Pos.Add(part)); !blocked {
			return true
		}
	}
	return false
}

// twins plays a scenario in a room that hides and in one that does not. The second shows what each player should see.
type twins struct {
	hiding, open *lab.Lab
	players      int
	// These count frames, for each viewer and each other character.
	late, withheld int
	// cuts has the count of each character's, and cutAt the tick of its last.
	cuts  map[gait.Entity]uint8
	cutAt map[gait.Entity]gait.Tick
	// quiet keeps late frames out of the log.
	quiet bool
}

func newTwins(t testing.TB, s lab.Scenario, options func() lab.Options) *twins {
	w := &twins{cuts: map[gait.Entity]uint8{}, cutAt: map[gait.Entity]gait.Tick{}}
	for _, p := range s.Players {
		w.players += max(p.Count, 1)
	}
	for _, to := range []**lab.Lab{&w.open, &w.hiding} {
		o := options()
		o.Unchecked, s.Seconds = true, 1000
		var err error
		*to, err = lab.New(s, o)
		if err != nil {
			t.Fatal(err)
		}
		s.Room.HideBehindWalls = true
	}
	return w
}

// play runs both, and counts the frames in which a character is in sight but not drawn.
func (w *twins) play(t testing.TB, seconds float64, sees func(viewer *client.Client, other client.Character) bool) {
	t.Helper()
	for end := w.open.Now() + seconds; w.open.Now() < end; {
		w.open.RunUntil(w.open.Now() + 1.0/60)
		w.hiding.RunUntil(w.open.Now())
		w.noteCuts()
		for player := range w.players {
			viewer := w.hiding.Client(player)
			if _, placed := viewer.Own(); !placed {
				continue
			}
			for _, other := range w.open.Client(player).Others() {
				if _, drawn := viewer.View().Pose(other.Entity); drawn || w.gone(other) {
					continue
				}
				w.withheld++
				if sees(viewer, other) {
					w.late++
					own, _ := viewer.Own()
					if w.quiet || w.late > 10 {
						continue
					}
					t.Logf("at %.3f s player %d at %.2f (%.1f, cut %d) does not draw entity %d at %.2f (%.1f, cut %d)", w.open.Now(), player, own.Pos, own.Velocity, own.Cut, other.Entity, other.Pos, other.Velocity, other.Cut)
				}
			}
		}
	}
	for player := range w.players {
		a, _ := w.open.Room().Character(w.open.Session(player).Entity())
		if b, _ := w.hiding.Room().Character(a.Entity); a.Pos != b.Pos {
			t.Fatalf("the twins have parted: player %d is at %v and at %v", player, a.Pos, b.Pos)
		}
	}
}

func (w *twins) noteCuts() {
	for player := range w.players {
		if session := w.open.Session(player); session != nil {
			if c, _ := w.open.Room().Character(session.Entity()); c.Cut != w.cuts[c.Entity] {
				w.cuts[c.Entity], w.cutAt[c.Entity] = c.Cut, c.Tick
			}
		}
	}
}

// gone reports whether a character is drawn at its old place for a tick in which it had been teleported from there, as happens until the next sample.
func (w *twins) gone(c client.Character) bool {
	return c.Cut != c.Latest.Cut && c.Tick+1 >= w.cutAt[c.Entity]
}

func byRays(viewer *client.Client, other client.Character) bool {
	return inSight(viewer.Level(), viewer.Eye(), other.Pose)
}
