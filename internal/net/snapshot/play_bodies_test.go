package snapshot_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/world"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/internal/tools/sweep"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/physics"
)

// pit is a spectator's view of boxes in a walled square. Each is thrown up, spinning, every so many ticks.
type pit struct {
	*Run
	every  int
	boxes  []physics.Body
	truth  map[gait.Tick][]physics.State
	random *rand.Rand
	// updates counts the boxes that were awake at each snapshot, and knocks those whose spin had changed since the last.
	updates, knocks int
}

func newPit(t *testing.T, link lab.Link, count int, shape physics.Shape, width float64, every int) *pit {
	p, game := &pit{every: every, truth: map[gait.Tick][]physics.State{}, random: rand.New(rand.NewPCG(1, 2))}, gait.NewGame("pit", "")
	kind := physics.NewKind(game, "box", shape, physics.Bounce(0.2))
	var walls []level.Triangle
	for _, side := range []float64{-width / 2, width / 2} {
		walls = slices.Concat(walls, Box(XYZ(side-0.1, 0, -width), XYZ(side+0.1, 50, width)), Box(XYZ(-width, 0, side-0.1), XYZ(width, 50, side+0.1)))
	}
	p.Run = Start(t, lab.Scenario{Seconds: 3600, Link: link, Players: []lab.Player{{Spectator: true}}},
		lab.Options{Game: game, Level: OnWideFloor(t, level.Source{Triangles: walls}), Unchecked: true})
	for i := range count {
		pos := XYZ(float64(i%9-4)*width/10, 1+2*float64(i/81), float64(i/9%9-4)*width/10)
		box, err := kind.Spawn(p.World(), physics.State{Pos: pos, Rot: geom.AxisAngle(p.some(1), 2)})
		Must(t, err)
		p.boxes = append(p.boxes, box)
	}
	return p
}

func (p *pit) some(most float64) geom.Vec3 {
	return XYZ(2*p.random.Float64()-1, 2*p.random.Float64()-1, 2*p.random.Float64()-1).Scale(most)
}

// play runs for some seconds, calls look after each tick, and returns the bytes that were sent down.
func (p *pit) play(seconds int, look func()) int64 {
	before := p.Result().BytesDown
	p.updates, p.knocks = 0, 0
	for range 60 * seconds {
		tick := p.World().Now()
		for p.World().Now() == tick {
			p.Wait(1.0 / 240)
		}
		tick++
		for i, box := range p.boxes {
			state := box.State()
			p.truth[tick] = append(p.truth[tick], state)
			if last := p.truth[tick-3]; tick%3 == 0 && !state.Asleep && last != nil {
				p.updates++
				if state.Spin.Sub(last[i].Spin).Len() > 0.5 {
					p.knocks++
				}
			}
			if p.every > 0 && (int(tick)+7*i)%p.every == 0 {
				box.SetVelocity(p.some(3).Add(XYZ(0, 7, 0)), p.some(6))
			}
		}
		look()
	}
	return p.Result().BytesDown - before
}

// misses is how far boxes are drawn from where they were at the moment shown.
type misses struct{ centimetres, degrees []float64 }

func (m *misses) add(p *pit) {
	drawn := 0
	for box := range physics.Drawn(p.View(0)) {
		i := int(box.Entity - p.boxes[0].Entity())
		from, to := p.truth[box.Tick][i], p.truth[box.Tick+1][i]
		m.centimetres = append(m.centimetres, 100*from.Pos.Lerp(to.Pos, box.Fraction).Sub(box.Pos).Len())
		m.degrees = append(m.degrees, geom.Degrees(world.TurnBetween(from.Rot.Lerp(to.Rot, box.Fraction), box.Rot).Len()))
		drawn++
	}
	if drawn != len(p.boxes) {
		p.T.Fatalf("%d of %d boxes are drawn", drawn, len(p.boxes))
	}
}

func percentile(values []float64, percent int) float64 {
	slices.Sort(values)
	return values[(len(values)-1)*percent/100]
}

func TestTumblingBoxesTakeFourBytesAnUpdate(t *testing.T) {
	t.Parallel()
	cube, brick := physics.Box(1, 1, 1), physics.Box(0.8, 0.5, 0.6)
	// Only the first has a target. The rest hold the figures in the docs.
	scenes := []struct {
		name                        string
		link                        lab.Link
		shape                       physics.Shape
		width                       float64
		every                       int
		bytes, centimetres, degrees float64
	}{
		{"thrown every 3 s", CleanLink, cube, 30, 180, 4, 2.5, 2.5},
		{"on the bad link", BadLink, cube, 30, 180, 4.5, 2.5, 2.5},
		{"never at rest", CleanLink, brick, 16, 100, 4.3, 3, 4},
	}
	for _, scene := range scenes[:sweep.Size(1, len(scenes))] {
		t.Run(scene.name, func(t *testing.T) {
			t.Parallel()
			p, seconds := newPit(t, scene.link, 250, scene.shape, scene.width, scene.every), sweep.Size(3, 12)
			p.play(3, func() {})
			var m misses
			bytes := float64(p.play(seconds, func() { m.add(p) })) / float64(p.updates)
			awake, knocked := float64(p.updates)/float64(250*20*seconds), float64(p.knocks)/float64(p.updates)
			t.Logf("%.2f bytes an update; %.0f%% are awake, and %.0f%% of those knocked", bytes, 100*awake, 100*knocked)
			for _, percent := range []int{50, 90, 99, 100} {
				t.Logf("%d%% are drawn within %.1f cm and %.1f°", percent, percentile(m.centimetres, percent), percentile(m.degrees, percent))
			}
			// A box that was left out of snapshots to save bytes would be drawn further off.
			if bytes > scene.bytes || awake < 0.85 || knocked < 0.15 || percentile(m.centimetres, 99) > scene.centimetres || percentile(m.degrees, 99) > scene.degrees {
				t.Fail()
			}
		})
	}
}

func TestSleepingBoxesCostNothing(t *testing.T) {
	t.Parallel()
	rates := map[int]int64{}
	for _, count := range []int{1, sweep.Size(81, 250)} {
		p := newPit(t, CleanLink, count, physics.Box(1, 1, 1), 30, 0)
		for p.play(1, func() {}); p.updates > 0 && p.Now() < 20; {
			p.play(1, func() {})
		}
		var m misses
		rates[min(count, 2)] = p.play(1, func() { m.add(p) })
		if cm, degrees := percentile(m.centimetres, 100), percentile(m.degrees, 100); p.updates > 0 || cm > 0.87 || degrees > 1 {
			t.Errorf("%d boxes have %d updates, and are drawn up to %.2f cm and %.2f° out", count, p.updates, cm, degrees)
		}
	}
	// A snapshot only has to say how many in a row are still.
	t.Logf("bytes a second: %d for one, and %d for all", rates[1], rates[2])
	if rates[2]-rates[1] > 2*20 {
		t.Fail()
	}
}
