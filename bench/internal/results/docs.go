//go:build linux

package results

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

const (
	beginMark = "<!-- go run ./bench writes from here -->\n"
	endMark   = "<!-- to here -->\n"
	plotName  = "benchmark.svg"
)

// WriteInto replaces the marked section of a page, and writes the plot beside it.
func (rs Runs) WriteInto(page string) error {
	text, err := os.ReadFile(page)
	if err != nil {
		return err
	}
	before, rest, _ := strings.Cut(string(text), beginMark)
	_, after, found := strings.Cut(rest, endMark)
	if !found {
		return fmt.Errorf("%s needs the lines %q and %q", page, beginMark, endMark)
	}
	if err := os.WriteFile(filepath.Join(filepath.Dir(page), plotName), []byte(rs.SVG()), 0o644); err != nil {
		return err
	}
	return os.WriteFile(page, []byte(before+beginMark+"\n"+rs.Markdown(plotName)+"\n"+endMark+after), 0o644)
}
