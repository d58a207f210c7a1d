package value

import (
	"cmp"
	"reflect"
	"slices"
	"unsafe"

	"github.com/molt-engine/molt/internal/schema"
)

// pendingMap is a map whose entries are being decoded into two arrays. They go in
// last of all, when their keys are complete and can be hashed.
type pendingMap struct {
	mapCopy
	plan    *schema.Plan
	step    *schema.Step
	oldKeys Block
	tally   *Tally
}

func (d *Decoder) carryMap(p *schema.Plan, s *schema.Step, v span) {
	slot := (*unsafe.Pointer)(v.dst)
	ref := d.img.word(v.src, 0)
	if ref == nilRef {
		*slot = nil
		return
	}
	index, keys, values := d.img.entries(ref, s.Old)
	identity := extra{Address: Address{Block: index}, plan: d.Differ.Plan(s.Old, s.New), n: -1}
	if *slot = d.extra[identity]; *slot != nil {
		return
	}
	d.spend(keys.Count * (keys.Type.Stride() + values.Type.Stride()))
	m := pendingMap{plan: p, step: s, oldKeys: keys, tally: d.tally}
	m.keys, m.values = makeSlice(s.New.Key.Go, keys.Count), makeSlice(s.New.Elem.Go, keys.Count)
	d.made[index], d.made[index+1] = made{m.keys.UnsafePointer(), s.Key}, made{m.values.UnsafePointer(), s.Elem}
	d.schedule(s.Key, keys.Offset, m.keys.UnsafePointer(), keys.Count)
	if g := d.guides[index]; g.plan == identity.plan {
		m.of = reflect.ValueOf(valueAt(s.New, unsafe.Pointer(&g.at)).Interface())
		for i := 0; i < keys.Count && !s.Old.Key.Links; i++ { // such keys are decoded by now
			if existing := lookUp(m.of, m.keys.Index(i)); existing.IsValid() {
				m.values.Index(i).Set(existing)
			}
		}
	} else {
		m.of = reflect.MakeMapWithSize(s.New.Go, keys.Count)
	}
	d.schedule(s.Elem, values.Offset, m.values.UnsafePointer(), keys.Count)
	*slot = m.of.UnsafePointer()
	d.extra[identity], d.maps = *slot, append(d.maps, m)
}

func lookUp(m, key reflect.Value) reflect.Value {
	if !key.Comparable() {
		return reflect.Value{}
	}
	return m.MapIndex(key)
}

func (d *Decoder) fillMap(m pendingMap) {
	n, checkKeys := m.keys.Len(), m.step.New.Key.Links
	m.of.Clear()
	for i := range n {
		if key := m.keys.Index(i); !checkKeys || key.Comparable() {
			m.of.SetMapIndex(key, m.values.Index(i))
		}
	}
	if m.of.Len() < n {
		d.refillMap(m)
	} else if d.Copies != nil && d.Keeps(m.step.New.Elem) {
		d.Copies.keepMap(m.mapCopy)
	}
}

// refillMap fills a map whose keys collide. Of equal keys, one that was zero wins,
// since the others only fell back to zero; then the content of the old keys decides.
func (d *Decoder) refillMap(m pendingMap) {
	type entry struct {
		index int
		rank  uint64
	}
	entries, digests := make([]entry, m.keys.Len()), d.img.digester()
	for i := range entries {
		offset := m.oldKeys.Offset + i*m.oldKeys.Type.Size
		entries[i].index = i
		if slices.ContainsFunc(d.img.data[offset:][:m.oldKeys.Type.Size], func(b byte) bool { return b != 0 }) {
			entries[i].rank = digests.of(offset, m.oldKeys.Type, 1) | 1
		}
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.rank, b.rank) })
	m.of.Clear()
	for _, e := range entries {
		if key := m.keys.Index(e.index); key.Comparable() && !m.of.MapIndex(key).IsValid() {
			m.of.SetMapIndex(key, m.values.Index(e.index))
			continue
		}
		d.Lost.markElement(m.oldKeys.Offset + e.index*m.oldKeys.Type.Size)
		d.note(m.plan, m.step, KeysCollide, "", 1)
	}
}
