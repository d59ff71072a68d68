package fmt

import (
	"errors"
	std "fmt"
	"io"
	"io/fs"
	"math"
	"testing"
	"time"
)

func TestItWritesWhatTheStandardPackageDoes(t *testing.T) {
	type point struct {
		X, y float64
		Tags []string
	}
	for format, args := range map[string][]any{
		"nothing, 100%%":       nil,
		"%d..%d, %d and %d":    {-3, uint8(200), int64(math.MinInt64), time.Second},
		"%g %g %g %g %g %g %g": {0.1, 1e6, 1e21, 1e-7, math.Inf(1), math.NaN(), float32(0.1)},
		"%.3g %.3g":            {math.Pi, 12345.0},
		"%q %.3q %.2s %s %q":   {"a\"\n", "héllo", "héllo", []byte("raw"), io.EOF},
		"%t %v %v %s":          {true, nil, 1500 * time.Millisecond, io.EOF},
		"%v %v %v":             {point{1, 2.5, []string{"a", "b"}}, []any{1.0, "x", nil}, [2]byte{1, 2}},
		"%v %v":                {1e6, 1e21},
	} {
		if got, want := Sprintf(format, args...), std.Sprintf(format, args...); got != want {
			t.Errorf("%q gave %q, want %q", format, got, want)
		}
		if got, want := Appendln([]byte("x"), args...), std.Appendln([]byte("x"), args...); string(got) != string(want) {
			t.Errorf("a line of %v is %q, want %q", args, got, want)
		}
	}
}

func TestErrorfWrapsOnlyWhatItIsToldTo(t *testing.T) {
	if err := Errorf("a: %w", io.EOF); err.Error() != "a: EOF" || !errors.Is(errors.Unwrap(err), io.EOF) {
		t.Errorf("one cause: %v", err)
	}
	if err := Errorf("%w, %w", io.EOF, fs.ErrClosed); !errors.Is(err, io.EOF) || !errors.Is(err, fs.ErrClosed) {
		t.Errorf("two causes: %v", err)
	}
	if err := Errorf("%q", io.EOF); errors.Unwrap(err) != nil {
		t.Errorf("no cause: %v", err)
	}
}
