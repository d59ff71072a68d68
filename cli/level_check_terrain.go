package cli

import (
	"fmt"

	"github.com/gaitnet/gait/level"
)

type levelTerrain struct {
	Columns int     `json:"columns"`
	Rows    int     `json:"rows"`
	Cell    float64 `json:"cell"`
	Step    float64 `json:"step"`
	Holes   int     `json:"holes"`
}

func newLevelTerrain(h *level.Heightfield) *levelTerrain {
	if h == nil {
		return nil
	}
	return &levelTerrain{h.Columns, h.Rows, h.Cell, h.Step, (h.Columns-1)*(h.Rows-1) - h.Cells()}
}

func (t *levelTerrain) String() string {
	return fmt.Sprintf("%d by %d samples, %g m apart, in steps of %.2g m; %d cells are holes", t.Columns, t.Rows, t.Cell, t.Step, t.Holes)
}
