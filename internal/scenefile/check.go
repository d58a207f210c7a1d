package scenefile

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/molt-engine/molt/assets"
	"github.com/molt-engine/molt/internal/fault"
	"github.com/molt-engine/molt/internal/files"
)

// Fix replaces a former name in a file.
type Fix struct {
	Position
	Old, New string
}

// Check compiles the given files. It returns all their faults, and the text with today's names of each that has former ones.
func (l *Library) Check(names []string, types *Types) (faults fault.List, fixed map[string]string) {
	fixes, fixed := map[string][]Fix{}, map[string]string{}
	missing := map[string]error{}
	for _, name := range names {
		t := l.Compile(name, nil, types, nil)
		faults = append(faults, t.Faults...)
		for _, a := range t.Assets {
			if _, seen := missing[a.Path]; !seen {
				_, err := files.Stat(l.Files, a.Path, assets.MaxSize)
				missing[a.Path] = cmp.Or(err, files.CheckCase(l.Files, a.Path))
			}
			if err := missing[a.Path]; err != nil {
				faults = append(faults, fault.Fault{File: a.File, Line: a.Line, Column: a.Column, Message: err.Error(), Minor: true})
			}
		}
		for _, f := range t.Fixes {
			fixes[f.File] = append(fixes[f.File], f)
		}
	}
	for name, list := range fixes {
		text, _ := l.text(name)
		fixed[name] = splice(text, list)
	}
	return faults.Sorted(), fixed
}

// splice changes the names and no other byte. It leaves alone a name that is not spelled out at its place.
func splice(text string, fixes []Fix) string {
	byLine := map[int][]Fix{}
	for _, f := range fixes {
		byLine[f.Line] = append(byLine[f.Line], f)
	}
	const byteOrderMark = "\uFEFF"
	body := strings.TrimPrefix(text, byteOrderMark)
	var out strings.Builder
	out.WriteString(text[:len(text)-len(body)])
	for i, line := range slices.Collect(strings.Lines(body)) {
		here := byLine[i+1]
		slices.SortFunc(here, func(a, b Fix) int { return b.Column - a.Column })
		for _, f := range slices.Compact(here) {
			letters := []rune(line)
			before := string(letters[:min(f.Column-1, len(letters))])
			if rest := line[len(before):]; strings.HasPrefix(strings.TrimLeft(rest, `"'`), f.Old) {
				line = before + strings.Replace(rest, f.Old, spelledLike(f.New, f.Old), 1)
			}
		}
		out.WriteString(line)
	}
	return out.String()
}

// spelledLike keeps a file's habit of starting with a capital, or not.
func spelledLike(name, model string) string {
	letters := []rune(name)
	if strings.ContainsAny(name, ".[") {
		return name
	} else if !unicode.IsUpper([]rune(model)[0]) {
		return lowerCamel(name)
	}
	letters[0] = unicode.ToUpper(letters[0])
	return string(letters)
}
