// Package levels builds the plaza's two levels. Only the server needs it: clients download what is baked.
package levels

// Square is 70 m across, with a fountain in the middle and houses all round.
var Square Plan = func(s site) {
	s.at(0, -1, 0).box("paving", 90, 1, 90)
	s.decor().round("tiles", 32, 13, 0.02, 6, 0.02)
	fountain(s)
	s.turn(22.5).around(8, 12, bench)
	s.turn(22.5).around(8, 14.5, lamp)
	s.turn(15).around(12, 25, func(s site) {
		tree(s, "leaves")
		bench(s.at(0, 0, 2))
	})
	s.turn(45).around(4, 36, func(s site) {
		parasol(s.at(-4, 0, 0), "red")
		parasol(s.at(4, 0, 0), "teal")
		haunt(s.at(0, 0, 4))
	})
	built := 0
	s.around(4, 35, func(s site) {
		for x := -30.0; x <= 30; x += 10 {
			house(s.at(x, 0, 0), []string{"plaster", "ochre", "stone"}[built%3], []string{"red", "teal"}[built%2], 2+built*built%5/3)
			built++
		}
	})
	portal(s.at(-9, 0, 31).turn(180), "garden", "To the garden")

	s.around(6, 9, haunt)
	s.around(8, 19, haunt)
	s.turn(10).around(10, 8, ball)
	s.around(12, 18, site.spawn)
	for i, name := range []string{"Baker", "Lamplighter", "Postman", "Painter", "Sweeper", "Mayor"} {
		local(s.turn(float64(60*i)).at(0, 0, 7), name)
	}
}

// Garden is a lawn 50 m across, inside a hedge.
var Garden Plan = func(s site) {
	s.at(0, -1, 0).box("grass", 60, 1, 60)
	s.decor().round("grass", 12, 400, -0.05, 0, -0.05)
	s.decor().round("paving", 32, 10, 0.02, 7, 0.02)
	s.decor().at(0, 0, -17).box("paving", 3, 0.015, 14.4)
	s.round("stone", 16, 5, 0, 5, 0.3, 4.6, 0.3, 4.6, 0.15)
	s.round("water", 16, 4.6, 0.15, 0, 0.15)
	s.round("grass", 9, 1.8, 0.15, 1.2, 0.5, 0, 0.6)
	tree(s, "blossom")
	s.turn(30).around(6, 10.5, bench)
	s.turn(18).around(10, 16, func(s site) { tree(s, "blossom") })
	s.around(4, 25, func(s site) {
		s.box("cypress", 51, 2.6, 1)
		for x := -24.0; x < 25; x += 6 {
			cypress(s.at(x, 0, -2.5))
		}
	})
	portal(s.at(0, 0, -22), "main", "To the square")

	s.around(6, 10, haunt)
	s.around(3, 8, ball)
	for _, x := range []float64{0, -1.5, 1.5} {
		s.at(x, 0, -14).spawn()
	}
	local(s.at(8, 0, 0), "Gardener")
	local(s.at(-8, 0, 0), "Beekeeper")
}
