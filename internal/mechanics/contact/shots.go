package contact

import "github.com/gaitnet/gait/internal/sim/authority"

// Carried reports whether the player's character rides in a body, or stands on one.
func (c *Client) Carried() bool { return c.own.Character.Carried }

// Predicted reports whether a player is being sent an entity to predict, and whether it is blending that out.
func (r *Room) Predicted(p *authority.Player, id int64) (predicted, fading bool) {
	if v := r.sender.viewers.Find(p.Character); v != nil {
		for _, n := range v.neighbours {
			if n.ID == id {
				return n.Character == nil || !n.Character.Pinned, n.fadesAt != 0
			}
		}
	}
	return false, false
}
