package value

import (
	"reflect"
	"runtime"
	"sync"
	"unsafe"

	"github.com/molt-engine/molt/internal/schema"
)

func (d *Decoder) carryStrings(p *schema.Plan, s *schema.Step, v span) {
	if d.text == "" { // all strings share one allocation
		d.text = string(d.img.data[d.img.Text:d.img.Blocks])
	}
	for i := range v.n {
		src, dst := v.src+i*p.Old.Size+s.From, (*string)(unsafe.Add(v.dst, i*p.New.Size+s.To))
		offset, length := d.img.word(src, 0), d.img.word(src, 1)
		if check(offset+length <= len(d.text)); length > 0 {
			*dst = d.text[offset : offset+length]
		} else {
			*dst = ""
		}
	}
}

func (d *Decoder) carrySlices(p *schema.Plan, s *schema.Step, v span) {
	elem := s.Elem
	unchanged := elem.Block() && len(elem.Changes) == 0 && len(d.guides) == 0
	for i := range v.n {
		src, h := v.src+i*p.Old.Size+s.From, (*sliceHeader)(unsafe.Add(v.dst, i*p.New.Size+s.To))
		ref, length, capacity := d.img.word(src, 0), d.img.word(src, 1), d.img.word(src, 2)
		check(length <= capacity && (capacity > 0) == (ref >= firstRef))
		h.len, h.cap = length, capacity
		// Nearly every slice is the first reference to a block of its own.
		if index := ref - firstRef; unchanged && index >= d.img.Roots && index < len(d.made) && d.made[index].plan == nil {
			if b := d.img.Block(index); b.Type == elem.Old && b.Count == capacity && !b.Omitted {
				h.data = d.allocate(elem, capacity, true)
				d.made[index] = made{h.data, elem}
				d.tally.Bytes += copy(bytesAt(h.data, b.Size()), d.img.Bytes(b))
				continue
			}
		}
		d.link(&h.data, ref, elem, capacity, true)
	}
}

// carry decodes one slot that is not plain data.
func (d *Decoder) carry(p *schema.Plan, s *schema.Step, v span) {
	switch s.New.Kind {
	case schema.String, schema.Slice:
		here := *s
		here.From, here.To = 0, 0
		d.run(p, &here, v)
	case schema.Pointer:
		d.link((*unsafe.Pointer)(v.dst), d.img.word(v.src, 0), s.Elem, 1, false)
	case schema.Map:
		d.carryMap(p, s, v)
	case schema.Interface:
		d.carryInterface(p, s, v)
	case schema.Func:
		d.carryFunc(p, s, v)
	case schema.Marshaled:
		target := valueAt(s.New, v.dst)
		data := d.img.marshaled(v.src)
		if data == nil {
			target.SetZero()
			return
		}
		d.spend(len(data))
		decoded := reflect.New(s.New.Go)
		_, unmarshal := codec(decoded.Interface())
		if err := unmarshal(append([]byte(nil), data...)); err != nil {
			d.lose(p, s, v, Unreadable, err.Error())
			return
		}
		target.Set(decoded.Elem())
	case schema.Anchor:
		target := valueAt(s.New, v.dst)
		target.SetZero()
		for _, a := range d.Anchors {
			if d.img.data[v.src] != 0 && reflect.TypeOf(a).ConvertibleTo(s.New.Go) {
				target.Set(reflect.ValueOf(a).Convert(s.New.Go))
			}
		}
	}
}

// dynamicType is how to put a value of one old type in one new interface.
type dynamicType struct {
	plan   *schema.Plan // nil if the type is gone or no longer fits
	word   unsafe.Pointer
	direct bool // the value is itself the second word, rather than what that points to
}

func (d *Decoder) dynamicType(old, iface *schema.Type) *dynamicType {
	key := [2]*schema.Type{old, iface}
	if dt := d.dynamics[key]; dt != nil {
		return dt
	}
	dt := new(dynamicType)
	d.dynamics[key] = dt
	t := d.Catalog.Find(old, d.Differ.Renames)
	if t == nil || t.Kind == schema.Interface || t.Go.Kind() == reflect.Interface || !t.Go.Implements(iface.Go) {
		return dt
	}
	plan := d.Differ.Plan(old, t)
	if len(plan.Steps) > 0 && plan.Steps[0].Op == schema.Drop && plan.Steps[0].Path == "" {
		return dt
	}
	holder := reflect.New(iface.Go)
	holder.Elem().Set(reflect.Zero(t.Go))
	zero := *(*[2]unsafe.Pointer)(holder.UnsafePointer())
	dt.plan, dt.word, dt.direct = plan, zero[0], zero[1] == nil
	return dt
}

func (d *Decoder) carryInterface(p *schema.Plan, s *schema.Step, v span) {
	slot := (*[2]unsafe.Pointer)(v.dst)
	old, index, b := d.img.box(v.src)
	switch {
	case old == nil:
		*slot = [2]unsafe.Pointer{}
		return
	case old.Kind == schema.Foreign || old.Kind == schema.Skipped:
		fill(s.New, v, 1)
		// An error that the new process made in the same place is a sentinel, and that one must stay.
		if old.Kind == schema.Foreign && (s.New.Name != "error" || slot[0] == nil) {
			d.note(p, s, LeftBehind, old.String(), 1)
		}
		return
	}
	dt := d.dynamicType(old, s.New)
	switch {
	case dt.plan == nil:
		d.lose(p, s, v, TypeGone, old.String())
	case dt.direct:
		if slot[0] != dt.word {
			*slot = [2]unsafe.Pointer{dt.word, nil}
		}
		d.spend(old.Stride())
		d.jobs = append(d.jobs, job{dt.plan, b.Offset, unsafe.Pointer(&slot[1]), 1})
	default:
		*slot = [2]unsafe.Pointer{dt.word, d.materialize(index, b, dt.plan, false)}
		if d.Copies != nil && d.Keeps(dt.plan.New) {
			d.Copies.keepBox(words(dynamic(v.dst, s.New)), slot[1])
		}
	}
}

type funcUse struct {
	index int
	step  *schema.Step
}

type foundFunc struct {
	fn   unsafe.Pointer
	stub bool
}

// stubSymbol is the code of every function that reflect.MakeFunc returns.
const stubSymbol = "reflect.makeFuncStub"

func (d *Decoder) carryFunc(p *schema.Plan, s *schema.Step, v span) {
	slot := (*unsafe.Pointer)(v.dst)
	index := d.img.word(v.src, 0)
	if index == 0 {
		*slot = nil
		return
	}
	check(index <= len(d.img.Funcs))
	f := d.img.Funcs[index-1]
	found, known := d.funcs[funcUse{index, s}]
	if !known {
		if found.fn = d.Funcs.Find(f, s.Old, s.New); found.fn == nil {
			found = foundFunc{d.stub(s.New, p.New.String()+s.Path), true}
		}
		d.funcs[funcUse{index, s}] = found
	}
	switch {
	case !found.stub || f.Symbol == stubSymbol:
	case !f.Captures:
		d.Lost.mark(v.src, s.Old.Size)
		d.note(p, s, FuncGone, f.Symbol, 1)
	default:
		if fill(s.New, v, 1); *slot != nil && runtime.FuncForPC(*(*uintptr)(*slot)).Name() == f.Symbol {
			d.note(p, s, ClosureRemade, f.Symbol, 1)
			return
		}
		d.note(p, s, Closure, f.Symbol, 1)
	}
	*slot = found.fn
}

// stub returns a function that warns once and returns zeros.
func (d *Decoder) stub(t *schema.Type, field string) unsafe.Pointer {
	report := d.Warn // not d, which would keep the image alive
	warn := sync.OnceFunc(func() {
		if report != nil {
			report(field)
		}
	})
	var results []reflect.Value
	for i := range t.Go.NumOut() {
		results = append(results, reflect.Zero(t.Go.Out(i)))
	}
	return words(reflect.MakeFunc(t.Go, func([]reflect.Value) []reflect.Value { warn(); return results }).Interface())[1]
}
