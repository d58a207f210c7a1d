package ecs

import (
	"reflect"
	"unsafe"

	"github.com/molt-engine/molt/internal/store"
)

// changes holds the structural changes that wait for a query or an observer to end.
// All those to one entity merge into one change, so that its row moves once.
type changes struct {
	list      []change
	values    []stagedValue
	staged    []*component // those whose stage is in use
	destroyed int
}

type change struct {
	entity  Entity
	want    store.Mask // the components it will have
	keep    store.Mask // those of its present components that were not removed meanwhile
	values  int32      // one more than the index of its newest value
	spawn   bool
	destroy bool
}

type stagedValue struct {
	component *component
	at        unsafe.Pointer
	older     int32
}

// stage is typed memory for the waiting values of one component type. It grows by
// whole pages, so that a pointer from Get stays good.
type stage struct {
	pages []reflect.Value
	used  int
}

func stagePage(c *component) int { return max(1, 4096/max(1, int(c.Size))) }

func (w *world) changeOf(e Entity) *change {
	if len(w.waiting.list) == 0 {
		return nil
	}
	if i := w.markOf(e) &^ doomedBit; i != 0 {
		return &w.waiting.list[i-1]
	}
	return nil
}

// change returns the waiting change of a live entity, starting one if need be.
func (w *world) change(e Entity) *change {
	w.Version++
	if c := w.changeOf(e); c != nil {
		return c
	}
	t := w.TableOf(stored(e))
	w.ClosePlaces()
	w.waiting.list = append(w.waiting.list, change{entity: e, want: t.Mask, keep: t.Mask})
	w.mark(e, t, w.markOf(e)|uint32(len(w.waiting.list)))
	return &w.waiting.list[len(w.waiting.list)-1]
}

// add puts a component in a change, and returns the place for its value.
func (cs *changes) add(to *change, c *component) unsafe.Pointer {
	s, page := &c.staged, stagePage(c)
	if s.used == 0 {
		cs.staged = append(cs.staged, c)
	}
	if s.used == len(s.pages)*page {
		s.pages = append(s.pages, reflect.MakeSlice(reflect.SliceOf(c.Type), page, page))
	}
	at := unsafe.Add(s.pages[s.used/page].UnsafePointer(), uintptr(s.used%page)*c.Size)
	s.used++
	cs.values = append(cs.values, stagedValue{c, at, to.values})
	to.values = int32(len(cs.values))
	to.want.Add(c.ID)
	return at
}

func (cs *changes) valueOf(of *change, c *component) unsafe.Pointer {
	for i := of.values; i != 0; i = cs.values[i-1].older {
		if v := &cs.values[i-1]; v.component == c {
			return v.at
		}
	}
	return nil
}

func (cs *changes) reset() {
	for _, c := range cs.staged {
		if !c.Plain() {
			for _, page := range c.staged.pages[:(c.staged.used-1)/stagePage(c)+1] {
				page.Clear()
			}
		}
		c.staged.used = 0
	}
	*cs = changes{list: cs.list[:0], values: cs.values[:0], staged: cs.staged[:0]}
}

//go:noinline
func (w *World) settle() { core(w).settle() }

// settle applies the waiting changes, unless a query is open.
func (w *world) settle() {
	if w.depth == 0 && len(w.waiting.list) > 0 {
		w.applyAll()
	}
}

func (w *world) applyAll() {
	defer w.release(w.hold()) // what observers change joins the end of the list
	for i := 0; i < len(w.waiting.list); i++ {
		if !w.waiting.list[i].entity.IsZero() { // zero: applied before an observer panicked
			w.apply(i)
		}
		if i == len(w.waiting.list)-1 {
			for _, observer := range w.onSettled {
				observer()
			}
		}
	}
	w.waiting.reset()
	w.OpenPlaces()
}

// hold makes changes wait until release, which also closes any query that a panic left open meanwhile.
func (w *world) hold() (depth int) {
	w.depth++
	w.holds++
	return w.depth - 1
}

func (w *world) release(depth int) { w.depth, w.holds = depth, w.holds-1 }

// Batch calls f, and makes its structural changes wait for its end as they would for a query's.
//
//go:noinline
func (w *World) Batch(f func()) {
	c := core(w)
	c.recoverFromPanic(0)
	func() {
		defer c.release(c.hold())
		f()
	}()
	c.settle()
}

// OnSettled calls observer each time that the waiting changes have all been applied and
// announced to [OnAdd] and [OnRemove] observers. The rules of those apply.
//
//go:noinline
func (w *World) OnSettled(observer func()) { core(w).onSettled = append(core(w).onSettled, observer) }

func (w *world) apply(index int) {
	e := w.waiting.list[index].entity
	from := w.TableOf(stored(e))
	if c := &w.waiting.list[index]; c.destroy && c.want.Minus(c.keep).And(w.observed) != (store.Mask{}) {
		// Observers hear of the addition and then of the removal, as they would outside a query.
		c.destroy = false
		w.waiting.destroyed--
		defer w.destroy(e)
	}
	if from.Mask.Meets(&w.observed) {
		w.announceRemovals(index, from)
	}
	c := w.waiting.list[index]
	w.waiting.list[index].entity = Entity{}
	if c.destroy {
		w.mark(e, from, 0)
		w.Store.Destroy(stored(e))
		w.waiting.destroyed--
		return
	}
	w.mark(e, from, w.markOf(e)&doomedBit)
	w.move(e, from, w.Table(c.want))
	added := c.want.Minus(c.keep)
	for id := range added.All() {
		component := w.component[id]
		component.Assign(w.Get(stored(e), id), w.waiting.valueOf(&c, component))
	}
	for id := range added.And(w.observed).All() {
		for _, observer := range w.component[id].onAdd {
			observer(e, w.Get(stored(e), id))
		}
	}
}

// announceRemovals calls the observers of what a change removes. They see the entity as it was.
// What they do to it is folded into the change, so that no removal is announced twice or missed.
func (w *world) announceRemovals(index int, from *store.Table) {
	e := w.waiting.list[index].entity
	var announced store.Mask
	for {
		c := w.waiting.list[index]
		if c.destroy {
			c.keep = store.Mask{}
		}
		leaving := from.Mask.Minus(c.keep).And(w.observed).Minus(announced)
		if leaving == (store.Mask{}) {
			return
		}
		for id := range leaving.All() {
			announced.Add(id)
			w.announceRemoval(index, e, from, w.component[id])
		}
	}
}

func (w *world) announceRemoval(index int, e Entity, from *store.Table, c *component) {
	if len(c.onRemove) == 0 {
		return
	}
	w.mark(e, from, w.markOf(e)&doomedBit)
	defer w.fold(index, e, from)
	for _, observer := range c.onRemove {
		observer(e, w.Get(stored(e), c.ID))
	}
}

// fold merges the change that observers started for e, if any, into the one at index, and makes that e's change again.
func (w *world) fold(index int, e Entity, from *store.Table) {
	if later := w.changeOf(e); later != nil {
		c := &w.waiting.list[index]
		if later.destroy && c.destroy {
			w.waiting.destroyed--
		}
		c.destroy = c.destroy || later.destroy
		c.want, c.keep = c.want.Minus(from.Mask.Minus(later.keep)), c.keep.And(later.keep)
		for id := range later.want.Minus(later.keep).All() {
			component := w.component[id]
			component.Assign(w.waiting.add(c, component), w.waiting.valueOf(later, component))
		}
		later.entity = Entity{}
	}
	w.mark(e, from, w.markOf(e)&doomedBit|uint32(index+1))
}
