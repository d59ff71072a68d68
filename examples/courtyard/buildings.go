package courtyard

const (
	edge          = 20.0 // from the centre to the houses
	eaves         = 8.4
	arcadeLine    = 16.0
	galleryHeight = 4.6
	terraceHeight = 2.0
	terraceFront  = 12.0
)

// houses enclose the square. Each side is drawn as if it were the far one.
func houses(p pen) {
	p.of(paving).face(v(-edge, 0, -edge), v(edge, 0, -edge), v(edge, 0, edge), v(-edge, 0, edge))
	for i, wall := range []string{plaster, ochre, plaster, ochre} {
		side := p.turned(nth(0, 90, i)).at(0, 0, edge)
		side.of(wall).face(v(-edge, 0, 0), v(edge, 0, 0), v(edge, eaves, 0), v(-edge, eaves, 0))
		side = side.ornament()
		side.of(stone).box(v(-edge, 0, -0.06), v(edge, 0.9, 0))
		side.of(wood).box(v(-edge, eaves-0.16, -0.68), v(edge, eaves, 0))
		side.of(roof).face(v(0.7-edge, eaves, -0.7), v(edge-0.7, eaves, -0.7), v(edge+4, eaves+2.6, 4), v(-edge-4, eaves+2.6, 4))
		for w := range 10 {
			window(side.at(nth(-18, 4, w), 5.7, 0))
		}
	}
	door(p.turned(180).at(0, 0, edge), 1.8, 2.6)
	for _, x := range []float64{-12, -7, 7, 12} {
		door(p.at(x, terraceHeight, edge), 0.8, 1.9)
	}
	for _, along := range []float64{-14, -6, 2} {
		door(p.at(edge, 0, along).turned(90), 0.8, 1.9)
		door(p.at(-edge, 0, along).turned(-90), 0.8, 1.9)
	}
	tower(p.at(0, terraceHeight, edge+1.5))
}

func window(p pen) {
	p.of(trim).panel(0.62, 1.15, -0.03)
	p.of(shade).panel(0.47, 1.15, -0.06)
	p.of(trim).box(v(-0.72, -0.12, -0.2), v(0.72, 0.02, 0))
	p.of(teal).box(v(-1.05, 0.05, -0.1), v(-0.58, 1.4, 0))
	p.of(teal).box(v(0.58, 0.05, -0.1), v(1.05, 1.4, 0))
}

func door(p pen, radius, spring float64) {
	p = p.ornament()
	p.of(trim).panel(radius+0.28, spring, -0.09)
	p.of(wood).panel(radius, spring, -0.12)
}

func tower(p pen) {
	const half, belfry, top = 2.8, 9.5, 13.4
	p.of(stone).block(half, 0, belfry)
	door(p.at(0, 0, -half), 1.2, 2.2)
	p = p.ornament()
	p.of(red).face(v(-0.9, 8.6, -half-0.06), v(0.9, 8.6, -half-0.06), v(0.9, 5.2, -half-0.06), v(0, 4.5, -half-0.06), v(-0.9, 5.2, -half-0.06))
	p.of(gold).face(v(0, 7.7, -half-0.1), v(0.5, 6.9, -half-0.1), v(0, 6.1, -half-0.1), v(-0.5, 6.9, -half-0.1))
	p.of(trim).block(half+0.25, belfry, belfry+0.3)
	for i := range 4 {
		side := p.of(plaster).turned(nth(0, 90, i))
		side.at(0, 0, half-0.3).arch(1.3, belfry+1.9, top, 0.3)
		side.box(v(1.3, belfry, 1.3), v(half, top, half))
	}
	p.of(gold).lathe(10, ring{0.7, belfry + 1.2}, ring{0.45, belfry + 1.6}, ring{0.35, belfry + 2.2}, ring{0, belfry + 2.5})
	p.of(trim).block(half+0.3, top, top+0.25)
	p.of(roof).lathe(4, ring{0, top + 0.25}, ring{4.9, top + 0.25}, ring{0, top + 3})
}

// arcades run down both sides. Their roofs are galleries, reached from the terrace.
func arcades(p pen) {
	const bays, bay, radius, spring = 8, 4.0, 1.6, 2.3
	for _, side := range []pen{p.at(arcadeLine, 0, -4).turned(90), p.at(-arcadeLine, 0, -4).turned(-90)} {
		const half = bays * bay / 2
		for i := range bays {
			middle := side.at(nth(bay/2-half, bay, i), 0, 0)
			middle.of(plaster).arch(radius, spring, galleryHeight-0.3, 0.3)
			if i%2 == 1 {
				flowers(middle.at(0, galleryHeight+0.55, -0.25))
			}
		}
		for i := range bays + 1 {
			column(side.at(nth(-half, bay, i), 0, 0), bay/2-radius, spring)
		}
		side.of(trim).box(v(-half, galleryHeight-0.3, -0.45), v(half, galleryHeight, 0.3))
		side.of(tiles).face(v(-half, galleryHeight, 0.3), v(half, galleryHeight, 0.3), v(half, galleryHeight, 4), v(-half, galleryHeight, 4))
		side.of(wood).box(v(-half, galleryHeight-0.3, 0.3), v(half, galleryHeight-0.05, 4))
		side.of(plaster).box(v(-half, galleryHeight, -0.25), v(half, galleryHeight+0.45, 0.15))
		side.of(trim).box(v(-half, galleryHeight+0.45, -0.32), v(half, galleryHeight+0.55, 0.22))
	}
}

func column(p pen, half, spring float64) {
	p.of(trim).block(half+0.04, 0, 0.4)
	p.of(trim).lathe(10, ring{0.33, 0.4}, ring{0.28, spring - 0.4}, ring{0.4, spring - 0.18})
	p.of(trim).block(half+0.04, spring-0.18, spring)
	p.of(plaster).box(v(-half, spring, -0.3), v(half, galleryHeight-0.3, 0.3))
}

// terrace is the raised far end, with stairs in the middle and a ramp on either hand.
func terrace(p pen) {
	const h, front = terraceHeight, terraceFront
	p.of(stone).face(v(-edge, 0, front), v(edge, 0, front), v(edge, h, front), v(-edge, h, front))
	p.of(tiles).face(v(-edge, h, front), v(edge, h, front), v(edge, h, edge), v(-edge, h, edge))
	p.of(trim).at(0, 0, front-4).stairs(3.5, h/10, 0.4, 10)

	for _, side := range []struct{ cheek, rampTop, rampFoot, stairs float64 }{{3.5, 6.5, 13.5, 18.2}, {-4.1, -6.5, -13.5, -18.2}} {
		x := side.cheek
		p.of(stone).prism(v(0.6, 0, 0), v(x, 0, front-4.4), v(x, 0.7, front-4.4), v(x, h+0.5, front-0.4), v(x, h+0.5, front+0.2), v(x, 0, front+0.2))
		urn(p.at(x+0.3, h+0.5, front-0.1))

		foot, top := v(side.rampFoot, 0, front-2.4), v(side.rampTop, h, front-2.4)
		landing, depth := v(x+0.3, h, front-2.4), v(0, 0, 2.4)
		p.of(stone).face(foot, top, landing, v(landing.X, 0, landing.Z))
		p.of(stone).face(landing, landing.Add(depth), v(landing.X, 0, front), v(landing.X, 0, landing.Z))
		p.of(tiles).face(foot, top, top.Add(depth), foot.Add(depth))
		p.of(tiles).face(top, landing, landing.Add(depth), top.Add(depth))

		p.of(trim).at(side.stairs, h, front+5.2).turned(180).stairs(1.8, (galleryHeight-h)/13, 0.4, 13)
		p.of(plaster).face(v(side.stairs-1.8, h, front), v(side.stairs+1.8, h, front), v(side.stairs+1.8, galleryHeight, front), v(side.stairs-1.8, galleryHeight, front))
	}
}
