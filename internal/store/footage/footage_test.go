package footage

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/debug/describe"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/internal/store/codec"
	"github.com/gaitnet/gait/move"
)

func TestASeriesGivesBackEachValue(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for trial := range 200 {
		var s series
		var values []int64
		var value, speed int64
		for frame := range 50 {
			switch random.IntN(8) {
			case 0:
				value = random.Int64N(1<<51) - 1<<50
			case 1, 2:
				speed = random.Int64N(5) - 2
			}
			value += speed
			values = append(values, value)
			s.set(frame, value, trial%2 == 0)
		}
		for frame, want := range values {
			if got := valueAt(s.data, frame, trial%2 == 0); got != want {
				t.Fatalf("trial %d has %d in frame %d, want %d", trial, got, frame, want)
			}
		}
	}
}

func TestASeriesHasTheBytesThatTheFormatGivesIt(t *testing.T) {
	var s series
	for frame, value := range []int64{10, 13, 16, 19, 21, 23, 25} {
		s.set(frame, value, true)
	}
	// Errors of 10 and 3, two frames with none, an error of -1, and no more.
	if got := hex.EncodeToString(s.data); got != "280c0302" {
		t.Errorf("got %s", got)
	}
}

func decode(t testing.TB, tables []Table, data []byte) *Clip {
	t.Helper()
	clip, err := (&Schema{Tables: tables}).DecodeClip(data)
	if err != nil {
		t.Fatal(err)
	}
	return clip
}

// walk writes ticks 100 to 112. Entity 2 walks at 2 m/s and is teleported at 106, and the level changes at 112.
// Entity 3 stands on a platform that goes at 4 m/s, and is missing at 106.
func walk(w *clipWriter) []byte {
	for frame := range int64(5) {
		w.startFrame(100 + 3*frame)
		row, _ := w.row(rooms, 0)
		row.set(0, frame/4)
		row, _ = w.row(platforms, 1)
		row.round(0, 0, 0.2*float64(frame), 0, 0, 0)
		row, _ = w.row(poses, 2)
		row.round(0.1*float64(frame)+50*float64(min(frame/2, 1)), 0, 0, geom.WrapAngle(3+0.2*float64(frame)), 0)
		row.set(5, min(frame/2, 1))
		if frame != 2 {
			row, _ = w.row(poses, 3)
			row.round(1, 0, 0.2*float64(frame), 0, 0)
			row.set(6, 1)
		}
	}
	return w.finish()
}

func TestAPlatformKeepsItsTilt(t *testing.T) {
	w := newClipWriter(builtIn[:])
	for frame := range int64(2) {
		w.startFrame(4 * frame)
		row, _ := w.row(platforms, 1)
		row.round(0, 0, 0, 0, 0.4*float64(frame), -1)
	}
	if tilt := decode(t, builtIn[:], w.finish()).Scene(1, 60).Platforms[0].Tilt; math.Abs(tilt.X-0.1) > 0.001 || math.Abs(tilt.Z+1) > 0.001 {
		t.Errorf("a quarter of the way, the tilt is %v", tilt)
	}
}

func TestThingsGlideBetweenFramesButNotAcrossCutsOrLevels(t *testing.T) {
	clip := decode(t, builtIn[:], walk(newClipWriter(builtIn[:])))
	for tick, want := range map[int64]string{
		101: "level 0, platform 0.067; 2 at 0.033 0.000 going 2.0; 3 at 1.000 0.067 going 0.0",
		104: "level 0, platform 0.267; 2 at 0.100 0.000 going 0.0; 3 at 1.000 0.200 going 0.0",
		107: "level 0, platform 0.467; 2 at 50.233 0.000 going 2.0",
		111: "level 0, platform 0.600; 2 at 50.300 0.000 going 0.0; 3 at 1.000 0.600 going 0.0",
		115: "level 1, platform 0.800; 2 at 50.400 0.000 going 0.0; 3 at 1.000 0.800 going 0.0",
	} {
		scene := clip.Scene(tick, 60)
		got := fmt.Sprintf("level %d, platform %.3f", scene.Level, scene.Platforms[0].Pos.Z)
		for _, c := range scene.Characters {
			got += fmt.Sprintf("; %d at %.3f %.3f going %.1f", c.Entity, c.Pos.X, c.Pos.Z, c.Vel.Len())
		}
		if got != want {
			t.Errorf("tick %d is %q, want %q", tick, got, want)
		}
	}
	if yaw := clip.Scene(102, 60).Characters[0].Yaw; math.Abs(geom.WrapAngle(yaw-3.133)) > 0.01 {
		t.Errorf("it turns the long way round, by %g", yaw)
	}
}

func TestAWriterKeepsNothingOfItsLastClip(t *testing.T) {
	w := newClipWriter(builtIn[:])
	if first, second := walk(w), walk(w); !slices.Equal(first, second) {
		t.Errorf("the same frames give %x, and then %x", first, second)
	}
}

func TestWhatALaterBuildAddsIsSkipped(t *testing.T) {
	schema, err := DecodeSchema([]byte(`{"sky": "blue", "tables": [
		{"name": "cloud", "coding": "new", "columns": [{"name": "mesh"}]},
		{"name": "pose", "columns": [
			{"name": "clip", "type": "text"}, {"name": "qw", "steps": 32768, "smooth": true, "part": "rotation"},
			{"name": "kind", "type": "text"}, {"name": "z", "steps": 1000}, {"name": "locomotion", "type": "text"}]},
		{"name": "trait ball", "columns": [{"name": "Owner", "type": "entity"}]}]}`))
	if err != nil {
		t.Fatal(err)
	}
	w := newClipWriter(schema.Tables[1:])
	w.startFrame(5)
	row, _ := w.row(0, 9)
	row.set(0, w.text("wave"), 32768, w.text("body"), 1234, w.text("air"))
	row, _ = w.row(1, 9)
	row.set(0, 4)

	// This puts the unknown table before the others, and something more after them.
	written := codec.Codec{Data: w.finish(), Reading: true}
	later := codec.Codec{Data: written.Raw(len("\x01\x0a\x03\x04wave\x04body\x03air"))}
	later.Bytes([]byte{255, 255, 255})
	clip := decode(t, schema.Tables, slices.Concat(later.Data, written.Data, []byte("more")))

	want := describe.Character{Entity: 9, Pose: world.Pose{Pos: geom.Vec3{Z: 1.234}, Kind: world.Prop, Locomotion: move.Airborne}}
	if got := clip.Scene(5, 60).Characters; !slices.Equal(got, []describe.Character{want}) {
		t.Errorf("got %+v", got)
	}
	if got := fmt.Sprint(clip.Traits(5, 60, 9)[1:]); got != "[{ball [{Owner 4}]}]" {
		t.Errorf("got %s", got)
	}
}

func TestAClipPastALimitIsRefused(t *testing.T) {
	tables := []Table{{Name: entityTable}}
	clip := func(ticks []int64, rows int) []byte {
		w := newClipWriter(tables)
		for _, tick := range ticks {
			w.startFrame(tick)
		}
		for id := range int64(rows) {
			w.row(0, id)
		}
		return w.finish()
	}
	many := make([]int64, maxFrames+1)
	for i := range many {
		many[i] = int64(i)
	}
	full := clip(many[:maxFrames], maxRowsInFrame)
	decode(t, tables, full)
	for name, data := range map[string][]byte{
		"no frames": clip(nil, 0), "too many frames": clip(many, 0), "frames out of order": clip([]int64{2, 2}, 0),
		"too many rows": clip(many[:1], maxRowsInFrame+1), "a cut": full[:len(full)-1], "texts that are not there": {1, 0, 255, 255, 127},
	} {
		if _, err := (&Schema{Tables: tables}).DecodeClip(data); err == nil {
			t.Errorf("a clip with %s is read", name)
		}
	}
	if _, err := decodeRows([]byte{2, 0, 1, 2, 0, 1}, 0, 1, 1); err == nil {
		t.Error("two rows are read where one is left")
	}
}

func TestASchemaPastALimitIsRefused(t *testing.T) {
	for _, text := range []string{
		`[]`, `{"tables": [{"columns": [{"steps": 1e-300}]}]}`, `{"tables": [{"columns": [{"steps": -1}]}]}`,
		`{"tables": [` + strings.Repeat("{},", maxTables) + `{}]}`,
	} {
		if _, err := DecodeSchema([]byte(text)); err == nil {
			t.Errorf("%.60s is read", text)
		}
	}
}

func FuzzClip(f *testing.F) {
	tables := append(slices.Clone(builtIn[:]), Table{"trait a", []Column{{Name: "Note", Type: textType}}})
	text, _ := json.Marshal(Schema{Tables: tables})
	f.Add(text, walk(newClipWriter(tables)), int64(104))
	text, _ = json.Marshal(Schema{Tables: withBodies})
	hull := describe.Shape{Kind: "hull", Points: make([]describe.Vector, 3), Triangles: [][3]int{{0, 1, 2}}}
	f.Add(text, tumble(newClipWriter(withBodies), &describe.Shape{Kind: "compound", Parts: []describe.Part{{Shape: hull}, {Shape: *crate}}}), int64(104))
	f.Fuzz(func(t *testing.T, text, data []byte, tick int64) {
		schema, err := DecodeSchema(text)
		if err != nil {
			return
		}
		clip, err := schema.DecodeClip(data)
		if err != nil {
			return
		}
		// JSON has no infinity or NaN, and the viewer sends a scene as JSON.
		if _, err := json.Marshal(clip.Scene(tick, 60)); err != nil {
			t.Error(err)
		}
		clip.Traits(tick, 60, 2)
		clip.Traits(tick, 60, 5)
	})
}
