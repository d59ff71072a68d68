package snapshot_test

import (
	"bytes"
	"math"
	"slices"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/physics"
	"github.com/gaitnet/gait/room"
)

// hideout is a run in which player 0 is sealed behind a thin wall, whose faces are at x = 0 and 0.3.
// The viewer, player 1, is right beside that on the west. Player 2 is further west, and player 3 is in the east.
type hideout struct {
	*Run
	// busy says that this is the run in which the hidden player does things.
	busy          bool
	dash          *gait.PredictedCommand[gait.None, gait.None]
	poke          *gait.Command[gait.None, gait.None]
	score, stance *gait.Trait[Count]
	aim           *gait.Trait[Count]
	carried       *gait.Attachment
	dashes        *gait.PredictedTrait[Count]
	// received is the viewer's packets.
	received []lab.Packet
}

var (
	hidingPlace = XYZ(12, 0, 0)
	byTheWall   = XYZ(0.75, 0, 0)
	onTheDeck   = XYZ(30, 0.3, 10)
	byThePortal = XYZ(19, 0, -10)
)

func hideoutLevel(t *testing.T) *level.Level {
	floor, wall := Box(XYZ(-40, -1, -40), XYZ(40, 0, 40)), Box(XYZ(0, -20, -200), XYZ(0.3, 200, 200))
	l, err := level.Bake(level.Source{
		Triangles: slices.Concat(floor, wall), Spawns: []level.Spawn{{Pos: XYZ(15, 0, 5)}},
		Platforms: []level.Platform{{Name: "deck", Triangles: Box(XYZ(-3, 0, -3), XYZ(3, 0.2, 3)), Path: level.Spin(XYZ(30, 0, 10), 5)}},
	})
	Must(t, err)
	return l
}

func (h *hideout) declare(g *gait.Game) {
	puff := gait.NewEffect[Count](g, "puff")
	h.dashes = gait.NewPredictedTrait(g, "dashes", Count{}, gait.HiddenWithPose())
	h.score, h.stance = gait.NewTrait(g, "score", Count{}, gait.OnCharacters()), gait.NewTrait(g, "stance", Count{}, gait.HiddenWithPose())
	h.aim, h.carried = gait.NewTrait(g, "aim", Count{}, gait.HiddenWithPose()), gait.NewAttachment(g, "carried")
	h.dash = gait.NewPredictedCommand[gait.None, gait.None](g, "dash")
	h.dash.Handle(func(s *gait.Step, _ gait.None) error {
		s.Impulse(East, 3, 20)
		h.dashes.Edit(s).N++
		puff.Play(s, Count{})
		return nil
	})
	h.poke = gait.NewCommand[gait.None, gait.None](g, "poke", gait.Targeted(), gait.Refusals("too far"))
	h.poke.Handle(func(r *gait.Room, c gait.Call[gait.None]) (gait.None, error) {
		if at, _ := r.Pose(c.Target); at.Pos.X > 5 {
			return gait.None{}, gait.Refusal("too far")
		}
		return gait.None{}, nil
	})
	g.Trigger("portal", gait.Trigger{
		Boxes: []geom.Box{{Min: XYZ(20, 0, -12), Max: XYZ(21, 1, -8)}},
		Enter: func(s *gait.Step, _ level.Marker) { s.Teleport(XYZ(20, 0, 20), 1) },
	})
}

// do has the hidden player act, in the run in which it is busy.
func (h *hideout) do(actions ...lab.Action) {
	for _, a := range actions {
		if h.busy {
			h.MustDo(a)
		}
	}
}

// play goes through all that a hidden player can do, while the viewer plays on and is corrected. Each is called every half second.
func (h *hideout) play(each func(h *hideout, beat int)) {
	w, actor := h.World(), h.Entity(0)
	flag, gun := h.NewProp(hidingPlace), must(w.SpawnFor(actor))
	Must(h.T, h.carried.Attach(w, flag, gait.Mount{Parent: actor, Offset: geom.Vec3{Y: 1}}))
	Must(h.T, h.score.Set(w, gun, Count{}))
	Must(h.T, h.aim.Set(w, gun, Count{}))
	teleport := func(to geom.Vec3) lab.Action { return lab.Action{Do: "teleport", To: &to} }
	script := [][]lab.Action{
		{{Do: "move", Dir: geom.Vec2{Y: 1}, Run: true}, {Do: "jump"}},
		{{Do: "face", Yaw: 70, Pitch: 20}, {Do: "command", Name: "dash"}, {Do: "move", Crouch: true}},
		{teleport(onTheDeck)},
		{teleport(byThePortal), RunEast(0)},
		{},
		{teleport(byTheWall), {Do: "move", Dir: geom.Vec2{X: -1}}},
		{{Do: "outage", Seconds: 0.3}},
		{},
		{Stop(0)},
	}
	for beat, actions := range script {
		h.do(actions...)
		h.MustDo(lab.Action{Player: 1, Do: "face", Yaw: float64(30 * beat)})
		h.poke.SendTo(h.View(1), actor, gait.None{})
		Must(h.T, h.score.Set(w, actor, Count{N: beat / 3}))
		if beat%3 == 0 {
			h.MustDo(lab.Action{Player: 1, Do: "outage", Seconds: 0.2, Way: "up"})
			h.MustDo(lab.Action{Player: 1, Do: "launch", Velocity: XYZ(0, 2, 0)})
		}
		if h.busy {
			Must(h.T, h.stance.Set(w, actor, Count{N: beat}))
			Must(h.T, h.aim.Set(w, gun, Count{N: beat}))
		}
		if each != nil {
			each(h, beat)
		}
		h.EveryFrame(0.5, func() {
			if w.Sees(h.Entity(1), actor) {
				h.T.Fatalf("at %.2f s the room shows the player at %v", h.Now(), h.Character(0).Pos)
			}
		})
	}
	if h.busy {
		w.Kill(actor)
		h.Wait(0.3)
		w.Respawn(actor)
	} else {
		h.Wait(0.3)
	}
	h.Wait(0.5)
	if hidden := h.Client(1).Hidden(); !slices.Contains(hidden, actor) || !slices.Contains(hidden, flag) {
		h.T.Errorf("the viewer has %v hidden, and not %d and %d", hidden, actor, flag)
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// leakCase is a channel by which a hidden player might show in the viewer's packets.
type leakCase struct {
	plugins []gait.Plugin
	change  func(s *lab.Scenario)
	each    func(h *hideout, beat int)
	// sameLink keeps the hidden player's link the same in both runs.
	sameLink bool
	// after runs at the end.
	after func(h *hideout)
}

func (c leakCase) run(t *testing.T, busy bool) []lab.Packet {
	h := &hideout{busy: busy}
	s := lab.Scenario{Seconds: 100, Link: BadLink, Room: lab.Room{HideBehindWalls: true}, Players: []lab.Player{
		{Spawn: &hidingPlace}, {Spawn: &geom.Vec3{X: -0.45}}, {Spawn: &geom.Vec3{X: -25}, Bot: "romp", Area: 6}, {Spawn: &geom.Vec3{X: 25, Z: -25}},
	}}
	if c.change != nil {
		c.change(&s)
	}
	g := gait.NewGame("test", "", append(c.plugins, h.declare)...)
	h.Run = Start(t, s, lab.Options{Game: g, Level: hideoutLevel(t), Unchecked: true, Intercept: func(p *lab.Packet) {
		if p.Player == 1 && p.Way == lab.Down {
			h.received = append(h.received, lab.Packet{T: p.T, Data: bytes.Clone(p.Data)})
		}
	}})
	h.RunUntil(2)
	if !c.sameLink {
		h.do(lab.Action{Do: "link", Link: AwfulLink})
	}
	h.play(c.each)
	if h.Client(1).Stats().Corrections == 0 && !s.Players[1].Thin {
		t.Error("the viewer was never corrected, so it asked nothing")
	}
	if c.after != nil {
		c.after(h)
	}
	return h.received
}

func replication(change func(*room.Replication)) func(*lab.Scenario) {
	return func(s *lab.Scenario) {
		r := room.DefaultReplication()
		change(&r)
		s.Room.Replication = &r
	}
}

// crowd adds NPCs that circle in the viewer's sight.
func crowd(h *hideout, beat int) {
	if beat == 0 {
		for i := range 20 {
			h.NewNPC(XYZ(-30+float64(i), 0, -20))
		}
	}
	for e := range h.World().Entities() {
		if at, _ := h.World().Pose(e); at.Kind == gait.NPC {
			h.World().Steer(e, gait.Input{Move: geom.Heading(float64(beat) + float64(e)), Yaw: float64(beat)})
		}
	}
}

func walkAlongTheWall(h *hideout, beat int) {
	if beat%2 == 0 {
		h.MustDo(lab.Action{Player: 1, Do: "move_to", To: &geom.Vec3{X: -0.6, Z: float64(2 - 4*(beat/2%2))}, Closest: true})
	}
}

// reappear brings the hidden player to the same state in both runs, and then into sight, by taking the viewer to it.
func reappear(h *hideout) {
	w, actor := h.World(), h.Entity(0)
	for e := range w.Entities() {
		h.aim.Remove(w, e)
	}
	h.stance.Remove(w, actor)
	h.dashes.Grant(w, actor, func(c *Count) { c.N = 0 })
	w.Teleport(actor, hidingPlace, 0)
	h.Wait(1)
	h.MustDo(lab.Action{Do: "face"})
	h.Wait(1)
	w.Teleport(h.Entity(1), XYZ(12, 0, 3), 0)
	h.Wait(1)
	w.Teleport(actor, XYZ(14, 0, 0), 0)
	h.Wait(1)
	if at, _ := h.View(1).Pose(actor); math.Abs(at.Pos.X-14) > 0.01 {
		h.T.Errorf("it is drawn at %v", at.Pos)
	}
}

var leakCases = map[string]leakCase{
	"the coder":                {},
	"keyframes":                {change: replication(func(r *room.Replication) { r.KeyframeEvery = 5 })},
	"the budget":               {change: replication(func(r *room.Replication) { r.Bandwidth = 900 }), each: crowd},
	"the cap":                  {change: replication(func(r *room.Replication) { r.SendsPerTick = 30 }), each: crowd},
	"within the view's radius": {change: func(s *lab.Scenario) { s.Room.ViewRadius = 80 }, each: crowd},
	"blocking":                 {change: func(s *lab.Scenario) { s.Room.Blocking = true }},
	"bodies": {plugins: []gait.Plugin{physics.Use}, change: func(s *lab.Scenario) {
		s.Room.Blocking, s.Bodies = true, []lab.Body{{Shape: "sphere", Radius: 0.5, Pos: XYZ(-8, 2, 0), Mass: 1}}
	}},
	"paths":                   {change: func(s *lab.Scenario) { s.Room.AllowMoveTo = true }, each: walkAlongTheWall},
	"a thin client's swerves": {change: func(s *lab.Scenario) { s.Room.AllowMoveTo, s.Players[1].Thin = true, true }, each: walkAlongTheWall},
	"an owner in hiding":      {change: func(s *lab.Scenario) { s.Players[0].Authority = "owner" }},
	"the lead of a solid": {
		plugins:  []gait.Plugin{func(g *gait.Game) { gait.NewSolids(g, gait.SolidRules{}) }},
		sameLink: true, change: func(s *lab.Scenario) {
			s.At = []lab.Action{{Do: "link", Link: lab.Link{RTT: 0.4}}, {Player: 1, Do: "link", Link: CleanLink}}
		},
		each: func(h *hideout, beat int) {
			if beat == 7 {
				h.MustDo(lab.Action{Do: "build", Name: "box", Min: &geom.Vec3{X: -3, Z: 2}, Max: &geom.Vec3{X: -2, Y: 1, Z: 3}, Ahead: true})
			}
		},
	},
	"reappearing": {sameLink: true, change: func(s *lab.Scenario) { s.At = []lab.Action{{Do: "link", Link: CleanLink}} }, after: reappear},
	"reappearing as a neighbour": {sameLink: true, after: reappear, change: func(s *lab.Scenario) {
		s.Room.Blocking, s.At = true, []lab.Action{{Do: "link", Link: CleanLink}}
	}},
}

func firstDifference(a, b []lab.Packet) (at float64, found bool) {
	for i := range min(len(a), len(b)) {
		if a[i].T != b[i].T || !bytes.Equal(a[i].Data, b[i].Data) {
			return a[i].T, true
		}
	}
	return a[len(a)-1].T, len(a) != len(b)
}

func TestAViewersPacketsDoNotDependOnWhatAHiddenPlayerDoes(t *testing.T) {
	t.Parallel()
	for name, c := range leakCases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if at, differ := firstDifference(c.run(t, false), c.run(t, true)); differ {
				t.Errorf("they differ from %.3f s", at)
			}
		})
	}
}
