package source

import (
	"slices"

	"github.com/molt-engine/molt/reload/manifest"
)

// Facts returns what a process needs to know of its source.
func (p *Program) Facts() manifest.Facts {
	facts := manifest.Facts{Vars: map[string]manifest.Var{}, Types: map[string]manifest.Type{}}
	for _, pkg := range p.Packages {
		for _, f := range pkg.Files {
			for i, l := range f.literals {
				l.Decl = pkg.Path + "." + l.Decl
				if n := p.byName[l.Decl]; n != nil && n.kind == function && slices.Contains(n.returned, i) {
					l.Transient = p.isOnlyRanged(n)
				}
				facts.Literals = append(facts.Literals, l)
			}
		}
	}
	setters, unguarded := p.setters(), p.unguarded()
	for _, n := range p.decls {
		place := n.pkg + "/" + n.place
		switch enum := p.enumOf(n); {
		case n.kind == variable:
			facts.Vars[n.key] = manifest.Var{Recipe: p.recipe(n, setters[n]), Place: place, Skip: n.skip, Unguarded: unguarded[n]}
		case n.kind == typeName:
			t := facts.Types[n.key]
			t.Place, t.Skip = place, n.skip
			facts.Types[n.key] = t
		case enum != nil:
			t := facts.Types[enum.key]
			t.Iota, t.Shift = t.Iota || n.iota, t.Shift || n.shift
			facts.Types[enum.key] = t
		}
		facts.Concurrent = facts.Concurrent || slices.ContainsFunc(n.parts, (*code).concurrent)
	}
	return facts
}

// isOnlyRanged reports whether every use of a function is a call that a loop ranges over, so that its result is never kept.
func (p *Program) isOnlyRanged(function *node) bool {
	others := 0
	for _, user := range p.users(nil)[function] {
		for _, c := range user.parts {
			for by, refs := range map[int][]ref{1: c.refs, -1: c.ranged} {
				for _, r := range refs {
					if to, _ := p.declared(user, r); to == function {
						others += by
					}
				}
			}
		}
	}
	return others == 0
}

func (c *code) concurrent() bool { return c.role == spawned || c.role == worker }

// setters returns, for each variable, the functions that may set it at startup.
func (p *Program) setters() map[*node][]*node {
	setters := map[*node][]*node{}
	for n := range p.atStartup() {
		for _, c := range n.parts {
			for _, r := range slices.Concat(c.writes, c.touches) {
				if v, _ := p.declared(n, r); v != nil && n.kind <= method && c.role <= spawned {
					setters[v] = append(setters[v], n)
				}
			}
		}
	}
	return setters
}

// recipe hashes the code that gives a variable its initial value. Types are left out, since values follow those anyway.
func (p *Program) recipe(v *node, setters []*node) (sum uint64) {
	for n := range p.reach(nil, spawned, append(setters, v)...) {
		if n.kind == variable {
			sum += n.head
		} else if n.kind != typeName {
			sum += n.text
		}
	}
	return sum
}

// unguarded returns the variables that a goroutine assigns to in code that takes no lock.
func (p *Program) unguarded() set {
	found, onGoroutine := set{}, p.usedAs(spawned, worker)
	for _, n := range p.decls {
		for _, c := range n.parts {
			for i := 0; i < len(c.writes) && !c.locks && (c.concurrent() || onGoroutine[n] && c.role == inline); i++ {
				v, _ := p.declared(n, c.writes[i])
				found[v] = true
			}
		}
	}
	return found
}
