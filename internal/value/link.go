package value

import (
	"reflect"
	"unsafe"

	"github.com/molt-engine/molt/internal/schema"
)

// made is where a block's values are, and the plan that takes them there.
type made struct {
	at   unsafe.Pointer
	plan *schema.Plan
}

// extra is a further copy of part of a block, for references that no longer agree on its type.
type extra struct {
	Address
	plan *schema.Plan
	n    int
}

// innerRef is a reference to a part of a value. It waits until all else
// is decoded, because only a reference to the whole tells the whole's new type.
type innerRef struct {
	slot    *unsafe.Pointer
	address Address
	plan    *schema.Plan
	n       int
	array   bool
	tally   *Tally
}

// link sets slot to the new address of the n values at ref.
func (d *Decoder) link(slot *unsafe.Pointer, ref int, p *schema.Plan, n int, array bool) {
	switch ref {
	case nilRef:
		*slot = nil
		return
	case emptyRef:
		*slot = d.allocate(p, n, array)
		return
	}
	a, b := d.img.locate(ref, p.Old, n)
	if b.Type != p.Old || a.Offset%p.Old.Stride() != 0 || b.Omitted && d.made[a.Block].plan != p {
		d.inner = append(d.inner, innerRef{slot, a, p, n, array, d.tally})
		return
	}
	*slot = unsafe.Add(d.materialize(a.Block, b, p, array), a.Offset/p.Old.Stride()*p.New.Size)
}

// materialize returns the address of a block's values as p's new type, arranging for them to be decoded once.
func (d *Decoder) materialize(index int, b Block, p *schema.Plan, array bool) unsafe.Pointer {
	m := &d.made[index]
	if m.plan == p {
		return m.at
	}
	if m.plan != nil {
		if m.plan.New == p.New {
			return m.at
		}
		return d.extraCopy(extra{Address{index, 0}, p, b.Count}, b, array)
	}
	var g guide
	if len(d.guides) > 0 {
		if g = d.guides[index]; g.plan != p {
			g = guide{}
		}
	}
	at := g.at
	if !g.inPlace {
		at = d.allocate(p, b.Count, array)
	}
	if !g.inPlace && g.n > 0 {
		reflect.Copy(reflect.SliceAt(p.New.Go, at, b.Count), reflect.SliceAt(p.New.Go, g.at, g.n))
	}
	*m = made{at, p}
	d.schedule(p, b.Offset, at, b.Count)
	return at
}

func (d *Decoder) schedule(p *schema.Plan, src int, dst unsafe.Pointer, n int) {
	d.tally.Bytes += n * p.Old.Size
	if p.Old.Links {
		d.jobs = append(d.jobs, job{p, src, dst, n})
	} else {
		d.convert(p, span{src: src, dst: dst, n: n})
	}
}

func (d *Decoder) extraCopy(key extra, b Block, array bool) unsafe.Pointer {
	at := d.extra[key]
	if at == nil {
		at = d.allocate(key.plan, key.n, array)
		if d.extra[key] = at; !b.Omitted {
			d.schedule(key.plan, b.Offset+key.Offset, at, key.n)
		}
	}
	return at
}

func (d *Decoder) resolveInner(r innerRef) {
	if at, t, room := d.whereIs(r.address, r.plan.Old); room >= r.n && t == r.plan.New {
		*r.slot = at
		return
	}
	b := d.img.Block(r.address.Block)
	check(schema.Within(b.Type, b.Count, r.address.Offset, r.plan.Old, r.n))
	*r.slot = d.extraCopy(extra{r.address, r.plan, r.n}, b, r.array)
}

// whereIs returns the live address and type of the old value at a, and how many lie side by side there; or no room.
func (d *Decoder) whereIs(a Address, old *schema.Type) (at unsafe.Pointer, t *schema.Type, room int) {
	m, b := d.made[a.Block], d.img.Block(a.Block)
	if m.plan == nil || m.plan.Old != b.Type || a.Offset >= b.Size() {
		return nil, nil, 0
	}
	to, t, room := m.plan.Locate(a.Offset%b.Type.Size, old)
	if room == 0 {
		return nil, nil, 0
	}
	return unsafe.Add(m.at, a.Offset/b.Type.Size*m.plan.New.Size+to), t, room
}

// Where returns the live address and type of the old value at a ref from Encoder.Ref, or nil if it was not carried.
// root is the root that it lies in, or -1.
func (d *Decoder) Where(ref int, old *schema.Type) (at unsafe.Pointer, t *schema.Type, root int, err error) {
	defer catch(&err)
	a, _ := d.img.locate(ref, old, 1)
	at, t, _ = d.whereIs(a, old)
	if a.Block >= d.img.Roots {
		a.Block = -1
	}
	return at, t, a.Block, nil
}
