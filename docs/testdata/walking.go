package given

var (
	click, post geom.Vec3
	guard       gait.Entity
)

func showPlan(gait.Plan, error)
