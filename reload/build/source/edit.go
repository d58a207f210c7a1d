package source

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"
)

// Edit is what a change to the source means for a running game.
type Edit struct {
	Swap      string   // why it cannot be patched in; empty if the source alone shows no reason
	Functions []string // those that were edited
	Retired   []Name   // the functions that were removed, or have another signature
	Notes     []string // for the developer

	edited   []*node
	reshaped set // those of edited that cannot be used as before
}

// Name is a declaration's package path and name.
type Name struct{ Package, Name string }

// Compare says what leads from the running program to the next. values is what NoteValues has found in any version so far.
func Compare(running, next *Program, values map[string]bool) (e Edit) {
	e.reshaped = set{}
	onStart, onTick := sync.OnceValue(func() set { return next.usedAs(startStage) }), sync.OnceValue(func() set { return next.usedAs(tickStage) })
	for _, n := range next.decls {
		old := running.byName[n.key]
		if old != nil && old.text == n.text && old.kind == n.kind && old.skip == n.skip && !rebound(running, next, old, n) {
			continue
		}
		e.Swap, e.edited = cmp.Or(e.Swap, obstacle(running, next, old, n)), append(e.edited, n)
		if old == nil || old.kind != n.kind || n.kind <= method && old.head != n.head {
			e.reshape(next, old, n, values)
		}
		if n.kind <= method {
			e.Functions = append(e.Functions, n.label())
		}
		if old != nil && onStart()[n] && !onTick()[n] && (n.kind <= method || n.kind == constant && !next.isEnum(n)) {
			e.Notes = append(e.Notes, fmt.Sprintf("%s is part of the Start stage, which has already run; F5 restarts the scene", n.label()))
		}
	}
	for _, old := range running.decls {
		if next.byName[old.key] != nil {
			continue
		}
		if old.kind != function && old.kind != constant || running.atStartup()[old] {
			e.Swap = cmp.Or(e.Swap, fmt.Sprintf("%v %s was removed", old.kind, old.label()))
		}
		e.reshape(next, old, old, values)
		for _, user := range running.users(nil)[old] { // which no longer compiles, or means something else
			if n := next.byName[user.key]; n != nil {
				e.edited = append(e.edited, n)
			}
		}
	}
	if !slices.EqualFunc(running.Packages, next.Packages, func(a, b Package) bool { return a.Path == b.Path }) {
		e.Swap = cmp.Or(e.Swap, "the game imports other packages")
	}
	return e
}

// reshape notes a declaration that is new, gone, or has another signature.
func (e *Edit) reshape(next *Program, old, n *node, values map[string]bool) {
	e.reshaped[n] = true
	if receiver := next.receiverOf(n); receiver != nil { // which now satisfies other interfaces
		e.edited = append(e.edited, receiver)
	}
	if old == nil || old.kind != function {
		return
	}
	if e.Retired = append(e.Retired, Name{old.pkg, old.name}); values[old.key] || old.listed == "" {
		e.Swap = cmp.Or(e.Swap, fmt.Sprintf("the former %s may be in use", old.label()))
	}
}

func obstacle(running, next *Program, old, n *node) string {
	switch receiver := next.receiverOf(n); {
	case old == nil && (n.kind == function || n.kind == constant) && !next.atStartup()[n]:
		return ""
	case old == nil && (n.kind == typeName && !n.skip || receiver != nil && running.byName[receiver.key] == nil):
		return "" // whatever uses the type has been edited
	case old == nil:
		return fmt.Sprintf("%v %s is new", n.kind, n.label())
	case n.kind == variable || n.kind == typeName || n.kind != old.kind || next.isEnum(n):
		return fmt.Sprintf("%v %s changed", n.kind, n.label())
	case n.kind == method && n.head != old.head:
		return fmt.Sprintf("the signature of %s changed", n.label())
	case next.atStartup()[n] || running.atStartup()[old]:
		return fmt.Sprintf("%s is used at startup", n.label())
	}
	return ""
}

// receiverOf returns the type of a method, or nil.
func (p *Program) receiverOf(n *node) *node {
	if receiver, _, _ := strings.Cut(n.name, "."); n.kind == method {
		return p.byName[n.pkg+"."+receiver]
	}
	return nil
}

// rebound reports whether a declaration's text, which is as it was, now means another package.
func rebound(running, next *Program, old, n *node) bool {
	sameImport := func(a, b Import) bool { return a.Name == b.Name && a.Path == b.Path }
	if slices.EqualFunc(old.file.Imports, n.file.Imports, sameImport) {
		return false
	}
	for _, c := range n.parts {
		for _, r := range c.refs {
			if r.qualifier != "" && running.imported(old.file, r.qualifier) != next.imported(n.file, r.qualifier) {
				return true
			}
		}
	}
	return false
}

func (n *node) label() string {
	name, _, _ := strings.Cut(n.name, " ")
	if n.pkg == "main" {
		return name
	}
	return n.file.Package + "." + name
}
