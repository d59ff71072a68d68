package nav

import (
	"math"
	"slices"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/internal/sim/collide"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/move"
	"github.com/gaitnet/gait/nav/internal/bake"
)

// What a search counts for stopping to jump or to drop, in metres. It keeps a path from leaping to save a step.
const jumpCost, dropCost = 3, 1.5

// findLeaps returns the jumps and drops from the edges of a tile's floors.
func findLeaps(tile *Mesh, scene *bake.Scene, p move.Params) (links []Link) {
	const spacing, inset = 12, 0.5 // in cells
	leaper, err := bake.NewLeaper(scene, p, Leap)
	if err != nil {
		return nil
	}
	type start struct {
		pos geom.Vec3
		out geom.Vec2
	}
	var tried []start
	var leaps []bake.Leap
	for _, polygon := range tile.polygons {
		ways := tile.links[polygon.firstLink:polygon.endLink]
		for i := range polygon.corners {
			first, second := polygon.corners.Edge(i)
			a, b := vec(first), vec(second)
			length := groundDistance(a, b)
			out, count := geom.Vec2{X: b.Z - a.Z, Y: a.X - b.X}.Scale(1/length), math.Ceil(length/spacing)
			for k := 0.5; k < count && length >= 2; k++ {
				s := start{a.Lerp(b, k/count), out}
				if slices.ContainsFunc(ways, func(l link) bool { return l.holds(s.pos) }) || slices.ContainsFunc(tried, func(t start) bool {
					return groundDistance(t.pos, s.pos) < spacing/2 && math.Abs(t.pos.Y-s.pos.Y) < p.StepHeight && t.out.Dot(out) > 0.9
				}) {
					continue
				}
				tried = append(tried, s)
				leaps = leaper.Append(leaps, tile.toWorld(s.pos.Sub(out.Scale(inset).AtHeight(0))), out)
			}
		}
	}
	for _, l := range leaps {
		found := Link{Kind: Drop, From: l.From, To: l.To, Cost: dropCost}
		if l.Jump {
			found.Kind, found.Cost = Jump, jumpCost
		}
		links = append(links, found)
	}
	return links
}

// findRides returns the links of a looping platform: from beside each place where it stops to beside each other.
func findRides(number int, lift *level.BakedPlatform, scene *bake.Scene, p move.Params) (links []Link) {
	deck, ok := bake.Deck(lift.Shape)
	if !ok {
		return nil
	}
	type landing struct{ pos, deck geom.Vec3 }
	var landings []landing
	for _, stop := range bake.Stops(lift.Path) {
		platform := collide.Solid{Shape: lift.Shape, Frame: stop.Frame(), Reach: lift.Reach}
		for _, pos := range bake.Landings(*scene, p, platform, deck) {
			landings = append(landings, landing{pos, platform.World(deck)})
		}
	}
	// On average, a rider waits for half a round.
	wait := min(float64(lift.Path.Duration()*p.WalkSpeed/2), level.MaxCoordinate)
	for _, from := range landings {
		for _, to := range landings {
			if from.deck != to.deck {
				links = append(links, Link{
					Kind: Lift, Name: lift.Name, From: from.pos, To: to.pos, Cost: wait, Platform: number, Stand: deck, Board: from.deck, Alight: to.deck,
				})
			}
		}
	}
	return links
}
