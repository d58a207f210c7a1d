// Package store keeps entities and their component columns in arche, and is the only
// package that imports it. It adds what arche lacks: a directory of tables in an order
// that a snapshot reproduces, checked handles, a guard for the garbage collector and a
// bulk restore. Every change is immediate; package ecs builds deferral on top.
package store

import (
	"fmt"
	"reflect"
	"unsafe"

	arche "github.com/mlange-42/arche/ecs"
)

// Entity is a slot and the generation of its occupant.
type Entity struct{ Index, Gen uint32 }

// EntityAt returns the entity at a pointer to an ecs.Entity, which has the same layout.
func EntityAt[T comparable](e *T) Entity { return *(*Entity)(unsafe.Pointer(e)) }

// SetEntity is the reverse of EntityAt.
func SetEntity[T comparable](e *T, to Entity) { *(*Entity)(unsafe.Pointer(e)) = to }

// Hidden is a marker component. No query sees an entity that has it, unless it names it, which only molt can.
type Hidden struct{}

// Store holds one world's entities, components and resources.
type Store struct {
	Places // first, so that a pointer to the store is one to this

	Components []*Component // by ID
	Resources  []*Resource
	Tables     []*Table // in order of creation; the first holds entities without components
	Version    uint64   // grows with every change to which rows exist or where they are

	Resets int    // each makes a new directory
	Watch  *Watch // optional

	// SkipKept hides the events that DeliverEvents kept, from readers that have seen them.
	SkipKept bool

	locations *[]location
	pool      *entityPool
	byArch    []*Table
	byMask    map[Mask]*Table
	held      []unsafe.Pointer
	world     arche.World
}

// Init prepares s, which must not move afterwards.
func (s *Store) Init() {
	const firstCapacity = 16 // arche's 128 wastes memory in games with hundreds of small tables
	s.world = arche.NewWorld(firstCapacity)
	s.locations = (*[]location)(unsafe.Add(unsafe.Pointer(&s.world), locationsOffset))
	s.pool = (*entityPool)(unsafe.Add(unsafe.Pointer(&s.world), poolOffset))
	s.pool.spoilZero()
	s.rows = (*[]row)(unsafe.Pointer(s.locations))
	s.OpenPlaces()
	s.byMask = map[Mask]*Table{}
	s.Table(Mask{})
}

// Reset removes every entity and table, and keeps the types and resources.
func (s *Store) Reset() {
	s.world.Reset()
	s.Tables, s.byArch, s.byMask = nil, nil, map[Mask]*Table{}
	s.Resets++
	s.Version++
	s.Table(Mask{})
}

// Twin returns an empty store with the same types, whose resources are zero.
func (s *Store) Twin() *Store {
	twin := new(Store)
	twin.Init()
	for _, c := range s.Components {
		_, _ = twin.Register(c.Type, c.Default) // there was room for them here
	}
	for _, r := range s.Resources {
		twin.Resources = append(twin.Resources, &Resource{Type: r.Type, Event: r.Event, Value: reflect.New(r.Type).UnsafePointer(), Default: r.Default})
	}
	return twin
}

// Len returns the number of entities.
func (s *Store) Len() int { return len(s.pool.entities) - 1 - int(s.pool.available) }

// Slots returns one more than the highest Index ever handed out.
func (s *Store) Slots() int { return len(s.pool.entities) }

// Alive reports whether e exists. Any bit pattern is a safe argument.
func (s *Store) Alive(e Entity) bool { return holds(s.pool.entities, e.Index, e.Gen) }

// Get returns the address of a component of a live entity, or nil.
func (s *Store) Get(e Entity, id ID) unsafe.Pointer { return s.At(e.Index, columnOf(id)) }

// TableOf returns the table of a live entity.
func (s *Store) TableOf(e Entity) *Table {
	return s.byArch[(*s.locations)[e.Index].arch.archetypeData.index]
}

// RowOf returns the row of a live entity in its table.
func (s *Store) RowOf(e Entity) int { return int((*s.locations)[e.Index].index) }

// Spawn adds a row of zero values to t.
func (s *Store) Spawn(t *Table) Entity {
	s.makeRoom(t, 1)
	e := fromArche(s.world.NewEntity(archeIDs(t.ids)...))
	s.arrived(t, e)
	return e
}

// SpawnMany adds n rows of zero values to the end of t.
func (s *Store) SpawnMany(t *Table, n int) {
	if n == 0 {
		return
	}
	s.makeRoom(t, n)
	if t.arch == nil {
		s.Spawn(t) // arche reveals a table only through an entity in it
		n--
	}
	if n > 0 {
		s.world.Batch().New(n, archeIDs(t.ids)...)
	}
	s.Version++
}

// Destroy removes a live entity.
func (s *Store) Destroy(e Entity) {
	from := s.TableOf(e)
	if s.Watch != nil {
		s.Watch.vacate(from)
	}
	if len(from.guarded) > 0 {
		s.hold(from, e)
		defer s.release()
	}
	s.world.RemoveEntity(e.arche())
	s.Version++
}

// Move takes a live entity from its table to another. New components are zero.
func (s *Store) Move(e Entity, from, to *Table) {
	if from == to {
		return
	}
	s.makeRoom(to, 1)
	if s.Watch != nil {
		s.Watch.vacate(from)
	}
	if len(from.guarded) > 0 {
		s.hold(from, e)
		defer s.release()
	}
	way := from.wayTo(to)
	s.world.Exchange(e.arche(), archeIDs(way.add), archeIDs(way.remove))
	s.arrived(to, e)
}

func (s *Store) arrived(t *Table, e Entity) {
	s.Version++
	if t.arch == nil {
		s.bind(t, (*s.locations)[e.Index].arch)
	}
}

func (s *Store) bind(t *Table, arch *archetype) {
	t.arch = arch
	index := int(arch.archetypeData.index)
	for len(s.byArch) <= index {
		s.byArch = append(s.byArch, nil)
	}
	s.byArch[index] = t
}

// Register adds a component type. defaults points to a value of it.
func (s *Store) Register(t reflect.Type, defaults unsafe.Pointer) (*Component, error) {
	if len(s.Components) == MaxComponents {
		return nil, fmt.Errorf("cannot register %v: a game has at most %d component types, molt's own included; "+
			"merge types that always appear together, or turn markers into a field", t, MaxComponents)
	}
	arche.TypeID(&s.world, t)
	c := &Component{ID: ID(len(s.Components)), Type: t, Size: t.Size(), Default: defaults, pointers: pointerOffsets(nil, t, 0)}
	s.Components = append(s.Components, c)
	word := TypeWord(reflect.Zero(reflect.PointerTo(t)).Interface())
	*s.slotOf(word) = knownType{word: word, column: columnOf(c.ID)}
	return c, nil
}
