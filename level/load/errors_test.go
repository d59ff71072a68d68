package load_test

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"math/rand/v2"
	"os"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/gaitnet/gait/level/load"
)

const lfsPointer = "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n"

func TestBadGLTFNamesThePlaceAndCause(t *testing.T) {
	nan := float32(math.NaN())
	for _, c := range []struct {
		doc  doc
		want string
	}{
		{doc{nodes: `{"mesh":0,}`}, "line 3, column 20: bad JSON"},
		{doc{top: `"scene":"main"`}, `scene: found "main", want a whole number`},
		{doc{top: `"scene":3`}, "scenes[3] does not exist"},
		{doc{top: `"extensionsRequired":["ACME_displacement"]`}, `extensionsRequired: "ACME_displacement" may change the geometry`},
		{doc{roots: "4"}, "nodes[4] does not exist: the file has 1"},
		{doc{nodes: `{"children":[1]},{"children":[0]}`}, "nodes[0]: it is in the scene twice, or is its own ancestor"},
		{doc{nodes: `{"children":[1,1]},{"mesh":0}`}, "nodes[1]: it is in the scene twice"},
		{doc{nodes: `{"mesh":-1}`}, "nodes[0]: mesh: found -1, want a whole number"},
		{doc{nodes: `{"mesh":2}`}, "nodes[0]: meshes[2] does not exist"},
		{doc{nodes: `{"name":7}`}, "nodes[0]: name: found number, want a string"},
		{doc{nodes: `{"scale":2}`}, "nodes[0]: scale: found number, want an array"},
		{doc{nodes: `{"scale":[1,"2",1]}`}, "nodes[0]: scale[1]: found string, want a number"},
		{doc{primitive: `,"targets":[{},{"POSITION":-1}]`}, "meshes[0]: primitives[0].targets[1].POSITION: found -1, want a whole number"},
		{doc{nodes: `{"scale":[1,1]}`}, "nodes[0]: scale must be 3 numbers"},
		{doc{nodes: `{"translation":[1,null,1]}`}, "nodes[0]: translation must be 3 numbers"},
		{doc{nodes: `{"rotation":[0,0,0,0]}`}, "nodes[0]: rotation is all zeros"},
		{doc{nodes: `{"matrix":[1,0,0,5,0,1,0,0,0,0,1,0,0,0,0,1]}`}, "column by column"},
		{doc{nodes: `{"scale":[1e200,1,1],"children":[1]},{"mesh":0,"scale":[1e200,1,1]}`}, "nodes[1]: its place in the world is not finite"},
		{doc{nodes: `{"mesh":0,"translation":[0,2e6,0]}`}, "nodes[0]: (0, 2e+06, 0) is more than 1000 km"},
		{doc{roots: "0,1", nodes: `{"mesh":0},{"name":"spawn","translation":[2e6,0,0]}`}, "nodes[1]: (2e+06, 0, 0) is more than"},
		{doc{nodes: `{"mesh":0,"scale":[0,0,0]}`}, "none of the file's 1 triangles has any area"},
		{doc{primitive: `,"mode":1`}, "the file has no triangles; primitives left out"},
		{doc{primitive: `,"mode":9`}, "meshes[0]: primitives[0]: unknown mode 9"},
		{doc{primitive: `,"indices":0`}, "indices: accessors[0] is VEC3, want SCALAR"},
		{doc{primitive: `,"targets":[{"POSITION":1}]`, accessors: wedgeAccessor + "," + accessor(0, 5126, 2, "VEC3", "")}, "targets[0] has 2 vertices"},
		{indexed(5121, []uint8{0, 1, 3}), "primitives[0]: index 2 names vertex 3, but POSITION has only 3"},
		{indexed(5122, []int16{0, 1, -1}), "indices: componentType is 5122, want an unsigned"},
		{doc{data: pack([]float32{0, 0, 0, 0, nan, 2, 1, 0, 0})}, "primitives[0]: vertex 1 is not finite"},
		{doc{accessors: accessor(0, 5126, 2, "VEC3", "")}, "2 corners do not make whole triangles"},
		{doc{accessors: accessor(0, 5124, 3, "VEC3", "")}, "accessors[0]: unknown componentType 5124"},
		{doc{accessors: accessor(0, 5126, 3, "MAT3", "")}, `accessors[0]: type is "MAT3"`},
		{doc{accessors: accessor(4, 5126, 3, "VEC3", "")}, "accessors[0]: its 3 elements end at byte 40, but bufferViews[0] has only 36"},
		{doc{moreViewJSON: `,"byteStride":4`}, "the byteStride of bufferViews[0] is 4"},
		{doc{moreViewJSON: `,"byteOffset":1`}, "bufferViews[0]: it ends at byte 37, but buffers[0] has only 36"},
		{doc{moreViewJSON: `,"byteOffset":1.5`}, "bufferViews[0]: byteOffset: found 1.5"},
		{doc{moreViewJSON: `,"extensions":{"EXT_meshopt_compression":{"byteLength":36,"mode":"INDICES","byteStride":2}}`}, "bufferViews[0]: meshopt: the compressed data starts with 0x00"},
		{sparse("", 2, 1), "accessors[0]: sparse: index 1 is 1, but they must rise"},
		{sparse("", 1, 3), "sparse: index 1 is 3"},
		{doc{buffers: `{"byteLength":36}`}, "buffers[0]: it has no uri"},
		{doc{buffers: `{"byteLength":36,"uri":"data:;base64,AA!A"}`}, "buffers[0]: the data URI: illegal base64"},
		{doc{buffers: `{"byteLength":36,"uri":"data:;base64,AAAA"}`}, "the data URI is cut short: it has 3 bytes of 36"},
	} {
		_, err := read("maps/a.gltf", c.doc.String(), load.Options{})
		wantError(t, err, "maps/a.gltf: ", c.want)
	}
}

func TestBadFileNamesThePlaceAndCause(t *testing.T) {
	good := glb(doc{buffers: `{"byteLength":36}`}.String(), wedgeBytes)
	for _, c := range []struct{ name, content, want string }{
		{"a.glb", "", "the file is empty"},
		{"a.obj", "\ufeff \r\n", "the file is empty"},
		{"a.glb", lfsPointer, "git lfs pull"},
		{"a.glb", "\n<!DOCTYPE html>", "a web page"},
		{"a.fbx", "Kaydara FBX Binary  \x00", "it is FBX; export it as glTF 2.0"},
		{"a.stl", "solid cube\n", "not glTF or OBJ"},
		{"a.obj", "d\x86\x03\x00\x01\x02", "byte 3: the file is binary"},
		{"a.glb", good[:8], "byte 8: the file ends inside its header"},
		{"a.glb", good[:100], "byte 100: the file is cut short"},
		{"a.glb", good[:4] + "\x01" + good[5:], "byte 4: this is GLB version 1"},
		{"a.glb", good[:12] + "\xff\xff\xff\xff" + good[16:], "byte 12: a chunk of 4294967295 bytes runs past"},
		{"a.glb", good[:16] + "TEXT" + good[20:], "no JSON chunk"},
		{"a.gltf", `{"asset":{"version":"1.0"},"nodes":{"root":{}}}`, "this is glTF 1.0; export it again"},
		{"a.gltf", `{"asset":{"version":"2.1","minVersion":"2.1"}}`, "needs glTF 2.1"},
		{"a.gltf", `{"name":"package"}`, "this JSON is not glTF"},
		{"a.gltf", `[1]`, "found array, want an object"},
		{"a.obj", "newmtl stone\n", `the file has no triangles; line 1: an unknown statement was left out: "newmtl"`},
		{"a.obj", "# a\r\n\r\nv 1 2\r\n", "line 3: a vertex needs 3 numbers"},
		{"a.obj", "v 0 \\\n0 0\rv 1 nan 0", `line 3: "nan" is not a finite number`},
		{"a.obj", "v 1 0 1.#INF", `line 1: "1.#INF" is not a finite number`},
		{"a.obj", "v 1 0 1e999", `line 1: "1e999" is not a finite number`},
		{"a.obj", "v 1,000.5 0 0", `line 1: "1,000.5" is not a finite number`},
		{"a.obj", "v 1 0 0 v 2 0 0", "line 1: a line break is missing"},
		{"a.obj", wedgeVertices + "f 0 1 2", "line 4: a face uses vertex 0, but OBJ counts from 1"},
		{"a.obj", wedgeVertices + "f 1 2 4\n\n", "line 4: a face uses vertex 4, but the file has only 3"},
		{"a.obj", wedgeVertices + "f 1 2 -4\nv 0 0 0", "line 4: a face uses vertex -4, but only 3 come before it"},
		{"a.obj", wedgeVertices + "f 1 2 /3", `line 4: "/3" is not a vertex number`},
	} {
		_, err := read(c.name, c.content, load.Options{})
		wantError(t, err, c.name+": ", c.want)
	}
}

func TestBadBufferIsNamedWithTheLevel(t *testing.T) {
	for uri, want := range map[string]string{
		"absent.bin":      "absent.bin: file does not exist",
		"short.bin":       "short.bin is cut short: it has 8 bytes of 36",
		"lfs.bin":         "lfs.bin: this is a Git LFS pointer",
		"pipe":            "pipe: this is not a regular file",
		"../a.bin":        "../a.bin: it is outside the file system",
		"/a.bin":          "/a.bin: only relative paths",
		"%2Fa.bin":        "/a.bin: only relative paths",
		`C:\maps\a.bin`:   `C:\maps\a.bin: only relative paths`,
		"file:///a/a.bin": "file:///a/a.bin: only relative paths",
	} {
		_, err := load.Level(fstest.MapFS{
			"a.gltf":    {Data: []byte(external(uri))},
			"short.bin": {Data: wedgeBytes[:8]},
			"lfs.bin":   {Data: []byte(lfsPointer)},
			"pipe":      {Data: wedgeBytes, Mode: fs.ModeNamedPipe},
		}, "a.gltf", load.Options{})
		wantError(t, err, "a.gltf: ", "buffers[0]: "+want)
	}
}

func TestErrorKeepsThePathAsItWasGiven(t *testing.T) {
	_, err := load.LevelFile("./testdata/../absent.glb", load.Options{})
	if !errors.Is(err, fs.ErrNotExist) || !strings.HasPrefix(err.Error(), "./testdata/../absent.glb: ") || strings.Count(err.Error(), "absent") != 1 {
		t.Errorf("error is %v", err)
	}
	_, err = load.LevelFile("testdata", load.Options{})
	wantError(t, err, "testdata: this is a folder")
}

func TestDracoErrorGivesTheCommandToDecompress(t *testing.T) {
	data, err := os.ReadFile("testdata/yard-draco.glb")
	if err != nil {
		t.Fatal(err)
	}
	for name, args := range map[string]string{
		"maps/yard.glb": "maps/yard.glb maps/yard-plain.glb",
		"my yard.glb":   `"my yard.glb" "my yard-plain.glb"`,
		"$5's.glb":      `'$5'\''s.glb' '$5'\''s-plain.glb'`,
	} {
		_, err = read(name, string(data), load.Options{})
		wantError(t, err, "Draco", "npx @gltf-transform/cli copy "+args)
	}
	undeclared := doc{
		primitive: `,"extensions":{"KHR_draco_mesh_compression":{"bufferView":0}}`,
		accessors: `{"componentType":5126,"count":3,"type":"VEC3"}`,
	}
	_, err = read("a.gltf", undeclared.String(), load.Options{})
	wantError(t, err, "primitives[0]", "npx @gltf-transform/cli copy a.gltf a-plain.glb")
}

func TestSmallFileCannotDemandMuchMemory(t *testing.T) {
	zeros := func(count int) string { return fmt.Sprintf(`{"componentType":5126,"count":%d,"type":"VEC3"}`, count) }
	const instancing = `{"mesh":0,"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":1}}}}`
	var doubling strings.Builder
	for i := range 60 {
		fmt.Fprintf(&doubling, `{"children":[%d,%[1]d]},`, i+1)
	}
	for name, c := range map[string]struct {
		doc  doc
		want string
	}{
		"vertices":           {doc{accessors: zeros(2_000_000_001)}, "more than 16777216 triangles"},
		"instances":          {doc{nodes: instancing, accessors: wedgeAccessor + "," + zeros(2_000_000_000)}, "more than 16777216 triangles"},
		"mesh × instances":   {doc{nodes: instancing, accessors: zeros(3000) + "," + zeros(4_000_000)}, "more than 16777216 triangles"},
		"shared descendants": {doc{nodes: doubling.String() + `{"mesh":0}`}, "in the scene twice"},
		"compressed view": {doc{moreViewJSON: `,"extensions":{"KHR_meshopt_compression":
			{"byteLength":36,"mode":"ATTRIBUTES","byteStride":256,"count":2000000000}}`}, "expands to more data"},
		"morph targets": {doc{
			accessors: zeros(12_000_000), nodes: `{"mesh":0,"weights":[` + strings.Repeat("1,", 99) + `1]}`,
			primitive: `,"targets":[` + strings.Repeat(`{"POSITION":0},`, 99) + `{}]`,
		}, "expands to more data"},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := read("a.gltf", c.doc.String(), load.Options{})
		runtime.ReadMemStats(&after)
		wantError(t, err, c.want)
		if used := after.TotalAlloc - before.TotalAlloc; used > 1<<20 {
			t.Errorf("%s: allocated %d bytes", name, used)
		}
	}
}

func TestTriangleLimitCountsTheWholeLevel(t *testing.T) {
	three := doc{roots: "0,1,2", nodes: `{"mesh":0},{"mesh":0},{"mesh":0}`}.String()
	for name, content := range map[string]string{"a.gltf": three, "a.obj": strings.Repeat(wedgeOBJ, 3)} {
		mustRead(t, name, content, load.Options{MaxTriangles: 3})
		_, err := read(name, content, load.Options{MaxTriangles: 2})
		wantError(t, err, "more than 2 triangles")
	}
}

func TestIntricateFaceIsRefusedRatherThanWorkedOnForever(t *testing.T) {
	var text strings.Builder
	text.WriteString("f")
	for i := range 5000 {
		fmt.Fprint(&text, " ", i+1)
	}
	for _, p := range star(rand.New(rand.NewPCG(1, 0)), 5000) {
		fmt.Fprint(&text, "\nv ", p.X, " 0 ", p.Y)
	}
	mustRead(t, "a.obj", text.String(), load.Options{})
	_, err := read("a.obj", text.String(), load.Options{MaxTriangles: 5000})
	wantError(t, err, "line 1: a concave face of 5000 corners")
}
