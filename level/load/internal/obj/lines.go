package obj

import (
	"iter"
	"slices"
	"strings"
	"unicode"
)

// statements yields the words of each statement, and the line it starts on.
// The words are only valid until the next one.
func statements(text string) iter.Seq2[int, []string] {
	return func(yield func(int, []string) bool) {
		var words []string
		start := 0
		for number := 1; text != ""; number++ {
			var line string
			line, text = cutLine(text)
			if len(words) == 0 {
				start = number
			}
			var continued bool
			words, continued = appendWords(words, line)
			if len(words) == 0 || continued && text != "" && !takesPath(words[0]) {
				continue
			}
			if !yield(start, words) {
				return
			}
			words = words[:0]
		}
	}
}

// appendWords appends a line's words, and reports whether it ends in a backslash.
func appendWords(words []string, line string) (_ []string, continued bool) {
	// Nearly every line is plain ASCII and spaces, which one pass splits.
	plain, start := words, 0
	for i := 0; ; i++ {
		if i == len(line) || line[i] == ' ' {
			if start < i {
				plain = append(plain, line[start:i])
			}
			if i == len(line) {
				return plain, false
			}
			start = i + 1
		} else if c := line[i]; c <= '#' || c == '\\' || c > unicode.MaxASCII {
			break
		}
	}
	line, continued = strings.CutSuffix(strings.TrimRightFunc(cutComment(line), isSpace), `\`)
	return slices.AppendSeq(words, strings.FieldsFuncSeq(line, isSpace)), continued
}

// takesPath reports whether a final backslash may belong to a Windows path.
func takesPath(keyword string) bool { return keyword == "mtllib" || keyword == "usemtl" }

// isSpace includes the byte order mark, which joining files leaves inside them.
func isSpace(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' }

// cutLine splits text at its first LF, CR or CRLF.
func cutLine(text string) (line, rest string) {
	i := 0
	for i < len(text) && text[i] != '\n' && text[i] != '\r' {
		i++
	}
	if i == len(text) {
		return text, ""
	}
	if strings.HasPrefix(text[i:], "\r\n") {
		return text[:i], text[i+2:]
	}
	return text[:i], text[i+1:]
}

// cutComment leaves a # that is part of a name, as in "o Wall#2", or of
// 1.#INF, which would otherwise pass for 1.
func cutComment(line string) string {
	start := strings.TrimLeftFunc(line, isSpace)
	isName := len(start) > 1 && strings.ContainsRune("ogOG", rune(start[0])) && isSpace(rune(start[1]))
	for i := range len(line) {
		if line[i] != '#' {
			continue
		}
		if i == 0 || line[i-1] == ' ' || line[i-1] == '\t' || !isName && line[i-1] != '.' {
			return line[:i]
		}
	}
	return line
}
