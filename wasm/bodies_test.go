package wasm

import (
	"slices"
	"testing"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/internal/tools/binding"
	"github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/physics"
)

// toys starts an offline game with two dice, a cart and a sensor. Its commands throw two balls, and board the cart.
func toys(t *testing.T, more ...func(*gait.Game)) *bridge {
	t.Helper()
	g := gait.NewGame("toys", "1", func(g *gait.Game) {
		wedge := physics.Hull(geom.Vec3{}, geom.Vec3{X: 1}, geom.Vec3{Y: 1}, geom.Vec3{Z: 1})
		ball, die := physics.NewKind(g, "ball", physics.Sphere(0.2)), physics.NewKind(g, "die", wedge)
		cart := physics.NewKind(g, "cart", physics.Compound(physics.Part{Shape: physics.Box(1, 0.5, 2)}, physics.Part{Shape: wedge, Pos: geom.Vec3{Y: 0.25}}))
		cart.Seats(geom.Vec3{}, geom.Vec3{Z: -0.5})
		ball.Impacts()
		pips := gait.NewTrait(g, "pips", count{})
		die.OnSpawn(func(r *gait.Room, b physics.Body) { _ = pips.Set(r, b.Entity(), count{6}) })
		g.OnLevel(func(r *gait.Room) {
			near := func(x, z float64) physics.State { return physics.State{Pos: geom.Vec3{X: x, Y: 0.3, Z: z}} }
			_, _ = die.Spawn(r, near(4, 4))
			_, _ = die.Spawn(r, near(-4, 4))
			_, _ = cart.Spawn(r, near(1.5, 0))
			_, _ = physics.Spawn(r, physics.Capsule(0.5, 2), near(0, -5), physics.Sensor())
		})
		gait.NewPredictedCommand[none, none](g, "throw").Handle(func(s *gait.Step, _ none) error {
			for _, x := range []float64{-1, -2} {
				ball.Throw(s, physics.State{Pos: s.State().Pos.Add(geom.Vec3{X: x, Y: 1}), Velocity: geom.Vec3{Z: 2}})
			}
			return nil
		})
		gait.NewPredictedCommand[none, none](g, "board").Handle(func(s *gait.Step, _ none) error {
			b, _ := cart.Nearest(s, 2)
			b.Board(s.Entity(), 1)
			return nil
		})
		for _, plugin := range more {
			plugin(g)
		}
	})
	b, floor := bridgeFor(g), playtest.OnWideFloor(t, level.Source{Spawns: []level.Spawn{{}}})
	if _, failure := ask[none](b, offlineRequest(false, floor, nil)); failure != "" {
		t.Fatal(failure)
	}
	return b
}

// player runs frames, and keeps models as the SDK does.
type player struct {
	*bridge
	t       *testing.T
	frames  int
	models  map[int]model
	sent    int
	notices []notice
}

func (p *player) frame(before ...writer) *frame {
	p.frames++
	u := step(p.t, p.bridge, frameTime*time.Duration(p.frames), before...)
	p.notices = append(p.notices, u.News.Notices...)
	if u.Frame == nil {
		return &frame{}
	}
	for _, id := range u.Frame.Bodies.Dropped {
		delete(p.models, id)
	}
	for _, m := range u.Frame.Bodies.Added {
		p.models[m.ID], p.sent = m, p.sent+1
	}
	for _, b := range u.Frame.Bodies.Drawn {
		if _, known := p.models[int(b.Model)]; !known {
			p.t.Fatalf("no model has been sent for %+v", b)
		}
	}
	return u.Frame
}

func (p *player) run(frames int) (last *frame) {
	for range frames {
		last = p.frame()
	}
	return last
}

func (p *player) command(name string) writer {
	return request("send", sendArgs{Number: p.game.Named(binding.Command, name).Number})
}

func (p *player) heard(kind binding.Kind, name string, entity float64) bool {
	return slices.ContainsFunc(p.notices, func(n notice) bool { return n.Name == refer(p.game.Named(kind, name)) && n.Entity == int64(entity) })
}

func playToys(t *testing.T, more ...func(*gait.Game)) *player {
	return &player{bridge: toys(t, more...), t: t, models: map[int]model{}}
}

func TestBodiesAreInEveryFrameAndTheirShapesInOne(t *testing.T) {
	p := playToys(t)
	last := p.run(180)
	drawn := last.Bodies.Drawn
	if len(drawn) != 4 || p.sent != 3 || drawn[0].Model != drawn[1].Model || len(last.Others) != 0 {
		t.Fatalf("%d models were sent, for %+v", p.sent, last)
	}
	die, cart, sensor := p.models[int(drawn[0].Model)], p.models[int(drawn[2].Model)], p.models[int(drawn[3].Model)]
	if hull := die.Parts[0]; die.Kind != refer(p.game.Named(binding.Body, "die")) || die.Compound || len(hull.Points) != 4 || len(hull.Triangles) != 12 {
		t.Errorf("the die is %+v", die)
	}
	if !cart.Compound || len(cart.Parts) != 2 || cart.Parts[0].Size.Z != 2 || cart.Parts[1].Pos.Y != 0.25 || len(cart.Parts[1].Triangles) != 12 {
		t.Errorf("the cart is %+v", cart)
	}
	if part := sensor.Parts[0]; sensor.Kind != 0 || part.Form != world.CapsuleForm || part.Height != 2 || drawn[3].Sensor != 1 {
		t.Errorf("the sensor is %+v", sensor)
	}
	if b := drawn[0]; b.Key != b.Entity || b.Asleep != 1 || b.Predicted != 1 || b.Rotation.W < 0.99 || last.Own.Predicted != 1 {
		t.Errorf("the die is drawn as %+v", b)
	}
	if !p.heard(binding.Trait, "pips", drawn[0].Entity) || p.game.Named(binding.Trait, "physics-body") != nil {
		t.Errorf("the game's trait must be told of, and not Gait's own: %v", p.game.All)
	}

	p.frame(p.command("board"))
	if last = p.run(30); !slices.Equal(last.Bodies.Riders, []int64{0, int64(last.Own.Entity)}) || last.Bodies.Drawn[2].Seats != 2 {
		t.Errorf("the riders are %v", last.Bodies.Riders)
	}
	if n := testing.AllocsPerRun(10, func() { p.framer.draw(p.game, p.client) }); n != 0 {
		t.Errorf("a frame takes %v allocations", n)
	}
}

func TestAThrownBodyKeepsItsKeyWhenItsEntityComes(t *testing.T) {
	p := playToys(t)
	p.run(60)
	p.frame(p.command("throw"))
	entities := map[float64][]float64{}
	for range 90 {
		f := p.frame()
		thrown := f.Bodies.Drawn[4:]
		if len(thrown) != 2 && len(entities) > 0 {
			t.Fatalf("it draws %+v", thrown)
		}
		for _, b := range thrown {
			entities[b.Key] = slices.Compact(append(entities[b.Key], b.Entity))
			if b.ThrownBy != f.Own.Entity {
				t.Fatalf("it was thrown by %v", b.ThrownBy)
			}
		}
	}
	for key, had := range entities {
		if len(had) != 2 || had[0] != 0 || !p.heard(binding.Event, "ball-impact", had[1]) {
			t.Errorf("key %v has had the entities %v, or its bounce was not heard", key, had)
		}
	}
	if len(entities) != 2 {
		t.Errorf("two balls have had the keys %v", entities)
	}
}

func TestModelsThatNothingHasAreLetGo(t *testing.T) {
	p := playToys(t, func(g *gait.Game) {
		g.EachTick(gait.AfterSteps, "bubbles", func(r *gait.Room) {
			for b := range physics.All(r) {
				if b.Mass() == 2 && int64(b.Entity())%20 == int64(r.Now())%20 {
					r.Despawn(b.Entity())
				}
			}
			_, _ = physics.Spawn(r, physics.Sphere(float64(r.Now()+10)/1000), physics.State{Pos: geom.Vec3{Y: 20}}, physics.Sensor(), physics.Mass(2))
		})
	})
	p.run(300)
	if p.sent < 200 || len(p.models) > 100 {
		t.Errorf("of %d models, it keeps %d", p.sent, len(p.models))
	}
}
