package lab_test

import (
	"bytes"
	"fmt"
	"io"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/gaitnet/gait"
	. "github.com/gaitnet/gait/internal/tools/playtest"
	"github.com/gaitnet/gait/lab"
)

func reportOf(t *testing.T, s lab.Scenario, o lab.Options) (*lab.Lab, string) {
	t.Helper()
	o.Report = true
	l, err := lab.New(s, o)
	Must(t, err)
	l.RunUntil(s.Seconds)
	var page bytes.Buffer
	Must(t, l.WriteReport(&page, "test", nil))
	return l, page.String()
}

func TestAReportChangesNothingAndIsTheSameEachTime(t *testing.T) {
	t.Parallel()
	l, first := reportOf(t, everyMeasure(), withPhysics())
	plain := Play(t, everyMeasure(), withPhysics())
	if _, second := reportOf(t, everyMeasure(), withPhysics()); first != second || !reflect.DeepEqual(l.Result(), plain.Result()) {
		t.Error("two runs differ")
	}
	if got := strings.Count(first, `<span class="cause">`); got != l.Result().Corrections {
		t.Errorf("it lists %d of %d corrections", got, l.Result().Corrections)
	}
	if plain.WriteReport(io.Discard, "test", nil) == nil {
		t.Error("a lab that gathered nothing wrote a report")
	}
}

func TestBytesAreCountedForTheTraitThatTookThem(t *testing.T) {
	t.Parallel()
	type noise struct {
		Data []byte `gait:"max=60"`
	}
	g := gait.NewGame("test", "")
	loud := gait.NewTrait(g, "loud", noise{}, gait.OnRoom())
	gait.NewTrait(g, "quiet", Count{}, gait.OnCharacters())
	g.EachTick(gait.AfterSteps, "shout", func(r *gait.Room) {
		data := make([]byte, 60)
		for i := range data {
			data[i] = byte(r.Random().IntN(256))
		}
		_ = loud.Set(r, gait.TheRoom, noise{data})
	})
	l, _ := reportOf(t, Pair(CleanLink, RunEast(0)), lab.Options{Game: g})
	for player, moves := range []string{"body", "pose"} {
		spent, stats := l.Client(player).BytesByTrait(), l.Client(player).Stats()
		// 60 bytes, and a bit for the trait, for its length and for each of its ten words.
		if each := spent["loud"] / float64(stats.Snapshots); each < 61.4 || each > 61.6 {
			t.Errorf("player %d: loud takes %g bytes a snapshot", player, each)
		}
		still := map[string]string{"body": "pose", "pose": "body"}[moves]
		if rest := float64(stats.BytesDown) - spent["loud"] - spent["body"] - spent["pose"]; spent[moves] < 3*spent[still] || spent["quiet"] > 30 || rest < 0 {
			t.Errorf("player %d: of %d bytes, %v", player, stats.BytesDown, spent)
		}
	}
	if off := Play(t, Pair(CleanLink)).Client(0).BytesByTrait(); len(off) != 0 {
		t.Errorf("without a report, a client counts %v", off)
	}
}

func TestAnyRunHasAReport(t *testing.T) {
	t.Parallel()
	for name, s := range map[string]lab.Scenario{
		"empty":     {Seconds: 0.001},
		"unjoined":  {Seconds: 6, Link: lab.Link{Loss: 1}, Players: []lab.Player{{}}},
		"late":      {Seconds: 3, Players: []lab.Player{{Thin: true}, {Join: 2.5}, {Join: 99}}},
		"far apart": Pair(CleanLink, lab.Action{Time: 3, Do: "teleport", To: new(East.Scale(9e5).AtHeight(0))}, lab.Action{Time: 5, Do: "leave", Player: 1}),
		"crashed":   Pair(BadLink, RunEast(1), lab.Action{Time: 3, Do: "crash", After: 1, Seconds: 1}),
	} {
		if _, page := reportOf(t, s, lab.Options{}); !strings.HasSuffix(page, "</html>\n") || strings.Contains(page, "NaN") || strings.Contains(page, "ZgotmplZ") || len(page) > 100<<10 {
			t.Errorf("%s: %d bytes, which are not a sound page", name, len(page))
		}
	}
}

func TestTheWorstMomentIsTheWorstOnAnyScreen(t *testing.T) {
	t.Parallel()
	s := lab.Scenario{
		Seconds: 8, Link: CleanLink, Players: []lab.Player{{Count: 4, Bot: "romp", Area: 20}},
		At: []lab.Action{{Player: 3, Time: 4, Do: "outage", Seconds: 0.5, Way: "down"}},
	}
	l, page := reportOf(t, s, lab.Options{})
	want := regexp.MustCompile(fmt.Sprintf(`Player 3 drew player \d off by %.3g cm`, 100*l.Result().HorizontalError.Max))
	if !want.MatchString(page) {
		t.Errorf("want %v, got %q", want, regexp.MustCompile(`Player \d drew[^<]*`).FindString(page))
	}
}
