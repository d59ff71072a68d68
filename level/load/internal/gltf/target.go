package gltf

import (
	"regexp"
	"strconv"
)

// targetJSON is what a channel animates.
type targetJSON struct {
	Node       *integer `json:"node"`
	Path       string   `json:"path"`
	Extensions struct {
		Pointer struct {
			Pointer string `json:"pointer"`
		} `json:"KHR_animation_pointer"`
	} `json:"extensions"`
}

var (
	transformPointer = regexp.MustCompile(`^/nodes/(0|[1-9][0-9]{0,8})/(translation|rotation|scale)$`)
	// lookPointer matches the pointers to what only changes how a scene looks or sounds.
	lookPointer = regexp.MustCompile(`^/(materials|cameras|textures|samplers|images)/|/extras(/|$)`)
	// extensionPointer finds the extension that a pointer leads into.
	extensionPointer = regexp.MustCompile(`/extensions/([^/]+)/`)
)

// resolve returns a target of KHR_animation_pointer as core glTF would write it.
// It reports false for a pointer that has no such form, and that could move geometry.
func (t targetJSON) resolve() (core targetJSON, ok bool) {
	if t.Path != "pointer" {
		return t, true
	}
	pointer := t.Extensions.Pointer.Pointer
	if match := transformPointer.FindStringSubmatch(pointer); match != nil {
		node, _ := strconv.Atoi(match[1]) // it has at most nine digits
		return targetJSON{Node: new(integer(node)), Path: match[2]}, true
	}
	extension := extensionPointer.FindStringSubmatch(pointer)
	return targetJSON{}, lookPointer.MatchString(pointer) || extension != nil && harmless.MatchString(extension[1])
}
