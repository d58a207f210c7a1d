package schema

import (
	"fmt"
	"strings"
)

// Differ makes plans, each once. The zero value works.
type Differ struct {
	Renames map[string]string // of types, old name to new

	// Exact is for giving parked values back: no rename of a field is inferred,
	// and each field has a step of its own.
	Exact bool

	plans map[[2]*Type]*Plan
}

// Plan returns the plan from old to new. Plans of recursive types refer to each other.
func (d *Differ) Plan(old, new *Type) *Plan {
	if p := d.plans[[2]*Type{old, new}]; p != nil {
		return p
	}
	if d.plans == nil {
		d.plans = map[[2]*Type]*Plan{}
	}
	p := &Plan{Old: old, New: new}
	d.plans[[2]*Type{old, new}] = p
	built := *p // so that a plan under way is never taken for a finished, empty one
	p.Steps = []Step{{Op: Carry}}
	d.diff(&built, Step{Old: old, New: new})
	*p = built
	return p
}

// diff adds the steps for the pair of parts that s locates.
func (d *Differ) diff(p *Plan, s Step) {
	old, new := s.Old, s.New
	note := func(kind ChangeKind) {
		p.Changes = append(p.Changes, Change{Kind: kind, Path: s.Path, Detail: fmt.Sprintf("%v to %v", old, new)})
	}
	switch {
	case old.Kind == Skipped || old.Kind == Fresh:
		p.add(Default, s, 1)
		return
	case !d.converts(old, new, 0):
		if new.Kind == Skipped {
			note(NowSkipped)
		} else {
			note(Retyped)
		}
		p.add(Drop, s, 1)
		p.add(Default, s, 1)
		return
	}
	at := place{from: s.From, to: s.To, old: old, new: new}
	if old.Elem != nil {
		s.Elem = d.Plan(old.Elem, new.Elem)
	}
	if old.Kind == Array && new.Kind == Array {
		at.elem = s.Elem
	}
	p.places = append(p.places, at)

	switch {
	case old.Kind == Struct:
		d.diffFields(p, s)
	case old.Kind == Array && new.Kind == Array:
		if old.Len != new.Len {
			note(Converted)
		}
		d.diffArrays(p, s)
	case old.Kind == Array:
		note(Converted)
		p.add(ArrayToSlice, s, 0)
	case new.Kind == Array:
		note(Converted)
		p.add(SliceToArray, s, 0)
	case old.Kind == Foreign:
		p.add(Leave, s, 0)
	case old.Kind > Float:
		if old.Kind == Map {
			s.Key = d.Plan(old.Key, new.Key)
		}
		p.add(Carry, s, 0)
	default:
		d.diffNumbers(p, s, note)
	}
}

func (d *Differ) diffNumbers(p *Plan, s Step, note func(ChangeKind)) {
	resized := s.Old.Kind != s.New.Kind || s.Old.Size != s.New.Size
	if resized {
		note(Converted)
	}
	if s.Old.Enum != nil && (s.New.Enum != nil || d.sameName(s.Old, s.New)) && s.New.Kind != Float {
		if s.Values = diffEnums(s.Old.Enum, s.New.Enum); s.Values != nil {
			p.Changes = append(p.Changes, Change{Kind: Renumbered, Path: s.Path, Detail: s.Values.Summary})
			p.add(Renumber, s, 0)
			return
		}
	}
	if resized {
		p.add(Number, s, 0)
	} else {
		d.copy(p, s, s.Old.Size)
	}
}

func (d *Differ) diffArrays(p *Plan, s Step) {
	shared := min(s.Old.Len, s.New.Len)
	if s.Elem.Block() && len(s.Elem.Changes) == 0 && !d.Exact {
		d.copy(p, s, shared*s.Old.Elem.Size)
	} else if s.Old.Size+s.New.Size > 0 {
		p.add(Each, s, shared)
	}
	tail := Step{Path: fmt.Sprintf("%s[%d:]", s.Path, shared), Old: s.Old.Elem, New: s.New.Elem,
		From: s.From + shared*s.Old.Elem.Size, To: s.To + shared*s.New.Elem.Size}
	if s.Old.Len > shared {
		p.add(Drop, tail, s.Old.Len-shared)
	} else if s.New.Len > shared {
		p.add(Default, tail, s.New.Len-shared)
	}
}

func (d *Differ) diffFields(p *Plan, s Step) {
	old, new := membersOf(s.Old), membersOf(s.New)
	d.pair(old, new, !d.Exact && d.sameName(s.Old, s.New))
	for _, n := range new {
		step := Step{Path: s.Path + n.path, To: s.To + n.Offset, New: n.Type, DropKeys: s.DropKeys || n.DropKeys}
		o := n.partner
		if o == nil {
			if n.Type.Kind != Skipped && n.Type.Kind != Fresh {
				p.Changes = append(p.Changes, Change{Kind: Added, Path: step.Path, To: step.To, New: n.Type})
			}
			p.add(Default, step, 1)
			continue
		}
		if o.path != n.path {
			kind := Moved
			if n.inferred {
				kind = Inferred
			}
			p.Changes = append(p.Changes, Change{Kind: kind, Path: step.Path, Detail: o.path[1:]})
		}
		step.From, step.Old = s.From+o.Offset, o.Type
		d.diff(p, step)
	}
	for _, o := range old {
		if o.partner != nil || o.Type.Kind == Skipped || o.Type.Kind == Fresh {
			continue
		}
		change := Change{Kind: Removed, Path: s.Path + o.path}
		var candidates []string
		for _, n := range new {
			if n.partner == nil && d.sameName(o.Type, n.Type) {
				candidates = append(candidates, n.path[1:])
			}
		}
		if len(candidates) > 0 {
			change.Kind, change.Detail = Ambiguous, strings.Join(candidates, " or ")
		}
		p.Changes = append(p.Changes, change)
		p.add(Drop, Step{Path: change.Path, From: s.From + o.Offset, Old: o.Type}, 1)
	}
	for _, o := range embeddedIn(s.Old) {
		for _, n := range embeddedIn(s.New) {
			if o.path == n.path {
				p.places = append(p.places, place{from: s.From + o.Offset, to: s.To + n.Offset, old: o.Type, new: n.Type})
			}
		}
	}
}

func (p *Plan) add(op Op, s Step, count int) {
	if op == Default && s.New.Size == 0 || op == Drop && s.Old.Size == 0 {
		return
	}
	s.Op, s.Count = op, count
	p.Steps = append(p.Steps, s)
}

// copy adds a Copy, extending the one before it if the two adjoin on both sides.
func (d *Differ) copy(p *Plan, s Step, size int) {
	if n := len(p.Steps); n > 0 && !d.Exact {
		if last := &p.Steps[n-1]; last.Op == Copy && last.From+last.Size == s.From && last.To+last.Size == s.To {
			last.Size += size
			return
		}
	}
	if s.Size = size; size > 0 {
		p.add(Copy, s, 0)
	}
}

func (d *Differ) sameName(old, new *Type) bool {
	return Renamed(old.Name, d.Renames) == new.Name || !old.Named && !new.Named && old.Kind == Struct && new.Kind == Struct
}

// converts reports whether anything of an old value can be kept in a new one.
func (d *Differ) converts(old, new *Type, depth int) bool {
	number := func(t *Type) bool { return t.Kind == Int || t.Kind == Uint || t.Kind == Float }
	list := func(t *Type) bool { return t.Kind == Array || t.Kind == Slice }
	switch {
	case depth > 16: // a type that is its own element
		return old.Kind == new.Kind
	case number(old) && number(new):
		return true
	case list(old) && list(new):
		// An array of empty values takes no room in a snapshot, so its length must not size a slice.
		unbounded := old.Kind == Array && old.Size == 0 && old.Len > 0 && new.Kind == Slice
		return !unbounded && d.converts(old.Elem, new.Elem, depth+1)
	case old.Kind != new.Kind:
		return false
	case old.Kind == Map:
		return d.converts(old.Key, new.Key, depth+1) && d.converts(old.Elem, new.Elem, depth+1)
	case old.Kind == Pointer:
		return d.converts(old.Elem, new.Elem, depth+1)
	case old.Kind == Marshaled || old.Kind == Anchor:
		return old.Name == new.Name
	case old.Kind == Struct && !d.sameName(old, new):
		members := membersOf(new)
		d.pair(membersOf(old), members, false)
		for _, m := range members {
			if m.partner != nil {
				return true
			}
		}
		return old.Size == 0
	}
	return true
}
