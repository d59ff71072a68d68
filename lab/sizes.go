package lab

import (
	"fmt"
	"strings"
)

// sizes are where the classes of corrections begin. A name is a key of Expect.CorrectionsOver.
var sizes = [...]struct {
	name   string
	metres float64
}{{"0", 0}, {"1cm", 0.01}, {"3cm", 0.03}, {"10cm", 0.1}, {"30cm", 0.3}, {"1m", 1}}

// SizeClass counts the corrections that were over some metres, and no larger than the next class's. The first has those of 0 too.
type SizeClass struct {
	Over  float64 `json:"over"`
	Count int     `json:"count"`
}

type sizeCounts [len(sizes)]int

func (s *sizeCounts) add(metres float64) {
	class := len(sizes) - 1
	for class > 0 && metres <= sizes[class].metres {
		class--
	}
	s[class]++
}

func (s *sizeCounts) classes() (all []SizeClass) {
	for i, count := range s {
		all = append(all, SizeClass{sizes[i].metres, count})
	}
	return all
}

// sizeName describes a class, as in "to 3cm".
func sizeName(class int) string {
	if class == len(sizes)-1 {
		return "over " + sizes[class].name
	}
	return "to " + sizes[class+1].name
}

func sizesText(classes []SizeClass) string {
	var parts []string
	for i, c := range classes {
		parts = append(parts, fmt.Sprint(sizeName(i), ": ", c.Count))
	}
	return strings.Join(parts, ", ")
}

// sizeKeys returns the keys of Expect.CorrectionsOver.
func sizeKeys() (keys []string) {
	for _, s := range sizes[1:] {
		keys = append(keys, s.name)
	}
	return keys
}

func total(classes []SizeClass) (count int) {
	for _, c := range classes {
		count += c.Count
	}
	return count
}
