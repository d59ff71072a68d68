//go:build e2e

package browsertest

import (
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/gaitnet/gait/internal/tools/playtest"
)

// The courtyard's build has never heard of these bodies, so all that it shows is from the footage.
func TestRecordedBodiesAreDrawnAndCanBePicked(t *testing.T) {
	t.Parallel()
	p := view(t, courtyardApp(), playtest.RecordShapes(t).File)
	p.run(`viewer.playhead.playing = false`)
	p.seek(45)
	p.poll("each has a mesh", `new Set(viewer.picture.bodies.children.map(({ geometry }) => geometry)).size == 5`)
	p.shoot("viewer-bodies-falling")
	p.seek(200)
	p.poll("the camera is at rest", `Math.abs(above() - (globalThis.was ?? 0)) < 1e-3 || !(globalThis.was = above())`)

	at := value[[2]float64](p, `(() => {
		const mesh = viewer.picture.bodies.get(viewer.picture.moment.bodies[3].entity);
		const { x, y } = mesh.getWorldPosition(mesh.position.clone()).project(viewer.picture.view.follow.camera);
		return [(1 + x) / 2 * innerWidth, (1 - y) / 2 * innerHeight];
	})()`)
	p.do(chromedp.MouseClickXY(at[0], at[1]))
	p.poll("its state is shown", `viewer.roster.selected.kind == "body" && $("#traits").textContent.includes("hull of 6 points")`)
	p.poll("the camera follows it", `viewer.picture.cameras.focus.distanceTo(viewer.picture.moment.bodies[3].position) < 0.01`)
	p.shoot("viewer-bodies-picked")
}
