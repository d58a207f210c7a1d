package guest

import (
	"time"

	"github.com/molt-engine/molt/reload/wire"
	"github.com/molt-engine/molt/scene"
)

// recorder sends the sandbox the states and the input from which it can rewind.
type recorder struct {
	steps     int             // ticks since the scene was started, paused ones included
	unsent    []scene.Devices // the input of the last of them
	recordAt  int             // the step of the next state
	buffer    []byte
	replay    []scene.Devices
	replaying bool
}

func (g *Guest) withInput(n wire.Notice) wire.Notice {
	n.Snapshot.Tick, n.Snapshot.Step, n.Input, g.unsent = g.Scene().Tick(), g.steps, g.unsent, nil
	n.TickRate = g.Scene().TickRate()
	return n
}

// record sends the present state, and reports whether it could.
func (g *Guest) record() bool {
	start := time.Now()
	data, err := g.process.Checkpoint(g.buffer)
	fits := err == nil && len(data) < wire.HistoryBytes/2
	if g.buffer = data; fits {
		g.notify(g.withInput(wire.Notice{Kind: wire.Recorded, State: data}))
	}
	g.recordAt = g.steps + g.recordInterval(len(data), time.Since(start))
	return fits
}

// recordInterval returns the ticks between two states, such that recording takes under a hundredth of the game's
// time, and the sandbox's memory holds all that can be rewound.
func (g *Guest) recordInterval(size int, took time.Duration) int {
	seconds := max(0.1, 100*took.Seconds(), wire.HistorySeconds*float64(size)/wire.HistoryBytes)
	return max(1, int(seconds*float64(g.Scene().TickRate())))
}
