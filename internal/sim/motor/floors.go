package motor

import (
	"cmp"
	"slices"

	"github.com/gaitnet/gait/geom"
)

// floor is the spots of a floorMap that are connected on foot.
type floor struct {
	spots []int
	score int
	// roof is set if much of it is open to the sky, over room to stand that it does not lead to.
	roof bool
}

// findFloors returns the map's floors, the highest score first.
func (s *floorMap) findFloors() (floors []floor) {
	hops := s.unreached()
	for i := range s.spots {
		if hops[i] >= 0 {
			continue
		}
		floors = append(floors, s.floorOf(s.spread([]int{i}, hops)))
	}
	slices.SortStableFunc(floors, func(a, b floor) int { return cmp.Compare(b.score, a.score) })
	return floors
}

func (s *floorMap) floorOf(spots []int) floor {
	f, columns := floor{spots: spots}, map[int]int{}
	for _, i := range spots {
		f.score += s.spots[i].score
		columns[s.spots[i].column]++
	}
	roofs, roofScore := 0, 0
	for _, i := range spots {
		if sp := &s.spots[i]; sp.roof && columns[sp.column] == 1 {
			roofs, roofScore = roofs+1, roofScore+sp.score
		}
	}
	if 4*roofs > len(spots) {
		f.roof, f.score = true, roofScore // its eaves must not lift it over the floor below
	}
	return f
}

func (s *floorMap) bestScore() int {
	if len(s.floors) == 0 {
		return 0
	}
	return s.floors[0].score
}

// doubt says why the best floor may not be the one to play on, or returns "".
func (s *floorMap) doubt() string {
	if s.floors[0].roof {
		return "that may be a roof: there is room to stand below it"
	}
	for _, f := range s.floors[1:] {
		if !f.roof && 2*f.score >= s.bestScore() {
			return "another floor, at " + placeName(s.spots[f.spots[0]].pos) + ", is nearly as large"
		}
	}
	return ""
}

// clearance returns, for each spot, how many links it is from a wall or a drop.
func (s *floorMap) clearance() []int {
	var rim []int
	for i, sp := range s.spots {
		if len(sp.links) < 4 {
			rim = append(rim, i)
		}
	}
	hops := s.unreached()
	s.spread(rim, hops)
	return hops
}

// outwards returns the places of a floor that have some room, in walking order
// from the open place that is nearest to the centre.
func (s *floorMap) outwards(f floor, clearance []int, leastClearance int) (places []geom.Vec3) {
	const ample = 3
	distance := func(i int) float64 { return s.spots[i].pos.Sub(s.center).Len() }
	start := slices.MinFunc(f.spots, func(i, j int) int {
		return cmp.Or(cmp.Compare(min(clearance[j], ample), min(clearance[i], ample)), cmp.Compare(distance(i), distance(j)))
	})
	for _, i := range s.spread([]int{start}, s.unreached()) {
		if clearance[i] >= leastClearance {
			places = append(places, s.spots[i].pos)
		}
	}
	return places
}

func (s *floorMap) unreached() []int { return slices.Repeat([]int{-1}, len(s.spots)) }

// spread extends reached with the spots that can be walked to from it, nearest
// first, and notes in hops how many links away each is.
func (s *floorMap) spread(reached, hops []int) []int {
	for _, i := range reached {
		hops[i] = 0
	}
	for next := 0; next < len(reached); next++ {
		for _, j := range s.spots[reached[next]].links {
			if hops[j] < 0 {
				hops[j] = hops[reached[next]] + 1
				reached = append(reached, j)
			}
		}
	}
	return reached
}
