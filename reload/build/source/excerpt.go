package source

import (
	"bytes"
	"fmt"
	"go/token"
	"slices"
	"strings"
)

// Excerpt is the part of a program that an edit can have affected, with all that this needs in order to compile
// to the same machine code as in the whole. Compiling it takes a time that does not depend on the rest.
type Excerpt struct {
	program *Program
	kept    map[*group]bool
}

// Excerpt returns the excerpt for an edit, or nil if that is nil or the whole program might as well be compiled.
func (p *Program) Excerpt(e *Edit) *Excerpt {
	if e == nil || len(p.byName) != len(p.decls) || p.hasUnusedImport() { // mistakes that an excerpt would hide
		return nil
	}
	x := &Excerpt{p, map[*group]bool{}}
	size, total := 0, 0
	for queue := p.affected(e.edited); len(queue) > 0; queue = queue[1:] {
		n := queue[0]
		if x.kept[n.group] {
			continue
		}
		x.kept[n.group], size = true, size+n.group.to-n.group.from
		for _, d := range n.group.decls {
			sibling := p.byName[n.pkg+"."+d.name]
			queue = append(queue, p.methods[sibling.key]...)
			for i := range sibling.parts {
				queue = append(queue, p.uses(sibling, i)...)
			}
		}
	}
	for _, n := range p.decls {
		if n.decl == n.group.decls[0] {
			total += n.group.to - n.group.from
		}
	}
	if size > total*3/4 {
		return nil
	}
	return x
}

// affected returns the edited declarations and all that may have inlined them, or relied on what they let escape.
func (p *Program) affected(edited []*node) []*node {
	users := map[*node][]*node{}
	for _, n := range p.decls {
		for i, c := range n.parts {
			for _, used := range p.uses(n, i) {
				if !c.named || used.kind != function {
					users[used] = append(users[used], n)
				}
			}
		}
	}
	// The compiler writes a wrapper around a method for each type that embeds its receiver. And through an inlined
	// library function, code can come to call an exported method that it never names.
	type effect struct {
		*node
		typesOnly bool
	}
	var found []*node
	var queue []effect
	for _, n := range edited {
		queue = append(queue, effect{node: n})
	}
	for met := map[effect]bool{}; len(queue) > 0; queue = queue[1:] {
		e := queue[0]
		if met[e] {
			continue
		}
		met[e], found = true, append(found, e.node)
		for _, user := range users[e.node] {
			if !e.typesOnly || user.kind == typeName {
				queue = append(queue, effect{user, e.typesOnly})
			}
		}
		if receiver, name, _ := strings.Cut(e.name, "."); e.kind == method && p.byName[e.pkg+"."+receiver] != nil {
			queue = append(queue, effect{p.byName[e.pkg+"."+receiver], !token.IsExported(name) || slices.Contains(calledByMolt, name)})
		}
	}
	return found
}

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
	some := x == nil
	for _, f := range pkg.Files {
		header := fmt.Appendf(nil, "//line %s:1:1\n", f.Path)
		if x == nil {
			files = append(files, append(header, bytes.TrimPrefix(f.text, byteOrderMark)...))
			continue
		}
		keeps := slices.ContainsFunc(f.groups, func(g *group) bool { return x.kept[g] })
		if some = some || keeps; keeps || slices.ContainsFunc(f.groups, func(g *group) bool { return g.localTypes > 0 }) {
			files = append(files, x.appendFile(header, f))
		}
	}
	if !some {
		return nil
	}
	return files
}

var byteOrderMark = []byte("\uFEFF")

// appendFile leaves every line where it is.
func (x *Excerpt) appendFile(out []byte, f *File) []byte {
	done := len(f.text) - len(bytes.TrimPrefix(f.text, byteOrderMark))
	replace := func(s span, with string) {
		out = append(append(out, f.text[done:s.from]...), with...)
		out, done = append(out, bytes.Repeat([]byte("\n"), bytes.Count(f.text[s.from:s.to], []byte("\n")))...), s.to
	}
	used := qualifiers(f.groups, func(g *group) bool { return x.kept[g] })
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
		if x.kept[g] {
			continue
		} else if g.localTypes > 0 { // the compiler numbers those through the package
			replace(g.span, "func _() {"+strings.Repeat("type _ struct{};", g.localTypes)+"}")
		} else {
			replace(g.span, "")
		}
	}
	return append(out, f.text[done:]...)
}
