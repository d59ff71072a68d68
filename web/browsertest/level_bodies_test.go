//go:build e2e

package browsertest

import "testing"

func TestPlayHasTheBodiesOfALevelFile(t *testing.T) {
	t.Parallel()
	const rock = `playground.frame.bodies.find(({ name }) => name == "Rock")`
	p := play(t, "--bots", "0", "--level", "../../level/load/testdata/bodies.gltf").open("?quality=0")
	p.await(`playground.frame.bodies.filter(({ name, key }) => name && playground.solids.meshes.get(key)).length == 4`)
	p.await(`playground.frame.bodies.some(({ name, kind }) => name == "Crate" && kind == "crate") && ` + rock + `.predicted`)
	p.screenshot("arrival")
	p.face(rock + ".position")
	p.press("KeyW")
	p.await(rock + ".position.z > 5")
}
