package vision_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/bot"
	"github.com/gaitnet/gait/client"
	"github.com/gaitnet/gait/examples/arena"
	"github.com/gaitnet/gait/examples/arena/levels"
	"github.com/gaitnet/gait/geom"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/internal/tools/sweep"
	"github.com/gaitnet/gait/internal/tools/testlevels"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
	"github.com/gaitnet/gait/room"
)

var slowLink = lab.Link{RTT: 0.3, Jitter: 0.03, Loss: 0.05, Duplicate: 0.01}

// athletes is a game with a dash of 4 m, and pads beside some of a level's spawn points.
type athletes struct {
	*gait.Game
	dash           *gait.PredictedCommand[gait.None, gait.None]
	dashes, throws int
}

func newAthletes(t testing.TB, l *level.Level, plugins ...gait.Plugin) *athletes {
	a := new(athletes)
	pads := gait.Trigger{
		Enter:   func(s *gait.Step, m level.Marker) { s.Launch(geom.Heading(m.Pos.X).Scale(6).AtHeight(9)) },
		Outcome: func(*gait.Room, gait.Entity, level.Marker) { a.throws++ },
	}
	for i, spawn := range spawnsOf(t, l, 16) {
		if i%2 == 0 {
			pads.Boxes = append(pads.Boxes, geom.BoxAt(spawn.Add(XYZ(1.5, 0, 0))).Grow(XYZ(0.7, 0.2, 0.7)))
		}
	}
	a.Game = gait.NewGame("athletes", "1", append(plugins, func(g *gait.Game) {
		a.dash = addDash(g)
		g.Trigger("pad", pads)
	})...)
	return a
}

func addDash(g *gait.Game) *gait.PredictedCommand[gait.None, gait.None] {
	dash := gait.NewPredictedCommand[gait.None, gait.None](g, "dash", gait.Cooldown(time.Second))
	dash.Handle(func(s *gait.Step, _ gait.None) error {
		s.Impulse(s.Facing(), 4, 20)
		return nil
	})
	return dash
}

// spawnsOf returns where a room puts its first players.
func spawnsOf(t testing.TB, l *level.Level, count int) (places []geom.Vec3) {
	r, err := lab.New(lab.Scenario{Seconds: 1, Players: []lab.Player{{Count: count, FPS: 5}}}, lab.Options{Level: l})
	if err != nil {
		t.Fatal(err)
	}
	r.RunUntil(0.6)
	for player := range count {
		c, _ := r.Room().Character(r.Session(player).Entity())
		places = append(places, c.Pos)
	}
	return places
}

// bot romps, and dashes every other second.
func (a *athletes) bot(player int) func(time.Duration, *client.Client) error {
	romp, random := bot.New(bot.Config{Style: bot.Romp, Seed: uint64(player)}), rand.New(rand.NewPCG(uint64(player), 1))
	return func(now time.Duration, c *client.Client) error {
		own, _ := c.Own()
		if random.IntN(120) == 0 {
			a.dash.Send(c.View(), gait.None{})
			a.dashes++
		}
		return c.SetInput(now, romp.Input(now, own.Pos))
	}
}

func arenaLevel(t testing.TB, name string) *level.Level {
	l, err := level.Bake(levels.All[name].Source())
	if err != nil {
		t.Fatal(err)
	}
	return l
}

// maze is nine tall rooms, with a door in each wall. No two doors are in line.
func maze(t testing.TB) *level.Level {
	source := level.Source{Triangles: Box(XYZ(-1, -1, -1), XYZ(43, 0, 43))}
	for i := range 12 {
		at, from, door := float64(i/3*14), float64(i%3*14), 2+float64(i/3%2*8)
		if i/3%3 == 0 {
			door = 14
		}
		for _, part := range [][2]float64{{from, from + door}, {from + min(door+2, 14), from + 14.3}} {
			source.Triangles = slices.Concat(source.Triangles, Box(XYZ(at, 0, part[0]), XYZ(at+0.3, 12, part[1])), Box(XYZ(part[0], 0, at), XYZ(part[1], 12, at+0.3)))
		}
	}
	for i := range 36 {
		source.Spawns = append(source.Spawns, level.Spawn{Pos: XYZ(float64(i%3*14+4+i/9*2), 0, float64(i/3%3*14+7))})
	}
	l, err := level.Bake(source)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func TestNobodyInSightIsEverMissingFromThePicture(t *testing.T) {
	t.Parallel()
	try := func(t *testing.T, l *level.Level) {
		t.Parallel()
		for _, link := range sweep.Size([]lab.Link{BadLink}, []lab.Link{BadLink, {RTT: 0.3}, slowLink}) {
			var game *athletes
			s := lab.Scenario{Link: link, Players: []lab.Player{{Count: sweep.Size(8, 32), Bot: "game"}}}
			w := newTwins(t, s, func() lab.Options {
				game = newAthletes(t, l)
				return lab.Options{Game: game.Game, Level: l, Bot: game.bot}
			})
			w.play(t, sweep.Size(6.0, 30), byRays)
			t.Logf("round trip %g s, loss %g: %d dashes, %d throws, %d frames withheld, %d late", link.RTT, link.Loss, game.dashes, game.throws, w.withheld, w.late)
			if w.late > 0 || game.dashes == 0 || !sweep.Full() && w.withheld == 0 {
				t.Errorf("%d frames were late, of %d withheld, with %d dashes", w.late, w.withheld, game.dashes)
			}
		}
	}
	t.Run("maze", func(t *testing.T) { try(t, maze(t)) })
	if sweep.Full() {
		t.Run("bastion", func(t *testing.T) { try(t, arenaLevel(t, "bastion")) })
		t.Run("skyway", func(t *testing.T) { try(t, arenaLevel(t, "skyway")) })
		testlevels.Each(t, try)
	}
}

// withheldShare plays a scenario, and returns the share of the time in which a pair has no line
// of sight within a second either way for which the one is not sent the other's pose.
func withheldShare(t *testing.T, s lab.Scenario, o lab.Options, seconds int) float64 {
	const hz = 20
	s.Seconds, s.Room.HideBehindWalls, o.Unchecked = 1000, true, true
	r, err := lab.New(s, o)
	Must(t, err)
	type moment struct{ seen, sent bool }
	players := s.Players[0].Count
	pairs := make([][]moment, players*players)
	for frame := range seconds * hz {
		r.RunUntil(2 + float64(frame)/hz)
		all := make([]room.Character, players)
		for i := range all {
			all[i], _ = r.Room().Character(r.Session(i).Entity())
		}
		for i := range pairs {
			viewer, other := all[i/players], all[i%players]
			eye := viewer.Pos.Add(XYZ(0, HeadHeight, 0))
			if viewer.Crouched {
				eye.Y -= 0.6
			}
			seen := inSight(r.Room().World().Level(), eye, gait.Pose{Pos: other.Pos, Crouched: other.Crouched})
			pairs[i] = append(pairs[i], moment{seen, r.Room().World().Sees(viewer.Entity, other.Entity)})
		}
	}
	var apart, withheld float64
	for _, moments := range pairs {
		lastSeen := 0
		for i, m := range moments {
			if m.seen {
				lastSeen = i
			}
			if i-lastSeen > 2*hz {
				apart++
				if !moments[i-hz].sent {
					withheld++
				}
			}
		}
	}
	return withheld / apart
}

func TestMostOfWhatCannotBeSeenIsWithheld(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"dungeon", "bastion", "skyway"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var l *level.Level
			var params *move.Params
			if name == "dungeon" {
				l = testlevels.Load(t, "recast/dungeon.obj")
			} else {
				l, params = arenaLevel(t, name), arena.New().Room().Move
			}
			for _, link := range sweep.Size([]lab.Link{CleanLink}, []lab.Link{{RTT: 0.03}, CleanLink, BadLink}) {
				s := lab.Scenario{Link: link, Move: params, Players: []lab.Player{{Count: sweep.Size(12, 32), Bot: "romp"}}}
				share := withheldShare(t, s, lab.Options{Level: l}, sweep.Size(8, 30))
				line := fmt.Sprintf("round trip %g s, loss %g: %.0f%%", link.RTT, link.Loss, 100*share)
				// These guard what is reached today. The aim is 75% on each.
				if least := map[string]float64{"dungeon": 0.6, "bastion": 0.4, "skyway": 0.4}[name]; link.Loss == 0 && !(share >= least) {
					t.Errorf("%s, and not %.0f%%", line, 100*least)
				}
				if sweep.Full() {
					game := newAthletes(t, l)
					s.Players[0].Bot = "game"
					line += fmt.Sprintf("; with dashes and pads %.0f%%", 100*withheldShare(t, s, lab.Options{Level: l, Game: game.Game, Bot: game.bot}, 30))
				}
				t.Log(line)
			}
		})
	}
}
