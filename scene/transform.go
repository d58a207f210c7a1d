package scene

import (
	"math"
	"strconv"
)

// Transform places an object within its parent: scaled, then rotated, then moved. The zero value changes nothing.
type Transform struct {
	X, Y           float64
	Rotation       float64 // in radians, clockwise on the screen
	ScaleX, ScaleY Factor
}

// Factor is a multiplier whose zero value is 1.
type Factor struct{ offset float64 }

// Times returns the factor f.
func Times(f float64) Factor { return Factor{f - 1} }

// Float returns the multiplier.
func (f Factor) Float() float64 { return f.offset + 1 }

// String returns the multiplier, without what storing it has rounded.
//
//go:noinline
func (f Factor) String() string { return strconv.FormatFloat(f.Float(), 'g', 15, 64) }

// UnmarshalText reads a number, as scene files have it.
//
//go:noinline
func (f *Factor) UnmarshalText(text []byte) error {
	v, err := strconv.ParseFloat(string(text), 64)
	*f = Times(v)
	return err
}

// Matrix takes the point (x, y) to (A*x + B*y + X, C*x + D*y + Y). So X and Y are where the origin goes.
type Matrix struct{ A, B, C, D, X, Y float64 }

// Matrix returns the transform as a matrix.
//
//go:noinline
func (t Transform) Matrix() Matrix {
	a, b, c, d := t.axes()
	return Matrix{a, b, c, d, t.X, t.Y}
}

func (t *Transform) axes() (a, b, c, d float64) {
	sin, cos := 0.0, 1.0
	if t.Rotation != 0 {
		sin, cos = math.Sincos(t.Rotation)
	}
	sx, sy := t.ScaleX.Float(), t.ScaleY.Float()
	return cos * sx, -sin * sy, sin * sx, cos * sy
}

// Apply returns where a point goes.
func (m Matrix) Apply(x, y float64) (float64, float64) {
	return m.A*x + m.B*y + m.X, m.C*x + m.D*y + m.Y
}

// Mul returns the matrix that applies inner and then m.
func (m Matrix) Mul(inner Matrix) Matrix {
	m.mul(inner.A, inner.B, inner.C, inner.D, inner.X, inner.Y)
	return m
}

// mul works in place and on single numbers, because copying a matrix that has just been written stalls the processor.
func (m *Matrix) mul(a, b, c, d, x, y float64) {
	m.X, m.Y = m.A*x+m.B*y+m.X, m.C*x+m.D*y+m.Y
	m.A, m.B, m.C, m.D = m.A*a+m.B*c, m.A*b+m.B*d, m.C*a+m.D*c, m.C*b+m.D*d
}

// Inverse returns the matrix that undoes m. There is none if m scales to nothing.
func (m Matrix) Inverse() (_ Matrix, ok bool) {
	det := m.A*m.D - m.B*m.C
	if det == 0 {
		return m, false
	}
	inverse := Matrix{A: m.D / det, B: -m.B / det, C: -m.C / det, D: m.A / det}
	inverse.X, inverse.Y = inverse.Apply(-m.X, -m.Y)
	return inverse, true
}

// Transform returns the transform that is m but for any shear. A mirroring goes to ScaleY.
//
//go:noinline
func (m Matrix) Transform() Transform {
	rotation := math.Atan2(m.C, m.A)
	sin, cos := math.Sincos(rotation)
	return Transform{m.X, m.Y, rotation, Times(math.Hypot(m.A, m.C)), Times(m.D*cos - m.B*sin)}
}
