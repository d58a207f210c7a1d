package value

import (
	"unsafe"

	"github.com/molt-engine/molt/internal/schema"
)

// finder locates the values of chosen types within others.
type finder struct {
	match  func(*schema.Type) bool
	inline map[*schema.Type]bool
	leads  map[*schema.Type]bool
}

func newFinder(match func(*schema.Type) bool) *finder {
	return &finder{match, map[*schema.Type]bool{}, map[*schema.Type]bool{}}
}

// Holds returns a function that reports whether a type is a match or has one within it.
func Holds(match func(*schema.Type) bool) func(*schema.Type) bool { return newFinder(match).holds }

// holds reports whether a t is a match or has one within it.
func (f *finder) holds(t *schema.Type) bool {
	held, known := f.inline[t]
	if !known {
		held = f.match(t) || t.Kind == schema.Array && t.Len > 0 && f.holds(t.Elem)
		for _, field := range t.Fields {
			held = held || f.holds(field.Type)
		}
		f.inline[t] = held
	}
	return held
}

// mayReach reports whether a match can be in a t or behind it.
func (f *finder) mayReach(t *schema.Type) bool {
	if leads, known := f.leads[t]; known {
		return leads
	}
	seen := map[*schema.Type]bool{}
	var search func(t *schema.Type) bool
	search = func(t *schema.Type) bool {
		if t == nil || seen[t] {
			return false
		}
		seen[t] = true
		found := t.Kind == schema.Interface || f.holds(t) || search(t.Key) || search(t.Elem)
		for _, slot := range t.Slots {
			found = found || search(slot.Type)
		}
		return found
	}
	f.leads[t] = search(t)
	return f.leads[t]
}

// each visits the matches within n values of t, outer ones first.
func (f *finder) each(at unsafe.Pointer, t *schema.Type, n int, visit func(*schema.Type, unsafe.Pointer)) {
	if !f.holds(t) {
		return
	}
	matches := f.match(t)
	for i := range n {
		p := unsafe.Add(at, i*t.Size)
		if matches {
			visit(t, p)
		}
		if t.Kind == schema.Array {
			f.each(p, t.Elem, t.Len, visit)
		}
		for _, field := range t.Fields {
			f.each(unsafe.Add(p, field.Offset), field.Type, 1, visit)
		}
	}
}

// Walk visits each value that the roots lead to and whose type matches, once, and before what it leads to.
// Values in maps are visited as copies, which are kept in copies and written back at the end.
func Walk(catalog *schema.Catalog, copies *Copies, roots []Root, match func(*schema.Type) bool, visit func(*schema.Type, unsafe.Pointer)) {
	type site struct {
		t  *schema.Type
		at unsafe.Pointer
	}
	f, visited := newFinder(match), map[site]bool{}
	s := scanner{catalog: catalog, copies: copies, wants: f.mayReach, keeps: f.holds}
	s.enter = func(r region) bool {
		f.each(r.at, r.t, int(r.count), func(t *schema.Type, at unsafe.Pointer) {
			if t.Size == 0 || !visited[site{t, at}] {
				visited[site{t, at}] = true
				visit(t, at)
			}
		})
		return true
	}
	s.addRoots(roots)
	s.run()
	copies.WriteBack()
}
