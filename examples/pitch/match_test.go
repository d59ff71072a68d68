package pitch_test

import (
	"errors"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/examples/pitch"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/lab"
	"github.com/gaitnet/gait/physics"
)

func (m *match) place(ball, velocity geom.Vec3) {
	m.t.Helper()
	m.must(m.ball().Teleport(physics.State{Pos: ball, Velocity: velocity}))
}

// shoot sends the ball over the keeper's reach, into the goal that Red or Blue attacks.
func (m *match) shoot(team pitch.Team) {
	way := 1 - 2*float64(team)
	m.place(geom.Vec3{X: 3, Y: 2, Z: way * (pitch.HalfLength - 1)}, geom.Vec3{Z: way * 20})
	m.await(pitch.Cheering)
}

// ask sends a command, and waits for its result.
func (m *match) ask(command *gait.Command[gait.None, gait.None], player int) (result error) {
	sent := command.Send(m.view(player), gait.None{}).Then(func(_ gait.None, err error) { result = err })
	for !sent.Done() {
		m.wait(0.05)
	}
	return result
}

func TestAMatchGoesFromKickOffThroughAGoldenGoalToARematch(t *testing.T) {
	inBothModes(t, func(t *testing.T, karts string) {
		m := start(t, lab.Scenario{Link: badLink, Players: []lab.Player{{Trace: new(false)}}}, map[string]string{"karts": karts, "length": "1s", "countdown": "700ms"})
		for _, team := range []pitch.Team{pitch.Red, pitch.Blue} {
			m.await(pitch.Countdown)
			m.must(m.Do(lab.Action{Do: "move", Dir: geom.Vec2{Y: 1}}))
			m.await(pitch.Playing)
			if pose, _ := m.world().Pose(m.view(0).Self()); pose.Pos.Sub(geom.Vec3{X: 1, Z: -8}).Ground().Len() > 0.3 {
				t.Errorf("play began with the player at %v", pose.Pos)
			}
			m.shoot(team)
		}
		if err := m.ask(m.Rematch, 0); !errors.Is(err, pitch.NotOver) {
			t.Errorf("an early rematch got %v", err)
		}
		m.await(pitch.Playing)
		m.wait(1)
		if !m.state(m.world()).Golden {
			t.Fatalf("after a draw the match is %+v", m.state(m.world()))
		}
		m.shoot(pitch.Blue)
		m.await(pitch.Result)
		m.wait(0.5)
		if seen := m.state(m.view(0)); seen.Score != [2]int{1, 2} || seen.Phase != pitch.Result {
			t.Errorf("the player sees %+v", seen)
		}
		m.must(m.ask(m.Rematch, 0))
		if now := m.state(m.world()); now.Phase != pitch.Countdown || now.Score != [2]int{} || now.Golden {
			t.Errorf("the rematch is %+v", now)
		}
	})
}

func TestAMatchWithNoGoalsIsADraw(t *testing.T) {
	t.Parallel()
	m := start(t, lab.Scenario{Players: []lab.Player{{}}}, map[string]string{"length": "200ms", "golden": "200ms", "countdown": "200ms"})
	m.await(pitch.Result)
	if m.state(m.world()).Score != [2]int{} {
		t.Errorf("it ended as %+v", m.state(m.world()))
	}
}

func TestStandInsMakeWayForPeopleAndComeBack(t *testing.T) {
	inBothModes(t, func(t *testing.T, karts string) {
		m := start(t, lab.Scenario{Players: []lab.Player{{}, {Join: 1, Count: 2}}}, map[string]string{"karts": karts})
		want := func(people [2]int) {
			t.Helper()
			var all, got [2]int
			for e, player := range m.Players.All(m.world()) {
				all[player.Team]++
				if !player.StandIn {
					got[player.Team]++
				}
				if kart, _ := physics.Find(m.world(), player.Kart); (kart.Rider(0) == e) != m.state(m.world()).Karts {
					t.Errorf("player %d's kart has %d in it", e, kart.Rider(0))
				}
			}
			if all != [2]int{3, 3} || got != people {
				t.Errorf("the teams have %v, of whom %v are people, want %v", all, got, people)
			}
		}
		m.RunUntil(0.5)
		want([2]int{1, 0})
		m.must(m.ask(m.Switch, 0))
		m.wait(0.1)
		if m.state(m.world()).Karts == (karts == "true") {
			t.Error("the switch did nothing")
		}
		m.RunUntil(1.5)
		want([2]int{2, 1})
		if err := m.ask(m.Switch, 0); !errors.Is(err, pitch.NotAlone) {
			t.Errorf("a switch in company got %v", err)
		}
		m.must(m.Do(lab.Action{Do: "leave"}))
		m.wait(0.3)
		want([2]int{1, 1})
	})
}

func TestAKickShowsWithinATickAndAFrameOnTheBadLink(t *testing.T) {
	t.Parallel()
	m := start(t, lab.Scenario{Link: badLink, Players: []lab.Player{{FPS: 1 / frame}}}, map[string]string{"countdown": "2s"})
	m.RunUntil(1.2)
	m.place(geom.Vec3{X: 1, Y: pitch.OnFoot.BallRadius, Z: -6.8}, geom.Vec3{})
	m.await(pitch.Playing)
	var results []error
	kick := func() {
		m.Kick.Send(m.view(0), pitch.Kick{}).Then(func(_ gait.None, err error) { results = append(results, err) })
	}
	kick()
	m.wait(2 * frame)
	for ball := range m.Ball.Drawn(m.view(0)) {
		if ball.Pos.Z < -6.79 {
			t.Errorf("the ball is still drawn at %v", ball.Pos)
		}
	}
	m.wait(0.6)
	kick()
	m.wait(0.6)
	if len(results) != 2 || results[0] != nil || !errors.Is(results[1], pitch.OutOfReach) {
		t.Errorf("a kick and one at thin air got %v", results)
	}
}
