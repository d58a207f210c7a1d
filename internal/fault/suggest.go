package fault

import (
	"fmt"
	"iter"
	"strings"
)

// Suggest returns "; did you mean X?" if one of the names is a near miss for the word, or "".
func Suggest(word string, names iter.Seq[string]) string {
	typed := []rune(strings.ToLower(word))
	best, least := "", len(typed)/3+2
	for name := range names {
		candidate := []rune(strings.ToLower(name))
		if max(len(typed)-len(candidate), len(candidate)-len(typed)) > least || len(typed) > 200 {
			continue
		}
		if d := distance(typed, candidate); d < max(len(typed), len(candidate)) && (d < least || d == least && name < best) {
			best, least = name, d
		}
	}
	if best == "" {
		return ""
	}
	return "; did you mean " + best + "?"
}

// distance counts the insertions, deletions, replacements and swaps of neighbours that turn a into b.
func distance(a, b []rune) int {
	older, last, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		older, last, row = last, row, older
		row[0] = i + 1
		for j := range b {
			if row[j+1] = min(last[j], last[j+1], row[j]) + 1; a[i] == b[j] {
				row[j+1] = last[j]
			} else if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}

// Few lists some names, and counts the rest.
func Few(names []string) string {
	const most = 4
	if len(names) > most+1 {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
