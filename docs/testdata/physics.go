package given

const missed gait.Refusal = "missed"

var (
	ball, crate, grenade, goal *physics.Kind
	grab, lob                  *gait.PredictedCommand[gait.None, gait.None]
)

func score(*gait.Room)            {}
func playThud(geom.Vec3, float64) {}
