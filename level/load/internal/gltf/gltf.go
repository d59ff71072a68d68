// Package gltf reads the geometry and animations of glTF 2.0 files.
package gltf

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"regexp"

	"github.com/gaitnet/gait/level/load/internal/scene"
)

// ErrDraco says that geometry is only present in Draco's compressed form.
var ErrDraco = errors.New("the geometry is compressed with Draco, which Gait does not read")

// Config is what reading needs besides the file itself.
type Config struct {
	// ReadFile returns a file by its slash-separated path from the glTF's folder.
	ReadFile     func(path string) ([]byte, error)
	MaxTriangles int
	// NoMeshes and NoAnimations leave those unread, along with their flaws.
	NoMeshes, NoAnimations bool
	// Skins reads the skinned meshes into the scene's Skin.
	Skins bool
}

// workPerTriangle scales the limit on bytes decompressed and values read. Without it, a few
// lines of JSON could demand any amount of either and make no triangle.
const workPerTriangle = 128

type reader struct {
	Config
	doc   *document
	bin   []byte // a GLB's binary chunk
	scene scene.Scene

	buffers   table[bufferJSON, []byte]
	views     table[viewJSON, view]
	accessors table[accessorJSON, *accessor]
	meshes    table[meshJSON, *mesh]
	files     map[string][]byte
	nodes     map[integer]placedNode
	skinned   []skinnedNode

	triangles int64 // placed in the scene so far
	work      int64
	faceless  int // primitives left out because they are points or lines
}

// IsBinary reports whether data starts like a .glb file.
func IsBinary(data []byte) bool { return bytes.HasPrefix(data, []byte("glTF")) }

// Read returns the default scene of a .gltf or .glb file.
func Read(data []byte, config Config) (*scene.Scene, error) {
	r := &reader{Config: config, files: map[string][]byte{}, nodes: map[integer]placedNode{}}
	var err error
	if IsBinary(data) {
		if data, r.bin, err = splitChunks(data); err != nil {
			return nil, err
		}
	}
	if r.doc, err = parseDocument(data); err != nil {
		return nil, err
	}
	if err := checkExtensions(r.doc.ExtensionsRequired); err != nil && (!r.NoMeshes || r.Skins) {
		return nil, fmt.Errorf("extensionsRequired: %w", err)
	}
	r.buffers = newTable("buffers", r.doc.Buffers, r.buildBuffer)
	r.views = newTable("bufferViews", r.doc.BufferViews, r.buildView)
	r.accessors = newTable("accessors", r.doc.Accessors, r.buildAccessor)
	r.meshes = newTable("meshes", r.doc.Meshes, r.buildMesh)
	if err := r.readNodes(); err != nil {
		return nil, err
	}
	if r.Skins {
		if err := r.readSkins(); err != nil {
			return nil, err
		}
	}
	if !r.NoAnimations {
		if err := r.readAnimations(); err != nil {
			return nil, err
		}
	}
	if r.faceless > 0 {
		r.scene.Warnf("primitives left out because they have no faces, such as points and lines: %d", r.faceless)
	}
	return &r.scene, nil
}

func (r *reader) spend(work int64) error {
	r.work += work
	if effort := scene.Effort(r.MaxTriangles); r.work/workPerTriangle > int64(effort) {
		return fmt.Errorf("the file expands to more data than a level of %d triangles needs; export a simpler collision mesh", effort)
	}
	return nil
}

// splitChunks returns the JSON and binary parts of a GLB.
func splitChunks(data []byte) (text, bin []byte, err error) {
	const headerSize, chunkHeaderSize = 12, 8
	le := binary.LittleEndian
	if len(data) < headerSize {
		return nil, nil, fmt.Errorf("byte %d: the file ends inside its header", len(data))
	}
	if version := le.Uint32(data[4:]); version != 2 {
		return nil, nil, fmt.Errorf("byte 4: this is GLB version %d; export it again as glTF 2.0", version)
	}
	size := le.Uint32(data[8:])
	if int64(size) > int64(len(data)) {
		return nil, nil, fmt.Errorf("byte %d: the file is cut short: its header promises %d bytes", len(data), size)
	}
	for at := headerSize; at+chunkHeaderSize <= int(size); {
		length, kind, rest := le.Uint32(data[at:]), string(data[at+4:at+8]), data[at+chunkHeaderSize:size]
		switch {
		case int64(length) > int64(len(rest)):
			return nil, nil, fmt.Errorf("byte %d: a chunk of %d bytes runs past the end of the file", at, length)
		case kind == "JSON" && text == nil:
			text = rest[:length]
		case kind == "BIN\x00" && bin == nil:
			bin = rest[:length]
		}
		at += chunkHeaderSize + int(length)
	}
	if text == nil {
		return nil, nil, fmt.Errorf("byte %d: no JSON chunk follows the header", headerSize)
	}
	// Padding should be spaces, but some exporters use zeros.
	return bytes.Trim(text, "\x00\ufeff"), bin, nil
}

// harmless matches the extensions that cannot move a surface, by the part of the name after the vendor's prefix.
var harmless = regexp.MustCompile(`^[A-Z0-9]+_(` +
	`(materials?|textures?|lights?|image|techniques?|packing|audio|xmp|animation|environment)(_.*)?|` +
	`blend|lod|interactivity|primitive_outline|node_(visibility|selectability|hoverability))$`)

func checkExtensions(required []string) error {
	var unknown error
	for _, name := range required {
		switch name {
		case "KHR_mesh_quantization", "EXT_meshopt_compression", "KHR_meshopt_compression", "EXT_mesh_gpu_instancing":
		case "KHR_draco_mesh_compression":
			return ErrDraco
		default:
			if !harmless.MatchString(name) {
				unknown = cmp.Or(unknown, fmt.Errorf("%.64q may change the geometry, and Gait does not read it; export without it", name))
			}
		}
	}
	return unknown
}
