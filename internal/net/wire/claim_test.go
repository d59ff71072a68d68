package wire_test

import (
	"reflect"
	"testing"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/net/bits"
	"github.com/gaitnet/gait/internal/net/wire"
	"github.com/gaitnet/gait/internal/sim/schema"
	"github.com/gaitnet/gait/internal/sim/world"
)

const shot, launch = 0, 1

var weapons = func() *world.Rules {
	none := &schema.Must[struct{}]().Struct
	return &world.Rules{Commands: []*world.Command{shot: {Payload: none, Rewound: true}, launch: {Payload: none, FromEye: true}}}
}()

func callWith(index int, claim world.Claim) []byte {
	var w bits.Writer
	wire.WriteCall(&w, &world.Call{ID: 1, Index: index, Command: weapons.Commands[index], Claim: claim}, 0)
	return w.AppendTo(nil)
}

var (
	plainClaim = world.Claim{Behind: 70000, Platforms: 5000, Own: 99, Cut: 3, Seen: []world.Seen{{Entity: 4, From: 90, To: 91, Fraction: 7}}}
	timedClaim = world.Claim{Timed: []world.Timed{{Entity: 1}}}
	eyeClaim   = world.Claim{Eye: geom.Vec3{X: -1e7, Y: 1.5, Z: 1.0 / world.ClaimParts}, NamesEye: true}
)

func TestAClaimsOptionalPartsArriveAndHaveLimits(t *testing.T) {
	for name, test := range map[string]struct {
		index   int
		claim   world.Claim
		refusal world.Refusal
	}{
		"plain":                 {shot, plainClaim, ""},
		"timed":                 {shot, timedClaim, ""},
		"with an eye":           {shot, eyeClaim, ""},
		"a launch on foot":      {launch, world.Claim{}, ""},
		"a launch with an eye":  {launch, eyeClaim, ""},
		"too many timed":        {shot, world.Claim{Timed: make([]world.Timed, world.MaxSeen+1)}, world.Invalid},
		"an eye past any level": {shot, world.Claim{Eye: geom.Vec3{X: 1e9}, NamesEye: true}, world.Invalid},
	} {
		got := wire.ReadCall(callWith(test.index, test.claim), weapons, 0)
		if got.Refusal != test.refusal || got.Refusal == "" && !reflect.DeepEqual(got.Claim, test.claim) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

// A recording writes each call that was accepted afresh, and must read back the same.
func FuzzClaim(f *testing.F) {
	for _, claim := range []world.Claim{plainClaim, timedClaim, eyeClaim} {
		f.Add(callWith(shot, claim))
		f.Add(callWith(launch, claim))
	}
	f.Fuzz(func(t *testing.T, message []byte) {
		first := wire.ReadCall(message, weapons, 0)
		if first == nil || first.Refusal != "" {
			return
		}
		if again := wire.ReadCall(callWith(first.Index, first.Claim), weapons, 0); again.Refusal != "" || !reflect.DeepEqual(again.Claim, first.Claim) {
			t.Errorf("%+v came back as %+v", first, again)
		}
	})
}
