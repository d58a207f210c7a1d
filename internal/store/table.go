package store

import (
	"fmt"
	"math"
	"slices"
	"unsafe"
)

// Table holds the entities that have exactly one set of components, a column for each.
type Table struct {
	Mask       Mask
	Components []*Component // in order of ID
	Marked     int          // for package ecs: how many rows are doomed or have changes waiting

	arch    *archetype // nil until the table has had a row
	ids     []ID
	guarded []*Component // those with references
	maxRows int
	toggled []*Table // by ID: the table that differs from this one in that component
	ways    map[*Table]*way
	lastWay *way
}

// way is what arche must be told to move a row between two tables.
type way struct {
	to          *Table
	add, remove []ID
}

// Table returns the table for a set of components, adding it to the directory if it is new.
func (s *Store) Table(mask Mask) *Table {
	if t := s.byMask[mask]; t != nil {
		return t
	}
	t := &Table{Mask: mask, ids: slices.Collect(mask.All())}
	widest := unsafe.Sizeof(Entity{})
	for _, id := range t.ids {
		c := s.Components[id]
		t.Components = append(t.Components, c)
		if !c.Plain() {
			t.guarded = append(t.guarded, c)
		}
		widest = max(widest, c.Size)
	}
	t.maxRows = int(math.MaxInt32 / widest) // arche computes offsets in 32 bits
	s.byMask[mask] = t
	s.Tables = append(s.Tables, t)
	return t
}

// Toggled returns the table like t with the component added, or removed if t has it.
func (s *Store) Toggled(t *Table, id ID) *Table {
	if int(id) < len(t.toggled) && t.toggled[id] != nil {
		return t.toggled[id]
	}
	mask := t.Mask
	mask[id/64] ^= 1 << (id % 64)
	if missing := int(id) + 1 - len(t.toggled); missing > 0 {
		t.toggled = append(t.toggled, make([]*Table, missing)...)
	}
	t.toggled[id] = s.Table(mask)
	return t.toggled[id]
}

func (t *Table) wayTo(to *Table) *way {
	if t.lastWay != nil && t.lastWay.to == to {
		return t.lastWay
	}
	w := t.ways[to]
	if w == nil {
		w = &way{to, slices.Collect(to.Mask.Minus(t.Mask).All()), slices.Collect(t.Mask.Minus(to.Mask).All())}
		if t.ways == nil {
			t.ways = map[*Table]*way{}
		}
		t.ways[to] = w
	}
	t.lastWay = w
	return w
}

// Len returns the number of rows.
func (t *Table) Len() int {
	if t.arch == nil {
		return 0
	}
	return int(t.arch.len)
}

// Entities returns the entity column, which lasts until the next change.
func (t *Table) Entities() []Entity {
	if t.arch == nil {
		return nil
	}
	return unsafe.Slice((*Entity)(t.arch.entityPointer), t.arch.len)
}

// Column returns the address of a component in the given row, and the distance between rows.
// Both are zero if the table lacks the component. The row must exist.
func (t *Table) Column(id ID, row int) (at unsafe.Pointer, stride uintptr) {
	column := (*layout)(unsafe.Add(t.arch.basePointer, columnOf(id)))
	return column.row(uintptr(row)), uintptr(column.itemSize)
}

func (s *Store) makeRoom(t *Table, n int) {
	if n > t.maxRows-t.Len() {
		panic(t.fullError())
	} else if s.Watch != nil {
		s.Watch.grow(t, n)
	}
}

func (t *Table) fullError() error {
	return fmt.Errorf("ecs: more than %d entities with the same components: a column holds at most 2 GB", t.maxRows)
}
