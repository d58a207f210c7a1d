package value

import (
	"maps"
	"slices"
)

// Marks says which bytes of an image did not reach the live values.
//
// A value that was lost has all its bytes marked. A number that was rounded has all but its first.
// Elements lists the map keys and slice elements that are missing from their container altogether.
type Marks struct {
	Spans    []Span
	Elements map[int]bool

	bits []uint64 // the working form of Spans
}

// Span is Count runs of Size marked bytes, the first at Start and each Stride after the one before.
// A field removed from a column is one span.
type Span struct{ Start, Size, Stride, Count int }

// Empty reports whether nothing was ever marked.
func (m *Marks) Empty() bool { return len(m.Spans) == 0 && len(m.Elements) == 0 }

func (m *Marks) add(s Span) {
	if s.Size == 0 || s.Count == 0 {
		return
	}
	if m.bits != nil {
		m.paint(s)
		return
	}
	if n := len(m.Spans); n > 0 && s.Count == 1 {
		last := &m.Spans[n-1]
		if last.Size == s.Size && last.Count == 1 && s.Start >= last.Start+last.Size {
			last.Stride = s.Start - last.Start
		}
		if last.Size == s.Size && s.Start == last.Start+last.Count*last.Stride && last.Stride > 0 {
			last.Count++
			return
		}
	}
	m.Spans = append(m.Spans, s)
}

func (m *Marks) mark(start, size int) { m.add(Span{start, size, 0, 1}) }

func (m *Marks) markElement(offset int) {
	if m.Elements == nil {
		m.Elements = map[int]bool{}
	}
	m.Elements[offset] = true
}

// expand switches to a bit for each of size bytes, which can be tested and cleared.
func (m *Marks) expand(size int) {
	m.bits = make([]uint64, size/64+1)
	for _, s := range m.Spans {
		check(s.Start >= 0 && s.Size > 0 && s.Count > 0 && s.Stride >= 0 && s.Size <= size-s.Start &&
			(s.Count == 1 || s.Stride >= s.Size && s.Count-1 <= (size-s.Start-s.Size)/s.Stride))
		m.paint(s)
	}
	m.Spans = nil
}

func (m *Marks) paint(s Span) {
	for run := range s.Count {
		for i := s.Start + run*s.Stride; i < s.Start+run*s.Stride+s.Size; i++ {
			m.bits[i/64] |= 1 << (i % 64)
		}
	}
}

// collapse undoes expand.
func (m *Marks) collapse() {
	bits := m.bits
	m.bits = nil
	start := -1
	for i := 0; i < len(bits)*64; i++ {
		if start < 0 && i%64 == 0 && bits[i/64] == 0 {
			i += 63
		} else if set := bits[i/64]&(1<<(i%64)) != 0; set && start < 0 {
			start = i
		} else if !set && start >= 0 {
			m.mark(start, i-start)
			start = -1
		}
	}
}

func (m *Marks) has(i int) bool { return m.bits[i/64]&(1<<(i%64)) != 0 }

func (m *Marks) any(start, size int) bool {
	for i := start; i < start+size; i++ {
		if m.has(i) {
			return true
		}
	}
	return false
}

func (m *Marks) clear(start, size int) {
	for i := start; i < start+size; i++ {
		m.bits[i/64] &^= 1 << (i % 64)
	}
}

// move is a stretch of an image that has a new offset.
type move struct{ from, to, size int }

// moved returns the marks that lie in the given stretches, which are in order, at their new offsets.
func (m *Marks) moved(moves []move) *Marks {
	find := func(offset int) (move, bool) {
		i, _ := slices.BinarySearchFunc(moves, offset, func(v move, offset int) int { return v.from + v.size - 1 - offset })
		if i == len(moves) || moves[i].from > offset {
			return move{}, false
		}
		return moves[i], true
	}
	out := new(Marks)
	for _, s := range m.Spans {
		for s.Count > 0 {
			v, kept := find(s.Start)
			runs := 1
			if kept && s.Stride > 0 {
				runs = min(s.Count, (v.from+v.size-1-s.Start)/s.Stride+1)
			}
			if kept {
				out.add(Span{s.Start - v.from + v.to, s.Size, s.Stride, runs})
			}
			s.Start, s.Count = s.Start+runs*s.Stride, s.Count-runs
		}
	}
	for _, offset := range slices.Sorted(maps.Keys(m.Elements)) {
		if v, kept := find(offset); kept {
			out.markElement(offset - v.from + v.to)
		}
	}
	return out
}
