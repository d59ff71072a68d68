package wasmpack

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gaitnet/gait/internal/tools/build/tool"
)

const (
	// The stack's local, the prologue, and a dispatch to two pieces.
	dispatching = "\x01\x01\x7f\x23\x00\x21\x01" + "\x03\x40\x02\x40\x02\x40\x20\x00\x0e\x02\x00\x01\x01\x0b"
	// The first piece may jump to the second, which jumps back.
	forwards, backwards = "\x20\x01\x04\x40\x41\x01\x21\x00\x0c\x02\x0b\x0b", "\x41\x00\x21\x00\x0c\x00\x0b\x00\x0b"
	jumping             = dispatching + forwards + backwards
)

func TestOnlyAJumpForwardsAvoidsTheDispatch(t *testing.T) {
	const readsResume = dispatching + "\x20\x01\x41\x01\x21\x00\x0c\x01\x0b" + "\x20\x00\x1a" + backwards
	for body, want := range map[string]string{jumping: dispatching + "\x20\x01\x0d\x00\x0b" + backwards, readsResume: readsResume} {
		if got, _, ok := rewriteCode(appendBytes([]byte{1}, []byte(body))); !ok || string(got[2:]) != want {
			t.Errorf("got %q, %v\nwant %q", got, ok, want)
		}
	}
}

func TestAPackedProgramDoesTheSame(t *testing.T) {
	if _, err := exec.LookPath("node"); err != nil && os.Getenv("CI") == "" {
		t.Skip("it needs node on the PATH")
	}
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	file := filepath.Join(t.TempDir(), "flow.wasm")
	_, err := tool.Go(t.Context(), ".", tool.Browser, "build", "-trimpath", "-buildvcs=false", "-o", file, "./testdata/flow")
	must(err)
	root, err := tool.Go(t.Context(), ".", tool.Browser, "env", "GOROOT")
	must(err)
	run := func(input []byte) string {
		node := exec.CommandContext(t.Context(), "node", "--stack-size=4096", filepath.Join(root, "lib", "wasm", "wasm_exec_node.js"), file)
		node.Env = []string{} // A WebAssembly program has little room for it.
		node.Stdin = bytes.NewReader(input)
		printed, err := node.CombinedOutput()
		if err != nil {
			t.Fatalf("%v\n%s", err, printed)
		}
		return string(printed)
	}
	linked, err := os.ReadFile(file)
	must(err)
	addresses := returnAddresses(t, linked, run(nil))
	want := run(addresses)
	packed, err := Pack(linked)
	must(err)
	must(os.WriteFile(file, packed, 0o600))
	if !bytes.Contains(packed, []byte(clearScratch+endBlock)) {
		t.Error("its table of functions was not as expected, and is untouched")
	}
	if !strings.Contains(want, "sum: 2001000") || strings.Count(want, "recovered:") != 3 || strings.Count(want, ".go:") < len(addresses)/4 {
		t.Fatalf("it prints\n%.4000s", want)
	}
	if got := run(addresses); got != want {
		same := 0
		for same < min(len(got), len(want)) && got[same] == want[same] {
			same++
		}
		same = strings.LastIndexByte(want[:same], '\n') + 1
		t.Errorf("packed, it prints\n%.400s\nwant\n%.400s", got[same:], want[same:])
	}
}

// returnAddresses returns that of every call in a module, as runtime.Callers would give it. It needs a trace of a fault.
func returnAddresses(t *testing.T, module []byte, trace string) (addresses []byte) {
	const firstFunction = 0x1000
	var line, sigpanic, imports int
	_, trace, _ = strings.Cut(trace, "runtime.sigpanic ")
	if _, err := fmt.Sscan(trace, &line, &sigpanic); err != nil {
		t.Fatal(err)
	}
	for r := (reader{rest: module[len(header):]}); len(r.rest) > 0; {
		switch id, body := r.byte(), r.bytes(); id {
		case importSection:
			imports = int(body[0])
		case codeSection:
			_, functions, _ := rewriteCode(body)
			for i, calls := range functions {
				for _, c := range calls {
					if c.callee == imports+sigpanic>>resumeBits-firstFunction {
						c.returnsTo++
					}
					addresses = binary.LittleEndian.AppendUint32(addresses, uint32((firstFunction+i)<<resumeBits+c.returnsTo))
				}
			}
		}
	}
	if len(addresses) < 4*10_000 {
		t.Fatalf("only %d calls were found", len(addresses)/4)
	}
	return addresses
}
