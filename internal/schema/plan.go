package schema

import (
	"fmt"
	"iter"
	"slices"
	"strings"
)

// Plan turns a value of one type into a value of another. Every part of the new value is the target of one step.
type Plan struct {
	Old, New *Type
	Steps    []Step
	Changes  []Change // what a person should be told
	places   []place
}

// Op is what a step does.
type Op uint8

// The operations. One that cannot convert a value acts for that value as Drop and Default do.
const (
	Copy         Op = iota // Size bytes
	Number                 // to another type of number
	Renumber               // an enum, by its constants' names
	Each                   // Count elements of an array, by Elem
	ArrayToSlice           // by Elem
	SliceToArray           // by Elem
	Carry                  // a string, pointer, slice, map, interface, func, anchor or marshaled value; Elem and Key apply
	Leave                  // a foreign value: it stays behind, and the new value takes its default
	Default                // there is no old value
	Drop                   // there is no new place
)

var opNames = [...]string{"copy", "number", "renumber", "each", "array to slice", "slice to array", "carry", "leave", "default", "drop"}

// String returns the name in lower case.
func (op Op) String() string { return opNames[op] }

// Step is one part of a plan. From and To are offsets within the old and the new value.
type Step struct {
	Op        Op
	Path      string // such as ".Pos.X"
	From, To  int
	Old, New  *Type
	Size      int // for Copy, which may span several fields
	Count     int // of elements, for Each; of adjacent values, for Default and Drop
	Key, Elem *Plan
	Values    *Values // for Renumber
	DropKeys  bool
}

// ChangeKind is what happened to a field.
type ChangeKind uint8

// The kinds of change.
const (
	Added ChangeKind = iota
	Removed
	Ambiguous // removed, though it may be one of the added fields
	Moved     // renamed by a tag, or moved into or out of an embedded struct
	Inferred  // taken to be renamed
	Converted
	Retyped // to a type that it does not convert to
	Renumbered
	NowSkipped
)

// Change is a difference between two types.
type Change struct {
	Kind   ChangeKind
	Path   string
	Detail string // the old name, the two types, the candidates or the constants
	To     int    // for Added: the field's offset
	New    *Type  // for Added
}

// place records where a field went, for pointers into the middle of a value.
type place struct {
	from, to int
	old, new *Type
	elem     *Plan // between arrays
}

// Block reports whether values move as they are, in one copy of bytes.
func (p *Plan) Block() bool {
	if p.Old.Size != p.New.Size {
		return false
	}
	for _, s := range p.Steps {
		if s.Op != Copy || s.From != s.To {
			return false
		}
	}
	return p.New.Plain()
}

// Unchanged reports whether the two types are alike at every depth.
func (p *Plan) Unchanged() bool {
	for inner := range p.all() {
		if len(inner.Changes) > 0 || inner.Old.Size != inner.New.Size ||
			slices.ContainsFunc(inner.Steps, func(s Step) bool { return s.Op != Default && s.From != s.To }) {
			return false
		}
	}
	return true
}

// all yields p and the plans that it uses, each once.
func (p *Plan) all() iter.Seq[*Plan] {
	return func(yield func(*Plan) bool) {
		seen := map[*Plan]bool{p: true}
		for queue := []*Plan{p}; len(queue) > 0 && yield(queue[0]); queue = queue[1:] {
			for _, s := range queue[0].Steps {
				for _, inner := range []*Plan{s.Key, s.Elem} {
					if inner != nil && !seen[inner] {
						seen[inner], queue = true, append(queue, inner)
					}
				}
			}
		}
	}
}

// Locate returns where the part of type old at offset from is in the new value, its type
// there, and how many such values lie side by side from it on. room is zero if it has no place.
func (p *Plan) Locate(from int, old *Type) (to int, new *Type, room int) {
	for _, at := range p.places {
		offset := from - at.from
		switch {
		case offset < 0 || offset >= at.old.Size:
		case offset == 0 && at.old == old:
			return at.to, at.new, 1
		case at.elem != nil:
			index, within := offset/at.old.Elem.Size, offset%at.old.Elem.Size
			room = min(at.old.Len, at.new.Len) - index
			if room <= 0 {
				return 0, nil, 0
			}
			base := at.to + index*at.new.Elem.Size
			if within == 0 && at.old.Elem == old {
				return base, at.new.Elem, room
			}
			to, new, room = at.elem.Locate(within, old)
			return base + to, new, room
		}
	}
	return 0, nil, 0
}

// String lists the steps, and then those of the plans that they use.
func (p *Plan) String() string {
	var out strings.Builder
	for inner := range p.all() {
		if inner != p && inner.Block() {
			continue
		}
		fmt.Fprintf(&out, "%v -> %v\n", inner.Old, inner.New)
		for _, s := range inner.Steps {
			fmt.Fprintf(&out, "  %v\n", s)
		}
	}
	return out.String()
}

// String returns one line of Plan.String.
func (s Step) String() string {
	name := strings.TrimSpace(s.Op.String() + " " + s.Path)
	switch s.Op {
	case Copy:
		return fmt.Sprintf("%s: %d bytes, %d -> %d", name, s.Size, s.From, s.To)
	case Default:
		return fmt.Sprintf("%s: %v at %d", name, s.New, s.To)
	case Drop:
		return fmt.Sprintf("%s: %v at %d", name, s.Old, s.From)
	}
	return fmt.Sprintf("%s: %v at %d -> %v at %d", name, s.Old, s.From, s.New, s.To)
}
