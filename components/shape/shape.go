// Package shape draws rectangles, circles, lines and polygons.
package shape

import (
	"math"
	"slices"

	"github.com/molt-engine/molt/components/render"
	"github.com/molt-engine/molt/scene"
)

// Plugin adds [Shape].
func Plugin(app *scene.App) { render.Add(app, draw, reach) }

// Shape is a polygon if it has Points; else a rectangle, if it has a Size; else a circle.
type Shape struct {
	render.Look
	Size   scene.Vec
	Radius float64     // of the circle, or of the rectangle's corners
	Pivot  scene.Vec   // what lies on the object, from the middle: [-0.5, -0.5] is the top left corner
	Points []scene.Vec // whose edges do not cross
	Stroke float64     // if not zero, only an outline of this width is drawn
	Open   bool        // the outline of Points does not return to the first
}

func (sh *Shape) size() scene.Vec {
	if sh.Size == (scene.Vec{}) {
		return scene.Vec{X: 2 * sh.Radius, Y: 2 * sh.Radius}
	}
	return sh.Size
}

func reach(_ *render.Frame, sh *Shape) float64 {
	size := sh.size()
	farthest := math.Abs(size.X)*(0.5+math.Abs(sh.Pivot.X)) + math.Abs(size.Y)*(0.5+math.Abs(sh.Pivot.Y))
	for _, p := range sh.Points {
		farthest = max(farthest, math.Abs(p.X)+math.Abs(p.Y))
	}
	return farthest + max(sh.Stroke, 0)/2/sharpest
}

func draw(f *render.Frame, sh *Shape) {
	if len(sh.Points) > 0 {
		if sh.Stroke > 0 {
			Path(f, sh.Points, sh.Stroke, !sh.Open)
		} else {
			Polygon(f, sh.Points)
		}
		return
	}
	size := sh.size()
	if r := scene.Around(size.Mul(sh.Pivot).Scale(-1), size); sh.Stroke > 0 {
		Outline(f, r, sh.Radius, sh.Stroke)
	} else {
		Fill(f, r, sh.Radius)
	}
}

// Disc submits a filled circle.
func Disc(f *render.Frame, centre scene.Vec, radius float64) {
	Fill(f, scene.Around(centre, scene.Vec{X: 2 * radius, Y: 2 * radius}), radius)
}

// Fill submits a rectangle whose corners have a radius.
func Fill(f *render.Frame, r scene.Rect, radius float64) {
	if r.W <= 0 || r.H <= 0 || !f.Sees(r) {
		return
	}
	sheet := use(f)
	if radius = min(radius, r.W/2, r.H/2); radius <= 0 {
		f.Rect(sheet, solid, r)
		return
	}
	disc := discFor(radius * f.Matrix.Scale())
	if r.W == r.H && radius == r.W/2 {
		f.Rect(sheet, disc, r)
		return
	}
	// The disc is cut in nine, and its middle row and column are stretched.
	cuts := func(start, size, corner, middle float64) [4]float64 {
		return [4]float64{start, start + corner - middle, start + size - corner + middle, start + size}
	}
	xs, ys, us, vs := cuts(r.X, r.W, radius, 0), cuts(r.Y, r.H, radius, 0), cuts(disc.X, disc.W, disc.W/2, 0.1), cuts(disc.Y, disc.H, disc.H/2, 0.1)
	for i := range 9 {
		x, y := i%3, i/3
		f.Rect(sheet, scene.Rect{X: us[x], Y: vs[y], W: us[x+1] - us[x], H: vs[y+1] - vs[y]}, scene.Rect{X: xs[x], Y: ys[y], W: xs[x+1] - xs[x], H: ys[y+1] - ys[y]})
	}
}

// Outline submits the edge of what Fill would.
func Outline(f *render.Frame, r scene.Rect, radius, width float64) {
	if !f.Sees(r.Grow(width)) {
		return
	}
	radius = max(0, min(radius, r.W/2, r.H/2))
	steps := min(int(math.Ceil(math.Sqrt(radius*f.Matrix.Scale()))), 31)
	points := make([]scene.Vec, 0, 128)
	for quarter, centre := range r.Grow(-radius).Corners() {
		for i := range steps + 1 {
			points = append(points, centre.Add(scene.Heading((float64(quarter+2)+float64(i)/float64(max(steps, 1)))*math.Pi/2).Scale(radius)))
		}
	}
	points = slices.CompactFunc(points, near)
	if len(points) > 1 && near(points[0], points[len(points)-1]) {
		points = points[1:]
	}
	Path(f, points, width, true)
}

func near(a, b scene.Vec) bool { return a.Sub(b).Len() < 1e-6 }

// sharpest bounds how far a mitred joint sticks out.
const sharpest = 0.25

// Path submits a line through points, with mitred joints.
func Path(f *render.Frame, points []scene.Vec, width float64, closed bool) {
	sheet, n := use(f), len(points)
	normal := func(from int) scene.Vec {
		if !closed {
			from = min(max(from, 0), n-2)
		}
		along := points[(from+n+1)%n].Sub(points[(from+n)%n]).Unit()
		return scene.Vec{X: along.Y, Y: -along.X}
	}
	offset := func(i int) scene.Vec {
		before := normal(i - 1)
		mitre := before.Add(normal(i)).Unit()
		return mitre.Scale(width / 2 / max(mitre.Dot(before), sharpest))
	}
	for i := 0; n > 1 && (i < n-1 || closed && i < n); i++ {
		a, b, da, db := points[i], points[(i+1)%n], offset(i), offset(i+1)
		f.Quad(sheet, solid, [4]scene.Vec{a.Add(da), b.Add(db), b.Sub(db), a.Sub(da)})
	}
}
