package render

import (
	"cmp"
	"slices"
	"sync"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/molt-engine/molt/scene"
)

// quad is a third of the size of its vertices.
type quad struct{ x, y, from, tint [4]float32 }

// brush is what a run of quads has in common.
type brush struct {
	layer    int
	y        float32
	smooth   bool
	image    *ebiten.Image
	material *Material
}

type run struct {
	brush
	from, to int32
}

type queue struct {
	quads    []quad
	runs     []run
	drawn    int // of the runs
	vertices []ebiten.Vertex
}

func (q *queue) reset() {
	clear(q.runs)
	q.quads, q.runs, q.drawn = q.quads[:0], q.runs[:0], 0
}

func (q *queue) add(b *brush) *quad {
	n := len(q.quads)
	if len(q.runs) == 0 || q.runs[len(q.runs)-1].brush != *b {
		q.runs = append(q.runs, run{*b, int32(n), int32(n)})
	}
	q.runs[len(q.runs)-1].to++
	q.quads = slices.Grow(q.quads, 1)[:n+1]
	return &q.quads[n]
}

func (a *brush) compare(b *brush) int {
	if a.layer != b.layer {
		return cmp.Compare(a.layer, b.layer)
	}
	return cmp.Compare(a.y, b.y)
}

func (q *queue) sort() {
	slices.SortFunc(q.runs, func(a, b run) int { return cmp.Or(a.compare(&b.brush), int(a.from-b.from)) })
}

// batch is the most quads in one call. Their vertices stay in the cache while Ebitengine copies them.
const batch = 256

var indices = sync.OnceValue(func() (all []uint32) {
	for i := uint32(0); i < 4*batch; i += 4 {
		all = append(all, i, i+1, i+2, i, i+2, i+3)
	}
	return all
})

// draw draws the runs below a layer that have not been drawn yet.
func (q *queue) draw(s *scene.Scene, screen *ebiten.Image, below int) {
	if q.vertices == nil {
		q.vertices = make([]ebiten.Vertex, 4*batch)
	}
	var last *brush
	n := 0
	flush := func() {
		if n > 0 {
			last.draw(s, screen, q.vertices[:4*n], indices()[:6*n])
		}
		n = 0
	}
	for ; q.drawn < len(q.runs) && q.runs[q.drawn].layer < below; q.drawn++ {
		r := &q.runs[q.drawn]
		if last != nil && (r.image != last.image || r.smooth != last.smooth || r.material != last.material) {
			flush()
		}
		last = &r.brush
		for i := r.from; i < r.to; i++ {
			q.quads[i].expand((*[4]ebiten.Vertex)(q.vertices[4*n:]))
			if n++; n == batch {
				flush()
			}
		}
	}
	flush()
}

func (q *quad) expand(into *[4]ebiten.Vertex) {
	set := func(i int, x, y float32) {
		v := &into[i]
		v.DstX, v.DstY, v.SrcX, v.SrcY = q.x[i], q.y[i], x, y
		v.ColorR, v.ColorG, v.ColorB, v.ColorA = q.tint[0], q.tint[1], q.tint[2], q.tint[3]
	}
	set(0, q.from[0], q.from[1])
	set(1, q.from[2], q.from[1])
	set(2, q.from[2], q.from[3])
	set(3, q.from[0], q.from[3])
}

func (b *brush) draw(s *scene.Scene, screen *ebiten.Image, vertices []ebiten.Vertex, indices []uint32) {
	if b.material != nil && drawWith(b.material, s, screen, b.image, vertices, indices) {
		return
	}
	options := ebiten.DrawTrianglesOptions{ColorScaleMode: ebiten.ColorScaleModePremultipliedAlpha, DisableMipmaps: true}
	if b.smooth {
		options.Filter = ebiten.FilterLinear
	}
	screen.DrawTriangles32(vertices, indices, b.image, &options)
}
