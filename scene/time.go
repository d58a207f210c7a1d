package scene

import (
	"fmt"
	"math"
)

type clock struct {
	Tick      int
	Time      float64
	Scale     Factor
	Paused    bool
	WasPaused bool // during the last tick, whose events most systems have therefore not seen
}

// Step runs n ticks.
//
//go:noinline
func (s *Scene) Step(n int) {
	g := engineAt(s.engine)
	if g.busy {
		panic("scene: Step was called from within a system")
	}
	for range n {
		g.whileBusy(g.step)
	}
}

// AfterTick calls f once the present tick, or the Load or Start stage, has ended; between ticks, at once.
// No reload comes in between.
//
//go:noinline
func (s *Scene) AfterTick(f func()) {
	if g := engineAt(s.engine); g.busy {
		g.afterTick = append(g.afterTick, f)
	} else {
		g.whileBusy(f)
	}
}

func (g *engine) whileBusy(work func()) {
	g.busy = true
	defer func() { g.busy, g.afterTick = false, nil }()
	work()
	for i := 0; i < len(g.afterTick); i++ {
		g.afterTick[i]()
	}
}

func (g *engine) step() {
	paused := g.clock.Paused
	g.store.DeliverEvents(g.clock.WasPaused)
	if g.clock.WasPaused = paused; !paused {
		g.clock.Tick++
		g.clock.Time += g.scene.Delta()
	}
	if g.run(Input, paused); !paused {
		g.updateBehaviours()
	}
	for stage := Update; stage <= Late; stage++ {
		g.run(stage, paused)
	}
	g.world.DestroyDoomed()
}

// Tick returns the number of the present tick: 0 during Start, 1 in the first Update. It stands still while paused.
//
//go:noinline
func (s *Scene) Tick() int { return engineAt(s.engine).clock.Tick }

// Delta returns the length of a tick in seconds, times the time scale.
//
//go:noinline
func (s *Scene) Delta() float64 {
	g := engineAt(s.engine)
	return g.clock.Scale.Float() / float64(g.tickRate)
}

// Time returns the sum of the deltas so far.
//
//go:noinline
func (s *Scene) Time() float64 { return engineAt(s.engine).clock.Time }

// TickRate returns the number of ticks a second.
//
//go:noinline
func (s *Scene) TickRate() int { return engineAt(s.engine).tickRate }

// TimeScale returns what [Scene.SetTimeScale] set, which is 1 at first.
//
//go:noinline
func (s *Scene) TimeScale() float64 { return engineAt(s.engine).clock.Scale.Float() }

// SetTimeScale multiplies [Scene.Delta]: 0.5 is slow motion. Ticks come as often as before.
//
//go:noinline
func (s *Scene) SetTimeScale(scale float64) {
	if !(scale >= 0) || math.IsInf(scale, 0) {
		panic(fmt.Sprintf("scene: the time scale %v is not a finite number of at least 0", scale))
	}
	engineAt(s.engine).clock.Scale = Times(scale)
}

// Paused reports whether the scene is paused.
//
//go:noinline
func (s *Scene) Paused() bool { return engineAt(s.engine).clock.Paused }

// SetPaused stops or resumes, from the next tick, the clock, OnStart, OnUpdate and all systems but Draw and those
// marked [Systems.WhilePaused]. Events wait for the stopped systems.
//
//go:noinline
func (s *Scene) SetPaused(paused bool) { engineAt(s.engine).clock.Paused = paused }
