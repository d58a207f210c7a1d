package value

import (
	"reflect"
	"unsafe"

	"github.com/molt-engine/molt/internal/schema"
)

// tandem walks an old value and a live one together, following references on both sides.
type tandem struct {
	d *Decoder
	// visit is called for each step, with the part that it locates, and says whether to go into that part.
	visit func(p *schema.Plan, s *schema.Step, v span) bool
	// entries pairs the entries of two maps, and queues their values.
	entries func(s *schema.Step, keys, values Block, live reflect.Value)
	queue   []job
	met     map[job]bool
}

func (t *tandem) add(p *schema.Plan, src int, dst unsafe.Pointer, n int) {
	if j := (job{p, src, dst, n}); n > 0 && !t.met[j] {
		if t.met == nil {
			t.met = map[job]bool{}
		}
		t.d.spend(n * p.Old.Stride())
		t.met[j], t.queue = true, append(t.queue, j)
	}
}

func (t *tandem) run() {
	for len(t.queue) > 0 {
		j := t.queue[len(t.queue)-1]
		t.queue = t.queue[:len(t.queue)-1]
		t.walk(j.plan, span{src: j.src, dst: j.dst, n: j.n})
	}
}

func (t *tandem) walk(p *schema.Plan, v span) {
	for i := range v.n {
		for k := range p.Steps {
			s := &p.Steps[k]
			if part := v.part(p, s, i); t.visit(p, s, part) {
				t.enter(s, part)
			}
		}
	}
}

func (t *tandem) enter(s *schema.Step, v span) {
	img := t.d.img
	switch {
	case s.Op == schema.Default || s.Op == schema.Drop:
	case s.Op == schema.Each:
		t.walk(s.Elem, span{src: v.src, dst: v.dst, n: s.Count})
	case s.New.Kind == schema.Pointer || s.New.Kind == schema.Slice || s.Op == schema.SliceToArray:
		src, oldLen := t.d.oldElements(s.Old, v.src)
		dst, newLen := liveElements(s.New, v.dst)
		t.add(s.Elem, src, dst, min(oldLen, newLen))
	case s.New.Kind == schema.Map:
		if ref, live := img.word(v.src, 0), valueAt(s.New, v.dst); ref != nilRef && !live.IsNil() {
			_, keys, values := img.entries(ref, s.Old)
			if j := (job{s.Elem, keys.Offset, live.UnsafePointer(), -1}); !t.met[j] {
				t.d.spend(keys.Count)
				t.met[j] = true
				t.entries(s, keys, values, reflect.ValueOf(live.Interface()))
			}
		}
	case s.New.Kind == schema.Interface:
		old, _, b := img.box(v.src)
		if old == nil {
			return
		}
		slot, dt := (*[2]unsafe.Pointer)(v.dst), t.d.dynamicType(old, s.New)
		if dt.plan == nil || slot[0] != dt.word {
			return
		}
		if dt.direct {
			t.add(dt.plan, b.Offset, unsafe.Pointer(&slot[1]), 1)
			return
		}
		box := reflect.New(dt.plan.New.Go) // the present box may be shared, or read-only
		box.Elem().Set(valueAt(dt.plan.New, slot[1]))
		slot[1] = box.UnsafePointer()
		t.add(dt.plan, b.Offset, slot[1], 1)
	}
}

// oldElements returns where the elements of an old array, slice or pointer are in the image.
func (d *Decoder) oldElements(t *schema.Type, offset int) (src, n int) {
	if t.Kind == schema.Array {
		return offset, t.Len
	}
	if n = 1; t.Kind == schema.Slice {
		n = d.img.word(offset, 1)
	}
	src, ok := d.img.content(d.img.word(offset, 0), t.Elem, n)
	if !ok {
		return 0, 0
	}
	return src, n
}

func liveElements(t *schema.Type, at unsafe.Pointer) (first unsafe.Pointer, n int) {
	switch {
	case t.Kind == schema.Array:
		return at, t.Len
	case t.Kind == schema.Slice:
		return (*sliceHeader)(at).data, (*sliceHeader)(at).len
	case *(*unsafe.Pointer)(at) != nil:
		return *(*unsafe.Pointer)(at), 1
	}
	return nil, 0
}

// peek decodes one value, without the steps that skip names, and reports whether all of it arrived.
// It leaves no marks, and work that was waiting goes on waiting.
func (d *Decoder) peek(p *schema.Plan, src int, skip func(*schema.Step) bool) (_ reflect.Value, whole bool) {
	lost, tally, jobs, inner, maps := d.Lost, d.tally, d.jobs, d.inner, d.maps
	d.Lost, d.tally, d.jobs, d.inner, d.maps = new(Marks), new(Tally), nil, nil, nil
	v := reflect.New(p.New.Go)
	for i := range p.Steps {
		if s := &p.Steps[i]; skip == nil || !skip(s) {
			d.run(p, s, span{src: src, dst: v.UnsafePointer(), n: 1})
		}
	}
	d.finish()
	whole = d.Lost.Empty()
	d.Lost, d.tally, d.jobs, d.inner, d.maps = lost, tally, jobs, inner, maps
	return v.Elem(), whole
}

// addressable returns the address of a copy of v.
func addressable(v reflect.Value) unsafe.Pointer {
	p := reflect.New(v.Type())
	p.Elem().Set(v)
	return p.UnsafePointer()
}
