package ecs

import (
	"strconv"
	"unsafe"

	"github.com/molt-engine/molt/internal/store"
)

// Entity names one object in a World. It is comparable, and the zero value is no entity.
// Once its object is destroyed, it never names another. It stays valid across reloads.
type Entity struct{ index, gen uint32 }

// IsZero reports whether e is no entity.
func (e Entity) IsZero() bool { return e == Entity{} }

// String returns the entity's slot and generation, such as "#12" or "#12.3".
//
//go:noinline
func (e Entity) String() string {
	if e.IsZero() {
		return "no entity"
	}
	s := "#" + strconv.FormatUint(uint64(e.index), 10)
	if e.gen > 0 {
		s += "." + strconv.FormatUint(uint64(e.gen), 10)
	}
	return s
}

func stored(e Entity) store.Entity { return store.Entity{Index: e.index, Gen: e.gen} }

func public(e store.Entity) Entity { return Entity{e.Index, e.Gen} }

// entitiesOf returns a table's entity column. The two Entity types have one layout.
func entitiesOf(t *store.Table) []Entity {
	column := t.Entities()
	return unsafe.Slice((*Entity)(unsafe.Pointer(unsafe.SliceData(column))), len(column))
}

// Slot returns a small number that no other live entity of the world has, for indexing tables of one's own.
func (e Entity) Slot() int { return int(e.index) }
