package value

import (
	"reflect"
	"time"
	"unsafe"

	"github.com/molt-engine/molt/internal/schema"
)

// Decoder turns an image into live values. Bind the roots, Adopt or Keep what the process
// has made already, Decode each root, and Finish. After an error the values are not to be used.
type Decoder struct {
	Catalog *schema.Catalog
	Differ  *schema.Differ
	Funcs   Funcs
	Anchors []any              // this process's *ecs.World, *scene.Scene and *scene.App
	Warn    func(field string) // called the first time that the stub of a closure runs
	Copies  *Copies            // if set, receives the copies for the types that Keeps names
	Keeps   func(*schema.Type) bool
	Lost    *Marks // what did not arrive

	img      *Image
	text     string
	made     []made // by block
	extra    map[extra]unsafe.Pointer
	guides   map[int]guide
	claimed  []region
	claims   map[uintptr][]region // by page
	jobs     []job
	inner    []innerRef
	maps     []pendingMap
	dynamics map[[2]*schema.Type]*dynamicType
	funcs    map[funcUse]foundFunc
	slab     []byte
	budget   int
	tally    *Tally
}

// Tally is what happened while decoding for one owner, such as a component type.
type Tally struct {
	Bytes  int
	Uses   map[*schema.Plan]int // how many values went through each plan that has changes
	Losses []*Loss

	Slowest     string // the field that took longest, of those that are not plain
	slowestTime time.Duration
}

// Loss counts the values that one step could not carry as they were.
type Loss struct {
	Plan   *schema.Plan
	Step   *schema.Step
	Cause  Cause
	Detail string
	Count  int
}

// Cause is why a value was not carried as it was.
type Cause uint8

// The causes. All but the last three leave marks.
const (
	Dropped    Cause = iota // its field is gone
	OutOfRange              // of its new type
	Rounded
	ConstantGone
	CutOff   // by the end of an array
	TypeGone // the content of an interface; Detail is its type
	KeysCollide
	FuncGone      // Detail is its name
	Unreadable    // a marshaled value; Detail is the error
	Closure       // Detail is its name
	ClosureRemade // the new process made the same closure
	LeftBehind    // a foreign value; Detail is its type
)

// Parks reports whether the value is marked, and so can be given back.
func (c Cause) Parks() bool { return c <= Unreadable }

// span is n old values at src and the live ones that they become. If def is not
// nil, it is where defaults come from; otherwise what the live values hold stays.
type span struct {
	src       int
	dst, def  unsafe.Pointer
	n         int
	defStride int
}

// part returns the span of the i-th value's part that s locates.
func (v span) part(p *schema.Plan, s *schema.Step, i int) span {
	part := span{src: v.src + i*p.Old.Size + s.From, dst: unsafe.Add(v.dst, i*p.New.Size+s.To), n: 1}
	if v.def != nil {
		part.def = unsafe.Add(v.def, i*v.defStride+s.To)
	}
	return part
}

type job struct {
	plan *schema.Plan
	src  int
	dst  unsafe.Pointer
	n    int
}

// Start prepares to decode img.
func (d *Decoder) Start(img *Image) {
	d.img, d.made = img, make([]made, img.blockCount())
	d.extra, d.guides = map[extra]unsafe.Pointer{}, map[int]guide{}
	d.dynamics, d.funcs = map[[2]*schema.Type]*dynamicType{}, map[funcUse]foundFunc{}
	d.budget = 16 * (img.End + 1024)
	d.tally = new(Tally)
	if d.Lost == nil {
		d.Lost = new(Marks)
	}
}

// Bind says where the values of a root will be. Pointers to an unbound root get a copy of it.
func (d *Decoder) Bind(root int, p *schema.Plan, at unsafe.Pointer) {
	d.made[root] = made{at, p}
	d.claimed = append(d.claimed, region{at: at, t: p.New, count: int32(d.img.Block(root).Count)})
}

// Decode converts a bound root. New fields get def's; with a nil def they keep what they hold.
func (d *Decoder) Decode(root int, def unsafe.Pointer, tally *Tally) (err error) {
	defer catch(&err)
	b, m := d.img.Block(root), d.made[root]
	check(!b.Omitted)
	d.tally = tally
	tally.Bytes += b.Size()
	all := span{src: b.Offset, dst: m.at, def: def, n: b.Count}
	if m.plan.Old.Plain() {
		d.convert(m.plan, all)
		d.drain()
		return nil
	}
	d.count(m.plan, all.n)
	for i := range m.plan.Steps {
		s, start := &m.plan.Steps[i], time.Now()
		d.run(m.plan, s, all)
		d.drain()
		if took := time.Since(start); s.Op != schema.Copy && took > tally.slowestTime {
			tally.Slowest, tally.slowestTime = s.Path, took
		}
	}
	return nil
}

// Finish completes what had to wait for all roots: pointers into the middle of values, and maps.
func (d *Decoder) Finish() (err error) {
	defer catch(&err)
	d.finish()
	return nil
}

func (d *Decoder) finish() {
	current := d.tally
	for d.drain(); len(d.inner) > 0; d.drain() {
		waiting := d.inner
		d.inner = nil
		for _, r := range waiting {
			d.tally = r.tally
			d.resolveInner(r)
		}
	}
	for _, m := range d.maps {
		d.tally = m.tally
		d.fillMap(m)
	}
	d.maps, d.tally = nil, current
}

func (d *Decoder) drain() {
	for len(d.jobs) > 0 {
		j := d.jobs[len(d.jobs)-1]
		d.jobs = d.jobs[:len(d.jobs)-1]
		d.convert(j.plan, span{src: j.src, dst: j.dst, n: j.n})
	}
}

func (d *Decoder) count(p *schema.Plan, n int) {
	if len(p.Changes) > 0 {
		if d.tally.Uses == nil {
			d.tally.Uses = map[*schema.Plan]int{}
		}
		d.tally.Uses[p] += n
	}
}

func (d *Decoder) convert(p *schema.Plan, v span) {
	d.count(p, v.n)
	if p.Block() {
		copy(bytesAt(v.dst, v.n*p.New.Size), d.img.data[v.src:])
		return
	}
	// Step by step over a few rows at a time, so that each step is a tight loop and the rows stay in cache.
	batch := max(1, 16<<10/max(p.Old.Stride(), p.New.Stride()))
	for done := 0; done < v.n; done += batch {
		rows := v.part(p, &schema.Step{}, done)
		rows.n, rows.defStride = min(batch, v.n-done), v.defStride
		for i := range p.Steps {
			d.run(p, &p.Steps[i], rows)
		}
	}
}

// run carries out one step for every value of v.
func (d *Decoder) run(p *schema.Plan, s *schema.Step, v span) {
	switch {
	case v.n == 0:
	case s.Op == schema.Copy:
		from := d.img.data[v.src+s.From:][:(v.n-1)*p.Old.Size+s.Size]
		copyStrided(unsafe.Add(v.dst, s.To), p.New.Size, unsafe.Pointer(&from[0]), p.Old.Size, s.Size, v.n)
	case s.Op == schema.Drop:
		d.Lost.add(Span{v.src + s.From, s.Count * s.Old.Size, p.Old.Size, v.n})
		d.note(p, s, Dropped, "", v.n)
	case s.Op == schema.Default && v.def == nil:
	case s.Op == schema.Default && s.New.Plain():
		copyStrided(unsafe.Add(v.dst, s.To), p.New.Size, unsafe.Add(v.def, s.To), v.defStride, s.Count*s.New.Size, v.n)
	case s.Op == schema.Carry && s.New.Kind == schema.String:
		d.carryStrings(p, s, v)
	case s.Op == schema.Carry && s.New.Kind == schema.Slice:
		d.carrySlices(p, s, v)
	default:
		for i := range v.n {
			d.step(p, s, v.part(p, s, i))
		}
	}
}

// step carries out s for the one part at v.
func (d *Decoder) step(p *schema.Plan, s *schema.Step, v span) {
	switch s.Op {
	case schema.Default:
		fill(s.New, v, s.Count)
	case schema.Number, schema.Renumber:
		d.number(p, s, v)
	case schema.Each:
		v.n, v.defStride = s.Count, s.New.Elem.Size
		d.convert(s.Elem, v)
	case schema.ArrayToSlice:
		h := sliceHeader{d.allocate(s.Elem, s.Old.Len, true), s.Old.Len, s.Old.Len}
		*(*sliceHeader)(v.dst) = h
		d.convert(s.Elem, span{src: v.src, dst: h.data, n: h.len})
	case schema.SliceToArray:
		d.sliceToArray(p, s, v)
	case schema.Leave:
		if s.Old.Size > 0 && d.img.data[v.src] != 0 {
			d.note(p, s, LeftBehind, s.Old.String(), 1)
		}
		fill(s.New, v, 1)
	case schema.Carry:
		d.carry(p, s, v)
	}
}

func (d *Decoder) sliceToArray(p *schema.Plan, s *schema.Step, v span) {
	length := d.img.word(v.src, 1)
	src, ok := d.img.content(d.img.word(v.src, 0), s.Old.Elem, length)
	if !ok {
		length = 0
	}
	shared, size := min(length, s.New.Len), s.New.Elem.Size
	d.spend(shared * s.Old.Elem.Stride())
	d.convert(s.Elem, span{src: src, dst: v.dst, def: v.def, n: shared, defStride: size})
	if rest := s.New.Len - shared; rest > 0 {
		fill(s.New.Elem, v.shifted(shared*size), rest)
	} else if length > shared {
		d.Lost.markElement(src + shared*s.Old.Elem.Size)
		d.note(p, s, CutOff, "", 1)
	}
}

func (v span) shifted(bytes int) span {
	if v.dst = unsafe.Add(v.dst, bytes); v.def != nil {
		v.def = unsafe.Add(v.def, bytes)
	}
	return v
}

// fill gives n adjacent values their defaults.
func fill(t *schema.Type, v span, n int) {
	for i := 0; i < n && v.def != nil; i++ {
		Copy(t.Go, unsafe.Add(v.dst, i*t.Size), unsafe.Add(v.def, i*t.Size))
	}
}

// lose marks a part that cannot be converted, and gives its place the default.
func (d *Decoder) lose(p *schema.Plan, s *schema.Step, v span, cause Cause, detail string) {
	d.Lost.mark(v.src, s.Old.Size)
	d.note(p, s, cause, detail, 1)
	fill(s.New, v, 1)
}

func (d *Decoder) note(p *schema.Plan, s *schema.Step, cause Cause, detail string, n int) {
	const mostDetails = 64 // past this many entries, further details are counted under the first of their step
	for _, l := range d.tally.Losses {
		if l.Step == s && l.Cause == cause && (l.Detail == detail || len(d.tally.Losses) > mostDetails) {
			l.Count += n
			return
		}
	}
	d.tally.Losses = append(d.tally.Losses, &Loss{p, s, cause, detail, n})
}

// spend bounds the work that an image can ask for by naming the same bytes over and over.
func (d *Decoder) spend(bytes int) {
	d.budget -= bytes
	check(d.budget >= 0)
}

// allocate returns memory for n values of p's new type. Small plain arrays are cut from a shared slab.
func (d *Decoder) allocate(p *schema.Plan, n int, array bool) unsafe.Pointer {
	d.spend(n * p.Old.Stride())
	size := n * p.New.Size
	switch {
	case !array && n == 1:
		return reflect.New(p.New.Go).UnsafePointer()
	case !p.New.Plain() || size == 0 || size > 256:
		return makeSlice(p.New.Go, n).UnsafePointer()
	}
	if size += -size & 7; len(d.slab) <= size {
		d.slab = bytesAt(unsafe.Pointer(new([2048]uint64)), 2048*8)
	}
	at := unsafe.Pointer(&d.slab[0])
	d.slab = d.slab[size:]
	return at
}

// copyStrided copies size plain bytes n times, advancing each side by its stride.
func copyStrided(dst unsafe.Pointer, dstStride int, src unsafe.Pointer, srcStride, size, n int) {
	switch size {
	case 1:
		copyEach[[1]byte](dst, dstStride, src, srcStride, n)
	case 4:
		copyEach[[4]byte](dst, dstStride, src, srcStride, n)
	case 8:
		copyEach[[8]byte](dst, dstStride, src, srcStride, n)
	case 16:
		copyEach[[16]byte](dst, dstStride, src, srcStride, n)
	default:
		for i := range n {
			copy(bytesAt(unsafe.Add(dst, i*dstStride), size), bytesAt(unsafe.Add(src, i*srcStride), size))
		}
	}
}

func copyEach[T any](dst unsafe.Pointer, dstStride int, src unsafe.Pointer, srcStride, n int) {
	for i := range n {
		*(*T)(unsafe.Add(dst, i*dstStride)) = *(*T)(unsafe.Add(src, i*srcStride))
	}
}
