package physics

import (
	"math"
	"slices"

	"github.com/molt-engine/molt/scene"
)

// index finds, among many rectangles, those that overlap another. It sorts them along a curve that keeps
// neighbours together, and puts a box around each few, and around each few of those.
type index struct {
	order  []uint64 // a place on the curve, above the number of the rectangle
	levels [][]box  // the first is the rectangles, in that order
}

type box struct{ min, max scene.Vec }

func boxOf(r scene.Rect) box { return box{r.Min(), r.Max()} }

func (b *box) overlaps(o *box) bool {
	return b.min.X < o.max.X && o.min.X < b.max.X && b.min.Y < o.max.Y && o.min.Y < b.max.Y
}

var noBox = box{scene.Vec{X: math.Inf(1), Y: math.Inf(1)}, scene.Vec{X: math.Inf(-1), Y: math.Inf(-1)}}

// include passes over what is not a number, which overlaps nothing.
func (b *box) include(o box) {
	if o.min.X < b.min.X {
		b.min.X = o.min.X
	}
	if o.min.Y < b.min.Y {
		b.min.Y = o.min.Y
	}
	if o.max.X > b.max.X {
		b.max.X = o.max.X
	}
	if o.max.Y > b.max.Y {
		b.max.Y = o.max.Y
	}
}

const fanOut = 8

func (x *index) build(n int, rect func(i int) scene.Rect) {
	x.order = x.order[:0]
	origin, scale := grid(n, rect)
	for i := range n {
		at := rect(i).Centre().Sub(origin).Scale(scale)
		x.order = append(x.order, (spaced(at.X)|spaced(at.Y)<<1)<<32|uint64(i))
	}
	slices.Sort(x.order)

	x.levels = x.levels[:0]
	level := x.addLevel(n)
	for i, entry := range x.order {
		level[i] = boxOf(rect(int(uint32(entry))))
	}
	for below := level; len(below) > fanOut; below = level {
		level = x.addLevel((len(below) + fanOut - 1) / fanOut)
		for i := range level {
			level[i] = noBox
		}
		for i, b := range below {
			level[i/fanOut].include(b)
		}
	}
}

func (x *index) addLevel(boxes int) []box {
	x.levels = slices.Grow(x.levels, 1)[:len(x.levels)+1]
	last := &x.levels[len(x.levels)-1]
	*last = slices.Grow((*last)[:0], boxes)[:boxes]
	return *last
}

// grid lays the curve's cells well around where most rectangles are. One that has fallen out of the world must not stretch them.
func grid(n int, rect func(i int) scene.Rect) (origin scene.Vec, scale float64) {
	var xs, ys [32]float64
	for i := 0; i < len(xs) && n > 0; i++ {
		centre := rect(i * 7919 % n).Centre()
		xs[i], ys[i] = centre.X, centre.Y
	}
	slices.Sort(xs[:])
	slices.Sort(ys[:])
	side := 16 * max(xs[29]-xs[2], ys[29]-ys[2], 1)
	return scene.Vec{X: xs[16] - side/2, Y: ys[16] - side/2}, 1 << 16 / side
}

// spaced returns a cell's number with a zero before each of its 16 bits.
func spaced(cell float64) uint64 {
	v := uint64(uint16(min(max(cell, 0), math.MaxUint16)))
	v = (v | v<<8) & 0x00ff00ff
	v = (v | v<<4) & 0x0f0f0f0f
	v = (v | v<<2) & 0x33333333
	return (v | v<<1) & 0x55555555
}

// appendNear appends the numbers of the rectangles that overlap one, in no useful order.
func (x *index) appendNear(into []int, near scene.Rect) []int {
	b := boxOf(near)
	return x.appendBelow(into, &b, len(x.levels)-1, 0)
}

func (x *index) appendBelow(into []int, near *box, level, first int) []int {
	boxes := x.levels[level]
	for i := first; i < min(first+fanOut, len(boxes)); i++ {
		if !boxes[i].overlaps(near) {
			continue
		} else if level > 0 {
			into = x.appendBelow(into, near, level-1, i*fanOut)
		} else {
			into = append(into, int(uint32(x.order[i])))
		}
	}
	return into
}
