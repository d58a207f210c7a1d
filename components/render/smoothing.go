package render

import (
	"math"
	"time"

	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/scene"
)

// smoothing shows objects between where the last two ticks left them, on a screen that has more frames than the game has ticks.
type smoothing struct {
	ticks int // counted by the Input stage, so also while paused

	on            bool
	share         float64 // of the way from the one to the other
	framesPerTick float64 // a running mean
	last          time.Time
	seen          int // ticks, at the last frame

	camera  track
	objects []track // by the entity's slot
}

type track struct {
	entity      ecs.Entity
	ticks       int
	before, now scene.Matrix
}

// advance starts a frame. The share follows a clock of its own, since ticks come early or late by a part of a frame.
func (s *smoothing) advance(now time.Time, tickRate int) {
	passed := min(now.Sub(s.last).Seconds()*float64(tickRate), 1)
	s.framesPerTick += (1/max(passed, 0.05) - s.framesPerTick) / 16
	s.on = s.framesPerTick > 1.3 || s.on && s.framesPerTick > 1.1
	s.share = min(max(s.share+passed-float64(s.ticks-s.seen), 0), 1)
	s.last, s.seen = now, s.ticks
}

func (s *smoothing) view(eye ecs.Entity, m scene.Matrix) scene.Matrix {
	if !s.on {
		return m
	}
	return s.follow(&s.camera, eye, m)
}

func (s *smoothing) object(e ecs.Entity, m scene.Matrix) scene.Matrix {
	if missing := e.Slot() + 1 - len(s.objects); missing > 0 {
		s.objects = append(s.objects, make([]track, missing)...)
	}
	return s.follow(&s.objects[e.Slot()], e, m)
}

// longestStep is the distance beyond which a move in one tick is a jump, which is not smoothed.
const longestStep = 100

func (s *smoothing) follow(t *track, e ecs.Entity, m scene.Matrix) scene.Matrix {
	if t.entity != e || t.ticks != s.ticks {
		mirrored := (t.now.A*m.A+t.now.C*m.C <= 0) || (t.now.B*m.B+t.now.D*m.D <= 0)
		if t.before = t.now; t.entity != e || t.ticks != s.ticks-1 || mirrored || max(math.Abs(m.X-t.now.X), math.Abs(m.Y-t.now.Y)) > longestStep {
			t.before = m
		}
	}
	t.entity, t.ticks, t.now = e, s.ticks, m
	mix := func(a, b float64) float64 { return a + (b-a)*s.share }
	b := &t.before
	return scene.Matrix{A: mix(b.A, m.A), B: mix(b.B, m.B), C: mix(b.C, m.C), D: mix(b.D, m.D), X: mix(b.X, m.X), Y: mix(b.Y, m.Y)}
}
