package value

import (
	"reflect"
	"sync"
	"unsafe"

	"github.com/molt-engine/molt/internal/schema"
)

// A cache of descriptions, which depend on nothing but the program.
var (
	copyCatalog   = schema.Catalog{IgnoreSkips: true}
	copyCatalogMu sync.Mutex
)

// Describe returns the description that Copy goes by.
func Describe(t reflect.Type) *schema.Type {
	copyCatalogMu.Lock()
	defer copyCatalogMu.Unlock()
	return copyCatalog.Of(t)
}

// Clone returns the address of a deep copy of the t at src.
func Clone(t reflect.Type, src unsafe.Pointer) unsafe.Pointer {
	dst := reflect.New(t).UnsafePointer()
	Copy(t, dst, src)
	return dst
}

// Copy makes the t at dst a deep copy of the one at src, which may be the same. Whole objects, slices
// and maps that are reached twice stay shared within the copy. Functions and foreign values are not copied.
func Copy(t reflect.Type, dst, src unsafe.Pointer) {
	reflect.NewAt(t, dst).Elem().Set(reflect.NewAt(t, src).Elem())
	if d := Describe(t); d.Links {
		new(Copier).Detach(d, dst)
	}
}

// Copier replaces the references within values by references to copies. What several values share, their copies share.
type Copier struct {
	queue  []region
	copied map[region]unsafe.Pointer
	maps   []mapCopy

	finder  *finder
	rewrite func(*schema.Type, unsafe.Pointer)
}

// NewCopier returns a copier that also calls rewrite on each value of the given type, at any depth, map keys included.
func NewCopier[T any](rewrite func(*T)) *Copier {
	wanted := Describe(reflect.TypeFor[T]())
	return &Copier{finder: newFinder(func(t *schema.Type) bool { return t == wanted }), rewrite: func(_ *schema.Type, at unsafe.Pointer) { rewrite((*T)(at)) }}
}

// Detach makes the value at an address, whose description is from Describe, a deep copy of itself.
func (c *Copier) Detach(t *schema.Type, at unsafe.Pointer) {
	c.queue = append(c.queue[:0], region{at: at, t: t, count: 1})
	for i := 0; i < len(c.queue); i++ {
		r := c.queue[i]
		if c.finder != nil {
			c.finder.each(r.at, r.t, int(r.count), c.rewrite)
		}
		c.detach(r.at, r.t, int(r.count))
	}
	for _, m := range c.maps {
		for i := range m.keys.Len() {
			m.of.SetMapIndex(m.keys.Index(i), m.values.Index(i))
		}
	}
	c.maps = nil
}

// Forget makes what is detached from now on share nothing with what has been.
func (c *Copier) Forget() { clear(c.copied) }

func (c *Copier) detach(at unsafe.Pointer, t *schema.Type, n int) {
	for i := 0; i < n && t.Links; i++ {
		for _, slot := range t.Slots {
			c.slot(unsafe.Add(at, i*t.Size+slot.Offset), slot.Type)
		}
	}
}

func (c *Copier) slot(at unsafe.Pointer, t *schema.Type) {
	if !t.Links {
		return
	}
	p := (*unsafe.Pointer)(at)
	switch {
	case t.Kind == schema.Array:
		c.detach(at, t.Elem, t.Len)
	case *p == nil:
	case t.Kind == schema.Pointer:
		*p = c.elements(region{at: *p, t: t.Elem, count: 1, live: 1})
	case t.Kind == schema.Slice:
		h := (*sliceHeader)(at)
		h.data = c.elements(region{at: h.data, t: t.Elem, count: int32(h.cap), live: int32(h.len)})
	case t.Kind == schema.Map:
		*p = c.once(region{at: *p, t: t}, func() unsafe.Pointer {
			m := copyMap(valueAt(t, at))
			m.of = reflect.MakeMapWithSize(t.Go, m.keys.Len())
			n := int32(m.keys.Len())
			c.queue = append(c.queue, region{at: m.keys.UnsafePointer(), t: t.Key, count: n}, region{at: m.values.UnsafePointer(), t: t.Elem, count: n})
			c.maps = append(c.maps, m)
			return m.of.UnsafePointer()
		})
	default:
		content, data := Describe(reflect.TypeOf(dynamic(at, t))), &(*[2]unsafe.Pointer)(at)[1]
		if !content.Links && (c.finder == nil || !c.finder.holds(content)) {
			return
		}
		if direct := words(reflect.Zero(content.Go).Interface())[1] == nil; direct {
			c.detach(unsafe.Pointer(data), content, 1)
		} else {
			*data = c.elements(region{at: *data, t: content, count: 1, live: 1})
		}
	}
}

func (c *Copier) elements(r region) unsafe.Pointer {
	return c.once(r, func() unsafe.Pointer {
		copied := makeSlice(r.t.Go, int(r.count))
		reflect.Copy(copied, reflect.SliceAt(r.t.Go, r.at, int(r.live)))
		c.queue = append(c.queue, region{at: copied.UnsafePointer(), t: r.t, count: r.live})
		return copied.UnsafePointer()
	})
}

func (c *Copier) once(r region, copy func() unsafe.Pointer) unsafe.Pointer {
	if c.copied == nil {
		c.copied = map[region]unsafe.Pointer{}
	}
	if c.copied[r] == nil {
		c.copied[r] = copy()
	}
	return c.copied[r]
}
