package client

import "time"

// noteLook tells the mechanics of a look that the game has set. The seat may be nil.
func (s *seat) noteLook(at time.Duration, yaw, pitch float64) {
	if s == nil {
		return
	}
	for _, f := range s.OnLook {
		f(at, yaw, pitch)
	}
}
