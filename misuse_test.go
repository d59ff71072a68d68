package gait_test

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestMisuseDoesNotCompile(t *testing.T) {
	source, err := os.ReadFile("testdata/misuse/misuse.go")
	if err != nil {
		t.Fatal(err)
	}
	// With -e the compiler reports every error, not the first ten.
	output, _ := exec.CommandContext(t.Context(), "go", "build", "-gcflags=-e", "./testdata/misuse").CombinedOutput()
	for i, line := range strings.Split(string(source), "\n") {
		wrong := strings.HasSuffix(strings.TrimSpace(line), "// wrong")
		if refused := strings.Contains(string(output), fmt.Sprintf("misuse.go:%d:", i+1)); refused != wrong {
			t.Errorf("line %d is refused: %t\n%s", i+1, refused, line)
		}
	}
	if t.Failed() {
		t.Log(string(output))
	}
}
