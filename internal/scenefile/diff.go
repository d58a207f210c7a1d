package scenefile

import (
	"reflect"
	"slices"
)

// Diff is how two templates of one file, made with the same Types, correspond.
type Diff struct {
	Old, New *Template
	Was, Now []int // for each new object the old one, and the reverse; or None

	Removed                          []int // old objects
	Added, Moved, Changed, Reordered []int // new ones; Reordered are parents, and may include None

	// Misspelt says that an unknown name stands where a known one did,
	// so that following the edit would take away what the game is using.
	Misspelt bool
}

// Compare matches the objects of two templates, and lists those that may differ.
func Compare(old, new *Template) *Diff {
	d := &Diff{Old: old, New: new}
	d.Was, d.Now = match(old.tree, new.tree)
	for i, now := range d.Now {
		if now == None {
			d.Removed = append(d.Removed, i)
		}
	}
	d.compareOrder(None)
	for i, was := range d.Was {
		if d.compareOrder(i); was == None {
			d.Added = append(d.Added, i)
			continue
		}
		o, before := &new.Objects[i], &old.Objects[was]
		if d.moved(i) {
			d.Moved = append(d.Moved, i)
		}
		if !slices.EqualFunc(o.Components, before.Components, surelyEqual) {
			d.Changed = append(d.Changed, i)
		}
		d.Misspelt = d.Misspelt || o.misspells(before)
	}
	return d
}

func surelyEqual(a, b Component) bool {
	return a.Kind == b.Kind && !a.Refers && !b.Refers && reflect.DeepEqual(a.Value, b.Value)
}

func (d *Diff) moved(i int) bool {
	from, to := d.Old.Objects[d.Was[i]].Parent, d.New.Objects[i].Parent
	return from != to && (from == None || to == None) || from != None && to != None && d.Now[from] != to
}

func (d *Diff) compareOrder(parent int) {
	last := None
	for _, i := range d.New.Children(parent) {
		if d.Was[i] <= last || d.moved(i) {
			d.Reordered = append(d.Reordered, parent)
			return
		}
		last = d.Was[i]
	}
}

func (o *Object) misspells(old *Object) bool {
	if o.unknown > old.unknown && len(o.Components) < len(old.Components) {
		return true
	}
	return slices.ContainsFunc(o.Components, func(c Component) bool {
		was := old.Component(c.Kind)
		return was != nil && c.ignored > was.ignored && c.stated < was.stated
	})
}

// Mends reports whether o has fewer fields that cannot be used than its former self.
func (o *Object) Mends(old *Object) bool {
	return slices.ContainsFunc(o.Components, func(c Component) bool {
		was := old.Component(c.Kind)
		return was != nil && c.ignored < was.ignored
	})
}
