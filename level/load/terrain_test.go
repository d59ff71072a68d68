package load_test

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/level/load"
)

const dunesSide = 9

func dune(x, z int) uint16 { return uint16(20_000 + 701*x + 93*z*z) }

func dunes() (samples []uint16) {
	for i := range dunesSide * dunesSide {
		samples = append(samples, dune(i%dunesSide, i/dunesSide))
	}
	return samples
}

func pngOf(picture draw.Image, pixel func(x, z int) color.Color) string {
	for z := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			picture.Set(x, z, pixel(x, z))
		}
	}
	var b bytes.Buffer
	if err := png.Encode(&b, picture); err != nil {
		panic(err)
	}
	return b.String()
}

func rawOf(order binary.ByteOrder, samples []uint16) string {
	data, _ := binary.Append(nil, order, samples)
	return string(data)
}

func grey(x, z int) color.Color { return color.Gray16{Y: dune(x, z)} }

func maskOf(side int) string {
	return pngOf(image.NewGray(image.Rect(0, 0, side, side)), func(x, z int) color.Color {
		if x == 2 && z == 1 {
			return color.Black
		}
		return color.White
	})
}

var dunesFiles = func() fstest.MapFS {
	square, files := image.Rect(0, 0, dunesSide, dunesSide), fstest.MapFS{}
	for name, content := range map[string]string{
		"grey.png": pngOf(image.NewGray16(square), grey),
		"rgb.png":  pngOf(image.NewRGBA64(square), grey),
		"red.png":  pngOf(image.NewRGBA64(square), func(x, z int) color.Color { return color.RGBA64{R: dune(x, z), A: 0xffff} }),
		"misty.png": pngOf(image.NewNRGBA64(square), func(x, z int) color.Color {
			return color.NRGBA64{R: dune(x, z), G: dune(x, z), B: dune(x, z), A: 0xc000}
		}),
		"holed.png": pngOf(image.NewNRGBA64(square), func(x, z int) color.Color {
			if x == 2 && z == 1 {
				return color.Transparent
			}
			return grey(x, z)
		}),
		"eight.png":  pngOf(image.NewGray(square), grey),
		"colour.png": pngOf(image.NewRGBA(square), func(x, _ int) color.Color { return color.RGBA{R: 9, G: uint8(x), A: 255} }),
		"cut.png":    pngOf(image.NewGray16(square), grey)[:60],
		"cells.png":  maskOf(dunesSide - 1), "samples.png": maskOf(dunesSide), "small.png": maskOf(4),
		"black.png":  pngOf(image.NewGray(square), func(int, int) color.Color { return color.Black }),
		"little.R16": rawOf(binary.LittleEndian, dunes()), "big.raw": rawOf(binary.BigEndian, dunes()),
		"wide.raw": rawOf(binary.LittleEndian, dunes()[:27]), "floats.raw": strings.Repeat("\x00\x00\x80\x3f", 81),
		"hut.obj":   "o Hut\nv 0 9 0\nv 0 9 1\nv 1 9 0\nf 1 2 3\n",
		"spawn.obj": "o Spawn\nv 4 9 4\n",
		"maps/all.toml": "\ufeffheightmap = '..\\grey.png'\r\nheight = 20\r\ncell = 2\r\norigin = [-8, -5, 0]\r\n" +
			"holes = '../cells.png'\r\nmeshes = '../hut.obj'\r\n",
		"flat.toml": "heightmap = 'grey.png'\n", "typo.toml": "heightmap = 'grey.png'\nhieght = 3\n",
		"lost.toml": "heightmap = 'gone.png'\nheight = 3\n", "self.toml": "heightmap = 'grey.png'\nheight = 3\nmeshes = 'self.toml'\n",
	} {
		files[name] = &fstest.MapFile{Data: []byte(content)}
	}
	return files
}()

func readDunes(t *testing.T, name string, terrain load.Terrain) (*load.Result, *level.Level) {
	t.Helper()
	r, err := load.Level(dunesFiles, name, load.Options{Terrain: terrain})
	if err != nil {
		t.Fatal(err)
	}
	l, err := level.Bake(r.Source)
	if err != nil {
		t.Fatal(err)
	}
	return r, l
}

func TestEveryFormOfAHeightmapGivesTheSameHeights(t *testing.T) {
	for name, order := range map[string]string{"grey.png": "", "rgb.png": "", "red.png": "", "misty.png": "", "little.R16": "", "big.raw": "big"} {
		r, l := readDunes(t, name, load.Terrain{Height: 65.535, Cell: 2, Origin: at(-8, -20, 100), ByteOrder: order})
		y, _ := l.TerrainHeight(-2, 104)
		if !slices.Equal(r.Source.Terrain.Samples, dunes()) || math.Abs(y-2.475) > 1e-9 || r.Bounds != l.Bounds() {
			t.Errorf("%s has a height of %v, and %v in %v", name, y, r.Source.Terrain.Samples, r.Bounds)
		}
		wantWarnings(t, r)
	}
	r, l := readDunes(t, "eight.png", load.Terrain{Height: 255})
	if y, _ := l.TerrainHeight(3, 2); y != float64(dune(3, 2)>>8) {
		t.Errorf("8 bits give a height of %v", y)
	}
	wantWarnings(t, r, "the heights have only 8 bits, so the ground rises in steps of 1 m; export 16 bits")
	if r, _ := readDunes(t, "wide.raw", load.Terrain{Height: 1, Columns: 9}); r.Source.Terrain.Rows != 3 {
		t.Errorf("there are %d rows", r.Source.Terrain.Rows)
	}
}

func TestHolesAreWhereTheFileSaysAndFlipWithTheHeights(t *testing.T) {
	for _, c := range []struct {
		name, mask, flip string
		first            uint16
		holes            []int
	}{
		{"holed.png", "", "", dune(0, 0), []int{1, 2, 9, 10}},
		{"grey.png", "samples.png", "", dune(0, 0), []int{1, 2, 9, 10}},
		{"little.R16", "cells.png", "", dune(0, 0), []int{10}},
		{"grey.png", "cells.png", "x", dune(8, 0), []int{13}},
		{"grey.png", "cells.png", "Z", dune(0, 8), []int{50}},
		{"grey.png", "cells.png", "xz", dune(8, 8), []int{53}},
	} {
		r, _ := readDunes(t, c.name, load.Terrain{Height: 10, Holes: c.mask, Flip: c.flip})
		want := make([]bool, 64)
		for _, i := range c.holes {
			want[i] = true
		}
		if h := r.Source.Terrain; !slices.Equal(h.Holes, want) || h.Samples[0] != c.first {
			t.Errorf("%+v starts at %d, and has %v", c, h.Samples[0], h.Holes)
		}
	}
}

func TestATerrainFileJoinsAHeightmapAndMeshesAsOptionsDo(t *testing.T) {
	terrain := load.Terrain{File: "grey.png", Height: 20, Cell: 2, Origin: at(-8, -5, 0), Holes: "cells.png"}
	_, byOptions := readDunes(t, "hut.obj", terrain)
	r, l := readDunes(t, "maps/all.toml", load.Terrain{})
	if l.Hash() != byOptions.Hash() || len(l.Triangles()) != 1 || l.Terrain()[0].Cells() != 63 || r.Bounds != l.Bounds() || r.Format != "OBJ and PNG" {
		t.Errorf("the file gives %+v", r)
	}
	if _, l := readDunes(t, "spawn.obj", terrain); len(l.Spawns()) != 1 {
		t.Errorf("a scene with nothing solid gives the spawns %v", l.Spawns())
	}
}

func TestUnclearHeightmapsAreRefusedWithTheFix(t *testing.T) {
	for _, c := range []struct {
		name    string
		terrain load.Terrain
		want    string
	}{
		{"grey.png", load.Terrain{}, "--terrain-height"},
		{"grey.png", load.Terrain{Height: math.NaN()}, "height must be"},
		{"grey.png", load.Terrain{Height: 1, Cell: -1}, "cell must be"},
		{"grey.png", load.Terrain{Height: 1, Cell: 1e6}, "from the origin"},
		{"grey.png", load.Terrain{Height: 1, Flip: "y"}, "x, z or xz"},
		{"grey.png", load.Terrain{Height: 1, File: "rgb.png"}, "only one"},
		{"grey.png", load.Terrain{Height: 1, Holes: "small.png"}, "small.png: it is 4 by 4 pixels"},
		{"grey.png", load.Terrain{Height: 1, Holes: "black.png"}, "every cell is a hole"},
		{"colour.png", load.Terrain{Height: 1}, "in colour"},
		{"cut.png", load.Terrain{Height: 1}, "damaged"},
		{"big.raw", load.Terrain{Height: 1}, "looks big-endian"},
		{"wide.raw", load.Terrain{Height: 1}, "set the terrain's columns"},
		{"wide.raw", load.Terrain{Height: 1, Columns: 5}, "not whole rows"},
		{"floats.raw", load.Terrain{Height: 1}, "9 by 9 of 32 bits"},
		{"hut.obj", load.Terrain{Height: 1}, "no heightmap"},
		{"hut.obj", load.Terrain{Height: 1, File: "hut.obj"}, "not a heightmap"},
		{"flat.toml", load.Terrain{}, "height is missing"},
		{"flat.toml", load.Terrain{Height: 1}, "no other terrain options"},
		{"typo.toml", load.Terrain{}, "typo.toml:2"},
		{"lost.toml", load.Terrain{}, "gone.png"},
		{"self.toml", load.Terrain{}, "not glTF or OBJ"},
	} {
		_, err := load.Level(dunesFiles, c.name, load.Options{Terrain: c.terrain})
		wantError(t, err, c.name, c.want)
	}
	_, err := load.Level(dunesFiles, "grey.png", load.Options{Terrain: load.Terrain{Height: 1}, MaxTriangles: 3})
	wantError(t, err, "the limit of 48 cells")
}

func FuzzTerrain(f *testing.F) {
	for _, name := range slices.Sorted(maps.Keys(dunesFiles)) {
		f.Add(dunesFiles[name].Data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		files := maps.Clone(dunesFiles)
		files["any.raw"], files["any.toml"] = &fstest.MapFile{Data: data}, &fstest.MapFile{Data: data}
		for name, terrain := range map[string]load.Terrain{"any.raw": {Height: 9}, "grey.png": {Height: 9, Holes: "any.raw"}, "any.toml": {}} {
			r, err := load.Level(files, name, load.Options{Terrain: terrain, MaxTriangles: 2000})
			if err == nil {
				_, err = level.Bake(r.Source)
			} else if strings.HasPrefix(err.Error(), name+":") {
				continue
			}
			if err != nil {
				t.Fatal(err)
			}
		}
	})
}
