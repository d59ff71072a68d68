package levels

import "github.com/gaitnet/gait/geom"

// The game finds these by their markers. A glTF level gets the same from nodes with these names and extras.

func haunt(s site) { s.mark("haunt", geom.Box{}, "") }

func ball(s site) { s.mark("ball", geom.Box{}, "") }

func local(s site, name string) { s.mark("local", geom.Box{}, `{"name": "`+name+`"}`) }

// bench has its marker where the feet of the one in the middle go.
func bench(s site) {
	s.mark("bench", geom.Box{}, "")
	s.at(0, 0.36, -0.7).box("wood", 3, 0.09, 0.5)
	s.at(0, 0.6, -0.95).box("wood", 3, 0.35, 0.07)
	for _, x := range []float64{-1.3, 1.3} {
		s.at(x, 0, -0.7).box("shade", 0.1, 0.36, 0.44)
		s.at(x, 0, -1.02).box("shade", 0.1, 0.9, 0.08)
	}
}

func portal(s site, room, title string) {
	s.mark("portal", standing(2.6, 3.4, 0.2), `{"to": "`+room+`"}`)
	s.at(0, 5.7, 0).mark("sign", geom.Box{}, `{"text": "`+title+`"}`)
	for _, x := range []float64{-1.9, 1.9} {
		s.at(x, 0, 0).round("trim", 10, 0.6, 0, 0.6, 0.4, 0.4, 0.5, 0.36, 3.4, 0.55, 3.6)
	}
	s.at(0, 3.6, 0).box("teal", 5.2, 0.5, 1.3)
	s.at(0, 4.1, 0).decor().round("gold", 4, 0.9, 0, 0, 0.9)
}

// The rest is only there to be seen, and walked around.

func fountain(s site) {
	s.round("trim", 16, 4.2, 0, 4.2, 0.6, 3.8, 0.6, 3.8, 0.4)
	s.round("water", 16, 3.8, 0.4, 0, 0.4)
	s.round("stone", 12, 0.9, 0.4, 0.45, 1, 0.45, 1.8, 1.8, 2.3, 1.8, 2.45, 0.25, 2.45, 0.2, 3.4, 0.9, 3.7, 0, 3.7)
	s.decor().round("water", 12, 1.65, 2.47, 0.25, 2.47)
	s.decor().round("gold", 8, 0, 3.7, 0.35, 4.1, 0, 4.8)
}

func tree(s site, foliage string) {
	s.round("wood", 6, 0.35, 0, 0.22, 1, 0.2, 3)
	s.decor().round(foliage, 7, 0, 2.7, 1.7, 3, 2.3, 4, 1.7, 5.2, 0, 5.8)
	s.decor().at(1.2, 0, 0.7).round(foliage, 6, 0, 2.5, 1.1, 2.8, 1.4, 3.5, 0.9, 4.3, 0, 4.5)
}

func cypress(s site) { s.round("cypress", 7, 0.5, 0, 1.2, 1.5, 1, 5, 0, 9) }

func lamp(s site) {
	s.round("shade", 6, 0.2, 0, 0.07, 0.6, 0.06, 3.2)
	s.decor().round("gold", 6, 0.1, 3.2, 0.26, 3.7)
	s.decor().round("shade", 6, 0.34, 3.7, 0, 4)
}

func parasol(s site, cloth string) {
	s.round("wood", 8, 0.7, 0, 0.7, 0.9, 0.05, 0.9, 0.05, 3)
	s.decor().round(cloth, 8, 2.2, 2.4, 2.2, 2.6, 0, 3.4)
}

// house is 10 m square, with its front on the site.
func house(s site, wall, awning string, floors int) {
	height := float64(3*floors + 1)
	s.at(0, 0, -5).box(wall, 10, height, 10)
	s = s.decor()
	s.at(0, height, -5).box("trim", 10.4, 0.3, 10.4)
	s.at(0, height+0.3, -5).turn(45).round("roof", 4, 7.6, 0, 0, 3)
	s.box("wood", 1.6, 2.5, 0.2)
	s.at(0, 2.8, 0.5).box(awning, 8.4, 0.15, 1.2)
	for _, x := range []float64{-3, 0, 3} {
		for floor := range floors {
			if window := s.at(x, float64(3*floor+1), 0); floor > 0 || x != 0 {
				window.box("shade", 1.1, 1.5, 0.12)
				window.at(0, -0.15, 0).box("trim", 1.5, 0.15, 0.3)
			}
		}
	}
}
