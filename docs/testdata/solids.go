package given

var (
	solids *gait.Solids
	v      *gait.View
	id     gait.SolidID
	err    error
	meshes map[gait.SolidID]gait.Solid
)
