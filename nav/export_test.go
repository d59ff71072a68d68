package nav

// LimitCache bounds a mesh's tiles in memory, in bytes.
func (m *Mesh) LimitCache(bytes int) { m.tiles.limit = bytes }

// Cached returns the count and the size of those.
func (m *Mesh) Cached() (tiles, bytes int) { return len(m.tiles.entries), m.tiles.bytes }
