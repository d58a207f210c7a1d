// Package guest is the game's side of the sandbox. It is linked in sandbox builds only.
//
// Every command is carried out on the game's own goroutine, at the start of a tick. A paused game
// waits there, so the tick that it was asked for runs either in this process or in its successor.
package guest

import (
	"errors"
	"net"
	"os"
	"strings"
	"time"

	"github.com/molt-engine/molt/internal/fault"
	"github.com/molt-engine/molt/internal/mixer"
	"github.com/molt-engine/molt/internal/scenestate"
	"github.com/molt-engine/molt/internal/snapshot"
	"github.com/molt-engine/molt/reload/inspect"
	"github.com/molt-engine/molt/reload/manifest"
	"github.com/molt-engine/molt/reload/wire"
	"github.com/molt-engine/molt/scene"
)

// checkpointEvery leaves room for a slow tick within the second of play that a crash may lose.
const checkpointEvery = 900 * time.Millisecond

// Guest is a game under a sandbox's control.
type Guest struct {
	conn     *wire.Conn
	setup    wire.Setup
	runner   *scene.Runner
	process  *snapshot.Process
	files    files
	commands chan wire.Command
	watchdog watchdog
	workbench
	recorder

	warmUps   int
	begun     bool
	paused    bool
	unproven  bool            // the sandbox waits to hear that a tick has run
	proof     wire.Notice     // what else it is to hear then
	retyped   bool            // the scene files have not been checked against this process's types
	clips     map[string]bool // that are in the cache
	silent    bool
	saveAfter time.Time
	saveFails int
	window    scene.Window // as the sandbox knows it
}

// Connect joins the sandbox that started this process, and runs the game function.
func Connect(game func(*scene.App), o scene.Options) (*Guest, error) {
	place := strings.Split(os.Getenv(wire.Env), "\n")
	if len(place) != 3 {
		return nil, errors.New("this program was built for the sandbox, and only the sandbox can start it")
	}
	os.Unsetenv(wire.Env)
	c, err := net.Dial(place[0], place[1])
	if err != nil {
		return nil, err
	}
	g := &Guest{conn: wire.NewConn(c), commands: make(chan wire.Command, 256), paused: true, clips: map[string]bool{}}
	if err := g.conn.Send(wire.Hello{Version: wire.Version, Token: place[2]}); err != nil {
		return nil, err
	}
	if g.setup, err = wire.Receive[wire.Setup](g.conn); err != nil {
		return nil, err
	}
	if g.files.dir = g.setup.Dir; g.setup.Endpoint != "" {
		g.warmUps = wire.WarmUps
	}
	go g.listen()
	go g.watchdog.watch(g.notify)
	g.watchdog.begin(loadPatience)
	defer g.watchdog.end()

	o.Files, o.Scene, o.Live, o.Warn, o.Cache = nil, g.setup.Scene, true, g.warnOf, cache(g.setup.Cache)
	g.runner = scene.NewRunner(o, game)
	config := scenestate.Config(g.runner)
	config.Packages, config.Facts = manifest.Packages(), g.setup.Facts
	g.process = snapshot.New(config)
	g.inspector = inspect.Inspector{Scene: g.Scene(), EnumOf: g.process.EnumOf, Variables: g.variables}
	scene.Local[mixer.Output](g.Scene()).Play = g.sound
	warmHeap(g.setup.Expect)
	g.notify(wire.Notice{Kind: wire.Done})
	return g, nil
}

// listen ends the process when the sandbox has gone, whatever the game is doing.
func (g *Guest) listen() {
	for {
		c, err := wire.Receive[wire.Command](g.conn)
		if err != nil {
			os.Exit(0)
		}
		if c.Op == wire.Reread {
			go func() { g.notify(wire.Notice{Kind: wire.Done, Changed: g.runner.FilesChanged()}) }()
		} else if len(g.commands) < cap(g.commands) { // only a hung game falls further behind, and it is about to be replaced
			g.commands <- c
		}
		if c.Op != wire.Ask {
			g.notify(wire.Notice{Kind: wire.Queued})
		}
	}
}

// notify ignores errors, because listen sees the same broken connection.
func (g *Guest) notify(n wire.Notice) { _ = g.conn.Notify(n) }

func (g *Guest) warn(text string) { g.notify(wire.Notice{Kind: wire.Warned, Text: text}) }

func (g *Guest) warnOf(err error) {
	faults, _ := errors.AsType[fault.List](err)
	g.notify(wire.Notice{Kind: wire.Warned, Text: err.Error(), Faults: faults})
}

// Endpoint returns the address of the sandbox's window, or "" if it has none.
func (g *Guest) Endpoint() string { return g.setup.Endpoint }

// Scene returns the game's scene.
func (g *Guest) Scene() *scene.Scene { return g.runner.Scene() }

// Done is always false: a game that quits tells the sandbox, which ends it.
func (g *Guest) Done() bool { return false }

// Update carries out the waiting commands, and then runs the ticks that are due, which is mostly one.
func (g *Guest) Update(polled scene.Devices) {
	if g.warmUps > 0 {
		g.warmUps--
		return
	}
	g.serveWaiting()
	g.advance(polled)
}

func (g *Guest) serveWaiting() {
	for g.paused || len(g.commands) > 0 {
		g.serve(<-g.commands)
	}
}

func (g *Guest) step(devices scene.Devices) {
	if !g.unproven && g.steps >= g.recordAt {
		g.record()
	}
	*g.Scene().Devices() = devices
	g.watchdog.begin(tickPatience)
	g.Scene().Step(1)
	g.watchdog.end()
	g.steps, g.unsent = g.steps+1, append(g.unsent, devices)
}

func (g *Guest) advance(polled scene.Devices) {
	if !g.unproven && time.Now().After(g.saveAfter) {
		g.checkpoint()
	}
	s := g.Scene()
	for due := g.due(polled); due > 0 && !g.runner.Done(); due-- {
		if devices, ok := g.input(polled); ok {
			g.step(devices)
		}
		g.stepped()
	}
	if w := *s.Window(); w != g.window {
		g.notify(wire.Notice{Kind: wire.Adjusted, Before: g.window, After: w})
		g.window = w
	}
	if g.unproven {
		g.proof.Kind, g.proof.Tick = wire.Done, s.Tick()
		g.notify(g.proof)
		g.unproven, g.proof = false, wire.Notice{}
	} else if g.retyped {
		g.retyped = false
		go g.checkFiles()
	}
	if g.runner.Done() {
		g.runner.StopGoroutines()
		g.paused = true
		g.notify(wire.Notice{Kind: wire.Quit})
	}
}

// Draw runs the Draw stage, once there is a state to draw.
func (g *Guest) Draw(surface any) {
	if g.begun {
		g.watchdog.begin(tickPatience)
		g.runner.Draw(surface)
		g.watchdog.end()
	}
}

// RunHeadless ticks in real time, for ever. New code gets its first tick at once.
func (g *Guest) RunHeadless() {
	const mostCatchUp = 100 * time.Millisecond
	due := time.Now()
	for timer := time.NewTimer(0); ; {
		select {
		case <-timer.C:
		case c := <-g.commands:
			g.serve(c)
		}
		g.serveWaiting()
		now := time.Now()
		if g.unproven || now.Sub(due) > mostCatchUp {
			due = now
		}
		if !due.After(now) {
			g.advance(scene.Devices{})
			due = due.Add(time.Second / time.Duration(g.Scene().TickRate()))
		}
		timer.Reset(time.Until(due))
	}
}
