package store

import "unsafe"

// Places is the short way from an entity to a component. Its methods are inlined into games, where every
// instruction counts, and so it names none of arche's types. checkMirrors vouches for its reading of arche's memory.
type Places struct {
	slots *[]Entity // none while it is closed
	rows  *[]row    // as many as the pool has slots
	types [1024]knownType
}

type knownType struct {
	word   uintptr
	column uintptr    // the offset of its layout
	_      [2]uintptr // type descriptors lie at least 32 bytes apart, so at this size a slot is a mask of one's address
}

// row is a location without the type of its table.
type row struct {
	table *columns
	index uint32
}

type columns struct {
	_, _        uintptr
	basePointer unsafe.Pointer
}

// TypeWord returns the first word of an interface value, the address of its type.
func TypeWord(v any) uintptr { return *(*uintptr)(unsafe.Pointer(&v)) }

func (p *Places) slotOf(word uintptr) *knownType { return &p.types[word/32%uintptr(len(p.types))] }

// Column returns what At needs to find a T, given the TypeWord of a *T. ok is false for the few types that share a slot with a later one.
func (p *Places) Column(word uintptr) (column uintptr, ok bool) {
	t := p.slotOf(word)
	return t.column, t.word == word
}

// Has reports whether an entity is alive and p is open.
func (p *Places) Has(index, gen uint32) bool { return holds(*p.slots, index, gen) }

func holds(slots []Entity, index, gen uint32) bool {
	return uint(index) < uint(len(slots)) && slots[index].Gen == gen && slots[index].Index == index
}

// At returns the address of a component of the live entity with an index, or nil.
func (p *Places) At(index uint32, column uintptr) unsafe.Pointer {
	at := (*row)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(*p.rows)), uintptr(index)*unsafe.Sizeof(row{})))
	return (*layout)(unsafe.Add(at.table.basePointer, column)).row(uintptr(at.index))
}

var noSlots []Entity

// ClosePlaces makes Has false, for a caller that knows of changes which the store has not had yet.
func (s *Store) ClosePlaces() { s.slots = &noSlots }

// OpenPlaces undoes ClosePlaces.
func (s *Store) OpenPlaces() { s.slots = &s.pool.entities }
