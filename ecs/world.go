package ecs

import (
	"unsafe"

	"github.com/molt-engine/molt/internal/store"
)

// World holds entities, resources and events. Make one with [NewWorld]; a scene comes with its own.
type World store.Handle

// world is what a World refers to. Functions that touch it are marked noinline: an inlinable body
// would bring its types into every compile of a game, which doubles the time of a small one.
type world struct {
	store.Store // first, so that a pointer to it is a pointer to the world

	types     typeMap[*registration] // by *T
	byValue   typeMap[*component]    // by T
	queries   typeMap[*query]
	component []*component // by ID
	observed  store.Mask
	onSettled []func()
	inactive  store.ID
	hidden    store.ID

	depth   int // of open queries and holds
	holds   int
	waiting changes
	marks   []uint32 // by entity index; see mark
	doomed  []Entity
	rows    []int            // for markedRows
	inQuery map[uintptr]bool // by return address; see queryIsRunning
}

func core(w *World) *world { return (*world)(unsafe.Pointer(store.Of(w))) }

// Inactive is a marker component. Queries pass over entities that have it, unless they name it or [IncludeInactive].
type Inactive struct{}

// NewWorld returns an empty world.
//
//go:noinline
func NewWorld() *World {
	c := new(world)
	c.Init()
	w := World(store.NewHandle(&c.Store))
	w.Register(Inactive{}, store.Hidden{})
	c.inactive, c.hidden = c.byValue.get(Inactive{}).ID, c.byValue.get(store.Hidden{}).ID
	return &w
}

// Len returns the number of entities.
//
//go:noinline
func (w *World) Len() int {
	c := core(w)
	return c.Len() - c.waiting.destroyed
}

// Alive reports whether e exists.
//
//go:noinline
func (w *World) Alive(e Entity) bool { return core(w).alive(e) }

func (w *world) alive(e Entity) bool {
	if !w.Store.Alive(stored(e)) {
		return false
	}
	change := w.changeOf(e)
	return change == nil || !change.destroy
}

// Destroy removes e and its components. It does nothing if e is already gone.
//
//go:noinline
func (w *World) Destroy(e Entity) { core(w).destroy(e) }

func (w *world) destroy(e Entity) {
	if !w.alive(e) {
		return
	}
	if t := w.TableOf(stored(e)); w.depth == 0 && !t.Mask.Meets(&w.observed) {
		w.mark(e, t, 0)
		w.Store.Destroy(stored(e))
		return
	}
	w.change(e).destroy = true
	w.waiting.destroyed++
	w.settle()
}

// Doom sets e aside for [World.DestroyDoomed]. Until then it is alive and no row moves, so component
// pointers stay good, but queries that start later pass over it. Dooming twice is harmless.
//
//go:noinline
func (w *World) Doom(e Entity) {
	if c := core(w); c.alive(e) && !w.Doomed(e) {
		c.mark(e, c.TableOf(stored(e)), c.markOf(e)|doomedBit)
		c.doomed = append(c.doomed, e)
	}
}

// Doomed reports whether e is alive and waits for [World.DestroyDoomed].
//
//go:noinline
func (w *World) Doomed(e Entity) bool {
	c := core(w)
	return c.markOf(e)&doomedBit != 0 && c.alive(e)
}

// DestroyDoomed destroys the doomed entities in the order they were doomed,
// including those that observers doom meanwhile.
//
//go:noinline
func (w *World) DestroyDoomed() {
	c := core(w)
	c.recoverFromPanic(0)
	for i := 0; i < len(c.doomed); i++ {
		c.destroy(c.doomed[i])
	}
	c.doomed = c.doomed[:0]
}

// An entity's mark holds doomedBit, and in the other bits one more than the index of its waiting change.
const doomedBit = 1 << 31

func (w *world) markOf(e Entity) uint32 {
	if int(e.index) < len(w.marks) {
		return w.marks[e.index]
	}
	return 0
}

// mark sets the mark of e, which is in t, and keeps count for queries: they look at marks only in tables that have some.
func (w *world) mark(e Entity, t *store.Table, mark uint32) {
	old := w.markOf(e)
	if old == mark {
		return
	}
	if missing := w.Slots() - len(w.marks); missing > 0 {
		w.marks = append(w.marks, make([]uint32, missing)...)
	}
	w.marks[e.index] = mark
	w.Version++
	if old == 0 {
		t.Marked++
	} else if mark == 0 {
		t.Marked--
	}
}

func (w *world) move(e Entity, from, to *store.Table) {
	w.Move(stored(e), from, to)
	if from.Marked > 0 && w.markOf(e) != 0 {
		from.Marked--
		to.Marked++
	}
}
