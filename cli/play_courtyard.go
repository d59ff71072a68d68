package cli

import "github.com/gaitnet/gait/examples/courtyard"

// courtyardGame is the game that Gait's own binary plays.
func courtyardGame() playable {
	return playable{game: courtyard.Game(), client: courtyard.Client, level: courtyard.Level, scenery: courtyard.Scenery}
}
