package render

import (
	"math"
	"testing"
	"time"

	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/scene"
)

// An object moves a unit in every tick. Ticks run at the start of frames, as in Ebitengine.
func TestMotionIsEvenAtAnyFrameRate(t *testing.T) {
	e := ecs.NewWorld().Spawn()
	for _, hertz := range []float64{60, 90, 120, 144, 240} {
		var s smoothing
		last := 0.0
		for frame := range 600 {
			seconds := float64(frame) / hertz
			s.ticks = int(seconds*60 + 1e-6)
			s.advance(time.Unix(0, int64(seconds*1e9)), 60)
			m := scene.Matrix{A: 1, D: 1, X: float64(s.ticks)}
			if s.on {
				m = s.object(e, m)
			}
			if step := m.X - last; frame > 100 && math.Abs(step-60/hertz) > 0.01 || s.on != (hertz > 60) && frame > 100 {
				t.Fatalf("at %v Hz, frame %d moves by %v", hertz, frame, step)
			}
			last = m.X
		}
	}
}
