package shape

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/molt-engine/molt/scene"
)

// Triangles that all turn one way cover a polygon exactly if their areas add up to its own.
func TestTrianglesCoverThePolygon(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	star := func(n int) (points []scene.Vec) {
		for i := range n {
			points = append(points, scene.Heading(2*math.Pi*float64(i)/float64(n)).Scale(1+100*random.Float64()))
		}
		return points
	}
	skyline := func(n int) []scene.Vec { // with corners in line, and some twice
		points := []scene.Vec{{X: float64(n)}, {}}
		for x := range n {
			y := float64(1 + random.IntN(4))
			points = append(points, scene.Vec{X: float64(x), Y: y}, scene.Vec{X: float64(x + 1), Y: y})
		}
		return points
	}
	var k cutter
	for round := range 2000 {
		points := []func(int) []scene.Vec{star, skyline}[round%2](3 + random.IntN(40))
		if round%3 == 0 {
			slices.Reverse(points)
		}
		var want, got float64
		for i := 2; i < len(points); i++ {
			want += turn(points[0], points[i-1], points[i])
		}
		k.cut(points, func(a, b, c scene.Vec) { got += turn(a, b, c) })
		if math.Abs(got-math.Abs(want)) > 1e-6 {
			t.Fatalf("the triangles of %v have the area %v, want %v", points, got/2, math.Abs(want)/2)
		}
	}
}
