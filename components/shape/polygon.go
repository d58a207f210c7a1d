package shape

import (
	"cmp"
	"slices"

	"github.com/molt-engine/molt/components/render"
	"github.com/molt-engine/molt/scene"
)

// Polygon submits a filled polygon whose edges do not cross.
func Polygon(f *render.Frame, points []scene.Vec) {
	sheet := use(f)
	scene.Local[cutter](f.Scene).cut(points, func(a, b, c scene.Vec) { f.Quad(sheet, solid, [4]scene.Vec{a, b, c, c}) })
}

// cutter makes triangles of a polygon, by cutting off one corner after another. It is a scene.Local.
type cutter struct {
	corners []corner
	dents   []int // the corners that point inwards at first, from left to right; only those can be in the way of a cut
}

type corner struct {
	at            scene.Vec
	before, after int
	gone          bool
}

func turn(a, b, c scene.Vec) float64 { return (b.X-a.X)*(c.Y-a.Y) - (b.Y-a.Y)*(c.X-a.X) }

func (k *cutter) triangleAt(i int) (a, b, c scene.Vec) {
	here := &k.corners[i]
	return k.corners[here.before].at, here.at, k.corners[here.after].at
}

func (k *cutter) cut(points []scene.Vec, triangle func(a, b, c scene.Vec)) {
	k.start(points)
	for i, left, failures := 0, len(points), 0; left >= 3 && failures < left; i = k.corners[i].after {
		a, b, c := k.triangleAt(i)
		if failures++; turn(a, b, c) >= 0 && k.isClear(a, b, c) {
			triangle(a, b, c)
			here := &k.corners[i]
			k.corners[here.before].after, k.corners[here.after].before, here.gone = here.after, here.before, true
			i, left, failures = here.after, left-1, 0 // passing over a corner keeps the triangles small
		}
	}
}

// start links the corners clockwise on the screen, and finds the dents.
func (k *cutter) start(points []scene.Vec) {
	n, area := len(points), 0.0
	for i := 2; i < n; i++ {
		area += turn(points[0], points[i-1], points[i])
	}
	k.corners, k.dents = k.corners[:0], k.dents[:0]
	for i := range n {
		if k.corners = append(k.corners, corner{at: points[i], before: (i + n - 1) % n, after: (i + 1) % n}); area < 0 {
			k.corners[i].at = points[n-1-i]
		}
	}
	for i := range n {
		if turn(k.triangleAt(i)) <= 0 {
			k.dents = append(k.dents, i)
		}
	}
	slices.SortFunc(k.dents, func(i, j int) int { return cmp.Compare(k.corners[i].at.X, k.corners[j].at.X) })
}

func (k *cutter) isClear(a, b, c scene.Vec) bool {
	first, _ := slices.BinarySearchFunc(k.dents, min(a.X, b.X, c.X), func(i int, x float64) int { return cmp.Compare(k.corners[i].at.X, x) })
	right := max(a.X, b.X, c.X)
	for _, i := range k.dents[first:] {
		p := k.corners[i].at
		if p.X > right {
			break
		} else if !k.corners[i].gone && p != a && p != b && p != c && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && turn(c, a, p) >= 0 {
			return false
		}
	}
	return true
}
