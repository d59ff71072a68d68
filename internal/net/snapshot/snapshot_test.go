package snapshot

import (
	"errors"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/net/bits"
	"github.com/gaitnet/gait/internal/net/lane"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
)

const score = 1 << world.FirstTrait

func newFormat(t testing.TB) Format {
	fields := schema.Integers([]string{"n"}, 3)
	rules := world.Rules{Name: "test", Traits: []*world.Trait{{Name: "score", Layout: fields, Initial: fields.Zero, MaxSize: 100, MaxCount: 1}}}
	if err := rules.Seal(); err != nil {
		t.Fatal(err)
	}
	return Format{Layout: &rules.Layout, TickHz: 30, SnapshotHz: 10}
}

// actor is an entity that does something at random in each snapshot.
type actor struct {
	*Source
	State
	velocity geom.Vec3
	lag      int64
	rigid    bool
	rot      geom.Quat
}

func (a *actor) act(random *rand.Rand, l *world.Layout, tick int64, lively bool) {
	between := func(x float64) float64 { return (random.Float64() - 0.5) * x }
	if a.Row == nil {
		a.Row, a.Traits, a.Exact = slices.Clone(l.Initial), world.Character, geom.Vec3{X: between(60), Z: between(60)}
		a.rigid = lively && a.view == nil && a.ID%3 == 0
	}
	switch roll := random.IntN(40); {
	case !lively || roll < 4:
		a.velocity = geom.Vec3{}
	case roll < 8:
		a.velocity, a.Pose.Yaw = geom.Vec3{X: between(40), Y: between(4), Z: between(40)}, wrap(random.Int64())
	case roll == 8:
		a.Exact, a.Pose.Cut = geom.Vec3{X: between(60), Y: between(1e6), Z: between(60)}, a.Pose.Cut+1
	case roll == 9:
		a.lag = random.Int64N(3)
	case roll == 10:
		a.Pose.Pitch, a.Pose.Mode = wrap(random.Int64()), uint8(random.Int())
	case roll == 11:
		a.Traits ^= score
	case roll == 12 && a.view == nil:
		a.Traits ^= world.PoseTrait
	case roll == 13 && a.view == nil:
		a.Pose, a.rigid = world.NetPose{PoseDetails: world.PoseDetails{Cut: a.Pose.Cut}}, !a.rigid
	case roll < 16:
		l.Traits[world.FirstTrait].In(a.Row)[random.IntN(3)] = random.Int64N(1000)
	}
	a.Exact = a.Exact.Add(a.velocity.Scale(0.1))
	a.Pose.X, a.Pose.Y, a.Pose.Z = int32(a.Exact.X*100), int32(a.Exact.Y*100), int32(a.Exact.Z*100)
	if a.rigid {
		a.Vel, a.Spin = a.velocity, a.velocity.Cross(geom.Vec3{Y: 1})
		a.Gravity = float64(a.Pose.Cut%3) * 9
		a.velocity.Y -= a.Gravity / 10 * float64(min(a.ID%2, int64(a.velocity.Len())))
		a.rot = world.Turned(a.rot.Unit(), a.Spin.Scale(0.1))
		a.Pose, a.Traits = world.RigidPose(a.Exact, a.rot, a.Pose.Cut, a.velocity == geom.Vec3{}), a.Traits&^world.BodyTrait
	}
	a.At, a.Tick, a.Stepped = a.Exact.Ground(), tick-a.lag, tick-a.lag
}

func capture(sc *Scene, snapshot int64, actors []*actor) {
	sc.Begin(snapshot, 3*snapshot)
	for _, a := range actors {
		sc.Capture(a.Source, &a.State)
	}
	sc.Index()
}

func packets(t interface{ Fatalf(string, ...any) }, v *View, c *Coder, budget int) (all [][]byte, receipts []Receipt) {
	v.Look(c)
	v.scene.Serve()
	v.Plan(c, budget)
	for more := true; more; {
		var w bits.Writer
		var r Receipt
		r, more = v.Write(c, &w, len(all) == 0)
		receipts = append(receipts, r)
		all = append(all, w.AppendTo(nil))
		if w.Len() > 8*lane.MaxPayload {
			t.Fatalf("a packet of %d bits", w.Len())
		}
	}
	return all, receipts
}

// Entities come, move, change and go while packets and acknowledgements are lost and overtaken.
func TestAMirrorHoldsOnlyTrueStatesAndEndsUpComplete(t *testing.T) {
	format := newFormat(t)
	depth := int64(Depth(format.SnapshotHz))
	rapid.Check(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		loss, lateness := rapid.Float64Range(0, 0.7).Draw(t, "loss"), rapid.Int64Range(1, 2*depth).Draw(t, "lateness")
		crowd, budget := rapid.SampledFrom([]int{1, 3, 20, 120}).Draw(t, "crowd"), rapid.SampledFrom([]int{100, 5000}).Draw(t, "budget")
		config := Config{
			Format: format, Radius: rapid.SampledFrom([]float64{0, 20}).Draw(t, "radius"),
			Cap: rapid.SampledFrom([]int{0, 0, 15}).Draw(t, "cap"), FullEvery: rapid.SampledFrom([]int{0, 0, 25}).Draw(t, "keyframes"),
		}
		const churnUntil, end = 70, 170
		var now int64
		if rapid.Bool().Draw(t, "filter") {
			config.Allowed = func(_, subject int64, traits, _ world.Traits) world.Traits {
				if now < churnUntil && (now/4+subject)%5 == 0 {
					return 0
				}
				return traits
			}
		}
		sc, lastID := NewScene(config), int64(1)
		actors := []*actor{{Source: sc.Add(1, nil)}}
		view, mirror, coder := sc.NewView(actors[0].Source), NewMirror(format), sc.NewCoder()
		seen, truth := map[int64]*History{}, map[[2]int64]State{}
		mirror.OnEntity = func(id int64, h *History) { seen[id] = h }

		agenda := map[int64][]func(){}
		for ; now < end; now++ {
			snapshot, churn := now, now < churnUntil
			if i := random.IntN(len(actors)); churn && i > 0 {
				sc.Remove(actors[i].Source)
				actors = slices.Delete(actors, i, i+1)
			}
			for ; len(actors) < crowd; lastID++ {
				actors = append(actors, &actor{Source: sc.Add(lastID+1, nil)})
			}
			for _, a := range actors {
				a.act(random, format.Layout, 3*snapshot, churn)
				state := a.State
				state.Row = slices.Clone(a.Row)
				truth[[2]int64{a.ID, snapshot}] = state
			}
			capture(sc, snapshot, actors)
			all, receipts := packets(t, view, coder, budget)
			for i, packet := range all {
				due := snapshot + 1
				if churn {
					due += random.Int64N(lateness)
					if random.Float64() < loss {
						continue
					}
				}
				agenda[due] = append(agenda[due], func() {
					r := bits.NewReader(packet)
					mirror.Read(&r, snapshot, 3*snapshot, i == 0)
					if err := r.Finish(); err == nil && (!churn || random.Float64() >= loss) {
						view.Acknowledge(receipts[i])
					} else if err != nil && !errors.Is(err, ErrNoBaseline) {
						t.Fatal(err)
					}
				})
			}
			for _, f := range agenda[snapshot] {
				f()
			}
			for id, h := range seen {
				for s := h.Newest(); s != nil; s = h.Before(s) {
					want, existed := truth[[2]int64{id, s.Snapshot}]
					if s.Traits != 0 && (!existed || s.Traits != want.Traits&^world.BodyTrait || s.Tick != want.Tick ||
						s.Traits&world.PoseTrait != 0 && s.Pose != want.Pose || !format.Layout.Equal(s.Traits&score, s.Row, want.Row)) {
						t.Fatalf("entity %d is %+v, not %+v", id, s, want)
					}
				}
			}
			maps.DeleteFunc(seen, mirror.Forget)
		}

		for _, a := range actors[1:] {
			distance, visible := a.At.Sub(actors[0].At).Len(), a.Traits&^world.BodyTrait != 0
			if config.Radius == 0 || a.Traits&world.PoseTrait == 0 {
				distance = -1
			}
			h := seen[a.ID]
			delete(seen, a.ID)
			if held := h != nil && h.Newest().Traits != 0; held && (!visible || distance > config.Radius+2.001) {
				t.Fatalf("entity %d is still held, %g m away", a.ID, distance)
			} else if visible && distance < config.Radius-0.001 && (!held || h.Newest().Snapshot < churnUntil+5) {
				t.Fatalf("entity %d is missing or stale", a.ID)
			}
		}
		if len(seen) > 0 {
			t.Fatalf("%d entities that are gone are still held", len(seen))
		}
	})
}

func TestAViewStaysBoundedForAClientThatNeverAcknowledges(t *testing.T) {
	sc, random := NewScene(Config{Format: newFormat(t)}), rand.New(rand.NewPCG(1, 2))
	own := &actor{Source: sc.Add(1, nil)}
	view, coder := sc.NewView(own.Source), sc.NewCoder()
	for n := range int64(5000) {
		visitor := &actor{Source: sc.Add(n+2, nil)}
		own.act(random, sc.Layout, 3*n, false)
		visitor.act(random, sc.Layout, 3*n, false)
		capture(sc, n, []*actor{own, visitor})
		packets(t, view, coder, 1000)
		sc.Remove(visitor.Source)
	}
	if len(view.entries) > maxLeaving+2 || len(sc.sources) > 4 {
		t.Errorf("the view holds %d entities, and the scene %d", len(view.entries), len(sc.sources))
	}
}

func TestWhatTheCapPutsOffIsServedInTheOrderInWhichItBeganWaiting(t *testing.T) {
	const crowd, most = 12, 3
	sc, random := NewScene(Config{Format: newFormat(t), Cap: most}), rand.New(rand.NewPCG(1, 2))
	var actors []*actor
	for id := range int64(1 + crowd) {
		actors = append(actors, &actor{Source: sc.Add(id+1, nil)})
	}
	view, coder, waitingSince := sc.NewView(actors[0].Source), sc.NewCoder(), map[int]int64{}
	for n := range int64(300) {
		for i, a := range actors {
			a.act(random, sc.Layout, 3*n, false)
			if i > 0 && n > 30 && random.IntN(2) == 0 {
				a.Pose.Pitch++
				if waitingSince[i] == 0 {
					waitingSince[i] = n
				}
			}
		}
		capture(sc, n, actors)
		_, receipts := packets(t, view, coder, 1000)
		view.Acknowledge(receipts[0])
		served, latest := 0, int64(0)
		for slot, it := range coder.plan {
			if i := int(view.infos[slot].source.ID) - 1; it.kind == record {
				served, latest = served+1, max(latest, waitingSince[i])
				delete(waitingSince, i)
			}
		}
		if served > most || served < most && len(waitingSince) > 0 {
			t.Fatalf("snapshot %d sent %d, with %d waiting", n, served, len(waitingSince))
		}
		for i, since := range waitingSince {
			if since < latest {
				t.Fatalf("in snapshot %d, one that waited from %d went ahead of entity %d, from %d", n, latest, i+1, since)
			}
		}
	}
}

func FuzzMirror(f *testing.F) {
	format, random := newFormat(f), rand.New(rand.NewPCG(1, 2))
	sc := NewScene(Config{Format: format})
	actors := []*actor{{Source: sc.Add(1, nil)}, {Source: sc.Add(2, nil)}, {Source: sc.Add(3, nil)}}
	view, coder := sc.NewView(actors[0].Source), sc.NewCoder()
	var sent [][]byte
	for n := range int64(8) {
		for _, a := range actors {
			a.act(random, sc.Layout, 3*n, true)
		}
		capture(sc, n, actors)
		all, receipts := packets(f, view, coder, 1000)
		sent = append(sent, all[0])
		view.Acknowledge(receipts[0])
		f.Add(sent[n], uint8(n))
	}
	f.Fuzz(func(t *testing.T, packet []byte, at uint8) {
		m := NewMirror(format)
		m.OnEntity = func(id int64, h *History) {
			if h.Newest() == nil {
				t.Errorf("entity %d has no sample", id)
			}
		}
		for n, good := range sent {
			if n == int(at)%len(sent) {
				m.Read(new(bits.NewReader(packet)), int64(at), 3*int64(at), true)
			}
			m.Read(new(bits.NewReader(good)), int64(n), 3*int64(n), true)
		}
	})
}
