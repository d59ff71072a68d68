package bodies

import (
	"encoding/binary"
	"errors"
	"runtime"
	"sync"
	"weak"

	"github.com/gaitnet/gait/internal/sim/rigid"
	"github.com/gaitnet/gait/level"
)

// Node names one of a level's bodies. It is zero for a body that game code made.
type Node struct {
	// Number counts from 1.
	Number uint16 `gait:"0..1024"`
	// Level is the start of the level's hash. For a moment a client may have the last level, or be drawing that one's bodies.
	Level uint32
}

func nodeOf(l *level.Level, index int) Node {
	hash := l.Hash()
	return Node{uint16(index + 1), binary.LittleEndian.Uint32(hash[:])}
}

var errOtherLevel = errors.New("it is a body of another level")

// in returns what a level says of the node, or nil if it is not one of that level's.
func (n Node) in(l *level.Level) *level.Body {
	if index := int(n.Number) - 1; index >= 0 && index < len(l.Bodies()) && n == nodeOf(l, index) {
		return &l.Bodies()[index]
	}
	return nil
}

// nodeShapes holds the shapes that have been built, under their *level.Body's address, for as long as it lives. A hull
// takes too long to build for each room, and each time that a client starts to predict it.
var nodeShapes sync.Map

func nodeShape(b *level.Body) (*rigid.Shape, error) {
	key := weak.Make(b)
	if shape, ok := nodeShapes.Load(key); ok {
		return shape.(*rigid.Shape), nil
	}
	shape, err := rigid.NewShape(rigid.FormOf(b.Shape))
	if err == nil {
		nodeShapes.Store(key, shape)
		runtime.AddCleanup(b, nodeShapes.Delete, any(key))
	}
	return shape, err
}
