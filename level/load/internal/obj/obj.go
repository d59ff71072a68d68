// Package obj reads the geometry of Wavefront OBJ files.
package obj

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/level/load/internal/scene"
)

// face waits for the end of the file, as it may use vertices that come later.
type face struct {
	line, node int32
	end        int32 // of its corners in reader.corners
}

// warning is a kind of flaw that gets one warning, however often it occurs.
type warning struct {
	kind, example string
	line, count   int
}

type reader struct {
	scene        scene.Scene
	maxTriangles int
	triangles    int

	line     int
	vertices []geom.Vec3
	corners  []int32
	faces    []face
	warnings []warning

	object int            // the node of the latest o, which holds the groups after it
	node   int            // the node that new faces join
	groups map[string]int // the object's groups, which can be taken up again
}

// Read returns a node for each object in text, with a child for each group.
func Read(text string, maxTriangles int) (*scene.Scene, error) {
	r := &reader{scene: scene.Scene{Flat: true}, maxTriangles: maxTriangles, line: 1}
	vertices, faces := strings.Count(text, "\nv ")+1, min(strings.Count(text, "\nf "), maxTriangles) // a guess, to save growing
	r.vertices, r.faces, r.corners = make([]geom.Vec3, 0, vertices), make([]face, 0, faces), make([]int32, 0, 3*faces)
	r.startObject(nil)
	for line, words := range statements(text) {
		r.line = line
		if err := r.statement(strings.ToLower(words[0]), words[1:]); err != nil {
			return nil, fmt.Errorf("line %d: %w", line, err)
		}
	}
	if err := r.buildFaces(); err != nil {
		return nil, fmt.Errorf("line %d: %w", r.line, err)
	}
	for _, o := range r.warnings {
		place := fmt.Sprintf("line %d", o.line)
		if o.count > 1 {
			place += fmt.Sprintf(" and %d more", o.count-1)
		}
		r.scene.Warnf("%s: %s%s", place, o.kind, o.example)
	}
	return &r.scene, nil
}

func (r *reader) statement(keyword string, args []string) error {
	switch keyword {
	case "v":
		return r.vertex(args)
	case "f", "fo":
		return r.face(args)
	case "o":
		r.startObject(args)
	case "g":
		r.startGroup(args)
	case "surf":
		r.note("a free-form surface was left out; export it as polygons", "")
	case "vt", "vn", "vp", "vc", "p", "l", "s", "mg", "usemtl", "mtllib", "usemap", "maplib",
		"bevel", "c_interp", "d_interp", "lod", "shadow_obj", "trace_obj", "ctech", "stech",
		"cstype", "deg", "bmat", "step", "curv", "curv2", "parm", "trim", "hole", "scrv", "sp", "end", "con":
		// None of these makes a solid face.
	default:
		r.note("an unknown statement was left out", keyword)
	}
	return nil
}

func (r *reader) note(kind, example string) {
	if i := slices.IndexFunc(r.warnings, func(o warning) bool { return o.kind == kind }); i >= 0 {
		r.warnings[i].count++
		return
	}
	if example != "" {
		example = fmt.Sprintf(": %.24q", example)
	}
	r.warnings = append(r.warnings, warning{kind: kind, example: example, line: r.line, count: 1})
}

func (r *reader) addNode(name string, parent int) int {
	r.scene.Nodes = append(r.scene.Nodes, scene.Node{
		Name: strings.Clone(name), Place: fmt.Sprintf("line %d", r.line), Parent: parent, Local: scene.Identity(),
	})
	return len(r.scene.Nodes) - 1
}

func (r *reader) startObject(words []string) {
	r.object = r.addNode(strings.Join(words, " "), scene.NoParent)
	r.node, r.groups = r.object, map[string]int{}
}

func (r *reader) startGroup(words []string) {
	name := strings.Join(words, " ")
	if name == "" || name == r.scene.Nodes[r.object].Name {
		r.node = r.object
		return
	}
	node, ok := r.groups[name]
	if !ok {
		node = r.addNode(name, r.object)
		r.groups[name] = node
		if len(words) > 1 { // the standard reads this as several groups, but most tools mean one name with spaces
			r.scene.Nodes[node].Aliases = slices.Clone(words)
		}
	}
	r.node = node
}

// vertex reads x, y and z. A weight or a colour may follow, and moves nothing.
func (r *reader) vertex(args []string) error {
	if len(args) < 3 {
		return fmt.Errorf("a vertex needs 3 numbers, and this has %d", len(args))
	}
	var xyz [3]float64
	for i, word := range args {
		v, err := r.number(word)
		if i < 3 {
			if err != nil || !geom.Finite(v) {
				return fmt.Errorf("%.24q is not a finite number", word)
			}
			xyz[i] = v
		} else if word == "v" || word == "f" {
			// Losing a vertex would shift every index after it.
			return fmt.Errorf("a line break is missing before %q", word)
		}
	}
	p := geom.Vec3{X: xyz[0], Y: xyz[1], Z: xyz[2]}
	r.vertices = append(r.vertices, p)
	if node := &r.scene.Nodes[r.node]; len(node.Points) < maxPoints {
		node.Points = append(node.Points, p)
	}
	return nil
}

// maxPoints is plenty to locate a marker made of loose vertices or edges.
const maxPoints = 256

func (r *reader) number(word string) (float64, error) {
	if strings.Contains(word, ",") {
		if strings.HasSuffix(word, ",") {
			word = word[:len(word)-1]
		} else {
			r.note("a comma was read as a decimal point", word)
			word = strings.Replace(word, ",", ".", 1)
		}
	}
	return strconv.ParseFloat(word, 64)
}

func (r *reader) face(args []string) error {
	if len(args) < 3 {
		r.note("a face with fewer than 3 corners was left out", "")
		return nil
	}
	r.triangles += len(args) - 2
	if r.triangles > r.maxTriangles {
		return scene.TooManyTriangles(r.maxTriangles)
	}
	for _, word := range args {
		position, _, _ := strings.Cut(word, "/")
		index, err := strconv.Atoi(position)
		switch {
		case err != nil:
			return fmt.Errorf("%.24q is not a vertex number", word)
		case index > math.MaxInt32-1:
			return fmt.Errorf("a face uses vertex %d, but no file has that many", index)
		case index == 0:
			return errors.New("a face uses vertex 0, but OBJ counts from 1")
		case index < -len(r.vertices):
			return fmt.Errorf("a face uses vertex %d, but only %d come before it", index, len(r.vertices))
		case index < 0:
			index += len(r.vertices) + 1
		}
		r.corners = append(r.corners, int32(index-1))
	}
	r.faces = append(r.faces, face{line: int32(r.line), node: int32(r.node), end: int32(len(r.corners))})
	return nil
}

func (r *reader) buildFaces() error {
	var polygon []geom.Vec3
	earClipper := earClipper{budget: int64(scene.Effort(r.maxTriangles)) * testsPerTriangle}
	meshes := r.emptyMeshes()
	start := int32(0)
	for _, f := range r.faces {
		indices := r.corners[start:f.end]
		r.line, polygon, start = int(f.line), polygon[:0], f.end
		for _, index := range indices {
			if int(index) >= len(r.vertices) {
				return fmt.Errorf("a face uses vertex %d, but the file has only %d", index+1, len(r.vertices))
			}
			polygon = append(polygon, r.vertices[index])
		}
		var err error
		meshes[f.node], err = earClipper.triangulate(meshes[f.node], polygon, indices)
		if errors.Is(err, errTangled) {
			r.note("a face crosses itself, so its triangles are a guess", "")
		} else if err != nil {
			return err
		}
	}
	vertices := r.vertices
	for node, mesh := range meshes {
		r.scene.Nodes[node].Mesh = scene.Mesh{Len: len(mesh), At: func(i int) level.Triangle {
			return level.Triangle{vertices[mesh[i][0]], vertices[mesh[i][1]], vertices[mesh[i][2]]}
		}}
	}
	return nil
}

// emptyMeshes returns a list for each node, with room for its triangles.
func (r *reader) emptyMeshes() [][][3]int32 {
	counts, start := make([]int32, len(r.scene.Nodes)), int32(0)
	for _, f := range r.faces {
		counts[f.node] += f.end - start - 2
		start = f.end
	}
	meshes := make([][][3]int32, len(counts))
	for node, count := range counts {
		meshes[node] = make([][3]int32, 0, count)
	}
	return meshes
}
