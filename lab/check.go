package lab

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/gaitnet/gait/geom"
)

// keyError is a fault in one key of a scenario, such as player[1].fps.
type keyError struct{ key, problem string }

func (e *keyError) Error() string { return e.key + " " + e.problem }

func badKey(key, format string, args ...any) error {
	return &keyError{key, fmt.Sprintf(format, args...)}
}

// keyed is a field of a struct under its name in a file.
type keyed struct {
	key string
	reflect.StructField
}

func keysOf(t reflect.Type) (keys []keyed) {
	for _, f := range reflect.VisibleFields(t) {
		if key := cmp.Or(f.Tag.Get("toml"), snakeCase(f.Name)); !f.Anonymous && key != "-" {
			keys = append(keys, keyed{key, f})
		}
	}
	return keys
}

func snakeCase(name string) string {
	var b strings.Builder
	for i, r := range name {
		if i > 0 && unicode.IsUpper(r) && unicode.IsLower(rune(name[i-1])) {
			b.WriteByte('_')
		}
		b.WriteRune(unicode.ToLower(r))
	}
	return b.String()
}

func join(path, key string) string { return strings.TrimPrefix(path+"."+key, ".") }

func element(path string, i int) string { return path + "[" + strconv.Itoa(i) + "]" }

// check finds the first fault in a scenario. A zero is a default, unless
// written says that the file spells it out.
func (s *Scenario) check(written func(key string) bool) error {
	if err := checkTags(reflect.ValueOf(*s), "", "", written); err != nil {
		return err
	}
	switch {
	case s.Seconds == 0:
		return badKey("seconds", "is required")
	case s.Room.SnapshotHz > cmp.Or(s.Room.TickHz, defaultTickHz):
		return badKey("room.snapshot_hz", "is %d, but cannot be above the tick rate", s.Room.SnapshotHz)
	}
	players := 0
	for i, p := range s.Players {
		if players += max(p.Count, 1); p.Thin && p.Authority == "owner" {
			return badKey(join(element("player", i), "thin"), `cannot go with the authority "owner": a thin client sends no poses`)
		}
	}
	if players > maxPlayers {
		return badKey("player", "adds up to %d players, but %d is the most", players, maxPlayers)
	}
	for i, a := range s.At {
		if err := a.check(element("at", i), players, written); err != nil {
			return err
		}
	}
	return nil
}

// actionKeys lists the keys that each action takes, with a ! on those it needs.
var actionKeys = map[string]string{
	"move":      "player dir run crouch",
	"face":      "player yaw pitch",
	"jump":      "player hold",
	"teleport":  "player to! yaw",
	"move_to":   "player to! run closest",
	"controls":  "player name! payload",
	"impulse":   "player dir distance speed ahead",
	"launch":    "player velocity ahead",
	"speed":     "player factor! ahead",
	"drive":     "name! progress!",
	"outage":    "player seconds! way",
	"freeze":    "player seconds!",
	"stall":     "seconds!",
	"fps":       "player fps!",
	"link":      "player rtt jitter loss duplicate reliable bandwidth",
	"warp":      "player by!",
	"command":   "player name! payload target",
	"reconnect": "player after",
	"leave":     "player",
}

func (a Action) check(path string, players int, written func(string) bool) error {
	if a.Do == "" {
		return badKey(join(path, "do"), "is required")
	}
	takes := strings.Fields("time do " + actionKeys[a.Do])
	for _, k := range keysOf(reflect.TypeOf(a)) {
		key := join(path, k.key)
		given := written(key) || !reflect.ValueOf(a).FieldByIndex(k.Index).IsZero()
		switch needed := slices.Contains(takes, k.key+"!"); {
		case needed && !given:
			return badKey(key, "is required by %q", a.Do)
		case given && !needed && !slices.Contains(takes, k.key):
			return badKey(key, "does not apply to %q, which takes: %s", a.Do, strings.ReplaceAll(actionKeys[a.Do], "!", ""))
		}
	}
	if slices.Contains(takes, "player") && a.Player >= players {
		return badKey(join(path, "player"), "is %d, but the scenario has %d players, numbered from 0", a.Player, players)
	}
	return nil
}

// checkTags holds every value under v to its field's range or oneof tag.
func checkTags(v reflect.Value, path string, tag reflect.StructTag, written func(string) bool) error {
	switch v.Kind() {
	case reflect.Pointer:
		if !v.IsNil() {
			return checkTags(v.Elem(), path, tag, written)
		}
	case reflect.Slice:
		for i := range v.Len() {
			if err := checkTags(v.Index(i), element(path, i), tag, written); err != nil {
				return err
			}
		}
	case reflect.Struct:
		for _, k := range keysOf(v.Type()) {
			if err := checkTags(v.FieldByIndex(k.Index), join(path, k.key), k.Tag, written); err != nil {
				return err
			}
		}
	default:
		if !v.IsZero() || written(path) {
			return checkValue(v, path, tag)
		}
	}
	return nil
}

func checkValue(v reflect.Value, path string, tag reflect.StructTag) error {
	if options := strings.Fields(tag.Get("oneof")); len(options) > 0 && !slices.Contains(options, v.String()) {
		return badKey(path, "is %q, but must be one of: %s", v.String(), strings.Join(options, ", "))
	}
	if !v.CanFloat() && !v.CanInt() {
		return nil
	}
	x := v.Convert(reflect.TypeFor[float64]()).Float()
	if !geom.Finite(x) {
		return badKey(path, "is %g, but must be finite", x)
	}
	from, to, ranged := strings.Cut(tag.Get("range"), "..")
	lo, _ := strconv.ParseFloat(from, 64)
	hi, _ := strconv.ParseFloat(to, 64)
	switch {
	case !ranged || x >= lo && x <= hi:
		return nil
	case lo == hi:
		return badKey(path, "is %g, but only %s is supported", x, from)
	}
	return badKey(path, "is %g, but must be from %s to %s", x, from, to)
}
