// Package fmt is the little of the standard fmt that a client needs. The real one, with
// the reflection that it brings, would add over 50 KB to a browser's gzipped download.
//
// It knows the verbs v, s, d, g, t, q and w, with a precision but no width or flags.
package fmt

import (
	"errors"
	std "fmt" // The linker drops it, as it is never called.
	"strings"
)

// Sprintf is the standard one.
func Sprintf(format string, args ...any) string {
	if false {
		_ = std.Sprintf(format, args...) // so that vet checks every caller
	}
	text, _ := expand(format, args)
	return string(text)
}

// Errorf is the standard one.
func Errorf(format string, args ...any) error {
	if false {
		_ = std.Errorf(format, args...) // so that vet checks every caller
	}
	text, causes := expand(format, args)
	if len(causes) == 1 {
		return &wrapper{string(text), causes[0]}
	}
	return &wrapper{string(text), errors.Join(causes...)}
}

type wrapper struct {
	text  string
	cause error
}

func (w *wrapper) Error() string { return w.text }
func (w *wrapper) Unwrap() error { return w.cause }

// Appendln is the standard one.
func Appendln(dst []byte, args ...any) []byte {
	for i, arg := range args {
		if i > 0 {
			dst = append(dst, ' ')
		}
		dst = spec{'v', -1}.append(dst, arg)
	}
	return append(dst, '\n')
}

// expand returns the text, and the errors that it was told to wrap.
func expand(format string, args []any) (text []byte, causes []error) {
	for {
		before, rest, _ := strings.Cut(format, "%")
		if text = append(text, before...); rest == "" {
			return text, causes
		}
		var s spec
		if s, format = cutSpec(rest); s.verb == '%' || len(args) == 0 {
			text = append(text, '%')
			continue
		}
		if cause, ok := args[0].(error); ok && s.verb == 'w' {
			causes = append(causes, cause)
		}
		text, args = s.append(text, args[0]), args[1:]
	}
}

// cutSpec reads what follows a percent sign, which is not empty.
func cutSpec(format string) (s spec, rest string) {
	i := 0
	if s.precision = -1; format[0] == '.' {
		for s.precision, i = 0, 1; i < len(format) && format[i] >= '0' && format[i] <= '9'; i++ {
			s.precision = 10*s.precision + int(format[i]-'0')
		}
	}
	i = min(i, len(format)-1)
	s.verb = format[i]
	return s, format[i+1:]
}
