package ecs

import (
	"unsafe"

	"github.com/molt-engine/molt/internal/store"
)

// Chunk is a run of adjacent rows of one table. It lasts until its query ends.
type Chunk struct {
	world *World
	run   *run
}

// Entities returns the chunk's entities. Do not change the slice.
func (c Chunk) Entities() []Entity { return c.run.entities }

// Column returns the chunk's components of type T, one for each entity, or nil if its table has none.
func Column[T any](c Chunk) []T {
	first, n := c.column((*T)(nil))
	return unsafe.Slice((*T)(first), n)
}

//go:noinline
func (c Chunk) column(key any) (first unsafe.Pointer, n int) {
	first, _ = (*store.Table)(c.run.table).Column(core(c.world).componentOf(key).ID, c.run.row)
	if first == nil {
		return nil, 0
	}
	return first, len(c.run.entities)
}

// Count returns the number of entities that match V, in time proportional to the number of tables.
func Count[V any](w *World) int { return w.count((*V)(nil)) }

//go:noinline
func (w *World) count(key any) (n int) {
	runs := w.open(key)
	for i := range runs {
		n += len(runs[i].entities)
	}
	w.close()
	return n
}

// First returns the first entity that matches V, for things that exist once, such as the player.
// The pointers last until the next structural change is applied.
func First[V any](w *World) (e Entity, v V, ok bool) {
	for e, v := range Query[V](w) {
		return e, v, true
	}
	return e, v, false
}
