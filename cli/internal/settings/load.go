package settings

import (
	"errors"
	"maps"
	"reflect"
	"strings"

	"github.com/gaitnet/gait/internal/tools/tomlfile"
)

// Sources is where settings come from. Each overrides those before it.
type Sources struct {
	// File is the name of the file whose content is Data. Empty means that there is none.
	File string
	Data []byte
	// Environment is as [os.Environ] returns it.
	Environment []string
	Flags       Flags
}

// Loaded is the settings in force, and where each came from.
type Loaded struct {
	Settings
	// Warnings name the variables that are no setting's.
	Warnings []string

	file *tomlfile.File
	// overridden gives the variable or the flag that set a key.
	overridden map[string]string
}

// Load applies the sources to the defaults, and checks the result.
func Load(defaults Settings, from Sources) (l *Loaded, err error) {
	l = &Loaded{Settings: defaults, overridden: map[string]string{}}
	l.Room.Options = merged(defaults.Room.Options, nil)
	if l.file, err = tomlfile.Decode(from.File, from.Data, &l.Settings); err != nil {
		return nil, err
	}
	l.resolvePaths(&l.Settings, "", all, from.File)

	variables, warnings := readVariables(from.Environment)
	for _, s := range all {
		if text, ok := variables[s.Variable]; ok && err == nil {
			err = l.override(s, s.Variable, text)
		}
		if texts, ok := from.Flags[s.Key]; ok && err == nil {
			err = l.override(s, "--"+s.Flag, texts...)
		}
	}
	if err == nil {
		l.inherit(from.File)
		err = l.check()
	}
	if err != nil {
		return nil, l.Blame(err)
	}
	l.Warnings = warnings
	return l, nil
}

func (l *Loaded) override(s Setting, source string, texts ...string) error {
	l.overridden[s.Key] = source
	return parse(texts, s.in(&l.Settings), s.Key)
}

// resolvePaths makes the paths that a file gives relative to that file.
func (l *Loaded) resolvePaths(v any, table string, settings []Setting, file string) {
	for _, s := range settings {
		if s.tag.Get("path") == "" || !l.file.Written(tomlfile.Join(table, s.Key)) {
			continue
		}
		switch field := s.in(v).Addr().Interface().(type) {
		case *string:
			*field = tomlfile.Beside(file, *field)
		case *[]string:
			for i, path := range *field {
				(*field)[i] = tomlfile.Beside(file, path)
			}
		}
	}
}

var roomSettings = list(reflect.TypeFor[Room](), "", nil)

// inherit fills in what each named room leaves to the template.
func (l *Loaded) inherit(file string) {
	for name, own := range l.Rooms {
		table, whole := RoomTable(name), l.Room
		l.resolvePaths(&own, table, roomSettings, file)
		if l.file.Written(table+".level") || own.NoNavmesh {
			whole.Navmesh, whole.NavmeshNodes = "", nil
		}
		if l.file.Written(table + ".level") {
			whole.Heightmap = Heightmap{}
		}
		for _, s := range roomSettings {
			if l.file.Written(tomlfile.Join(table, s.Key)) {
				s.in(&whole).Set(s.in(&own))
			}
		}
		whole.Options = merged(l.Room.Options, own.Options)
		l.Rooms[name] = whole
	}
}

// RoomTable returns the key of a named room's table.
func RoomTable(name string) string { return "rooms." + name }

func merged(base, over map[string]string) map[string]string {
	both := map[string]string{}
	maps.Copy(both, base)
	maps.Copy(both, over)
	return both
}

// Given reports whether any source set a key.
func (l *Loaded) Given(key string) bool { return l.overridden[key] != "" || l.file.Written(key) }

// Blame rewords a [tomlfile.KeyError] as one about the flag, the variable or the line that set its key.
func (l *Loaded) Blame(err error) error {
	bad, ok := errors.AsType[*tomlfile.KeyError](err)
	if !ok {
		return err
	}
	key, _, _ := strings.Cut(bad.Key, "[")
	switch source := l.overridden[key]; {
	case source != "":
		return &tomlfile.KeyError{Key: source, Problem: bad.Problem}
	case l.file.Written(bad.Key) || strings.HasPrefix(key, RoomTable("")):
		return l.file.Locate(bad)
	}
	return bad
}
