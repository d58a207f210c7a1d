package scenetest

import (
	"math"
	"time"

	"github.com/molt-engine/molt/scene"
)

// Run steps through a stretch of the player's time, to the nearest tick. It takes no real time.
func Run(s *scene.Scene, d time.Duration) { s.Step(ticksIn(s, d)) }

func ticksIn(s *scene.Scene, d time.Duration) int {
	return int(math.Round(d.Seconds() * float64(s.TickRate())))
}

// Until steps until the condition holds, and returns the number of ticks. It ends the test if that takes longer than the limit.
func Until(s *scene.Scene, limit time.Duration, condition func() bool) (ticks int) {
	k := kitOf(s)
	k.t.Helper()
	for ; !condition(); ticks++ {
		if ticks >= ticksIn(s, limit) {
			k.fatalf("the condition still does not hold after %v", limit)
		}
		s.Step(1)
	}
	return ticks
}
