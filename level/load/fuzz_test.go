package load_test

import (
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/level/load"
)

// checkAnyFile holds for all content: an error that names the file, or a level
// that adds up and bakes.
func checkAnyFile(t *testing.T, name, content string) {
	r, err := read(name, content, load.Options{MaxTriangles: 2000})
	if err != nil {
		if !strings.HasPrefix(err.Error(), name+": ") {
			t.Fatalf("the error does not name the file: %v", err)
		}
		return
	}
	total := len(r.Source.Triangles) + r.Degenerate
	for _, p := range r.Source.Platforms {
		total += len(p.Triangles)
	}
	for _, s := range r.Skipped {
		total += s.Triangles
	}
	if total != r.Triangles || total > 2000 || !r.Bounds.Min.Finite() || !r.Bounds.Max.Finite() {
		t.Fatalf("%d triangles, of which %d are accounted for, in %v", r.Triangles, total, r.Bounds)
	}
	if _, err := level.Bake(r.Source); err != nil {
		t.Fatal(err)
	}
	for _, b := range r.Source.Bodies {
		if b.Shape.Kind != 0 {
			solidOf(t, b.Shape)
		}
	}
}

func addFiles(f *testing.F, names ...string) {
	for _, name := range names {
		data, err := os.ReadFile("testdata/" + name)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(string(data))
	}
}

func FuzzGLTF(f *testing.F) {
	for _, name := range slices.Sorted(maps.Keys(wedgeForms)) {
		f.Add(wedgeForms[name].String())
	}
	addFiles(f, "lift.gltf", "bodies.gltf")
	f.Add(instanced.String())
	f.Add(morphed.String())
	f.Add(pointed(animated(`{"name":"a","mesh":0}`, slide(1, 2, 0, 1)), "/nodes/$1/$2"))
	f.Add(animated(`{"name":"a","mesh":0,"children":[2]},{"name":"b","mesh":0,"extras":{"a":1}}`,
		slide(1, 2, 0, 1, 0), turn(2, 1, 0, 90), track{node: 2, path: "translation", how: "CUBICSPLINE", times: []float32{0, 1}, values: make([]float32, 18)}))
	f.Add(withMarkers(`{"name":"spawn","mesh":0,"matrix":[0,0,-2,0,0,1,0,0,3,0,0,0,10,0,0,1]}`))
	f.Fuzz(func(t *testing.T, content string) {
		checkAnyFile(t, "a.gltf", content)
		if c, err := motion(content, "", "", load.MotionOptions{}); err == nil && c.Validate() != nil {
			t.Fatal(c.Validate())
		}
	})
}

func FuzzGLB(f *testing.F) {
	f.Add(glb(doc{buffers: `{"byteLength":36}`}.String(), wedgeBytes))
	addFiles(f, "yard.glb", "yard-ext.glb", "yard-khr-instanced.glb", "yard-normalized.glb", "yard-draco.glb")
	f.Fuzz(func(t *testing.T, content string) { checkAnyFile(t, "a.glb", content) })
}

func FuzzOBJ(f *testing.F) {
	for _, name := range slices.Sorted(maps.Keys(wedgeDialects)) {
		f.Add(wedgeDialects[name])
	}
	f.Add(wedgeVertices + "v 3 0 3\nv 1 0 1\ng a b\nf 1 2 4 5 3\no spawn\nv 1 1 1\no navmesh\nf 1 2 3")
	f.Add(wedgeOBJ + objOf("rigidbody", globe(6, 12)))
	f.Fuzz(func(t *testing.T, content string) { checkAnyFile(t, "a.obj", content) })
}
