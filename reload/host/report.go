package host

import (
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/molt-engine/molt/internal/fault"
	"github.com/molt-engine/molt/internal/snapshot"
	"github.com/molt-engine/molt/reload/wire"
)

func ms(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }

// Warn reports a warning. Any goroutine may call it.
func (h *Host) Warn(text string) { h.Report(wire.Event{Event: wire.EventWarning, Message: text}) }

// phase ends a part of the reload.
func (r *reload) phase(name string) {
	if n := len(r.event.Phases); n == 0 || r.event.Phases[n-1].Name != name {
		r.event.Phases = append(r.event.Phases, wire.Phase{Name: name})
	}
	now := time.Now()
	r.event.Phases[len(r.event.Phases)-1].Ms += ms(now.Sub(r.lap))
	r.lap = now
}

// finish reports a reload whose last phase has ended.
func (r *reload) finish(kind, message string) {
	r.event.Event, r.event.Message, r.event.Ms, r.event.Pid = kind, message, ms(r.lap.Sub(r.since)), r.game.cmd.Process.Pid
	if r.event.Warnings = len(r.warnings); r.faults != nil {
		r.event.Warnings++
	}
	r.ailing.Store(false)
	r.event.Behind = r.broken
	r.Report(r.event)
	for _, text := range r.warnings {
		r.Warn(text)
	}
	if r.faults != nil {
		r.reportFiles(r.faults)
	}
	r.game.warnings.release()
}

// heldBack keeps the warnings of a new process until its reload has been reported, which would clear them from the window.
type heldBack struct {
	report   func(wire.Event)
	mu       sync.Mutex
	events   []wire.Event
	released bool
}

func (h *heldBack) add(e wire.Event) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.released {
		h.report(e)
	} else {
		h.events = append(h.events, e)
	}
}

func (h *heldBack) release() {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, e := range h.events {
		h.report(e)
	}
	h.events, h.released = nil, true
}

// explainLimits is said once, with the first process.
func (h *Host) explainLimits() {
	if h.Debug {
		h.Warn(fmt.Sprintf("to debug, run: dlv attach %d. Every save swaps the process, and its report gives the new number", h.game.cmd.Process.Pid))
	} else if why := h.builder.CannotPatch(); why != "" && h.Patch {
		h.Warn("every save will swap the process: " + why)
	}
}

// describe adds what a restore did to the report.
func (r *reload) describe(report *snapshot.Report) {
	if report == nil {
		return
	}
	r.warnings, r.event.Details = append(r.warnings, report.Warnings...), append(r.event.Details, report.Details...)
	sizes := map[string]int{}
	for _, e := range report.Entries {
		moved := wire.Moved{Name: e.Name, Rows: e.Rows, Bytes: e.Bytes, How: e.How, Ms: ms(e.Time), Field: e.Field}
		if sizes[e.Name] = e.Bytes; r.sizes != nil {
			moved.Growth = e.Bytes - r.sizes[e.Name]
		}
		r.event.State = append(r.event.State, moved)
	}
	r.sizes = sizes
}

func (h *Host) reportBuild(err error) {
	faults := fault.Of(err)
	h.broken = true
	h.Report(wire.Event{Event: wire.EventBuildFailed, Message: faults.Error(), Faults: faults})
}

func failureEvent(cause error) wire.Event {
	e := wire.Event{Event: wire.EventCrashed, Message: cause.Error()}
	if c, ok := errors.AsType[*crash](cause); ok {
		e.Stack = c.stack
	} else if r, ok := errors.AsType[refusal](cause); ok {
		e.Faults = r.faults
	}
	return e
}

// reportFailure is for new code that did not get through its first tick and frame.
func (h *Host) reportFailure(cause error, rolledBack bool) {
	e := failureEvent(cause)
	e.RolledBack, e.Tick = rolledBack, h.game.snapshot().Tick
	if h.ailing.Store(!rolledBack); !rolledBack {
		h.display.Play(nil)
		if h.scenes == "" {
			h.scenes = h.sceneStamps()
		}
	}
	h.Report(e)
}

// mourn reports that the game has died or hung, unless that is known, and ends what is left of it.
func (h *Host) mourn(cause *crash) {
	if !h.game.hangKnown {
		h.reportFailure(cause, false)
	}
	h.game.end()
}

// noteHang leaves a hung game alone until the next save: it may only be slow.
func (h *Host) noteHang() {
	hung := h.game.hung.Load() != nil
	if hung && !h.game.hangKnown {
		h.reportFailure(h.game.failure(), false)
	} else if !hung && h.game.hangKnown {
		h.Report(wire.Event{Event: wire.EventReady, Message: "the game has come back to life", Pid: h.game.cmd.Process.Pid})
	}
	h.game.hangKnown = hung
}
