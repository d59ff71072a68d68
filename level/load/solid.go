package load

import "github.com/gaitnet/gait/level/load/internal/scene"

// The values of Skipped.Reason.
const (
	skipExcluded    = "excluded"
	skipNotIncluded = "not included"
	skipSkinned     = "skinned"
	skipSpawn       = "spawn"
	skipNavmesh     = "navmesh"
	skipVolume      = "volume"
	skipBody        = "body"
)

// skipReasons returns why each node is not solid, or "" for one that is.
func skipReasons(s *scene.Scene, nodes []placed, opts Options) []string {
	// These three become inherited as the loop goes down the tree.
	included, excluded := matchNodes(s, opts.Solid), matchNodes(s, opts.NotSolid)
	role := make([]string, len(nodes))

	reasons := make([]string, len(nodes))
	triangles := map[string]int{}
	for i, n := range nodes {
		inBody := n.Parent != scene.NoParent && role[n.Parent] == skipBody
		switch {
		case n.body:
			role[i] = skipBody
		case included[i] && !inBody: // asking for it by name overrides its role
		case n.spawn:
			role[i] = skipSpawn
		case isNamed(n.Node, navmeshName):
			role[i] = skipNavmesh
		case isMarked(n.Node, "solid", false, volumeName):
			role[i] = skipVolume
		case n.Parent != scene.NoParent:
			role[i] = role[n.Parent]
		}
		if n.Parent != scene.NoParent {
			included[i] = included[i] || included[n.Parent]
			excluded[i] = excluded[i] || excluded[n.Parent]
		}
		switch {
		case excluded[i]:
			reasons[i] = skipExcluded
		case len(opts.Solid) > 0 && !included[i] && role[i] != skipBody:
			reasons[i] = skipNotIncluded
		case n.Skinned:
			reasons[i] = skipSkinned
		default:
			reasons[i] = role[i]
		}
		triangles[reasons[i]] += n.Triangles()
	}
	if triangles[""] == 0 && triangles[skipNavmesh] > 0 && opts.Terrain.File == "" {
		s.Warnf("the navmesh is solid, because nothing else is")
		for i := range reasons {
			if reasons[i] == skipNavmesh {
				reasons[i] = ""
			}
		}
	}
	return reasons
}
