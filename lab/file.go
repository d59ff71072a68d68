package lab

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"unicode/utf16"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/gaitnet/gait/geom"
)

// ReadScenario reads a scenario file. An error names the line and the key.
func ReadScenario(path string) (Scenario, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return Scenario{}, err
	}
	s, line, err := parseScenario(asUTF8(data))
	switch {
	case err != nil && line > 0:
		return Scenario{}, fmt.Errorf("%s:%d: %w", path, line, err)
	case err != nil:
		return Scenario{}, fmt.Errorf("%s: %w", path, err)
	}
	// Backslashes come from Windows, and a scenario should run anywhere.
	s.Level = filepath.FromSlash(strings.ReplaceAll(s.Level, `\`, "/"))
	if s.Level != "" && !filepath.IsAbs(s.Level) {
		s.Level = filepath.Join(filepath.Dir(path), s.Level)
	}
	return s, nil
}

func parseScenario(data []byte) (s Scenario, line int, err error) {
	var table map[string]any
	if err := toml.Unmarshal(data, &table); err != nil {
		if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ = syntax.Position()
		}
		return s, line, errors.New(strings.TrimPrefix(err.Error(), "toml: "))
	}
	d := decoder{written: map[string]bool{}}
	if err = d.decode(table, reflect.ValueOf(&s).Elem(), ""); err == nil {
		err = s.check(func(key string) bool { return d.written[key] })
	}
	if err == nil && s.Move != nil {
		if d.written["move.max_slope"] {
			s.Move.MaxSlope = geom.Radians(s.Move.MaxSlope)
		}
		err = asMoveKey(s.Move.Validate())
	}
	if bad, ok := errors.AsType[*keyError](err); ok {
		line = lineOf(data, bad.key)
	}
	return s, line, err
}

// asMoveKey rewords an error about a field of move.Params as one about its key.
func asMoveKey(err error) error {
	if err == nil {
		return nil
	}
	field, problem, _ := strings.Cut(strings.TrimPrefix(err.Error(), "move: "), " ")
	return &keyError{"move." + snakeCase(field), problem}
}

// asUTF8 undoes what Windows editors do to a text file's encoding.
func asUTF8(data []byte) []byte {
	for _, order := range []binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
		if len(data) >= 2 && order.Uint16(data) == 0xFEFF {
			units := make([]uint16, len(data)/2)
			for i := range units {
				units[i] = order.Uint16(data[2*i:])
			}
			data = []byte(string(utf16.Decode(units)))
		}
	}
	return bytes.TrimPrefix(data, []byte("\uFEFF"))
}

// lineOf returns the line of a key or, failing that, of what encloses it; or 0.
func lineOf(data []byte, key string) (line int) {
	var p unstable.Parser
	p.Reset(data)
	table, longest, seen := "", 0, map[string]int{}
	for p.NextExpression() {
		e, path, at := p.Expression(), "", 0
		if e.Kind == unstable.KeyValue {
			path = table
		}
		for parts := e.Key(); parts.Next(); {
			path, at = join(path, string(parts.Node().Data)), p.Shape(parts.Node().Raw).Start.Line
		}
		if e.Kind == unstable.ArrayTable {
			seen[path]++
			path = element(path, seen[path]-1)
		}
		if e.Kind != unstable.KeyValue {
			table = path
		}
		if within(path, key) {
			return at
		}
		if within(key, path) && len(path) > longest {
			line, longest = at, len(path)
		}
	}
	return line
}

func within(inner, outer string) bool {
	rest, ok := strings.CutPrefix(inner, outer)
	return ok && (rest == "" || rest[0] == '.' || rest[0] == '[')
}
