package store

import (
	"errors"
	"slices"
	"unsafe"

	arche "github.com/mlange-42/arche/ecs"
)

// Pool is the state of the entity allocator, which decides every future ID.
type Pool struct {
	Slots     []Entity // a free slot's Index is the next free slot
	Next      uint32
	Available uint32
}

// Pool returns the allocator's state, which lasts until the next change.
func (s *Store) Pool() Pool { return Pool{s.pool.entities, s.pool.next, s.pool.available} }

// Rows is a run of entities to restore into the table for Mask.
type Rows struct {
	Mask     Mask
	Entities []Entity
}

var errDamagedPool = errors.New("its list of entities is damaged")

// Restore fills a store that has never had an entity. Tables enter the directory in the order
// given, runs with equal masks follow each other in one table, and all components are zero.
// The arguments may come from a file; after an error the store is not to be used.
func (s *Store) Restore(pool Pool, runs []Rows) error {
	if s.Slots() > 1 {
		return errors.New("the world already has entities")
	}
	if err := pool.check(runs); err != nil {
		return err
	}
	s.world.LoadEntities(&arche.EntityDump{
		Entities:  unsafe.Slice((*arche.Entity)(unsafe.Pointer(&pool.Slots[0])), len(pool.Slots)),
		Next:      pool.Next,
		Available: pool.Available,
	})
	s.pool.spoilZero()
	// With the live entities at the head of the free list, in row order, batch creation hands out the old IDs.
	slots, next := s.pool.entities, pool.Next
	for _, run := range slices.Backward(runs) {
		for _, e := range slices.Backward(run.Entities) {
			if !s.Alive(e) { // which also catches an entity listed twice
				return errDamagedPool
			}
			slots[e.Index].Index, next = next, e.Index
		}
		s.pool.available += uint32(len(run.Entities))
	}
	s.pool.next = next
	for _, run := range runs {
		t := s.Table(run.Mask)
		if len(run.Entities) > t.maxRows-t.Len() {
			return t.fullError()
		}
		s.SpawnMany(t, len(run.Entities))
	}
	return nil
}

// check verifies that the free list is a chain of distinct slots, and that the runs account for the rest.
func (p Pool) check(runs []Rows) error {
	live := 0
	for _, run := range runs {
		live += len(run.Entities)
	}
	if uint64(live)+uint64(p.Available)+1 != uint64(len(p.Slots)) {
		return errDamagedPool
	}
	next := p.Next
	for range p.Available {
		if next == 0 || uint64(next) >= uint64(len(p.Slots)) {
			return errDamagedPool
		}
		next = p.Slots[next].Index
	}
	if next != 0 { // a chain that repeats a slot never reaches its end
		return errDamagedPool
	}
	return nil
}
