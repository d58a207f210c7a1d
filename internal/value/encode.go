package value

import (
	"encoding"
	"encoding/gob"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"
	"unsafe"

	"github.com/molt-engine/molt/internal/schema"
)

// Funcs follows functions from one process to another.
type Funcs interface {
	// Describe identifies the function value fn.
	Describe(fn unsafe.Pointer) Func
	// Find returns the function value for f, which was held in a variable of type old, or nil.
	Find(f Func, old, new *schema.Type) unsafe.Pointer
}

// Encoder writes images. It reuses its working memory from one to the next.
type Encoder struct {
	Catalog *schema.Catalog
	Funcs   Funcs
	Copies  *Copies // optional

	// Patience, if not zero, makes the encoder hold the mutexes it meets, and wait this long for them in all.
	Patience time.Duration

	scanner   scanner
	layout    layout
	header    Header
	types     schema.Table
	text      []byte
	longTexts map[textID]int
	funcs     map[unsafe.Pointer]int
	inner     map[Address]int
	next      int32 // the region that the next reference is likely to be
	err       error
}

// textID is a string by identity.
type textID struct {
	data *byte
	len  int
}

// ErrChanged says that values changed while they were being encoded.
var ErrChanged = errors.New("a goroutine changed the game's state while it was being read")

// Append appends the image of roots to buf. Offsets in the image count from the start of buf.
// Until Finish, Ref and TypeIndex may add to the header.
func (e *Encoder) Append(buf []byte, roots []Root) ([]byte, error) {
	e.scanner = scanner{catalog: e.Catalog, copies: e.Copies, spare: true, regions: e.scanner.regions[:0]}
	if e.Copies == nil {
		e.scanner.copies = new(Copies)
	}
	e.scanner.addRoots(roots)
	if e.Patience > 0 {
		l := newLocks(e.Patience)
		defer l.release()
		for i, r := range e.scanner.regions { // a lock that is a variable of its own may guard any other
			if !roots[i].Omit {
				l.enter(r)
			}
		}
		e.scanner.enter = l.enter
		if e.scanner.run(); l.busy {
			return buf, ErrBusy
		}
	} else {
		e.scanner.run()
	}
	e.layout.build(e.scanner.regions, len(roots))
	e.header, e.types, e.text, e.next, e.err = Header{Word: wordSize, Roots: len(roots)}, schema.Table{}, e.text[:0], int32(len(roots)), nil
	e.longTexts, e.funcs, e.inner = map[textID]int{}, map[unsafe.Pointer]int{}, map[Address]int{}
	return e.write(buf, roots), e.err
}

func (e *Encoder) write(buf []byte, roots []Root) []byte {
	size := 8*len(roots) + blockRecordSize*len(e.layout.blocks)
	for _, owner := range e.layout.blocks {
		b := e.layout.block(owner)
		size += int(b.count) * b.t.Stride()
	}
	start := len(buf)
	buf = slices.Grow(buf, size)
	// offsetOf lays the blocks out the same way for their content and for their records.
	offsetOf := func(i, end int) (offset int, omit bool) {
		if i < len(roots) {
			return end + -end&7, roots[i].Omit
		}
		return end, false
	}
	for i, owner := range e.layout.blocks {
		if offset, omit := offsetOf(i, len(buf)); !omit {
			b := e.layout.block(owner)
			buf = buf[:offset+int(b.count)*b.t.Stride()]
			copy(buf[offset:], bytesAt(b.at, int(b.count)*b.t.Size))
			e.replaceSlots(buf[offset:], b.at, b.t, int(b.count))
		}
	}
	e.header.Text = len(buf)
	buf = append(slices.Grow(buf, len(e.text)+blockRecordSize*len(e.layout.blocks)), e.text...)
	e.header.Blocks = len(buf)
	var lastType *schema.Type
	lastIndex, end := 0, start
	for i, owner := range e.layout.blocks {
		b := e.layout.block(owner)
		if b.t != lastType {
			lastType, lastIndex = b.t, e.types.Index(b.t)
		}
		stored := omitted
		if offset, omit := offsetOf(i, end); !omit {
			stored, end = uint64(offset), offset+int(b.count)*b.t.Stride()
		}
		buf = le.AppendUint64(le.AppendUint32(le.AppendUint32(buf, uint32(lastIndex)), uint32(b.count)), stored)
	}
	e.header.End = len(buf)
	return buf
}

// Ref returns the ref of a value in the image just written, or 0 if it is not there.
func (e *Encoder) Ref(t *schema.Type, at unsafe.Pointer) int {
	r := region{at: at, t: t, count: 1}
	if owner := e.layout.around(r); owner >= 0 && t.Size > 0 {
		return e.refIn(owner, r.start())
	}
	return nilRef
}

// TypeIndex returns the index of t among the image's types.
func (e *Encoder) TypeIndex(t *schema.Type) int { return e.types.Index(t) }

// Finish returns the header of the image just written, and lets go of the values.
func (e *Encoder) Finish() Header {
	clear(e.scanner.regions)
	e.scanner = scanner{regions: e.scanner.regions}
	e.layout.grown, e.longTexts = nil, nil
	e.header.Types = e.types.Records
	return e.header
}

func put(slot []byte, i, word int) {
	if wordSize == 8 {
		le.PutUint64(slot[8*i:], uint64(word))
	} else {
		le.PutUint32(slot[4*i:], uint32(word))
	}
}

// replaceSlots rewrites what is not plain data in out, a copy of the n values at live.
func (e *Encoder) replaceSlots(out []byte, live unsafe.Pointer, t *schema.Type, n int) {
	if t.Plain() {
		return
	}
	for i := range n {
		for _, slot := range t.Slots {
			offset := i*t.Size + slot.Offset
			e.replace(out[offset:offset+slot.Type.Size], unsafe.Add(live, offset), slot.Type)
		}
	}
}

func (e *Encoder) replace(out []byte, live unsafe.Pointer, t *schema.Type) {
	switch t.Kind {
	case schema.String:
		s := *(*string)(live)
		put(out, 0, e.addText(s))
		put(out, 1, len(s))
	case schema.Array:
		e.replaceSlots(out, live, t.Elem, t.Len)
	case schema.Pointer:
		put(out, 0, e.ref(region{at: *(*unsafe.Pointer)(live), t: t.Elem, count: int32(min(1, t.Elem.Size))}))
	case schema.Slice:
		h := (*sliceHeader)(live)
		if h.cap > 1<<31-1 {
			e.err = fmt.Errorf("a %v has room for %d elements, and at most 2^31-1 can be carried", t, h.cap)
		}
		put(out, 0, e.ref(region{at: h.data, t: t.Elem, count: int32(h.cap)}))
	case schema.Map:
		if p := *(*unsafe.Pointer)(live); p != nil {
			keys, met := e.scanner.maps[p]
			put(out, 0, e.copyRef(keys, met, 2))
		}
	case schema.Interface:
		if v := dynamic(live, t); v != nil {
			box, met := e.scanner.boxes[words(v)]
			put(out, 0, 1+e.types.Index(e.scanner.regions[box].t))
			put(out, 1, e.copyRef(box, met, 1))
		}
	case schema.Func:
		if fn := *(*unsafe.Pointer)(live); fn != nil {
			put(out, 0, e.addFunc(fn))
		}
	default:
		set := slices.ContainsFunc(out, func(b byte) bool { return b != 0 })
		clear(out)
		if set && t.Kind == schema.Marshaled {
			put(out, 0, e.addMarshaled(reflect.NewAt(t.Go, live).Interface()))
		} else if set && (t.Kind == schema.Foreign || t.Kind == schema.Anchor) {
			out[0] = 1
		}
	}
}

// ref returns the ref for a pointer or slice. References are met in the order
// that the scanner met them, unless blocks were merged, so mostly there is no search.
func (e *Encoder) ref(r region) int {
	if r.at == nil {
		return nilRef
	}
	if r.count == 0 {
		return emptyRef
	}
	regions := e.scanner.regions
	same := func(i int32) bool { return regions[i].at == r.at && regions[i].t == r.t && regions[i].count == r.count }
	found := e.next
	if int(found) >= len(regions) || !same(found) {
		if r.t.Size == 0 {
			found = e.findEmpty(r)
		} else {
			found = e.layout.find(r)
		}
		if found < 0 {
			e.err = ErrChanged
			return nilRef
		}
	}
	e.next = found + 1
	return e.refIn(e.layout.owner[found], r.start())
}

// findEmpty finds a slice of values that take no memory, which has no address to be sorted by.
func (e *Encoder) findEmpty(r region) int32 {
	regions := e.scanner.regions
	for k := range regions {
		i := (int(e.next) + k) % len(regions)
		if i >= e.header.Roots && regions[i].t == r.t && regions[i].count == r.count {
			return int32(i)
		}
	}
	return -1
}

func (e *Encoder) refIn(owner int32, start uintptr) int {
	b := &e.scanner.regions[owner]
	a := Address{int(e.layout.blockOf[owner]), int(start - b.start())}
	if a.Offset == 0 || b.t.Size == 0 {
		return firstRef + a.Block
	}
	i, ok := e.inner[a]
	if !ok {
		i = len(e.header.Inner)
		e.inner[a], e.header.Inner = i, append(e.header.Inner, a)
	}
	return firstRef + len(e.layout.blocks) + i
}

// copyRef returns the ref of the n regions that hold the content of a map or an interface.
func (e *Encoder) copyRef(first int32, met bool, n int32) int {
	if !met {
		e.err = ErrChanged
		return nilRef
	}
	if first == e.next {
		e.next += n
	}
	return firstRef + int(e.layout.blockOf[first])
}

func (e *Encoder) addText(s string) int {
	const long = 64 // a longer string that many values share is written once
	offset := len(e.text)
	if len(s) > long {
		key := textID{unsafe.StringData(s), len(s)}
		if earlier, ok := e.longTexts[key]; ok {
			return earlier
		}
		e.longTexts[key] = offset
	}
	e.text = append(e.text, s...)
	return offset
}

func (e *Encoder) addFunc(fn unsafe.Pointer) int {
	code := *(*unsafe.Pointer)(fn) // a function value points to the address of its code
	if e.funcs[code] == 0 {
		e.header.Funcs = append(e.header.Funcs, e.Funcs.Describe(fn))
		e.funcs[code] = len(e.header.Funcs)
	}
	return e.funcs[code]
}

func (e *Encoder) addMarshaled(v any) int {
	marshal, _ := codec(v)
	data, err := marshal()
	if err != nil {
		data = nil // decoding reports it as a value that did not arrive
	}
	offset := len(e.text)
	e.text = append(le.AppendUint32(e.text, uint32(len(data))), data...)
	return offset + 1
}

// codec returns the methods by which the value that v points to encodes itself.
func codec(v any) (marshal func() ([]byte, error), unmarshal func([]byte) error) {
	switch v := v.(type) {
	case interface {
		encoding.BinaryMarshaler
		encoding.BinaryUnmarshaler
	}:
		return v.MarshalBinary, v.UnmarshalBinary
	case interface {
		gob.GobEncoder
		gob.GobDecoder
	}:
		return v.GobEncode, v.GobDecode
	}
	return v.(encoding.TextMarshaler).MarshalText, v.(encoding.TextUnmarshaler).UnmarshalText
}
