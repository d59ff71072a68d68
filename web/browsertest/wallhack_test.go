//go:build e2e

package browsertest

import (
	"slices"
	"testing"

	"github.com/gaitnet/gait"
	"github.com/gaitnet/gait/cli"
	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
)

// walledApp is the courtyard's game on a field, where the player faces a wall that has an NPC behind it.
func walledApp() cli.App {
	app := courtyardApp()
	app.Game.OnStart(func(r *gait.Room) { _, _ = r.SpawnNPC(geom.Vec3{X: 3, Z: 30}, 0) })
	app.Level = cli.Level{Source: func() level.Source {
		return level.Source{Spawns: []level.Spawn{{}}, Triangles: slices.Concat(
			level.Cuboid(geom.Box{Min: geom.Vec3{X: -60, Y: -1, Z: -30}, Max: geom.Vec3{X: 60, Z: 40}}),
			level.Cuboid(geom.Box{Min: geom.Vec3{X: -60, Y: -1, Z: 15}, Max: geom.Vec3{X: 60, Y: 25, Z: 18}}),
		)}
	}}
	return app
}

// countPink defines pink, which counts the pixels in the wall-hack's colour.
const countPink = `globalThis.realPictures = true;
	globalThis.pink = () => {
		const copy = new OffscreenCanvas(400, 300).getContext("2d", { willReadFrequently: true });
		copy.drawImage($("#view"), 0, 0, 400, 300);
		const { data } = copy.getImageData(0, 0, 400, 300);
		return data.filter((red, i) => i % 4 == 0 && red > data[i + 1] + 90 && data[i + 2] > data[i + 1] + 60).length;
	}`

func TestTheWallHackShowsWhoIsBehindAWallUnlessTheRoomHidesThem(t *testing.T) {
	t.Parallel()
	open := inChromium.play(t, walledApp(), "--bots", "0").join()
	open.await("playground.frame.others.length == 1")
	open.drawsAPicture()
	open.run(countPink)
	open.await("pink() == 0")
	open.click("#wallhack")
	open.await(`pink() > 5 && $("#sent").textContent == "1 sent, 0 hidden"`)
	open.screenshot("open")
	open.run("realPictures = false")

	hiding := inChromium.play(t, walledApp(), "--bots", "0", "--hide-behind-walls").join()
	hiding.click("#wallhack")
	hiding.await(`$("#sent").textContent == "0 sent, 1 hidden" && playground.wallHack.blips.children.length == 0`)
	hiding.screenshot("hiding")
}
