// Package wire is what the sandbox and a game's process say to each other, and what the sandbox reports.
//
// The game connects, says [Hello] and is sent a [Setup]. From then on it is sent [Command] values and
// sends [Notice] values, all as gobs. It acknowledges a command at once, and carries it out between two ticks.
package wire

import (
	"bufio"
	"encoding/gob"
	"io"
	"net"
	"path/filepath"
	"sync"

	"github.com/molt-engine/molt/internal/fault"
	"github.com/molt-engine/molt/internal/mixer"
	"github.com/molt-engine/molt/internal/snapshot"
	"github.com/molt-engine/molt/reload/manifest"
	"github.com/molt-engine/molt/reload/patch"
	"github.com/molt-engine/molt/scene"
)

// Version changes whenever a sandbox and a game of different versions could misread each other.
const Version = 1

// Env names the variable that tells a game where its sandbox is: the network, the address and a token, a line each.
const Env = "MOLT_SANDBOX"

// Hello is a game's first message.
type Hello struct {
	Version int
	Token   string
}

// Setup is the sandbox's first message. The game answers with Done once its game function has run.
type Setup struct {
	Endpoint string // of the window; empty when headless
	Dir      string // for this process's snapshots
	Cache    string // for what outlives the process
	Facts    manifest.Facts
	Seed     uint64
	Scene    string // opened in place of the game's own choice
	Expect   int    // the size of the snapshot that is likely to come
}

// WarmUps is the number of ticks in which a new process with a window does nothing:
// the first readies its graphics, and the second takes in the keys that are held.
const WarmUps = 2

// Op is what a command asks for.
type Op int

// The operations. A process begins paused.
const (
	Start      Op = iota // a new game, in a window like Window; answered by Done
	Restore              // the state in From, and then any Replay; answered by Done, with Report
	Run                  // unpause, at a Pace; answered by Done after one tick
	Checkpoint           // soon, if that is possible
	Handover             // pause and take a snapshot for a swap; answered by Done, after a Saved
	Commit               // the swap is certain: tell the Failed values, and exit
	Rollback             // the swap failed; Run follows
	Apply                // the Patch, compiled from source with Facts; answered by Done, after one tick if it is applied
	Refine               // like Apply, for a Patch that changes only line numbers; answered by Done at once
	Resize               // the player has changed the Window
	Reread               // look at the files in use, while the game plays on; answered by Done, with Changed
	Follow               // apply what Reread found; answered by Done after one tick, with Edited and Faults
	Check                // read all scene files, in place of Start; answered by Done, with Checked and Faults
	Ask                  // a Request, whatever else is going on; not acknowledged, but Answered with its ID
)

// Command is a request to a game.
type Command struct {
	Op      Op
	Window  scene.Window
	From    Snapshot
	Failed  []int
	Patch   *patch.Patch
	Facts   *manifest.Facts
	Pace    Pace
	Replay  []scene.Devices
	Request *Request
	Early   bool // the request is for a game that has not run yet
	ID      int
}

// Snapshot says where a game's state is.
type Snapshot struct {
	Path   string
	Size   int
	Parked string // the file of its parked data, if it has any
	Tick   int
	Step   int // the ticks since the scene was started, paused ones included
}

// How much the sandbox keeps to rewind.
const (
	HistorySeconds = 30
	HistoryBytes   = 256 << 20
)

// ClipPath returns where in the cache a game has put a clip.
func ClipPath(cache string, c mixer.Clip) string { return filepath.Join(cache, c.Name(), "v") }

// Kind is what a notice is about.
type Kind int

// The kinds of notice.
const (
	Queued    Kind = iota // a command has arrived, and the next tick will see it
	Done                  // it has been carried out, unless Text says why not
	Saved                 // Snapshot is the newest, and Input led to it
	Recorded              // likewise, for the history; it is in State, unless that is empty
	Replayed              // the last tick of a replay is under way
	Answered              // Answer is to the request with the ID
	Sounding              // Voices are playing
	Warned                // Text, or Faults
	Adjusted              // the game has changed the window from Before to After
	Hung                  // Text is the stack
	Recovered             // from a hang
	Quit                  // the game has asked to end
)

// Notice is a message from a game.
type Notice struct {
	Kind          Kind
	Text          string
	Tick          int
	Snapshot      Snapshot
	Report        *snapshot.Report
	Before, After scene.Window
	Changed       bool
	Edited        []string
	Faults        fault.List
	Checked       *Checked
	State         []byte
	StateSize     int
	TickRate      int
	Input         []scene.Devices
	ID            int
	Answer        *Answer
	Voices        []mixer.Voice
}

// Checked is the result of Check.
type Checked struct {
	Files  int
	Fixed  map[string]string // by path: the text with today's names
	Schema []byte
}

// Conn sends and receives gobs. Any goroutine may send.
type Conn struct {
	net.Conn
	mu      sync.Mutex
	encoder *gob.Encoder
	decoder *gob.Decoder
	in      *bufio.Reader
}

// NewConn wraps a connection.
func NewConn(c net.Conn) *Conn {
	in := bufio.NewReader(c)
	return &Conn{Conn: c, encoder: gob.NewEncoder(c), decoder: gob.NewDecoder(in), in: in}
}

// Send writes one message.
func (c *Conn) Send(message any) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.encoder.Encode(message)
}

// Notify writes a notice. Its state follows as it is, since gob would copy all of that several times.
func (c *Conn) Notify(n Notice) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	state := n.State
	n.State, n.StateSize = nil, len(state)
	err := c.encoder.Encode(n)
	if err == nil && len(state) > 0 {
		_, err = c.Write(state)
	}
	return err
}

// Notice reads what Notify wrote.
func (c *Conn) Notice() (Notice, error) {
	n, err := Receive[Notice](c)
	if err == nil && n.StateSize > 0 {
		n.State = make([]byte, min(n.StateSize, HistoryBytes))
		_, err = io.ReadFull(c.in, n.State)
	}
	return n, err
}

// Receive reads one message.
func Receive[T any](c *Conn) (message T, err error) {
	err = c.decoder.Decode(&message)
	return message, err
}
