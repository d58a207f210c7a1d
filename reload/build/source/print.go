package source

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// qualifiers returns the names that some declarations select from.
func qualifiers(groups []*group, keep func(*group) bool) map[string]bool {
	used := map[string]bool{}
	for _, g := range groups {
		for i := 0; i < len(g.decls) && keep(g); i++ {
			for _, c := range g.decls[i].parts {
				for _, r := range c.refs {
					if r.qualifier != "" {
						used[r.qualifier] = true
					}
				}
			}
		}
	}
	return used
}

func (p *Program) isUsed(i Import, used map[string]bool) bool {
	if i.Name == "" {
		return used[p.names[i.Path]]
	}
	return used[i.Name] || i.Name == "."
}

func (p *Program) hasUnusedImport() bool {
	for _, pkg := range p.Packages {
		for _, f := range pkg.Files {
			if slices.ContainsFunc(f.Imports, func(i Import) bool { return i.Name != "_" && !p.isUsed(i, f.qualifiers) }) {
				return true
			}
		}
	}
	return false
}

// Files returns the text of a package's files, each marked with its real path, or nothing if the excerpt has none of it.
// A nil excerpt is the whole.
func (x *Excerpt) Files(pkg Package) (files [][]byte) {
	some := x == nil || x.outline
	for _, f := range pkg.Files {
		header := fmt.Appendf(nil, "//line %s:1:1\n", f.Path)
		if x == nil {
			files = append(files, append(header, bytes.TrimPrefix(f.text, byteOrderMark)...))
			continue
		}
		keeps := slices.ContainsFunc(f.groups, func(g *group) bool { return x.kept[g] })
		if some = some || keeps; keeps || x.outline || slices.ContainsFunc(f.groups, func(g *group) bool { return g.localTypes > 0 }) {
			files = append(files, x.appendFile(header, f))
		}
	}
	if !some {
		return nil
	}
	return files
}

var byteOrderMark = []byte("\uFEFF")

// IsOutline reports whether the excerpt, which may be nil, comes from Outline.
func (x *Excerpt) IsOutline() bool { return x != nil && x.outline }

// appendFile leaves every line where it is.
func (x *Excerpt) appendFile(out []byte, f *File) []byte {
	done := len(f.text) - len(bytes.TrimPrefix(f.text, byteOrderMark))
	replace := func(s span, with string) {
		out = append(append(out, f.text[done:s.from]...), with...)
		out, done = append(out, bytes.Repeat([]byte("\n"), bytes.Count(f.text[s.from:s.to], []byte("\n")))...), s.to
	}
	used := qualifiers(f.groups, func(g *group) bool { return x.kept[g] })
	for i := 0; x.outline && i < len(f.groups); i++ {
		maps.Copy(used, f.groups[i].headQualifiers)
	}
	for _, i := range f.Imports {
		if x.program.isUsed(i, used) {
			continue
		} else if i.Path == "embed" { // which its directive needs
			replace(i.span, `_ "embed"`)
		} else {
			replace(i.span, `_ "unsafe"`) // likewise, and it costs nothing
		}
	}
	for _, g := range f.groups {
		var counted string
		if g.localTypes > 0 { // the compiler numbers those through the package
			counted = "func _() {" + strings.Repeat("type _ struct{};", g.localTypes) + "}"
		}
		if x.kept[g] {
			continue
		} else if !x.outline {
			replace(g.span, counted)
		} else if counted == "" {
			replace(g.body, "")
		} else {
			replace(g.body, ";"+counted)
		}
	}
	return append(out, f.text[done:]...)
}
