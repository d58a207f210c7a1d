package schema

import (
	"errors"
	"fmt"
	"slices"
)

// Record is a Type as stored, with indexes into the same list in place of pointers.
type Record struct {
	Name, Signature, Place string
	Kind                   Kind
	Size, Len              int
	Key, Elem              int
	Fields                 []FieldRecord
	Enum                   *Enum
	Named, Own             bool
}

// FieldRecord is a Field as stored.
type FieldRecord struct {
	Name, Was    string
	Offset, Type int
	Embedded     bool
}

// Table numbers types for storing.
type Table struct {
	Records []Record
	index   map[*Type]int
}

// Index returns the number of t, adding it and all that it refers to.
func (tab *Table) Index(t *Type) int {
	if i, ok := tab.index[t]; ok || t == nil {
		return i
	}
	if tab.index == nil {
		tab.index = map[*Type]int{}
	}
	i := len(tab.Records)
	tab.index[t] = i
	tab.Records = append(tab.Records, Record{})
	r := Record{Name: t.Name, Signature: t.Signature, Place: t.Place, Kind: t.Kind, Size: t.Size, Len: t.Len,
		Key: tab.Index(t.Key), Elem: tab.Index(t.Elem), Enum: t.Enum, Named: t.Named, Own: t.Own}
	for _, f := range t.Fields {
		r.Fields = append(r.Fields, FieldRecord{f.Name, f.Was, f.Offset, tab.Index(f.Type), f.Embedded})
	}
	tab.Records[i] = r
	return i
}

// Limits on a stored description, far above any real type.
const (
	maxDepth = 200     // of structs and arrays within each other
	maxSize  = 1 << 30 // of one value
	maxParts = 1 << 18 // fields of all types, each counted at every place it occurs inline
)

var errDamaged = errors.New("its description of types is damaged")

// Load turns records back into types. word is the size of a pointer where they were written.
// The records may come from a file: on success, every part of a type lies within its size.
func Load(records []Record, word int) ([]*Type, error) {
	types := make([]*Type, len(records))
	for i := range types {
		types[i] = new(Type)
	}
	inRange := true
	at := func(i int) *Type {
		if i < 0 || i >= len(types) {
			inRange = false
			return nil
		}
		return types[i]
	}
	for i, r := range records {
		t := types[i]
		*t = Type{Name: r.Name, Signature: r.Signature, Place: r.Place, Kind: r.Kind, Size: r.Size, Named: r.Named, Own: r.Own}
		switch r.Kind {
		case Int, Uint:
			t.Enum = r.Enum
		case Array:
			t.Len, t.Elem = r.Len, at(r.Elem)
		case Pointer, Slice:
			t.Elem = at(r.Elem)
		case Map:
			t.Key, t.Elem = at(r.Key), at(r.Elem)
		case Struct:
			for _, f := range r.Fields {
				t.Fields = append(t.Fields, Field{Name: f.Name, Was: f.Was, Offset: f.Offset, Type: at(f.Type), Embedded: f.Embedded})
			}
		}
	}
	if !inRange {
		return nil, errDamaged
	}
	l := loader{word: word, measured: map[*Type]measure{}}
	for _, t := range types {
		if _, ok := l.check(t, 0); !ok {
			return nil, fmt.Errorf("%w at %.80q", errDamaged, t.Name)
		}
	}
	return types, nil
}

type loader struct {
	word     int
	parts    int
	measured map[*Type]measure
}

type measure struct{ parts, depth int }

// check finishes t if it is sound. A type that contains itself runs into the limit of depth.
func (l *loader) check(t *Type, depth int) (m measure, ok bool) {
	if m, ok := l.measured[t]; ok {
		return m, true
	}
	if depth > maxDepth || !t.fits(l.word) {
		return m, false
	}
	for _, part := range t.inline() {
		inner, ok := l.check(part, depth+1)
		m.parts, m.depth = m.parts+inner.parts+1, max(m.depth, inner.depth+1)
		if !ok || l.parts+m.parts > maxParts || m.depth > maxDepth {
			return m, false
		}
	}
	l.parts += m.parts
	l.measured[t] = m
	t.finish()
	return m, true
}

func (t *Type) fits(word int) bool {
	if t.Size < 0 || t.Size > maxSize {
		return false
	}
	switch t.Kind {
	case Bool:
		return t.Size == 1
	case Int, Uint:
		return slices.Contains([]int{1, 2, 4, 8}, t.Size)
	case Float:
		return t.Size == 4 || t.Size == 8
	case Pointer, Map, Func, Anchor:
		return t.Size == word
	case String, Interface:
		return t.Size == 2*word
	case Slice:
		return t.Size == 3*word
	case Marshaled:
		return t.Size >= word
	case Array:
		return t.Len >= 0 && t.Len <= maxSize && t.Elem.Size <= maxSize && int64(t.Len)*int64(t.Elem.Size) == int64(t.Size)
	case Struct:
		end := 0
		for _, f := range t.Fields {
			if f.Offset < end || f.Type.Size < 0 || f.Type.Size > t.Size-f.Offset {
				return false
			}
			end = f.Offset + f.Type.Size
		}
		return true
	}
	return t.Kind == Foreign || t.Kind == Fresh || t.Kind == Skipped
}
