package cli

import (
	"slices"
	"strings"
	"testing"
)

const bodiesFile = "../level/load/testdata/bodies.gltf"

func TestLevelCheckReportsBodies(t *testing.T) {
	var got struct {
		Solid  int
		Bodies []struct {
			Name, Kind string
			Shapes     []string
			Mass       *float64
		}
	}
	runCommandLine(t, "level", "check", bodiesFile, "--json").decode(t, &got)
	if got.Solid != 12 || len(got.Bodies) != 4 {
		t.Fatalf("%+v", got)
	}
	rock, crate, table := got.Bodies[0], got.Bodies[1], got.Bodies[3]
	if rock.Name != "Rock" || *rock.Mass != 12.5 || crate.Kind != "crate" || crate.Mass != nil || !slices.Equal(table.Shapes, []string{"box", "hull"}) {
		t.Errorf("%+v", got.Bodies)
	}
	const want = `"Rock" at (0.00, 0.50, 3.00): hull, mass 12.5, friction 0.3`
	if r := runCommandLine(t, "level", "check", bodiesFile); !strings.Contains(r.stdout, want) {
		t.Errorf("%+v lacks %q", r, want)
	}
}
