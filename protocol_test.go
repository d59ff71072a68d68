package gait_test

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/lab"
)

func TestTheGoldenPacketsInTheSpecificationAreWhatIsSent(t *testing.T) {
	// Each is the first packet of player 0 that goes that way from that time on, and is over that size.
	golden := []struct {
		name string
		way  lab.Way
		from float64
		over int
	}{
		{"hello", lab.Up, 0, 0}, {"welcome", lab.Down, 0, 0},
		{"inputs", lab.Up, 1.1, 0}, {"snapshot", lab.Down, 1.3, 0}, {"goodbye", lab.Down, 2.01, 0},
		{"question", lab.Up, 1.5, 40}, {"answer", lab.Down, 1.5, 50},
	}
	sent := map[string][]byte{}
	l, err := lab.New(lab.Scenario{
		Seconds: 3, StartTick: 1000, Link: lab.Link{RTT: 0.1},
		Players: []lab.Player{{Spawn: &geom.Vec3{}}, {Spawn: &geom.Vec3{X: 1, Z: 2}}},
		At: []lab.Action{
			{Time: 1, Do: "move", Dir: geom.Vec2{X: 1}, Run: true},
			{Time: 1, Player: 1, Do: "move", Dir: geom.Vec2{Y: -1}},
			{Time: 1.5, Do: "speed", Factor: new(2.0)},
		},
	}, lab.Options{Game: gait.NewGame("demo", "1"), Intercept: func(p *lab.Packet) {
		for _, g := range golden {
			if p.Player == 0 && p.Way == g.way && p.T >= g.from && len(p.Data) > g.over && sent[g.name] == nil {
				sent[g.name] = p.Data
			}
		}
	}})
	if err != nil {
		t.Fatal(err)
	}
	l.RunUntil(2.02)
	l.Session(0).Kick("bye")
	doc, err := os.ReadFile("docs/protocol.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, g := range golden {
		block := regexp.MustCompile("(?s)```hex " + g.name + `\r?\n(.*?)` + "```").FindSubmatch(doc)
		if got := fmt.Sprintf("% x", sent[g.name]); block == nil || strings.Join(strings.Fields(string(block[1])), " ") != got {
			t.Errorf("the %s packet is now:\n%s", g.name, got)
		}
	}
}
