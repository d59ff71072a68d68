package load

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/gaitnet/gait/level"
	"github.com/gaitnet/gait/level/load/internal/scene"
)

// The node names that have a meaning by default, matched after words has split them.
var (
	navmeshName = regexp.MustCompile(`^nav ?mesh( |$)`)
	spawnName   = regexp.MustCompile(`^((player ?)?(re)?spawn( ?point)?|player ?start|info player)( |$)`)
	folderName  = regexp.MustCompile(`spawn points( |$)`)
	// These words may also come last, which leaves the first word free for Marker.Is.
	volumeName = regexp.MustCompile(`^(trigger|volume)( |$)| (trigger|volume)( \d+)*$`)
	drivenName = regexp.MustCompile(`^driven( |$)| driven( \d+)*$`)
	bodyName   = regexp.MustCompile(`^rigid ?body( |$)| rigid ?body( \d+)*$`)
)

// words makes "player start 2" of PlayerStart2, player_start.2 and the like.
func words(name string) string {
	var b strings.Builder
	previous := ' '
	for _, r := range name {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			r = ' '
		}
		if unicode.IsLower(previous) && unicode.IsUpper(r) || unicode.IsLetter(previous) && unicode.IsDigit(r) {
			b.WriteByte(' ')
		}
		b.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.Join(strings.Fields(b.String()), " ")
}

func anyName(n *scene.Node, matches func(string) bool) bool {
	return n.Name != "" && matches(n.Name) || slices.ContainsFunc(n.Aliases, matches)
}

func isNamed(n *scene.Node, usual *regexp.Regexp) bool {
	return anyName(n, func(name string) bool { return usual.MatchString(words(name)) })
}

// isMarked reports whether a node's extras have the given value under key or, if they lack
// the key, whether its name matches usual.
func isMarked(n *scene.Node, key string, value bool, usual *regexp.Regexp) bool {
	if says, ok := (level.Marker{Extras: n.Extras}).Bool(key); ok {
		return says == value
	}
	return isNamed(n, usual)
}

// cutName shortens a name to size bytes, between characters.
func cutName(name string, size int) string {
	if len(name) <= size {
		return name
	}
	return strings.ToValidUTF8(name[:size], "")
}

// uniqueNames gives out names that fit a level, each only once.
type uniqueNames map[string]bool

// take returns a name, with a number after it if it is taken. An empty name stays empty.
func (taken uniqueNames) take(wanted string) string {
	name := cutName(wanted, level.MaxName)
	for count := 2; name != "" && taken[name]; count++ {
		name = fmt.Sprintf("%s.%d", cutName(wanted, level.MaxName-5), count)
	}
	taken[name] = true
	return name
}

// matchNodes reports, for each node, whether any of patterns matches it. It
// warns of a pattern that matches nothing, which is likely a typing mistake.
func matchNodes(s *scene.Scene, patterns []string) []bool {
	matched := make([]bool, len(s.Nodes))
	for _, pattern := range patterns {
		matches, found := matcher(pattern), false
		for i := range s.Nodes {
			if anyName(&s.Nodes[i], matches) {
				matched[i], found = true, true
			}
		}
		if !found {
			s.Warnf("no node is named %q", pattern)
		}
	}
	return matched
}

// matcher returns a test for whether a name fits a pattern. It does not use
// path.Match, because slashes and brackets are ordinary characters in a node's name.
func matcher(pattern string) func(name string) bool {
	body := strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(strings.ToLower(pattern)))
	compiled, err := regexp.Compile(`(?s)^` + body + `$`) // It fails only for a pattern of megabytes.
	return func(name string) bool { return err == nil && compiled.MatchString(strings.ToLower(name)) }
}
