package gltf

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"unicode/utf8"
)

// document is the top of a file's JSON. The entries of its lists are decoded
// when they are used, so an error can name the entry, and a flaw in one that
// no geometry needs does no harm.
type document struct {
	Asset struct {
		Version    string `json:"version"`
		MinVersion string `json:"minVersion"`
	} `json:"asset"`
	ExtensionsRequired []string `json:"extensionsRequired"`

	Scene       integer           `json:"scene"`
	Scenes      []json.RawMessage `json:"scenes"`
	Nodes       []json.RawMessage `json:"nodes"`
	Animations  []json.RawMessage `json:"animations"`
	Meshes      []json.RawMessage `json:"meshes"`
	Skins       []json.RawMessage `json:"skins"`
	Accessors   []json.RawMessage `json:"accessors"`
	BufferViews []json.RawMessage `json:"bufferViews"`
	Buffers     []json.RawMessage `json:"buffers"`
}

// integer is an index, a count or a size. glTF lets it be written as 3.0 or 3e0.
type integer int

// UnmarshalJSON accepts any whole number from 0 to 2³¹-1.
func (n *integer) UnmarshalJSON(text []byte) error {
	if string(text) == "null" {
		return nil
	}
	v, err := strconv.ParseFloat(string(text), 64)
	if err != nil || v < 0 || v > math.MaxInt32 || v != math.Trunc(v) {
		return &json.UnmarshalTypeError{Value: fmt.Sprintf("%.24s", text), Type: reflect.TypeFor[integer]()}
	}
	*n = integer(v)
	return nil
}

func parseDocument(text []byte) (*document, error) {
	var doc document
	err := json.Unmarshal(text, &doc)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		before := text[:min(int(syntax.Offset), len(text))]
		line := 1 + bytes.Count(before, []byte("\n"))
		column := utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:])
		return nil, fmt.Errorf("line %d, column %d: bad JSON: %w", line, max(column, 1), err)
	}
	// The version goes first, because glTF 1.0 has objects where 2.0 has lists.
	version := doc.Asset.Version
	switch {
	case version != "" && version[0] != '2':
		return nil, fmt.Errorf("asset.version: this is glTF %.12s; export it again as glTF 2.0", version)
	case err != nil:
		return nil, explainType[document](text, err)
	case version == "":
		return nil, errors.New("asset.version: missing, so this JSON is not glTF")
	case doc.Asset.MinVersion != "" && doc.Asset.MinVersion != "2.0":
		return nil, fmt.Errorf("asset.minVersion: the file needs glTF %.12s; export it again as glTF 2.0", doc.Asset.MinVersion)
	}
	return &doc, nil
}

// table is one of the document's lists. It decodes an entry into a J and builds a T from that, once, on first use.
type table[J, T any] struct {
	name    string
	entries []json.RawMessage
	build   func(index int, entry *J) (T, error)
	built   map[integer]T
}

func newTable[J, T any](name string, entries []json.RawMessage, build func(int, *J) (T, error)) table[J, T] {
	return table[J, T]{name: name, entries: entries, build: build, built: map[integer]T{}}
}

func (t table[J, T]) get(i integer) (T, error) {
	v, ok := t.built[i]
	if ok {
		return v, nil
	}
	entry, err := decodeEntry[J](t.name, t.entries, i)
	if err != nil {
		return v, err
	}
	if v, err = t.build(int(i), entry); err != nil {
		return v, fmt.Errorf("%s[%d]: %w", t.name, i, err)
	}
	t.built[i] = v
	return v, nil
}

func decodeEntry[J any](list string, entries []json.RawMessage, i integer) (*J, error) {
	if int(i) >= len(entries) {
		return nil, fmt.Errorf("%s[%d] does not exist: the file has %d", list, i, len(entries))
	}
	entry := new(J)
	if err := json.Unmarshal(entries[i], entry); err != nil {
		return nil, fmt.Errorf("%s[%d]: %w", list, i, explainType[J](entries[i], err))
	}
	return entry, nil
}
