package guest

import (
	"fmt"
	"sync/atomic"
	"time"

	"github.com/molt-engine/molt/reload/wire"
)

// How long game code may run before it counts as hung.
const (
	tickPatience = 5 * time.Second  // a tick or a frame
	loadPatience = 30 * time.Second // the game function, the Load and Start stages, the hooks
)

// watchdog notices game code that does not return. It counts its own wakeups, not the time,
// so a process that is stopped in a debugger or on a sleeping laptop is not hung.
type watchdog struct {
	calls    atomic.Int64
	patience atomic.Int64 // zero outside game code
}

func (w *watchdog) begin(patience time.Duration) {
	w.calls.Add(1)
	w.patience.Store(int64(patience))
}

func (w *watchdog) end() { w.patience.Store(0) }

func (w *watchdog) watch(notify func(wire.Notice)) {
	const period = 250 * time.Millisecond
	var call int64
	var waited time.Duration
	hung := false
	for range time.Tick(period) {
		patience := time.Duration(w.patience.Load())
		if now := w.calls.Load(); now != call || patience == 0 {
			if hung {
				notify(wire.Notice{Kind: wire.Recovered})
			}
			call, waited, hung = now, 0, false
		} else if waited += period; waited >= patience && !hung {
			hung = true
			notify(wire.Notice{Kind: wire.Hung, Text: fmt.Sprintf("the game has been stuck for %v\n\n%s", patience, mainStack())})
		}
	}
}
