package settings

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/gaitnet/gait/room"
)

const page = "../../../docs/settings.md"

var update = flag.Bool("update", false, "rewrite the reference in docs/settings.md")

func readPage(t testing.TB) string {
	t.Helper()
	text, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

// example returns the page's settings file.
func example(t testing.TB) string {
	t.Helper()
	_, rest, _ := strings.Cut(readPage(t), "```toml\n")
	file, _, _ := strings.Cut(rest, "```")
	return file
}

func reference() string {
	const head = "| Key | Variable | Flag | Default | Meaning |\n|---|---|---|---|---|\n"
	var b strings.Builder
	b.WriteString(head)
	defaults, table := Defaults(room.Config{}), ""
	for _, s := range all {
		in, key := s.split()
		if in != table {
			table = in
			fmt.Fprintf(&b, "\n### [%s]\n\n%s", table, head)
		}
		option, usual, meaning := "none", "`"+literal(s.in(&defaults))+"`", strings.ReplaceAll(s.tag.Get("help"), "*", "")
		if s.Flag != "" {
			option = "`--" + s.Flag + "`"
		}
		if from, to, ok := strings.Cut(s.tag.Get("range"), ".."); ok {
			meaning += fmt.Sprintf(" (%s to %s)", from, to)
		}
		fmt.Fprintf(&b, "| `%s` | `%s` | %s | %s | %s |\n", key, s.Variable, option, usual, meaning)
	}
	return b.String()
}

func TestTheReferenceHasEverySettingAndDefault(t *testing.T) {
	const heading = "\n## Reference\n\n"
	prose, got, _ := strings.Cut(readPage(t), heading)
	if *update {
		if err := os.WriteFile(page, []byte(prose+heading+reference()), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if got != reference() {
		t.Error("docs/settings.md is out of date: run go test ./cli/internal/settings -update")
	}
}
