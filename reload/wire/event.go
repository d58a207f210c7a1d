package wire

import "github.com/molt-engine/molt/internal/fault"

// The values of Event.Event.
const (
	EventReady       = "ready"
	EventPatched     = "patched"
	EventReloaded    = "reloaded"
	EventScene       = "scene"
	EventAsset       = "asset"
	EventBuildFailed = "build-failed"
	EventCrashed     = "crashed"
	EventWarning     = "warning"
)

// Event is one report of the sandbox, and one line of its -json output.
type Event struct {
	Event   string `json:"event"`
	Message string `json:"message"`

	Ms       float64 `json:"ms,omitempty"`       // from the save until its first frame was on screen
	PauseMs  float64 `json:"pause_ms,omitempty"` // for which no game ran
	Tick     int     `json:"tick,omitempty"`     // the first that the new code ran
	Pid      int     `json:"pid,omitempty"`
	Reason   string  `json:"reason,omitempty"`   // why a swap was not a patch
	Warnings int     `json:"warnings,omitempty"` // how many of the events that follow belong to this one

	Faults     fault.List `json:"errors,omitempty"`
	Stack      string     `json:"stack,omitempty"`
	Behind     bool       `json:"behind,omitempty"` // the source on disk still does not build
	RolledBack bool       `json:"rolled_back,omitempty"`

	Details []string `json:"details,omitempty"`
	Phases  []Phase  `json:"phases,omitempty"`
	State   []Moved  `json:"state,omitempty"`
}

// Phase is one part of a reload.
type Phase struct {
	Name string  `json:"name"`
	Ms   float64 `json:"ms"`
}

// Moved says how the state of one type or variable crossed in a swap.
type Moved struct {
	Name   string  `json:"name"`
	Rows   int     `json:"rows"`
	Bytes  int     `json:"bytes"`
	How    string  `json:"how"`
	Ms     float64 `json:"ms"`
	Growth int     `json:"growth"`          // in bytes, since the last swap
	Field  string  `json:"field,omitempty"` // the one that made it slow
}
