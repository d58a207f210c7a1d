package value

import (
	"reflect"
	"slices"
	"unsafe"

	"github.com/molt-engine/molt/internal/schema"
)

// guide is what the new process made where a block is about to go.
type guide struct {
	plan    *schema.Plan
	at      unsafe.Pointer
	n       int
	inPlace bool // the block is decoded into it; otherwise it is copied first
}

// Adopt makes a bound root be decoded into what it already leads to. Objects and maps keep their
// identity, for code that holds on to them, and foreign and skipped values within them stay.
func (d *Decoder) Adopt(root int) error {
	return d.pairUp(root, func(index int, b Block, g guide) {
		if _, taken := d.guides[index]; taken || d.made[index].plan != nil {
			return
		}
		if g.inPlace && g.n > 0 && (!g.plan.New.Own || b.Count != 1) {
			g.inPlace = false // it may belong to another module
		}
		if g.inPlace && !d.claim(g) {
			return
		}
		d.guides[index] = g
	})
}

// Keep is for a bound root that is not going to be decoded. References to what
// the old root led to will lead to what the live one does in the same place.
func (d *Decoder) Keep(root int) error {
	return d.pairUp(root, func(index int, b Block, g guide) {
		if g.n < 0 {
			d.extra[extra{Address: Address{Block: index}, plan: g.plan, n: -1}] = g.at
			d.claim(g)
		} else if d.made[index].plan == nil && g.n == b.Count {
			d.made[index] = made{g.at, g.plan}
			d.claim(g)
		}
	})
}

// claim reserves a guide's memory, unless another root or block has some of it.
func (d *Decoder) claim(g guide) bool {
	r := region{at: g.at, t: g.plan.New, count: int32(max(g.n, 1))}
	if d.claims == nil {
		d.claims = map[uintptr][]region{}
		for _, root := range d.claimed {
			if root.count == 1 { // a fresh process has no pointers into columns
				d.addClaim(root)
			}
		}
	}
	for page := r.start() / claimPage; page <= r.end()/claimPage; page++ {
		if slices.ContainsFunc(d.claims[page], func(c region) bool { return r.start() < c.end() && c.start() < r.end() }) {
			return false
		}
	}
	d.addClaim(r)
	return true
}

const claimPage = 1024

func (d *Decoder) addClaim(r region) {
	for page := r.start() / claimPage; page <= r.end()/claimPage; page++ {
		d.claims[page] = append(d.claims[page], r)
	}
}

// pairUp reports each block that a root leads to, with what the live root leads to in the same place.
// For a map, the guide's n is -1.
func (d *Decoder) pairUp(root int, found func(index int, b Block, g guide)) (err error) {
	defer catch(&err)
	t := tandem{d: d}
	t.visit = func(_ *schema.Plan, s *schema.Step, v span) bool {
		if s.Op != schema.Carry || s.New.Kind == schema.Interface {
			return s.Old != nil && s.Old.Links
		}
		if !s.New.Links {
			return false
		}
		ref, live := d.img.word(v.src, 0), *(*unsafe.Pointer)(v.dst)
		if ref < firstRef || live == nil {
			return false
		}
		a := d.img.address(ref)
		b := d.img.Block(a.Block)
		switch {
		case a.Block < d.img.Roots || a.Offset != 0:
			return false
		case s.New.Kind == schema.Map:
			found(a.Block, b, guide{d.Differ.Plan(s.Old, s.New), live, -1, true})
		case b.Type != s.Old.Elem:
			return false
		case s.New.Kind == schema.Pointer:
			found(a.Block, b, guide{s.Elem, live, 1, true})
		default:
			found(a.Block, b, guide{s.Elem, live, (*sliceHeader)(v.dst).cap, false})
		}
		return s.Old.Elem.Links
	}
	t.entries = func(s *schema.Step, keys, values Block, live reflect.Value) {
		for i := 0; i < keys.Count && !keys.Type.Links; i++ {
			key, _ := d.peek(s.Key, keys.Offset+i*keys.Type.Size, nil)
			if existing := lookUp(live, key); existing.IsValid() {
				t.add(s.Elem, values.Offset+i*values.Type.Size, addressable(existing), 1)
			}
		}
	}
	if b, m := d.img.Block(root), d.made[root]; !b.Omitted && b.Type.Links {
		t.add(m.plan, b.Offset, m.at, b.Count)
		t.run()
	}
	return nil
}
