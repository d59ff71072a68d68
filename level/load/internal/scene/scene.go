// Package scene is what every level format is read into: a tree of named
// nodes, in the file's own units and axes.
package scene

import (
	"fmt"

	"github.com/gaitnet/gait/geom"
	"github.com/gaitnet/gait/level"
)

// NoParent is the Parent of a root node.
const NoParent = -1

// Scene is the content of one file.
type Scene struct {
	// Nodes lists every parent before its children.
	Nodes []Node
	// Flat says that the format has no transforms, so only a node's geometry
	// tells where it is.
	Flat       bool
	Animations []*Animation
	// Skin is the triangles of the skinned meshes, if they were asked for.
	Skin     []SkinnedTriangle
	Warnings []string
}

// Node is a named place, with or without geometry.
type Node struct {
	Name    string
	Aliases []string // other names that select it
	Place   string   // where the file defines it, such as "nodes[3]" or "line 12"
	Parent  int
	Local   Affine // from the node's space to its parent's

	// Mesh is in the node's space, and may be shared with other nodes.
	Mesh Mesh
	// Instances, if there are any, each place one copy of Mesh in the node's space.
	Instances []Affine
	// Points locate a node of a flat scene that has no faces.
	Points  []geom.Vec3
	Skinned bool
	// Extras is a JSON object, or empty.
	Extras string
	// Clips holds one for each animation that has a track for the node.
	Clips []*Clip
}

// Mesh is a list of triangles that are made as they are asked for, since a file holds them far more compactly.
type Mesh struct {
	Len int
	At  func(i int) level.Triangle
}

// MeshOf returns a mesh of triangles that are already made.
func MeshOf(triangles []level.Triangle) Mesh {
	return Mesh{len(triangles), func(i int) level.Triangle { return triangles[i] }}
}

// Triangles counts the node's triangles over all its instances.
func (n *Node) Triangles() int { return n.Mesh.Len * max(1, len(n.Instances)) }

// Label names the node for people.
func (n *Node) Label() string {
	if n.Name == "" {
		return n.Place
	}
	return n.Name
}

// Warnf records something that was read in a way the user may not expect.
func (s *Scene) Warnf(format string, args ...any) {
	s.Warnings = append(s.Warnings, fmt.Sprintf(format, args...))
}

// Effort scales the limits on work that a small file can demand. Larger levels than this are plain ones.
func Effort(maxTriangles int) int { return min(maxTriangles, 1<<22) }

// TooManyTriangles is the error for a file that passes the caller's limit.
func TooManyTriangles(limit int) error {
	return fmt.Errorf("the level has more than %d triangles; export a simpler collision mesh", limit)
}
