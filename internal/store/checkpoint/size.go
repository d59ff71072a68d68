package checkpoint

import (
	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/internal/store/codec"
	"github.com/gaitnet/gait/move"
)

// Size stores the size of a [Target], which version 1 did not have. The room's takes a byte, and is read as zero.
func Size(c *codec.Codec, size *move.Size, stage *world.Stage) {
	if c.Bool(*size != move.Size{} && *size != stage.Params.Size()) {
		c.Values(&size.Radius, &size.Height, &size.CrouchHeight)
	}
}
