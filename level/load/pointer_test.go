package load_test

import (
	"fmt"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/gaitnet/gait/level/load"
)

var coreTarget = regexp.MustCompile(`"target":\{"node":(\d+),"path":"(\w+)"\}`)

// pointed rewrites a file's channels with KHR_animation_pointer. In pointer, $1 is the node and $2 the property.
func pointed(file, pointer string) string {
	return coreTarget.ReplaceAllString(file, fmt.Sprintf(`"target":{"path":"pointer","extensions":{"KHR_animation_pointer":{"pointer":%q}}}`, pointer))
}

func TestAPointerToANodesTransformMakesTheSamePlatform(t *testing.T) {
	file := animated(`{"children":[2,3]},{"name":"Lift","mesh":0},{"name":"Door","mesh":0}`, slide(2, 3, 0, 4).in("Rise"), turn(3, 1, 0, 90).in("Open"))
	_, want := platformsOf(t, 2, file, load.Options{})
	r, got := platformsOf(t, 2, pointed(file, "/nodes/$1/$2"), load.Options{})
	if !reflect.DeepEqual(got, want) || len(r.Warnings) > 0 {
		t.Errorf("got %v, want %v; warnings %q", got, want, r.Warnings)
	}
	_, err := read("a.gltf", pointed(file, "/nodes/9/$2"), load.Options{})
	wantError(t, err, "a.gltf: ", "animations[0]: channels[0]: nodes[9] does not exist")
}

func TestAPointerThatIsNotFollowedWarnsIfItCouldMoveGeometry(t *testing.T) {
	file := animated(`{"name":"Lift","mesh":0}`, slide(1, 3, 0, 4), turn(1, 3, 0, 90))
	for pointer, warnings := range map[string]int{
		"/nodes/1/matrix":        1,
		"/nodes/1/translation/0": 1,
		"/nodes/1/weights":       1,
		"/meshes/0/weights":      1,
		"/nodes/01/translation":  1,
		"":                       1,
		"/nodes/1/extensions/ACME_displacement/amount":      1,
		"/materials/0/pbrMetallicRoughness/baseColorFactor": 0,
		"/cameras/0/perspective/yfov":                       0,
		"/extensions/KHR_lights_punctual/lights/0/color":    0,
		"/nodes/1/extensions/KHR_node_visibility/visible":   0,
	} {
		r, _ := platformsOf(t, 0, pointed(file, pointer), load.Options{})
		if len(r.Warnings) != warnings || warnings > 0 && !strings.Contains(r.Warnings[0], fmt.Sprintf(`"Action" changes %q`, pointer)) {
			t.Errorf("%q: warnings %q", pointer, r.Warnings)
		}
	}
}
