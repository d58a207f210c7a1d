package store

import (
	"bytes"
	"unsafe"
)

// Watch notices, for tests, writes to memory that components have left: rows past the end of a table, which must
// stay zero, and the columns that a table has outgrown. A row that another entity has moved into tells nothing.
type Watch struct {
	BeforeTick func()
	Stale      func(*Component) // is told of each write that is found

	longest  map[*Table]int
	outgrown []leftColumn
}

type leftColumn struct {
	*Component
	memory, content []byte
}

func (t *Table) memory(c *Component, from, to int) []byte {
	at, _ := t.Column(c.ID, from)
	return unsafe.Slice((*byte)(at), uintptr(to-from)*c.Size)
}

func (w *Watch) vacate(t *Table) {
	if w.longest == nil {
		w.longest = map[*Table]int{}
	}
	w.longest[t] = max(w.longest[t], t.Len())
}

func (w *Watch) grow(t *Table, n int) {
	w.checkRows(t, min(t.Len()+n, w.longest[t]))
	for i := 0; t.Len() > 0 && t.Len()+n > int(t.arch.cap) && i < len(t.Components); i++ {
		memory := t.memory(t.Components[i], 0, t.Len())
		w.outgrown = append(w.outgrown, leftColumn{t.Components[i], memory, bytes.Clone(memory)})
	}
}

func (w *Watch) checkRows(t *Table, end int) {
	for i := 0; end > t.Len() && i < len(t.Components); i++ {
		if memory := t.memory(t.Components[i], t.Len(), end); bytes.Count(memory, []byte{0}) < len(memory) {
			clear(memory)
			w.Stale(t.Components[i])
		}
	}
}

// Check looks at all the memory that has been left.
func (w *Watch) Check(s *Store) {
	for _, t := range s.Tables {
		w.checkRows(t, w.longest[t])
	}
	for _, c := range w.outgrown {
		if !bytes.Equal(c.memory, c.content) {
			copy(c.content, c.memory)
			w.Stale(c.Component)
		}
	}
}
