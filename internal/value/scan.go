package value

import (
	"reflect"
	"unsafe"

	"github.com/molt-engine/molt/internal/schema"
)

// region is memory that one reference leads to: count values of t, of which the first live are in use.
type region struct {
	at          unsafe.Pointer
	t           *schema.Type
	count, live int32
}

func (r *region) start() uintptr { return uintptr(r.at) }
func (r *region) end() uintptr   { return uintptr(r.at) + uintptr(int(r.count)*r.t.Size) }

// Copies holds addressable copies of the contents of maps and interfaces, which have no address of their own.
// Sharing one between a decoder, a walk and an encoder makes them agree on where those values are.
type Copies struct {
	maps  map[unsafe.Pointer]mapCopy
	boxes map[[2]unsafe.Pointer]unsafe.Pointer // by the two words of the value as an any
}

type mapCopy struct{ of, keys, values reflect.Value }

func (c *Copies) keepMap(m mapCopy) {
	if c.maps == nil {
		c.maps = map[unsafe.Pointer]mapCopy{}
	}
	c.maps[m.of.UnsafePointer()] = m
}

func (c *Copies) keepBox(key [2]unsafe.Pointer, box unsafe.Pointer) {
	if c.boxes == nil {
		c.boxes = map[[2]unsafe.Pointer]unsafe.Pointer{}
	}
	c.boxes[key] = box
}

// WriteBack stores the copies of map values in their maps, but for entries deleted meanwhile.
func (c *Copies) WriteBack() {
	for _, m := range c.maps {
		for i := range m.keys.Len() {
			if key := m.keys.Index(i); m.of.MapIndex(key).IsValid() {
				m.of.SetMapIndex(key, m.values.Index(i))
			}
		}
	}
}

// scanner finds, breadth first, every region that some roots lead to.
type scanner struct {
	catalog *schema.Catalog
	copies  *Copies
	regions []region // one for each reference met, in that order

	enter func(region) bool           // if set, is called before a region is scanned, and can end the scan
	wants func(*schema.Type) bool     // if set, says which types are worth entering
	keeps func(*schema.Type) bool     // if set, says which copies to keep
	spare bool                        // whether to scan slices past their length
	maps  map[unsafe.Pointer]int32    // the region of a map's keys; that of its values is the next
	boxes map[[2]unsafe.Pointer]int32 // the region of an interface's content
	done  map[scanned]uintptr         // the lowest start scanned
}

// scanned identifies regions by their end, which all slices cut from one array share.
type scanned struct {
	end uintptr
	t   *schema.Type
}

func (s *scanner) addRoots(roots []Root) {
	s.maps, s.boxes, s.done = map[unsafe.Pointer]int32{}, map[[2]unsafe.Pointer]int32{}, map[scanned]uintptr{}
	for _, r := range roots {
		s.add(r.At, r.Type, r.Count, r.Count)
		if last := &s.regions[len(s.regions)-1]; r.Omit {
			s.done[scanned{last.end(), r.Type}] = last.start()
		}
	}
}

func (s *scanner) add(at unsafe.Pointer, t *schema.Type, count, live int) int32 {
	s.regions = append(s.regions, region{at, t, int32(count), int32(live)})
	return int32(len(s.regions) - 1)
}

func (s *scanner) run() {
	for i := 0; i < len(s.regions); i++ {
		r := s.regions[i]
		if !s.spare {
			r.count = r.live
		}
		if r.count == 0 || s.wants != nil && !s.wants(r.t) || s.enter == nil && !r.t.Links {
			continue
		}
		if r.t.Size > 0 {
			key := scanned{r.end(), r.t}
			if start, ok := s.done[key]; ok {
				if start <= r.start() {
					continue
				}
				r.count = int32(int(start-r.start()) / r.t.Size)
			}
			s.done[key] = r.start()
		}
		if s.enter != nil && !s.enter(r) {
			return
		}
		s.scan(r.at, r.t, int(r.count))
	}
}

func (s *scanner) scan(at unsafe.Pointer, t *schema.Type, n int) {
	if !t.Links {
		return
	}
	for i := range n {
		for _, slot := range t.Slots {
			if slot.Type.Links && (s.wants == nil || s.wants(slot.Type)) {
				s.follow(unsafe.Add(at, i*t.Size+slot.Offset), slot.Type)
			}
		}
	}
}

func (s *scanner) follow(at unsafe.Pointer, t *schema.Type) {
	switch t.Kind {
	case schema.Array:
		s.scan(at, t.Elem, t.Len)
	case schema.Pointer:
		if p := *(*unsafe.Pointer)(at); p != nil && t.Elem.Size > 0 {
			s.add(p, t.Elem, 1, 1)
		}
	case schema.Slice:
		if h := (*sliceHeader)(at); h.cap > 0 {
			s.add(h.data, t.Elem, h.cap, h.len)
		}
	case schema.Map:
		p := *(*unsafe.Pointer)(at)
		if _, met := s.maps[p]; p != nil && !met {
			m := s.copyOfMap(at, t)
			s.maps[p] = s.add(m.keys.UnsafePointer(), t.Key, m.keys.Len(), m.keys.Len())
			s.add(m.values.UnsafePointer(), t.Elem, m.keys.Len(), m.keys.Len())
		}
	case schema.Interface:
		v := dynamic(at, t)
		if _, met := s.boxes[words(v)]; v == nil || met {
			return
		}
		content := s.catalog.Of(reflect.TypeOf(v))
		box := s.copies.boxes[words(v)]
		if box == nil {
			copied := reflect.New(content.Go)
			copied.Elem().Set(reflect.ValueOf(v))
			if box = copied.UnsafePointer(); s.keeps != nil && s.keeps(content) {
				s.copies.keepBox(words(v), box)
			}
		}
		s.boxes[words(v)] = s.add(box, content, 1, 1)
	}
}

func (s *scanner) copyOfMap(at unsafe.Pointer, t *schema.Type) mapCopy {
	if m, ok := s.copies.maps[*(*unsafe.Pointer)(at)]; ok {
		return m
	}
	m := copyMap(valueAt(t, at))
	if s.keeps != nil && s.keeps(t.Elem) {
		s.copies.keepMap(m)
	}
	return m
}

func copyMap(v reflect.Value) mapCopy {
	v = reflect.ValueOf(v.Interface()) // no longer tied to where the map was found
	m := mapCopy{v, makeSlice(v.Type().Key(), v.Len()), makeSlice(v.Type().Elem(), v.Len())}
	for i, entry := 0, v.MapRange(); i < m.keys.Len() && entry.Next(); i++ {
		m.keys.Index(i).SetIterKey(entry)
		m.values.Index(i).SetIterValue(entry)
	}
	return m
}

func makeSlice(elem reflect.Type, n int) reflect.Value {
	return reflect.MakeSlice(reflect.SliceOf(elem), n, n)
}

// valueAt returns the settable value at an address, be it an unexported field or not.
func valueAt(t *schema.Type, at unsafe.Pointer) reflect.Value { return reflect.NewAt(t.Go, at).Elem() }

// dynamic returns the content of the interface at an address.
func dynamic(at unsafe.Pointer, t *schema.Type) any {
	if t.Go.NumMethod() == 0 {
		return *(*any)(at)
	}
	return *(*interface{ method() })(at) // all interfaces with methods have one layout
}

func words(v any) [2]unsafe.Pointer { return *(*[2]unsafe.Pointer)(unsafe.Pointer(&v)) }
