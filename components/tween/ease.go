package tween

import (
	"fmt"
	"math"
)

// Ease is how a tween speeds up and slows down.
type Ease int

// The eases.
const (
	Linear  Ease = iota
	In           // starts slowly
	Out          // ends slowly
	Smooth       // both
	Back         // overshoots, and returns
	Bounce       // as a ball that is dropped
	Elastic      // as a spring that is let go
)

// String returns the name, as scene files have it.
func (e Ease) String() string {
	return nameOf(int(e), "Linear", "In", "Out", "Smooth", "Back", "Bounce", "Elastic")
}

func nameOf(i int, names ...string) string {
	if i < 0 || i >= len(names) {
		return fmt.Sprint(i)
	}
	return names[i]
}

// At returns how far a value has come after a share t of the time.
func (e Ease) At(t float64) float64 {
	if t <= 0 || t >= 1 {
		return min(max(t, 0), 1)
	}
	left := 1 - t
	switch e {
	case In:
		return t * t * t
	case Out:
		return 1 - left*left*left
	case Smooth:
		return (1 - math.Cos(math.Pi*t)) / 2
	case Back:
		return 1 - left*left*(2.7*left-1.7)
	case Bounce:
		return 1 - left*math.Abs(math.Cos(3.5*math.Pi*t*t))
	case Elastic:
		return 1 - left*left*left*math.Cos(7*math.Pi*t)
	}
	return t
}

// Mode is what a tween does at its end.
type Mode int

// The modes.
const (
	Once Mode = iota
	Loop
	PingPong
)

// String returns the name, as scene files have it.
func (m Mode) String() string { return nameOf(int(m), "Once", "Loop", "PingPong") }
