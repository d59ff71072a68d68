package capi

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/internal/tools/binding"
	"github.com/gaitnet/gait/move"
)

// The library passes these on as they are.
func TestTheHeadersNumbersAreGos(t *testing.T) {
	header, err := os.ReadFile("gait.h")
	if err != nil {
		t.Fatal(err)
	}
	want := map[string]any{
		"THE_ROOM": gait.TheRoom, "PLAYER": gait.Player, "NPC": gait.NPC, "PROP": gait.Prop, "BODY": gait.Body,
		"SPHERE": world.SphereForm, "CAPSULE": world.CapsuleForm, "BOX": world.BoxForm, "HULL": world.HullForm,
		"SPAWNED": binding.Spawned, "DESPAWNED": binding.Despawned, "CHANGED": binding.Changed, "REMOVED": binding.Removed, "EVENT": binding.Emitted,
		"RUN": move.Run, "JUMP": move.Jump, "CROUCH": move.Crouch,
		"IDLE": move.Idle, "WALKING": move.Walking, "RUNNING": move.Running, "CROUCHING": move.Crouching, "AIRBORNE": move.Airborne,
	}
	for r := gait.Reason(1); !strings.HasPrefix(r.String(), "reason "); r++ {
		if r != gait.Moved { // It ends no stay.
			want["REASON_"+strings.ToUpper(strings.ReplaceAll(r.String(), " ", "_"))] = r
		}
	}
	for name, value := range want {
		if constant := fmt.Sprintf("GAIT_%s = %d", name, value); !regexp.MustCompile(constant + `\b`).Match(header) {
			t.Errorf("the header lacks %s", constant)
		}
	}
}

var (
	cComment  = regexp.MustCompile(`(?s)/\*.*?\*/`)
	cFunction = regexp.MustCompile(`(?m)^(.*?)(gait_\w+)\((.*)\);`)
)

// The C compiler checks gait.c and exports.go against the header. Nothing else would check the imports of C#.
func TestTheBindingImportsTheHeadersFunctions(t *testing.T) {
	header, headerErr := os.ReadFile("gait.h")
	native, nativeErr := os.ReadFile("csharp/Native.cs")
	if err := errors.Join(headerErr, nativeErr); err != nil {
		t.Fatal(err)
	}
	pointer := regexp.MustCompile(`(const )?\w+ \*`)
	numbers := strings.NewReplacer("int32_t ", "int ", "gait_client ", "int ", "gait_id ", "int ", "gait_entity ", "long ", "int64_t ", "long ", "void", "")
	functions := cFunction.FindAllStringSubmatch(cComment.ReplaceAllString(string(header), ""), -1)
	for _, f := range functions {
		result, parameters := pointer.ReplaceAllString(f[1], "IntPtr "), pointer.ReplaceAllString(f[3], "ref byte ")
		if want := fmt.Sprintf("extern %s%s(%s);", numbers.Replace(result), f[2], numbers.Replace(parameters)); !bytes.Contains(native, []byte(want)) {
			t.Errorf("Native.cs lacks: %s", want)
		}
	}
	if imports := bytes.Count(native, []byte(" extern ")); imports != len(functions) {
		t.Errorf("Native.cs imports %d functions, and the header has %d", imports, len(functions))
	}
}
