package courtyard

import "github.com/gaitnet/gait/geom"

// places are the markers that the mechanics look for, and what stands on them.
// A glTF level gets the same from nodes with these names and extras.
func places(p pen) {
	p.at(0, 0, -14).marker("home", geom.Box{}, "")
	p.at(0, 6.5, 0).marker("ceiling", geom.Box{}, "")
	p.at(0, 0.2, 0).marker("spring", volume(1.6, 0.2, 1.6), "")
	p.at(0, 3.5, 0).sign("Wade in for haste")

	pad(p.at(5.8, 0, 1.8))
	portal(p.at(-6.3, 0, -1).turned(180), "portal.square", `{"to": "portal.gallery"}`)
	portal(p.at(-18.2, galleryHeight, -6), "portal.gallery", `{"to": "portal.square"}`)
	ladder(p.at(0.5-arcadeLine, 0, 4).turned(-90))
	mud(p.at(-12.4, 0, 7.2))
	vault(p.at(-9.5, terraceHeight, edge-4))

	for _, barrel := range []geom.Vec3{v(5.6, 0, -3.2), v(6.5, 0, -2.6)} {
		p.at(barrel.X, 0, barrel.Z).marker("barrel", geom.Box{}, "")
	}
	for _, post := range []geom.Vec3{v(-3, 0, 6), v(-13.5, 0, 1), v(-3, 0, -17.5), v(13.8, 0, -7), v(14.5, 0, 9), v(0, terraceHeight, 15)} {
		p.at(post.X, post.Y, post.Z).marker("post", geom.Box{}, "")
	}
}

// volume returns a box that stands on its marker.
func volume(halfWidth, height, halfDepth float64) geom.Box {
	return geom.Box{Min: v(-halfWidth, 0, -halfDepth), Max: v(halfWidth, height, halfDepth)}
}

// pad throws a character onto the terrace.
func pad(p pen) {
	p.marker("pad", volume(0.45, 0.2, 0.45), `{"velocity": [-1, 11, 6.5]}`)
	p.of(shade).ornament().lathe(16, ring{0.95, 0}, ring{0.88, 0.06}, ring{0.72, 0.06})
	p.of(gold).ornament().lathe(16, ring{0.72, 0.06}, ring{0, 0.06})
	p.at(0, 2.2, 0).sign("Jump pad")
}

func portal(p pen, name, extras string) {
	const radius, spring = 0.85, 1.7
	p.marker(name, volume(radius-0.3, spring+radius, 0.05), extras)
	p = p.ornament()
	inner, outer := semicircle(radius, spring, -0.15), semicircle(radius+0.25, spring, -0.15)
	for i := 1; i < len(inner); i++ {
		p.of([]string{teal, trim}[i%2]).prism(v(0, 0, 0.3), inner[i-1], inner[i], outer[i], outer[i-1])
	}
	for _, x := range []float64{-radius - 0.25, radius} {
		p.of(stone).box(v(x, 0, -0.15), v(x+0.25, spring, 0.15))
	}
	p.at(0, 3.3, 0).sign("Portal")
}

// ladder leads up to a gallery. The pen faces it.
func ladder(p pen) {
	p.marker("ladder", volume(0.2, parapet, 0.2), "")
	for _, x := range []float64{-0.35, 0.35} {
		p.of(wood).at(x, 0, 0).block(0.04, 0, parapet)
	}
	for i := range 16 {
		y := nth(0.3, 0.32, i)
		p.of(wood).box(v(-0.35, y-0.025, -0.03), v(0.35, y+0.025, 0.03))
	}
	p.at(0, parapet+1.3, -0.3).sign("Ladder")
}

func mud(p pen) {
	p.marker("mud", volume(1.4, 0.1, 1.4), `{"speed": 0.35}`)
	p = p.ornament()
	p.of(mire).block(1.7, 0, 0.03)
	for i := range 4 {
		p.of(wood).turned(nth(0, 90, i)).box(v(-1.85, 0, 1.7), v(1.7, 0.1, 1.85))
	}
	p.at(0, 3.2, 0).sign("Mud")
}
