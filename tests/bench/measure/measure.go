// Package measure is the timing that the benchmarks share.
package measure

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// Nanoseconds is a time that prints with three digits.
type Nanoseconds float64

// String chooses the unit.
func (n Nanoseconds) String() string {
	switch {
	case n >= 999.5e6:
		return fmt.Sprintf("%.2f s", n/1e9)
	case n >= 999.5e3:
		return fmt.Sprintf("%.3g ms", n/1e6)
	case n >= 999.5:
		return fmt.Sprintf("%.3g µs", n/1e3)
	}
	return fmt.Sprintf("%.3g ns", float64(n))
}

// Median returns the middle one of some values.
func Median[A cmp.Ordered](values []A) A { return slices.Sorted(slices.Values(values))[len(values)/2] }

// Timed returns how long some work takes.
func Timed(work func()) Nanoseconds {
	start := time.Now()
	work()
	return Nanoseconds(time.Since(start))
}
