package lab_test

import (
	"slices"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/lab"
)

// comings records the entities that appear on a screen, and the negatives of those that go.
func (r *run) comings(viewer int) *[]gait.Entity {
	var seen []gait.Entity
	v := r.Client(viewer).View()
	note := func(e, as gait.Entity) {
		if e != gait.TheRoom && e != v.Self() {
			seen = append(seen, as)
		}
	}
	v.OnSpawn(func(e gait.Entity) { note(e, e) })
	v.OnDespawn(func(e gait.Entity) { note(e, -e) })
	return &seen
}

// apart is a watcher, player 1, at the origin, and player 0 some way east, with a view of 50 m.
func apart(link lab.Link, metres float64, actions ...lab.Action) lab.Scenario {
	s := pair(link, actions...)
	s.Room.ViewRadius, s.Players[0].Spawn, s.Players[1].Spawn = 50, &geom.Vec3{X: metres}, origin
	return s
}

func TestPacingAtTheEdgeOfViewIsOneEnterAndNoLeave(t *testing.T) {
	for _, link := range []lab.Link{clean, bad} {
		s := apart(link, 51)
		s.Move, s.Seconds = noInertia, 30
		for i := range 40 {
			s.At = append(s.At, lab.Action{Time: 2 + float64(i)*2/3, Do: "move", Dir: east.Scale(float64(i%2*2 - 1))})
		}
		s.At = append(s.At, stop(2+40*2.0/3))
		r := start(t, s)
		seen := r.comings(1)
		if r.RunUntil(2); len(*seen) != 0 {
			t.Errorf("at 51 m it was seen: %v", *seen)
		}
		if r.RunUntil(30); !slices.Equal(*seen, []gait.Entity{r.Session(0).Entity()}) {
			t.Errorf("%+v: it came and went: %v", link, *seen)
		}
	}
}

func TestComingBackElsewhereNeverSlides(t *testing.T) {
	for seed := range seeds(10) {
		for _, away := range []float64{0.06, 0.3, 3} {
			// It is the watcher who jumps away and back, so the other's count of cuts stays the same.
			s := apart(awful, 10, runEast(1),
				lab.Action{Time: 3, Player: 1, Do: "teleport", To: &geom.Vec3{Z: 500}},
				lab.Action{Time: 3 + away, Player: 1, Do: "teleport", To: &geom.Vec3{X: 40}})
			s.Seed = seed
			r := start(t, s)
			seen := r.comings(1)
			r.RunUntil(9)
			e := r.Session(0).Entity()
			rows := r.drawn(1, 0, 2.5)
			gaps := 0
			for i := 1; i < len(rows); i++ {
				if rows[i].T-rows[i-1].T > 1.5/60 {
					gaps++
				} else if stride := rows[i].Pos.Sub(rows[i-1].Pos).Len(); stride > 0.3 {
					t.Errorf("seed %d, away for %g s: it slid %.2f m in a frame", seed, away, stride)
				}
			}
			if gaps != 1 || !slices.Equal(*seen, []gait.Entity{e, -e, e}) {
				t.Errorf("seed %d, away for %g s: %d gaps in the picture, and %v", seed, away, gaps, *seen)
			}
		}
	}
}

func TestWhatIsOutOfViewIsNotSent(t *testing.T) {
	var whoosh *gait.Effect[gait.None]
	game := gait.NewGame("far", "1", func(g *gait.Game) {
		whoosh = gait.NewEffect[gait.None](g, "whoosh")
		g.EachStep(gait.AfterMove, "whoosh", func(s *gait.Step) {
			if s.Input().Move != (geom.Vec2{}) {
				whoosh.Play(s, gait.None{})
			}
		})
	})
	// The watcher gets the same packets, whatever the other does out there.
	sent := func(actions ...lab.Action) (all []byte, heard int) {
		r := start(t, apart(clean, 10, append(actions, lab.Action{Time: 2, Do: "teleport", To: &geom.Vec3{X: 80}})...), lab.Options{
			Game: game, Intercept: func(p *lab.Packet) {
				if p.Player == 1 && p.Way == lab.Down {
					all = append(all, p.Data...)
				}
			}})
		whoosh.Listen(r.Client(1).View(), func(gait.Entity, gait.None) { heard++ })
		r.RunUntil(6)
		return all, heard
	}
	quiet, _ := sent()
	if busy, _ := sent(lab.Action{Time: 2, Do: "teleport", To: &geom.Vec3{X: -700}}, runEast(2.1), lab.Action{Time: 3, Do: "jump"}); !slices.Equal(quiet, busy) {
		t.Error("the packets differ")
	}
	if _, heard := sent(runEast(1), stop(1.5)); heard < 25 {
		t.Errorf("in view, only %d of its effects were heard", heard)
	}
}

func TestWhatIsRelevantAtAnyDistanceAndWhatTheFilterHides(t *testing.T) {
	type label struct{ N uint8 }
	var tag *gait.Trait[label]
	var hidden gait.Entity
	game := gait.NewGame("relevant", "1", func(g *gait.Game) {
		tag = gait.NewTrait(g, "tag", label{})
		g.Relevant(func(_ gait.World, _, subject gait.Entity) bool { return subject != hidden })
	})
	r := start(t, apart(bad, 5), lab.Options{Game: game})
	r.RunUntil(2)
	w, watcher := r.Room().World(), r.Session(1).Entity()
	prop := func(owner gait.Entity, x float64) gait.Entity {
		e, _ := w.SpawnFor(owner)
		w.SetPose(e, gait.Pose{Pos: geom.Vec3{X: x}})
		return e
	}
	near, far, beacon, owned := prop(0, 20), prop(0, 200), prop(0, 200), prop(watcher, 200)
	placeless, _ := w.Spawn()
	_ = tag.Set(w, placeless, label{1})
	w.SetAlwaysRelevant(beacon, true)
	want := func(at float64, entities ...gait.Entity) {
		t.Helper()
		r.RunUntil(at)
		entities = append(entities, r.Session(0).Entity(), watcher)
		slices.Sort(entities)
		if got := slices.Collect(r.Client(1).View().Entities()); !slices.Equal(got, entities) || w.Sees(watcher, far) {
			t.Errorf("at %g s it knows %v, not %v", at, got, entities)
		}
	}
	want(3, near, beacon, owned, placeless)
	hidden = near
	w.SetAlwaysRelevant(beacon, false)
	want(4, owned, placeless)
	hidden = placeless
	want(5, near, owned)
}

func TestWhatSpawnsInViewIsSentWithTheNextSnapshot(t *testing.T) {
	r := start(t, apart(clean, 5))
	for i := range 8 {
		r.RunUntil(2.01 + float64(i)*0.15)
		e, _ := r.Room().World().SpawnNPC(geom.Vec3{Z: 30}, 0)
		if r.RunUntil(r.Now() + 0.05); !r.Room().World().Sees(r.Session(1).Entity(), e) {
			t.Errorf("NPC %d was not", i)
		}
	}
}

func TestAnEntityInAReusedSlotInheritsNothing(t *testing.T) {
	type label struct{ N int }
	var tag *gait.Trait[label]
	game := gait.NewGame("reuse", "1", func(g *gait.Game) { tag = gait.NewTrait(g, "tag", label{}) })
	r := start(t, apart(awful, 5), lab.Options{Game: game})
	w, v, checked := r.Room().World(), r.Client(1).View(), 0
	var alive []gait.Entity
	for i := range 400 {
		r.RunUntil(2 + float64(i)*0.07)
		e, _ := w.Spawn()
		if w.SetPose(e, gait.Pose{Pos: geom.Vec3{Y: float64(e)}}); e%2 == 0 {
			_ = tag.Set(w, e, label{int(e)})
		}
		if alive = append(alive, e); len(alive) > 8 {
			w.Despawn(alive[0])
			alive = alive[1:]
		}
		for _, c := range r.Client(1).Others() {
			if got, has := tag.Get(v, c.Entity); c.Kind == gait.Prop && (c.Pos.Y != float64(c.Entity) || has != (c.Entity%2 == 0) || has && got.N != int(c.Entity)) {
				t.Fatalf("entity %d is at %v with %v, %t", c.Entity, c.Pos, got, has)
			}
			checked++
		}
	}
	if checked < 2000 {
		t.Errorf("only %d were drawn", checked)
	}
}

func TestWhoeverHasLeftTheViewCannotBeShotWhereTheyWere(t *testing.T) {
	for _, after := range []float64{0.3, 0.9} {
		g := newGallery(t, apart(clean, 10), gait.Weapon{})
		aim := g.graze(chest, 0)
		if verdict := g.shoot(aim); verdict != "body" {
			t.Fatalf("in view, the shot is a %s", verdict)
		}
		g.do(lab.Action{Do: "teleport", To: &geom.Vec3{Z: 500}})
		if g.wait(after); g.shoot(aim) != "miss" {
			t.Errorf("it was hit %g s after it left", after)
		}
	}
}

func TestAShotTellsNobodyOfAVictimThatTheyDoNotSee(t *testing.T) {
	s := apart(clean, 40)
	s.Players = append(s.Players, lab.Player{Spawn: &geom.Vec3{X: -40}}, lab.Player{Spawn: &geom.Vec3{Z: 9}})
	g, heard := newGallery(t, s, gait.Weapon{}), map[int]gait.Hit{}
	for _, viewer := range []int{2, 3} {
		g.gun.Listen(g.view(viewer), func(_ gait.Entity, shot gait.Shot) { heard[viewer] = shot.Hit })
	}
	g.shoot(g.graze(chest, 0))
	if g.wait(0.5); heard[3].Entity != g.entity(0) || heard[2].Entity != 0 || heard[2].Distance < 60 {
		t.Errorf("they heard %+v", heard)
	}
}

func TestAHiddenTraitsChangesDoNotShowInOthersPackets(t *testing.T) {
	type count struct{ N int }
	sent := func(step int) (all []byte) {
		game := gait.NewGame("hidden", "1", func(g *gait.Game) {
			gait.NewTrait(g, "team", count{}, gait.OnCharacters(), gait.VisibleTo(func(gait.World, gait.Entity, gait.Entity) bool { return true }))
			purse := gait.NewTrait(g, "purse", count{}, gait.OnCharacters(), gait.OwnerOnly())
			g.EachTick(gait.AfterSteps, "pay", func(r *gait.Room) { purse.Edit(r, gait.TheRoom+1, func(c *count) { c.N += step }) })
		})
		play(t, pair(clean), lab.Options{Game: game, Intercept: func(p *lab.Packet) {
			if p.Player == 1 && p.Way == lab.Down {
				all = append(all, p.Data...)
			}
		}})
		return all
	}
	if !slices.Equal(sent(0), sent(1)) {
		t.Error("the packets differ")
	}
}
