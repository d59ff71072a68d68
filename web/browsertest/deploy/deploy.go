// Package deploy is a game in two builds, for the tests of a deploy in the browser.
package deploy

import (
	"strconv"

	"github.com/gaitnet/gait"
)

type count struct {
	N int `gait:"0..999"`
}

// Game returns build "1", or build "2", which adds a trait. A player starts with the coins that its token claims.
func Game(build string) *gait.Game {
	g := gait.NewGame("deploy", "1")
	if build == "2" {
		gait.NewTrait(g, "gems", count{N: 9}, gait.OnCharacters())
	}
	coins := gait.NewTrait(g, "coins", count{}, gait.OnCharacters())
	g.OnJoin(func(r *gait.Room, player gait.Entity) {
		coins.Edit(r, player, func(c *count) { c.N, _ = strconv.Atoi(r.Identity(player).Claims["coins"]) })
	})
	gait.NewCommand[gait.None, count](g, "earn").Handle(func(r *gait.Room, call gait.Call[gait.None]) (now count, _ error) {
		coins.Edit(r, call.From, func(c *count) {
			c.N++
			now = *c
		})
		return now, nil
	})
	gait.NewCommand[gait.None, gait.None](g, "climb").Handle(func(r *gait.Room, call gait.Call[gait.None]) (gait.None, error) {
		return gait.None{}, r.Transfer(call.From, "attic", nil)
	})
	return g
}
