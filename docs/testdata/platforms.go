package given

type Health struct{ Points int }

var (
	health *gait.Trait[Health]
	meshes []interface{ Place(geom.Vec3, geom.Quat) }
	src    level.Source
)
