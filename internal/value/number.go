package value

import (
	"math"
	"unsafe"

	"github.com/molt-engine/molt/internal/schema"
)

// number is a value of any type of number. An integer is in bits, sign-extended if its kind is Int.
type number struct {
	kind schema.Kind
	bits uint64
	real float64
}

func readNumber(t *schema.Type, b []byte) number {
	var raw [8]byte
	copy(raw[:], b[:t.Size])
	n := number{kind: t.Kind, bits: le.Uint64(raw[:])}
	switch unused := 64 - 8*t.Size; {
	case t.Kind == schema.Int:
		n.bits = uint64(int64(n.bits) << unused >> unused)
	case t.Kind == schema.Float && t.Size == 4:
		n.real = float64(math.Float32frombits(uint32(n.bits)))
	case t.Kind == schema.Float:
		n.real = math.Float64frombits(n.bits)
	}
	return n
}

func (n number) write(t *schema.Type, at unsafe.Pointer) {
	if t.Kind == schema.Float && t.Size == 4 {
		n.bits = uint64(math.Float32bits(float32(n.real)))
	} else if t.Kind == schema.Float {
		n.bits = math.Float64bits(n.real)
	}
	var raw [8]byte
	le.PutUint64(raw[:], n.bits)
	copy(bytesAt(at, t.Size), raw[:])
}

func (n number) negative() bool { return n.kind == schema.Int && int64(n.bits) < 0 }

// to returns the nearest number of the given kind and size, if n is within its range, and whether that equals n.
func (n number) to(kind schema.Kind, size int) (_ number, fits, exact bool) {
	if kind == schema.Float {
		return n.toFloat(size)
	}
	exact = true
	if n.kind == schema.Float {
		whole := math.Round(n.real)
		switch exact = whole == n.real; {
		case whole >= -(1<<63) && whole < 0:
			n = number{kind: schema.Int, bits: uint64(int64(whole))}
		case whole >= 0 && whole < 1<<64:
			n = number{kind: schema.Uint, bits: uint64(whole)}
		default:
			return n, false, false
		}
	}
	switch width := 8 * size; {
	case kind == schema.Uint:
		fits = !n.negative() && n.bits>>(width-1)>>1 == 0
	case n.negative():
		fits = int64(n.bits)>>(width-1) == -1
	default:
		fits = n.bits>>(width-1) == 0
	}
	return number{kind: kind, bits: n.bits}, fits, exact
}

func (n number) toFloat(size int) (f number, fits, exact bool) {
	f.kind = schema.Float
	switch {
	case n.kind == schema.Int && size == 4:
		f.real = float64(float32(int64(n.bits)))
	case n.kind == schema.Int:
		f.real = float64(int64(n.bits))
	case n.kind == schema.Uint && size == 4:
		f.real = float64(float32(n.bits))
	case n.kind == schema.Uint:
		f.real = float64(n.bits)
	case size == 4:
		f.real = float64(float32(n.real))
		return f, !math.IsInf(f.real, 0) || math.IsInf(n.real, 0), f.real == n.real || math.IsNaN(n.real)
	default:
		return n, true, true
	}
	back, fits, _ := f.to(n.kind, 8)
	return f, true, fits && back.bits == n.bits
}

// roundsTo reports whether live, of type t, is what some conversion rounded n to, or stands in for that because it was past t's range.
func (n number) roundsTo(live number, t *schema.Type) bool {
	want, _, _ := live.toFloat(8)
	for _, via := range []schema.Type{{Kind: schema.Float, Size: 4}, {Kind: schema.Float, Size: 8}, {Kind: schema.Int, Size: 8}} {
		if rounded, fits, _ := n.to(via.Kind, via.Size); fits {
			_, fitsNow, _ := rounded.to(t.Kind, t.Size)
			if got, _, _ := rounded.toFloat(8); got.real == want.real || !fitsNow {
				return true
			}
		}
	}
	return false
}

func (d *Decoder) number(p *schema.Plan, s *schema.Step, v span) {
	n := readNumber(s.Old, d.img.data[v.src:])
	whole := true
	if s.Op == schema.Renumber {
		mapped, kept, usable := s.Values.Map(n.bits)
		if !usable {
			d.lose(p, s, v, ConstantGone, "")
			return
		}
		if mapped != n.bits {
			n = number{kind: s.New.Kind, bits: mapped}
		}
		whole = kept
	}
	converted, fits, exact := n.to(s.New.Kind, s.New.Size)
	switch {
	case !fits:
		d.lose(p, s, v, OutOfRange, "")
		return
	case !whole:
		d.Lost.mark(v.src, s.Old.Size)
		d.note(p, s, ConstantGone, "", 1)
	case !exact:
		d.Lost.mark(v.src+1, s.Old.Size-1)
		d.note(p, s, Rounded, "", 1)
	}
	converted.write(s.New, v.dst)
}
