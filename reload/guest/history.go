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

// record sends the present state, and reports whether it could. It chooses the next time so that recording takes
// under a hundredth of the game's, and the sandbox's memory holds all that can be rewound.
func (g *Guest) record() bool {
	start, rate := time.Now(), float64(g.Scene().TickRate())
	data, err := g.process.Checkpoint(g.buffer)
	if g.buffer = data; err == nil && len(data) < wire.HistoryBytes/2 {
		g.notify(g.withInput(wire.Notice{Kind: wire.Recorded, State: data}))
	}
	seconds := max(0.1, 100*time.Since(start).Seconds(), wire.HistorySeconds*float64(len(data))/wire.HistoryBytes)
	g.recordAt = g.steps + max(1, int(seconds*rate))
	return err == nil && len(data) < wire.HistoryBytes/2
}
