package scenefile

import (
	"strings"
	"unicode/utf8"
)

// source finds the bytes of nodes.
type source struct {
	text  string
	lines []int // where each starts
}

func newSource(text string) source {
	s, at := source{text: text}, len(text)-len(strings.TrimPrefix(text, "\uFEFF"))
	for line := range strings.Lines(text[at:]) {
		s.lines, at = append(s.lines, at), at+len(line)
	}
	s.lines = append(s.lines, len(text))
	return s
}

func (s source) start(n *node) int {
	at := s.lines[min(int(n.line), len(s.lines))-1]
	for range n.column - 1 {
		_, size := utf8.DecodeRuneInString(s.text[at:])
		at += size
	}
	return at
}

// end returns where the value of a key ends, or -1 if that is not plain to see.
func (s source) end(key, n *node) int {
	at := s.start(n)
	rest := s.text[at:]
	switch {
	case n.kind == null:
		at = s.end(key, key)
		at += strings.Index(s.text[max(at, 0):], ":") + 1
		for _, word := range []string{"~", "null", "Null", "NULL"} {
			if strings.HasPrefix(rest, word) && n.line == key.line {
				return s.start(n) + len(word)
			}
		}
		return at
	case n.before(key) || rest == "":
		return -1
	case n.kind == scalar && (rest[0] == '|' || rest[0] == '>'):
		for line := int(n.line); line < len(s.lines)-1; line++ {
			text := strings.TrimRight(s.text[s.lines[line]:s.lines[line+1]], "\r\n")
			if indent := len(text) - len(strings.TrimLeft(text, " ")); indent < len(text) && indent < int(key.column) {
				break
			} else if indent < len(text) {
				at = s.lines[line] + len(text)
			}
		}
		return at
	case n.kind == scalar && !n.quoted && strings.HasPrefix(rest, n.text):
		return at + len(n.text)
	case rest[0] == '"' || rest[0] == '\'' && n.kind == scalar || rest[0] == '[' || rest[0] == '{':
		if n.kind == scalar || rest[0] != '"' {
			return s.closing(at)
		}
	case n.kind == scalar:
		return -1
	}
	if n.kind == mapping {
		key = n.items[len(n.items)-2]
	}
	return s.end(key, n.items[len(n.items)-1])
}

// closing returns the end of the quotes or brackets that open at a place.
func (s source) closing(at int) int {
	var quote byte
	for depth, i := 0, at; i < len(s.text); i++ {
		c, opensValue := s.text[i], i == at || strings.IndexByte("[{, :\n", s.text[i-1]) >= 0
		switch {
		case quote == '"' && c == '\\', quote == '\'' && strings.HasPrefix(s.text[i:], "''"):
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case (c == '"' || c == '\'') && opensValue:
			quote = c
		case c == '#' && opensValue:
			i += max(0, strings.IndexByte(s.text[i:], '\n'))
		case c == '[' || c == '{':
			depth++
		case c == ']' || c == '}':
			depth--
		}
		if depth == 0 && quote == 0 {
			return i + 1
		}
	}
	return -1
}

func (s source) replace(key, n *node, with string) (string, error) {
	from, to := s.start(n), s.end(key, n)
	if to < 0 {
		return "", errShared
	} else if n.kind == null || n.line > key.line && n.kind != scalar {
		from = s.end(key, key)
		from, with = from+strings.Index(s.text[from:], ":")+1, " "+with
	}
	return s.text[:from] + with + s.text[to:], nil
}

// insert adds an entry at the end of a mapping.
func (s source) insert(n *node, entry string) (string, error) {
	at := s.start(n)
	if n.kind != mapping {
		return "", errShared
	} else if s.text[at] == '{' && len(n.items) == 0 {
		return s.text[:at+1] + entry + s.text[at+1:], nil
	}
	last := len(n.items) - 2
	for last > 0 && n.items[last].before(n) { // which a merge has brought
		last -= 2
	}
	end := s.end(n.items[last], n.items[last+1])
	if end < 0 || n.items[last].before(n) {
		return "", errShared
	} else if s.text[at] == '{' {
		return s.text[:end] + ", " + entry + s.text[end:], nil
	}
	newline := "\n"
	if strings.Contains(s.text, "\r\n") {
		newline = "\r\n"
	}
	end += strings.IndexAny(s.text[end:]+"\n", "\r\n")
	return s.text[:end] + newline + strings.Repeat(" ", int(n.items[last].column)-1) + entry + s.text[end:], nil
}
