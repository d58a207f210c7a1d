package ecs

import (
	"reflect"
	"runtime"
	"slices"
	"unsafe"

	"github.com/molt-engine/molt/internal/store"
)

// run is a stretch of rows that a query visits, with the address of each column worked out.
type run struct {
	entities []Entity
	first    [4]column
	rest     []column
	table    unsafe.Pointer // a *store.Table, hidden from export data
	row      int
}

type column struct {
	base   unsafe.Pointer
	stride uintptr
}

// query remembers the runs of one query type until the world changes.
type query struct {
	filter
	tables  []*store.Table
	checked int     // how many tables of the directory have been matched
	resets  int     // of the store, when they were
	byDepth []*runs // a nested use must not overwrite what an outer one is reading
}

type runs struct {
	version uint64
	list    []run
	rest    []column
}

// open starts a query, given a nil pointer to its type.
//
//go:noinline
func (w *World) open(key any) []run {
	c := core(w)
	q := c.queries.get(key)
	if q == nil {
		q = &query{filter: c.parseFilter(reflect.TypeOf(key).Elem())}
		c.queries.add(key, q)
	}
	return c.open(q)
}

func (w *world) open(q *query) []run {
	if len(w.waiting.list) > 0 {
		w.recoverFromPanic(3) // this function, its caller, and the iterator that is just opening
	}
	for len(q.byDepth) <= w.depth {
		q.byDepth = append(q.byDepth, &runs{version: w.Version - 1})
	}
	r := q.byDepth[w.depth]
	if r.version != w.Version {
		w.findRuns(q, r)
	}
	w.depth++
	return r.list
}

//go:noinline
func (w *World) close() {
	c := core(w)
	if c.depth == 0 {
		panic("ecs: a query outlived the function that ranged over it; queries do not work with iter.Pull or across goroutines")
	}
	c.depth--
	c.settle()
}

func (w *world) findRuns(q *query, r *runs) {
	if q.resets != w.Resets {
		q.tables, q.checked, q.resets = nil, 0, w.Resets
	}
	for _, t := range w.Tables[q.checked:] {
		if q.matches(&t.Mask) {
			q.tables = append(q.tables, t)
		}
	}
	q.checked = len(w.Tables)
	clear(r.list) // or stale runs would keep outgrown columns alive
	clear(r.rest)
	r.version, r.list, r.rest = w.Version, r.list[:0], r.rest[:0]
	for _, t := range q.tables {
		entities, start := entitiesOf(t), 0
		for _, row := range w.markedRows(t) {
			if w.passesOver(q, entities[row]) {
				r.add(q, t, entities[start:row], start)
				start = row + 1
			}
		}
		r.add(q, t, entities[start:], start)
	}
}

// markedRows returns, in order, the rows of a table that are doomed or have changes waiting. It lasts until the next call.
func (w *world) markedRows(t *store.Table) []int {
	const sortingCost = 16 // of a marked row, in rows looked at
	rows := w.rows[:0]
	note := func(e Entity) {
		if w.markOf(e) != 0 && w.Store.Alive(stored(e)) && w.TableOf(stored(e)) == t {
			rows = append(rows, w.RowOf(stored(e)))
		}
	}
	if t.Marked > 0 && sortingCost*(len(w.doomed)+len(w.waiting.list)) < t.Len() {
		for _, e := range w.doomed {
			note(e)
		}
		for i := range w.waiting.list {
			note(w.waiting.list[i].entity)
		}
		slices.Sort(rows)
		rows = slices.Compact(rows)
	}
	if len(rows) < t.Marked {
		rows = rows[:0]
		for row, e := range entitiesOf(t) {
			if w.markOf(e) != 0 {
				rows = append(rows, row)
			}
		}
	}
	w.rows = rows
	return rows
}

func (w *world) passesOver(q *query, e Entity) bool {
	if w.markOf(e)&doomedBit != 0 {
		return true
	}
	c := w.changeOf(e)
	return c.spawn || c.destroy || !q.matches(&c.want)
}

func (r *runs) add(q *query, t *store.Table, entities []Entity, row int) {
	if len(entities) == 0 {
		return
	}
	r.list = append(r.list, run{entities: entities, table: unsafe.Pointer(t), row: row})
	added, rest := &r.list[len(r.list)-1], len(r.rest)
	for word, c := range q.words {
		var col column
		if c != nil {
			col.base, col.stride = t.Column(c.ID, row)
		}
		if word < len(added.first) {
			added.first[word] = col
		} else {
			r.rest = append(r.rest, col)
		}
	}
	added.rest = r.rest[rest:]
}

// recoverFromPanic closes queries that a panic left open. The iterators cannot do that themselves,
// because a defer would keep them from being inlined. The nearest callers are passed over.
func (w *world) recoverFromPanic(callers int) {
	if w.depth > 0 && w.holds == 0 && !w.queryIsRunning(callers+1) {
		w.depth = 0
	}
	w.settle()
}

// queryIsRunning reports whether an iterator's loop is among the callers, past the nearest few.
func (w *world) queryIsRunning(callers int) bool {
	if w.inQuery == nil {
		w.inQuery = map[uintptr]bool{}
	}
	var returns [6]uintptr
	for skip := 2 + callers; ; skip += len(returns) {
		n := runtime.Callers(skip, returns[:])
		for _, pc := range returns[:n] {
			inside, known := w.inQuery[pc]
			if !known {
				frame, _ := runtime.CallersFrames([]uintptr{pc}).Next()
				inside = frame.File == iteratorFile
				w.inQuery[pc] = inside
			}
			if inside {
				return true
			}
		}
		if n < len(returns) {
			return false
		}
	}
}
