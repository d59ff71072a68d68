package given

func teamOf(gait.World, gait.Entity) int { return 0 }
