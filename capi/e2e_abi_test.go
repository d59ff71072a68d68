//go:build e2e && cgo

package capi

import (
	"debug/elf"
	"encoding/hex"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gaitnet/gait/internal/sim/world"
	"github.com/gaitnet/gait/internal/tools/bindgen"
	"github.com/gaitnet/gait/internal/tools/bindgentest"
)

var record = flag.Bool("record", false, "add what is new to the baselines; nothing is ever taken out")

// checkBaseline fails if a released fact no longer holds, unless that is excused, or if a new one is not recorded.
func checkBaseline(t *testing.T, file string, facts []string, excused func(fact string) bool) {
	t.Helper()
	content, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	released := lines(string(content))
	for _, fact := range released {
		if fact != "" && !slices.Contains(facts, fact) && (excused == nil || !excused(fact)) {
			t.Errorf("released, and no longer so: %s", fact)
		}
	}
	for _, fact := range facts {
		if slices.Contains(released, fact) {
			continue
		} else if !*record {
			t.Errorf("new, so run with -record to release it: %s", fact)
		}
		content = append(content, fact+"\n"...)
	}
	if *record && !t.Failed() {
		write(t, file, content)
	}
}

var (
	cTypedef   = regexp.MustCompile(`typedef (\w+) (\w+);`)
	cStruct    = regexp.MustCompile(`typedef struct (\w+) \{([^}]*)\}`)
	cMembers   = regexp.MustCompile(`((?:const )?\w+ \*?)([\w, ]+);`)
	cConstant  = regexp.MustCompile(`(GAIT_\w+) =`)
	cParameter = regexp.MustCompile(`([ *])\w+(,|$)`)
)

// headerFacts returns what the header declares, with the sizes, offsets and values that the compiler gives it.
func headerFacts(t *testing.T, dir string) (facts, functions []string) {
	t.Helper()
	source, err := os.ReadFile("gait.h")
	if err != nil {
		t.Fatal(err)
	}
	header := cComment.ReplaceAllString(string(source), "")
	var program strings.Builder
	tell := func(fact, number string) { fmt.Fprintf(&program, "printf(\"%s %%d\\n\", (int)%s);\n", fact, number) }
	for _, s := range cStruct.FindAllStringSubmatch(header, -1) {
		tell(s[1]+" ends at", "sizeof("+s[1]+")")
		for _, members := range cMembers.FindAllStringSubmatch(s[2], -1) {
			for name := range strings.SplitSeq(members[2], ", ") {
				tell(s[1]+" has "+members[1]+name+" at", "offsetof("+s[1]+", "+name+")")
			}
		}
	}
	for _, constant := range cConstant.FindAllStringSubmatch(header, -1) {
		tell(constant[1]+" is", constant[1])
	}
	scratch := t.TempDir()
	write(t, filepath.Join(scratch, "facts.c"), []byte("#include <stddef.h>\n#include <stdio.h>\n#include \"gait.h\"\nint main(void) {\n"+program.String()+"}\n"))
	run(t, scratch, "gcc", "-I"+filepath.Join(dir, "native"), "facts.c", "-o", "facts")
	facts = append(lines(run(t, scratch, "./facts")), cTypedef.FindAllString(header, -1)...)
	for _, f := range cFunction.FindAllStringSubmatch(header, -1) {
		parameters := strings.ReplaceAll(cParameter.ReplaceAllString(f[3], "$1$2"), " ,", ",")
		facts, functions = append(facts, f[1]+f[2]+"("+strings.TrimSpace(parameters)+")"), append(functions, f[2])
	}
	return facts, functions
}

// inOldPadding returns the new fields that lie within a size at which their struct was released.
func inOldPadding(released, facts []string) (hidden []string) {
	number := func(fact string) int {
		n, _ := strconv.Atoi(fact[strings.LastIndex(fact, " ")+1:])
		return n
	}
	for _, fact := range facts {
		name, _, isField := strings.Cut(fact, " has ")
		if isField && !slices.Contains(released, fact) && slices.ContainsFunc(released, func(old string) bool {
			return strings.HasPrefix(old, name+" ends at ") && number(fact) < number(old)
		}) {
			hidden = append(hidden, fact)
		}
	}
	return hidden
}

func TestE2EAFieldMayNotHideInReleasedPadding(t *testing.T) {
	released := []string{"gait_input ends at 40", "gait_input has uint32_t buttons at 32"}
	added := []string{"gait_input has uint32_t early at 36", "gait_input has double late at 40"}
	if got := inOldPadding(released, slices.Concat(released, added)); !slices.Equal(got, added[:1]) {
		t.Errorf("got %q, want %q", got, added[:1])
	}
}

func checkABI(t *testing.T, dir string) {
	facts, functions := headerFacts(t, dir)
	released, err := os.ReadFile("testdata/abi.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, fact := range inOldPadding(lines(string(released)), facts) {
		t.Errorf("an older program leaves these bytes unset: %s", fact)
	}
	checkBaseline(t, "testdata/abi.txt", facts, func(fact string) bool {
		// A struct that is passed with its size may grow, from exactly where it ended.
		name, end, isSize := strings.Cut(fact, " ends at ")
		return isSize && !slices.Contains([]string{"gait_vec3", "gait_quat", "gait_placement", "gait_triangle", "gait_aim", "gait_hit"}, name) &&
			slices.ContainsFunc(facts, func(f string) bool { return strings.HasPrefix(f, name+" has ") && strings.HasSuffix(f, " at "+end) })
	})

	library, err := elf.Open(filepath.Join(dir, "native/libgaitclient.so"))
	if err != nil {
		t.Fatal(err)
	}
	defer library.Close()
	symbols, err := library.DynamicSymbols()
	var exports []string
	for _, symbol := range symbols {
		if strings.HasPrefix(symbol.Name, "gait_") {
			exports = append(exports, symbol.Name)
		}
	}
	slices.Sort(exports)
	slices.Sort(functions)
	if err != nil || !slices.Equal(exports, functions) {
		t.Errorf("the library exports %v, and the header declares %v: %v", exports, functions, err)
	}
}

// checkLayouts compares the binding's facts with the header's, but for the types of fields and how names are spelled.
func checkLayouts(t *testing.T, dir string, inBinding []string) {
	fieldType := regexp.MustCompile(` has .*[ *](\w+) at `)
	plain := func(facts []string) (plain []string) {
		for _, fact := range facts {
			plain = append(plain, strings.ToLower(strings.ReplaceAll(fieldType.ReplaceAllString(fact, " has $1 at "), "_", "")))
		}
		return plain
	}
	facts, _ := headerFacts(t, dir)
	inHeader, inBinding := plain(facts), plain(inBinding)
	for _, fact := range inBinding {
		if !slices.Contains(inHeader, fact) {
			t.Errorf("only in C#: %s", fact)
		}
	}
	for _, fact := range inHeader {
		if strings.Contains(fact, " at ") && !slices.Contains(inBinding, fact) {
			t.Errorf("only in C: %s", fact)
		}
	}
}

func awkward(t *testing.T) *bindgen.Catalog {
	t.Helper()
	game := bindgentest.Game()
	if err := game.Err(); err != nil {
		t.Fatal(err)
	}
	return bindgen.NewCatalog(world.Open((*world.Game)(game)))
}

func writeAwkwardTypes(t *testing.T, dir string) {
	write(t, filepath.Join(dir, "checks/awkward.h"), awkward(t).C())
	write(t, filepath.Join(dir, "checks/AwkwardGame.cs"), awkward(t).CSharp())
}

// wantSample checks the bytes of bindgentest.Sample, as a program has printed them.
func wantSample(t *testing.T, printed string) {
	t.Helper()
	c := awkward(t)
	value, row := c.All[0].Value, c.Game.Rules.Traits[0].Initial
	memory := make([]byte, value.Size())
	value.Store(memory, row, row, 0)
	if got, want := strings.ToLower(strings.TrimSpace(printed)), hex.EncodeToString(memory); got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
}
