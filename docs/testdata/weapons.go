package given

var (
	pitch float64
	aim   gait.Aim
)

func dealDamage(*gait.Room, gait.Entity, gait.Hit)
func drawTracer(gait.Entity, gait.Shot)
func placeCamera(yaw, pitch float64)
func draw(pos, velocity geom.Vec3)
