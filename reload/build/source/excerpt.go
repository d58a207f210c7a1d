package source

import (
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
	outline bool
}

// Excerpt returns the excerpt for an edit, or nil if that is nil or the whole program might as well be compiled.
func (p *Program) Excerpt(e *Edit) *Excerpt {
	if e == nil {
		return nil
	}
	return (&Excerpt{program: p}).keep(p.affected(e))
}

// Outline returns an excerpt that also has every type and variable, and declares every other function without its body.
// It makes a whole program together with the machine code of an older one. It is nil if the whole might as well be compiled.
func (p *Program) Outline(older *Program) *Excerpt {
	e := Compare(older, p, nil)
	e.edited = append(e.edited, p.renumbered(older)...)
	roots := p.affected(&e)
	for _, n := range p.decls {
		if n.group.headQualifiers == nil {
			roots = append(roots, n)
		}
	}
	return (&Excerpt{program: p, outline: true}).keep(roots)
}

// renumbered returns the declarations whose older machine code would be mistaken for another's. Function
// literals are found by their lines, and the compiler numbers the types within functions through their package.
func (p *Program) renumbered(older *Program) (moved []*node) {
	before := older.numbering()
	for key, now := range p.numbering() {
		if now != before[key] {
			moved = append(moved, p.byName[key])
		}
	}
	return moved
}

func (p *Program) numbering() map[string]string {
	numbers := map[string]string{}
	for _, pkg := range p.Packages {
		types := 0
		for _, f := range pkg.Files {
			for _, g := range f.groups {
				if types += g.localTypes; g.localTypes > 0 {
					numbers[pkg.Path+"."+g.decls[0].name] += fmt.Sprint(types)
				}
			}
			for _, l := range f.literals {
				if !l.Captures {
					numbers[pkg.Path+"."+l.Decl] += fmt.Sprint(";", l.File, l.Line)
				}
			}
		}
	}
	return numbers
}

// keep takes in some declarations, and all that they need.
func (x *Excerpt) keep(queue []*node) *Excerpt {
	p := x.program
	if len(p.byName) != len(p.decls) || p.hasUnusedImport() { // mistakes that an excerpt would hide
		return nil
	}
	x.kept = map[*group]bool{}
	size, total := 0, 0
	for ; len(queue) > 0; queue = queue[1:] {
		n := queue[0]
		if x.kept[n.group] {
			continue
		}
		x.kept[n.group], size = true, size+n.group.to-n.group.from
		for _, d := range n.group.decls {
			sibling := p.byName[n.pkg+"."+d.name]
			for _, m := range p.methods[sibling.key] {
				if !x.outline || m.mayRunUnnamed() {
					queue = append(queue, m)
				}
			}
			for i, c := range sibling.parts {
				if !x.outline || !c.named {
					queue = append(queue, p.uses(sibling, i)...)
				}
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

// mayRunUnnamed reports whether an inlined library function could make code call a method that it never names.
func (n *node) mayRunUnnamed() bool {
	_, name, _ := strings.Cut(n.name, ".")
	return token.IsExported(name) && !slices.Contains(calledByMolt, name)
}

// users returns who uses each declaration. Naming a function does not count, unless that is in a set or the set is nil.
func (p *Program) users(named set) map[*node][]*node {
	if named == nil && p.allUsers != nil {
		return p.allUsers
	}
	users := map[*node][]*node{}
	for _, n := range p.decls {
		for i, c := range n.parts {
			for _, used := range p.uses(n, i) {
				if !c.named || used.kind != function || named == nil || named[used] {
					users[used] = append(users[used], n)
				}
			}
		}
	}
	if named == nil {
		p.allUsers = users
	}
	return users
}

// affected returns the edited declarations and all that may have inlined them, or relied on what they let escape.
func (p *Program) affected(edit *Edit) []*node {
	users := p.users(edit.reshaped)
	// The compiler writes a wrapper around a method for each type that embeds its receiver.
	type effect struct {
		*node
		typesOnly bool
	}
	var found []*node
	var queue []effect
	for _, n := range edit.edited {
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
		if receiver := p.receiverOf(e.node); receiver != nil {
			queue = append(queue, effect{receiver, !e.mayRunUnnamed()})
		}
	}
	return found
}
