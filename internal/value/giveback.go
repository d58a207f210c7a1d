package value

import (
	"reflect"
	"slices"
	"unsafe"

	"github.com/molt-engine/molt/internal/schema"
)

// Giver writes the marked parts of an image over live values, where these have a place for them again.
// Its decoder has started, holds the image's marks as Lost, and makes exact plans.
type Giver struct {
	Given   map[string]int // how many values went back, by field
	Pending bool           // whether some are still waiting

	d      *Decoder
	tandem tandem
	after  []func() // map entries to store once their values are complete
}

// NewGiver returns a giver on d.
func NewGiver(d *Decoder) (_ *Giver, err error) {
	defer catch(&err)
	d.Lost.expand(d.img.Text)
	g := &Giver{d: d, Given: map[string]int{}}
	g.tandem = tandem{d: d, visit: g.visit, entries: g.entries, met: map[job]bool{}}
	return g, nil
}

// Parts gives back the marked parts of one value of a root.
func (g *Giver) Parts(root, row int, p *schema.Plan, live unsafe.Pointer) (err error) {
	defer catch(&err)
	b := g.d.img.Block(root)
	check(!b.Omitted && row < b.Count)
	g.tandem.walk(p, span{src: b.Offset + row*b.Type.Size, dst: live, n: 1})
	g.tandem.run()
	return nil
}

// Whole decodes one value of a root into live, which holds its defaults and does not move until Finish.
func (g *Giver) Whole(root, row int, p *schema.Plan, live unsafe.Pointer) (err error) {
	defer catch(&err)
	b := g.d.img.Block(root)
	check(!b.Omitted && row < b.Count)
	g.d.convert(p, span{src: b.Offset + row*b.Type.Size, dst: live, n: 1})
	return nil
}

// Finish completes the values. The decoder's Lost then holds the marks that remain.
func (g *Giver) Finish() (err error) {
	defer catch(&err)
	g.d.finish()
	for _, store := range g.after {
		store()
	}
	g.Pending = g.Pending || slices.ContainsFunc(g.d.tally.Losses, func(l *Loss) bool { return l.Cause.Parks() })
	g.d.Lost.collapse()
	return nil
}

func (g *Giver) gave(p *schema.Plan, s *schema.Step) { g.Given[p.New.String()+s.Path]++ }

func (g *Giver) visit(p *schema.Plan, s *schema.Step, v span) bool {
	d := g.d
	switch {
	case s.Op == schema.Default || s.Op == schema.Leave || s.Old.Size == 0:
		return false
	case s.Op == schema.Drop:
		g.Pending = g.Pending || s.Old.Links || d.Lost.any(v.src, s.Count*s.Old.Size)
		return false
	case s.Op == schema.Each:
		return true
	case s.Op == schema.ArrayToSlice:
		if !d.Lost.any(v.src, s.Old.Size) {
			return s.Old.Links
		}
		if h := (*sliceHeader)(v.dst); h.len < s.Old.Len {
			grow(s.New, v.dst, s.Old.Len)
		}
		return true
	case !d.Lost.has(v.src):
		if s.Old.Kind <= schema.Float && d.Lost.any(v.src, s.Old.Size) {
			g.unround(p, s, v)
		} else if s.Old.Kind == schema.Slice {
			g.tail(p, s, v)
		}
		return s.Old.Links
	}
	g.convert(p, s, v)
	return false
}

// convert runs one step again, and counts it if all of the value arrived this time.
func (g *Giver) convert(p *schema.Plan, s *schema.Step, v span) {
	d := g.d
	d.Lost.clear(v.src, s.Old.Size)
	before := slices.Clone(bytesAt(v.dst, s.New.Size))
	if s.Op == schema.Copy {
		copy(bytesAt(v.dst, s.Size), d.img.data[v.src:])
	} else {
		d.step(p, s, v)
	}
	if !d.Lost.has(v.src) {
		g.gave(p, s)
	} else if s.New.Plain() {
		copy(bytesAt(v.dst, s.New.Size), before) // part of a set of flags is no improvement
	}
}

// unround restores a rounded number's precision, unless the game has changed the number since.
func (g *Giver) unround(p *schema.Plan, s *schema.Step, v span) {
	old := readNumber(s.Old, g.d.img.data[v.src:])
	if _, fits, exact := old.to(s.New.Kind, s.New.Size); !old.roundsTo(readNumber(s.New, bytesAt(v.dst, s.New.Size)), s.New) {
		g.d.Lost.clear(v.src, s.Old.Size)
	} else if fits && exact {
		g.convert(p, s, v)
	} else {
		g.Pending = true
	}
}

// tail gives a slice back the elements that did not fit while it was an array.
func (g *Giver) tail(p *schema.Plan, s *schema.Step, v span) {
	d, size := g.d, s.Old.Elem.Size
	if len(d.Lost.Elements) == 0 || size == 0 {
		return
	}
	src, n := d.oldElements(s.Old, v.src)
	d.spend(n)
	for cut := range n {
		if !d.Lost.Elements[src+cut*size] {
			continue
		}
		if s.New.Kind == schema.Slice && (*sliceHeader)(v.dst).len < n {
			grow(s.New, v.dst, n)
		}
		dst, room := liveElements(s.New, v.dst)
		end := max(cut, min(n, room))
		delete(d.Lost.Elements, src+cut*size)
		if end < n {
			d.Lost.markElement(src + end*size)
			g.Pending = true
		}
		if end > cut {
			d.convert(s.Elem, span{src: src + cut*size, dst: unsafe.Add(dst, cut*s.New.Elem.Size), n: end - cut})
			g.gave(p, s)
		}
		return
	}
}

func grow(slice *schema.Type, at unsafe.Pointer, n int) {
	v := valueAt(slice, at)
	v.Set(reflect.AppendSlice(v, makeSlice(slice.Elem.Go, n-v.Len()).Convert(slice.Go)))
}

// entries gives back to the values of a map, restores keys that had lost a part, and adds the entries that had collided.
func (g *Giver) entries(s *schema.Step, keys, values Block, live reflect.Value) {
	d, lost := g.d, g.d.Lost // which peek sets aside
	var moves, additions []func()
	for i := range keys.Count {
		src, value := keys.Offset+i*keys.Type.Size, values.Offset+i*values.Type.Size
		collided, partial := d.Lost.Elements[src], d.Lost.any(src, keys.Type.Size)
		present, _ := d.peek(s.Key, src, func(k *schema.Step) bool { return k.Old != nil && k.Old.Size > 0 && lost.has(src+k.From) })
		key := present
		if collided || partial {
			if key = g.wholeKey(s.Key, src); !key.IsValid() {
				g.Pending, key, partial = true, present, false
				if collided {
					continue
				}
			}
		}
		if collided {
			box := reflect.New(s.New.Elem.Go)
			delete(d.Lost.Elements, src)
			d.Lost.clear(value, values.Type.Size)
			d.convert(s.Elem, span{src: value, dst: box.UnsafePointer(), n: 1})
			additions = append(additions, func() { live.SetMapIndex(key, box.Elem()) })
			g.Given[s.New.String()+" entry"]++
			continue
		}
		existing := lookUp(live, present)
		if !existing.IsValid() {
			continue
		}
		box := addressable(existing)
		g.tandem.add(s.Elem, value, box, 1)
		if partial {
			moves = append(moves, func() { live.SetMapIndex(present, reflect.Value{}) })
			g.Given[s.New.String()+" key"]++
		}
		additions = append(additions, func() { live.SetMapIndex(key, valueAt(s.New.Elem, box)) })
	}
	g.after = append(append(g.after, moves...), additions...)
}

// wholeKey decodes a key if nothing of it is lost now, and then clears its marks.
func (g *Giver) wholeKey(p *schema.Plan, src int) reflect.Value {
	key, whole := g.d.peek(p, src, nil)
	if !whole || !key.Comparable() {
		return reflect.Value{}
	}
	g.d.Lost.clear(src, p.Old.Size)
	return key
}
