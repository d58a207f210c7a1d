package wire

import (
	"github.com/molt-engine/molt/internal/scenefile"
	"github.com/molt-engine/molt/scene"
)

// Request is an operation of "sandbox ctl" or of the sandbox's panels. docs/sandbox.md lists them.
type Request struct {
	Op   string   `json:"op"`
	Args []string `json:"args,omitempty"`

	// For "objects": which rows, and whether children are listed only for the objects in Open.
	From   int      `json:"from,omitempty"`
	Count  int      `json:"count,omitempty"`
	Folded bool     `json:"folded,omitempty"`
	Open   []string `json:"open,omitempty"`
	Seek   string   `json:"-"` // an object whose Row is wanted

	Edits []Edit `json:"-"` // for "save"
}

// Answer is its result. Each operation fills in what it concerns.
type Answer struct {
	Error string `json:"error,omitempty"`

	Status   *Status       `json:"status,omitempty"`
	Objects  []Object      `json:"objects,omitempty"`
	Total    int           `json:"total,omitempty"`
	Object   *Object       `json:"object,omitempty"`
	Fields   []Field       `json:"fields,omitempty"`
	Value    *string       `json:"value,omitempty"`
	Systems  []SystemTime  `json:"systems,omitempty"`
	Outlines [][]scene.Vec `json:"outlines,omitempty"` // on the screen
	Wrote    []string      `json:"wrote,omitempty"`

	Edits    []Edit    `json:"-"` // that were made, or saved
	Rewrites []Rewrite `json:"-"`
	Row      *int      `json:"-"`
	Again    bool      `json:"-"` // ask the next process
}

// Status is where a game is.
type Status struct {
	Tick     int       `json:"tick"`
	TickRate int       `json:"tick_rate"`
	Objects  int       `json:"objects"`
	Scene    string    `json:"scene,omitempty"`
	Screen   scene.Vec `json:"-"`
	Pid      int       `json:"pid"`
	Pace
	Step    int     `json:"-"`
	Past    float64 `json:"past"`           // the seconds that can be rewound
	Future  float64 `json:"future"`         // and that have been
	Loop    string  `json:"loop,omitempty"` // marking or playing
	Unsaved int     `json:"unsaved"`        // edits to objects from files

	ImageBytes int64 `json:"image_bytes,omitempty"` // on the graphics card, the sandbox's own included
}

// Pace is how the sandbox lets a game's time pass.
type Pace struct {
	Paused bool    `json:"paused"`
	Speed  float64 `json:"speed"`
}

// Object describes one.
type Object struct {
	ID         string     `json:"id"`
	Name       string     `json:"name,omitempty"`
	Depth      int        `json:"depth,omitempty"`
	Parent     bool       `json:"has_children,omitempty"`
	Inactive   bool       `json:"inactive,omitempty"`
	Components []string   `json:"components"`
	Files      []string   `json:"files,omitempty"`     // that say something of it, the one with the last word first
	OnScreen   *scene.Vec `json:"on_screen,omitempty"` // if it has a Transform
	Ancestors  []string   `json:"-"`
}

// SystemTime is the mean time of one call of a system.
type SystemTime struct {
	Name string  `json:"name"`
	Ms   float64 `json:"ms"`
}

// Edit is a value that was set.
type Edit struct {
	Object, Path, Value string
	FromFile            bool
}

// Rewrite is a file's new text, and the text that it was made from.
type Rewrite struct{ Path, Old, New string }

// Field is one part of a value.
type Field = scenefile.Field
