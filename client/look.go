package client

// noteLook tells the mechanics of a look that the game has set. The seat may be nil.
func (s *seat) noteLook(yaw, pitch float64) {
	if s == nil {
		return
	}
	for _, f := range s.OnLook {
		f(yaw, pitch)
	}
}
