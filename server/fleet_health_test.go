package server

import "github.com/gaitnet/gait/internal/fleet"

// Health is always good. Package cluster tests the probe and the metrics on a real NATS.
func (f *loneFleet) Health() fleet.Health { return fleet.Health{} }
