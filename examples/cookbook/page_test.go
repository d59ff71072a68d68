package cookbook_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gaitnet/gait/internal/tools/manual"
	. "github.com/gaitnet/gait/internal/tools/playtest"
)

func TestThePageHasEachRecipeWholeInAtMost25Lines(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile("../../docs/cookbook.md")
	Must(t, err)
	var blocks []string
	for _, block := range manual.Parse("docs/cookbook.md", string(page)).Blocks {
		blocks = append(blocks, strings.TrimSpace(block.Text))
	}
	files, err := filepath.Glob("*.go")
	Must(t, err)
	files = slices.DeleteFunc(files, func(name string) bool { return name == "doc.go" || strings.HasSuffix(name, "_test.go") })
	if len(files) != 7 || len(blocks) != len(files) {
		t.Errorf("the page has %d blocks for %v", len(blocks), files)
	}
	for _, name := range files {
		source, err := os.ReadFile(name)
		Must(t, err)
		_, recipe, _ := strings.Cut(strings.TrimSpace(string(source)), "\n)\n\n") // all that follows the imports
		if !slices.Contains(blocks, recipe) {
			t.Errorf("no block of the page is the code of %s", name)
		}
		if lines := 1 + strings.Count(recipe, "\n"); lines > 25 {
			t.Errorf("%s has %d lines", name, lines)
		}
	}
}
