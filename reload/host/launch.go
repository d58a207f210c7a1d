package host

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"github.com/molt-engine/molt/reload/build"
	"github.com/molt-engine/molt/reload/patch"
	"github.com/molt-engine/molt/reload/wire"
)

// launch starts a program and waits until it is ready for its state. The process must be ended, even after an error.
func (h *Host) launch(ctx context.Context, v *build.Version, program *build.Program) (p *process, err error) {
	p = &process{version: v, program: program, rough: program.Rough, view: headless{}, stderr: &traceCatcher{out: h.Stderr}, warnings: heldBack{report: h.Report},
		replayed: make(chan struct{}, 1), queued: make(chan struct{}, 1), done: make(chan wire.Notice, 1), alarm: make(chan struct{}, 1), quit: make(chan struct{}), exited: make(chan struct{})}
	if p.dir, err = h.workspace.add(); err != nil {
		return p, err
	}
	control, err := listen(p.dir, "c")
	if err != nil {
		return p, err
	}
	defer control.Close()
	window, err := listen(p.dir, "w")
	if err != nil {
		return p, err
	}
	defer window.Close()
	setup := wire.Setup{Dir: p.dir, Cache: h.workspace.cache(), Facts: v.Facts(), Seed: h.Seed, Scene: h.Scene, Expect: h.game.snapshot().Size}
	if setup.Endpoint, err = h.display.Endpoint(window); err != nil {
		return p, err
	}
	token := rand.Text()
	if err := p.start(h, strings.Join([]string{control.Addr().Network(), control.Addr().String(), token}, "\n")); err != nil {
		return p, err
	}
	if err := p.greet(ctx, control, token, setup); err != nil {
		return p, err
	}
	p.reading.Lock()
	go p.read(h)
	if _, err := p.answer(ctx); err != nil || setup.Endpoint == "" {
		return p, err
	}
	conn, err := p.accept(ctx, window)
	if err != nil {
		return p, err
	}
	stopClosing := context.AfterFunc(ctx, func() { conn.Close() }) // the handshake has no end of its own
	view, err := h.display.Attach(conn)
	if !stopClosing() && err != nil {
		return p, context.Cause(ctx)
	}
	if err != nil {
		conn.Close()
		return p, fmt.Errorf("the game and the sandbox need the same version of Ebitengine; run it with \"go tool sandbox\": %w", err)
	}
	p.view = view
	view.Tick()
	return p, p.render(ctx)
}

func (p *process) start(h *Host, place string) error {
	from, to, err := os.Pipe()
	if err != nil {
		return err
	}
	defer to.Close()
	heard := make(chan struct{})
	go func() {
		defer close(heard)
		defer from.Close()
		_, _ = io.Copy(p.stderr, from) // which takes everything
	}()
	cmd := exec.Command(p.program.Path)
	cmd.Dir, cmd.Stdout, cmd.Stderr = h.builder.Dir, h.Stdout, to
	cmd.Env = append(cmd.Environ(), wire.Env+"="+place, patch.BootEnv+"="+p.program.Boot)
	started := make(chan error)
	go func() {
		runtime.LockOSThread() // Linux takes the thread that starts a process for its parent, and other goroutines can end one
		defer runtime.UnlockOSThread()
		err := startBound(cmd)
		if err == nil {
			p.cmd = cmd
		}
		if started <- err; err == nil {
			p.awaitExit(heard)
		}
	}()
	return <-started
}

// awaitExit closes exited when the process has ended, given what closes when its standard error has.
func (p *process) awaitExit(heard <-chan struct{}) {
	const crashed = 2 // the status with which Go's runtime exits
	if _ = p.cmd.Wait(); p.cmd.ProcessState.ExitCode() == crashed {
		select {
		case <-heard:
		case <-time.After(2 * time.Second): // a child of the game holds on to its output
		}
	}
	p.death = p.readDeath()
	p.reading.Lock()
	defer p.reading.Unlock()
	close(p.exited)
}

func (p *process) greet(ctx context.Context, control net.Listener, token string, setup wire.Setup) error {
	c, err := p.accept(ctx, control)
	if err != nil {
		return err
	}
	p.conn = wire.NewConn(c)
	defer context.AfterFunc(ctx, func() { c.Close() })()
	switch hello, err := wire.Receive[wire.Hello](p.conn); {
	case err != nil:
		return p.gone(ctx)
	case hello.Token != token:
		return errors.New("something other than the game connected to the sandbox")
	case hello.Version != wire.Version:
		return errors.New(`the game uses another version of molt than this sandbox; run it with "go tool sandbox"`)
	}
	if p.conn.Send(setup) != nil {
		return p.gone(ctx)
	}
	return nil
}

func (p *process) accept(ctx context.Context, l net.Listener) (net.Conn, error) {
	const patience = time.Minute
	ctx, cancel := context.WithTimeoutCause(ctx, patience, &crash{what: "the game did not call molt.Run within a minute"})
	defer cancel()
	accepted := make(chan net.Conn)
	go func() {
		if c, err := l.Accept(); err == nil {
			select {
			case accepted <- c:
			case <-ctx.Done():
				c.Close()
			}
		}
	}()
	return await(ctx, p, accepted)
}
