package scene

import "math"

// Vec is a point or a direction. Y grows down the screen.
type Vec struct{ X, Y float64 }

// Heading returns the direction of an angle, of length 1.
//
//go:noinline
func Heading(radians float64) Vec {
	sin, cos := math.Sincos(radians)
	return Vec{cos, sin}
}

// Add returns v + w.
func (v Vec) Add(w Vec) Vec { return Vec{v.X + w.X, v.Y + w.Y} }

// Sub returns v - w.
func (v Vec) Sub(w Vec) Vec { return Vec{v.X - w.X, v.Y - w.Y} }

// Scale returns v times f.
func (v Vec) Scale(f float64) Vec { return Vec{v.X * f, v.Y * f} }

// Mul multiplies each coordinate by w's.
func (v Vec) Mul(w Vec) Vec { return Vec{v.X * w.X, v.Y * w.Y} }

// Dot returns the dot product.
func (v Vec) Dot(w Vec) float64 { return v.X*w.X + v.Y*w.Y }

// Len returns the length.
func (v Vec) Len() float64 { return math.Sqrt(v.Dot(v)) }

// Angle returns the direction in radians, as [Transform] has it.
func (v Vec) Angle() float64 { return math.Atan2(v.Y, v.X) }

// Unit returns v at length 1, or zero for zero.
func (v Vec) Unit() Vec {
	if length := v.Len(); length > 0 {
		return v.Scale(1 / length)
	}
	return v
}

// Lerp returns the point that is a share t of the way to w.
func (v Vec) Lerp(w Vec, t float64) Vec { return Vec{v.X + (w.X-v.X)*t, v.Y + (w.Y-v.Y)*t} }

// Rect is a rectangle: its top left corner and its size.
type Rect struct{ X, Y, W, H float64 }

// Around returns the rectangle of a size about a point.
func Around(centre, size Vec) Rect {
	return Rect{centre.X - size.X/2, centre.Y - size.Y/2, size.X, size.Y}
}

// Min returns the top left corner.
func (r Rect) Min() Vec { return Vec{r.X, r.Y} }

// Max returns the bottom right corner.
func (r Rect) Max() Vec { return Vec{r.X + r.W, r.Y + r.H} }

// Size returns the width and height.
func (r Rect) Size() Vec { return Vec{r.W, r.H} }

// Centre returns the middle.
func (r Rect) Centre() Vec { return Vec{r.X + r.W/2, r.Y + r.H/2} }

// Corners returns them clockwise from the top left.
func (r Rect) Corners() [4]Vec { return [4]Vec{r.Min(), {r.X + r.W, r.Y}, r.Max(), {r.X, r.Y + r.H}} }

// Grow moves every edge outwards.
func (r Rect) Grow(by float64) Rect { return Rect{r.X - by, r.Y - by, r.W + 2*by, r.H + 2*by} }

// Contains reports whether a point is inside, or on the top or left edge.
func (r Rect) Contains(p Vec) bool { return p.X >= r.X && p.X < r.X+r.W && p.Y >= r.Y && p.Y < r.Y+r.H }

// Overlaps reports whether two rectangles share more than an edge.
func (r Rect) Overlaps(o Rect) bool {
	return r.X < o.X+o.W && o.X < r.X+r.W && r.Y < o.Y+o.H && o.Y < r.Y+r.H
}

// Union returns the smallest rectangle around both.
//
//go:noinline
func (r Rect) Union(o Rect) Rect {
	x, y := min(r.X, o.X), min(r.Y, o.Y)
	return Rect{x, y, max(r.X+r.W, o.X+o.W) - x, max(r.Y+r.H, o.Y+o.H) - y}
}

// Pos returns X and Y.
func (t Transform) Pos() Vec { return Vec{t.X, t.Y} }

// Move adds to X and Y.
func (t *Transform) Move(by Vec) { t.X, t.Y = t.X+by.X, t.Y+by.Y }

// At returns the transform that only moves to a point.
func At(p Vec) Transform { return Transform{X: p.X, Y: p.Y} }

// Pos returns where the origin goes.
func (m Matrix) Pos() Vec { return Vec{m.X, m.Y} }

// Point is like [Matrix.Apply].
func (m Matrix) Point(p Vec) Vec { return Vec{m.A*p.X + m.B*p.Y + m.X, m.C*p.X + m.D*p.Y + m.Y} }

// Bounds returns the smallest rectangle around where one goes.
//
//go:noinline
func (m Matrix) Bounds(r Rect) Rect {
	return Around(m.Point(r.Centre()), Vec{math.Abs(m.A*r.W) + math.Abs(m.B*r.H), math.Abs(m.C*r.W) + math.Abs(m.D*r.H)})
}

// Scale returns by how much lengths grow, on average over the two axes.
func (m Matrix) Scale() float64 { return math.Sqrt(math.Abs(m.A*m.D - m.B*m.C)) }
