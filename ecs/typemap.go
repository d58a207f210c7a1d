package ecs

import "github.com/molt-engine/molt/internal/store"

// typeMap maps the dynamic type of an interface value to a V. It stands between every generic
// call and its column, where a Go map would cost several times the rest of the call.
type typeMap[V any] struct {
	slots []typeSlot[V] // open addressing; a power of two, at most an eighth full
	used  int
}

type typeSlot[V any] struct {
	typ   uintptr
	value V
}

// get returns the zero V for an absent key.
func (m *typeMap[V]) get(key any) (v V) {
	if m.slots == nil {
		return v
	}
	return m.find(store.TypeWord(key)).value
}

func (m *typeMap[V]) find(typ uintptr) *typeSlot[V] {
	for i := typ / 32; ; i++ { // type descriptors lie at least 32 bytes apart
		if s := &m.slots[i&uintptr(len(m.slots)-1)]; s.typ == typ || s.typ == 0 {
			return s
		}
	}
}

func (m *typeMap[V]) add(key any, v V) {
	if m.used++; m.used*8 > len(m.slots) {
		old := m.slots
		m.slots = make([]typeSlot[V], max(64, 2*len(old)))
		for _, s := range old {
			if s.typ != 0 {
				*m.find(s.typ) = s
			}
		}
	}
	*m.find(store.TypeWord(key)) = typeSlot[V]{store.TypeWord(key), v}
}
