package courtyard

import "github.com/gaitnet/gait/geom"

func fountain(p pen) {
	p.of(tiles).ornament().lathe(16, ring{0, 0.015}, ring{4.3, 0.015})
	p.of(trim).ornament().lathe(16, ring{4.3, 0.015}, ring{4.6, 0.015})
	p.of(trim).lathe(8, ring{2.9, 0}, ring{2.9, 0.38}, ring{3, 0.4}, ring{3, 0.5}, ring{2.5, 0.5}, ring{2.5, 0.2}, ring{0, 0.2})
	p.of(trim).lathe(10, ring{0.55, 0.2}, ring{0.26, 0.8}, ring{0.24, 1.3}, ring{1.1, 1.65}, ring{1.15, 1.8}, ring{0.14, 1.7},
		ring{0.12, 2.2}, ring{0.5, 2.42}, ring{0.1, 2.45}, ring{0, 2.9})
	pool := p.of(water).ornament()
	pool.lathe(8, ring{0, 0.4}, ring{2.5, 0.4})
	pool.lathe(10, ring{0, 1.79}, ring{1.05, 1.79})
}

// passageHeight is too low to walk under, and high enough to crouch under.
const passageHeight = 1.45

// obstacles are the things to try a controller on. The ground by the gate and
// that between the fountain and the stairs are left open.
func obstacles(p pen) {
	// A platform with a low passage through it, and steps up each end.
	bridge := p.at(10, 0, -1)
	bridge.of(stone).box(v(-1.5, 0, -2.2), v(1.5, passageHeight, -0.9))
	bridge.of(stone).box(v(-1.5, 0, 0.9), v(1.5, passageHeight, 2.2))
	bridge.of(wood).box(v(-1.6, passageHeight, -2.2), v(1.6, 1.75, 2.2))
	for _, end := range []pen{bridge, bridge.turned(180)} {
		end.of(trim).at(0, 0, -4.65).stairs(1.2, 0.25, 0.35, 7)
	}

	// Posts to jump along, each higher than the last.
	for i := range 5 {
		post, top := p.at(nth(-9, -1.2, i%2), 0, nth(-4, 2, i)), nth(0.5, 0.45, i)
		post.of(stone).lathe(8, ring{0.8, 0}, ring{0.8, top - 0.12})
		post.of(teal).lathe(8, ring{0.8, top - 0.12}, ring{0.88, top - 0.12}, ring{0.88, top}, ring{0, top})
	}

	crate(p.at(-12.4, 0, -5.2).turned(12), 0.5, 1)
	crate(p.at(-11.6, 0, -6.4).turned(-20), 0.45, 0.55)
	crate(p.at(-13.4, 0, -3.9).turned(40), 0.6, 1.5)
	crate(p.at(13.6, 0, 5.6).turned(8), 0.5, 1)
	crate(p.at(12.4, 0, 5.9).turned(-15), 0.45, 0.55)
}

func crate(p pen, half, height float64) {
	p.of(wood).block(half, 0, height)
	for _, y := range []float64{0.08, height - 0.16} {
		p.of(shade).ornament().block(half+0.015, y, y+0.07)
	}
}

func garden(p pen) {
	for i, spot := range []geom.Vec2{{X: 7.5, Y: 5}, {X: -6.3, Y: 6}, {X: 11.5, Y: -9.5}, {X: -11.5, Y: -10.5}} {
		bed := p.at(spot.X, 0, spot.Y)
		bed.of(trim).lathe(8, ring{1.3, 0}, ring{1.3, 0.3}, ring{1.1, 0.3}, ring{1.1, 0.25})
		bed.of(grass).lathe(8, ring{1.1, 0.25}, ring{0, 0.3})
		tree(bed.turned(nth(0, 70, i)), []string{leaves, blossom, blossom, leaves}[i])
	}
	for _, x := range []float64{-14.5, -4.4, 4.4, 14.5} {
		pot := p.at(x, terraceHeight, 18.4)
		pot.of(roof).lathe(8, ring{0.45, 0}, ring{0.65, 0.7}, ring{0, 0.65})
		spire(pot.at(0, 0.6, 0), 1)
	}
	for _, z := range []float64{-4, 8} {
		bunting(p, v(-edge, eaves-0.6, z), v(edge, eaves-0.6, z+3))
	}
}

func tree(p pen, foliage string) {
	p.of(wood).lathe(6, ring{0.26, 0.25}, ring{0.16, 1}, ring{0.13, 3.2})
	crown := p.of(foliage).ornament()
	ball(crown.at(0, 3.9, 0), 1.35)
	for i := range 4 {
		ball(crown.turned(nth(0, 95, i)).at(1, nth(3.1, 0.18, i), 0), nth(0.95, -0.06, i))
	}
}

func ball(p pen, radius float64) {
	var profile []ring
	for i := range 6 {
		sin, cos := geom.SinCos(geom.Radians(nth(0, 36, i)))
		profile = append(profile, ring{float64(sin * radius), float64(cos * radius)})
	}
	p.lathe(7, profile...)
}

// spire is a cypress, 4.5 m tall at a scale of 1.
func spire(p pen, scale float64) {
	profile := []ring{{0.2, 0}, {0.6, 0.8}, {0.55, 2.2}, {0.3, 3.6}, {0, 4.5}}
	for i, r := range profile {
		profile[i] = ring{float64(r.radius * scale), float64(r.y * scale)}
	}
	p.of(cypress).ornament().lathe(7, profile...)
}

func urn(p pen) {
	p = p.ornament()
	p.of(roof).lathe(8, ring{0.16, 0}, ring{0.3, 0.3}, ring{0.32, 0.45})
	ball(p.of(leaves).at(0, 0.7, 0), 0.42)
}

func flowers(p pen) {
	p = p.ornament()
	for i, material := range []string{leaves, blossom, leaves} {
		ball(p.of(material).at(nth(-0.5, 0.5, i), 0.05, 0), nth(0.3, 0.1, i%2))
	}
}

// bunting hangs a line of flags between two points.
func bunting(p pen, from, to geom.Vec3) {
	const flags, sag = 48, 1.7
	along := func(t float64) geom.Vec3 {
		sin, _ := geom.SinCos(geom.Radians(float64(180 * t)))
		return from.Lerp(to, t).Sub(v(0, sag, 0).Scale(sin))
	}
	p = p.ornament()
	colours, cord := []string{red, gold, teal, trim}, v(0, 0.025, 0)
	for i := range flags {
		a, b := along(nth(0, 1.0/flags, i)), along(nth(0, 1.0/flags, i+1))
		p.of(shade).face(a, b, b.Add(cord), a.Add(cord))
		p.of(colours[i%len(colours)]).face(a.Lerp(b, 0.2), a.Lerp(b, 0.8), a.Lerp(b, 0.5).Add(v(0, -0.55, 0.08)))
	}
}

// countryside is what shows over the roofs.
func countryside(p pen) {
	for i := range 22 {
		spire(p.turned(nth(9, 47, i)).at(0, 0, nth(35, 2.5, i%3)), nth(3.6, 0.4, i%4))
	}
	for i := range 9 {
		height := nth(34, 9, i%3)
		p.of(grass).ornament().turned(nth(20, 40, i)).at(0, 0, nth(150, 25, i%2)).
			lathe(7, ring{90, 0}, ring{45, height - 13}, ring{16, height - 2}, ring{0, height})
	}
}
