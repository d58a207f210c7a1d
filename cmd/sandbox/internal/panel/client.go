package panel

import (
	"context"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/molt-engine/molt/reload/wire"
)

// client keeps the window from ever waiting for the game: it sends commands in order, and polls for what panels show.
type client struct {
	do     func(context.Context, wire.Request) wire.Answer
	failed func(text string)

	mu       sync.Mutex
	commands []command
	sending  bool
	polls    map[string]*poll // by operation
	epoch    int              // of commands, after each of which all is polled again
}

type command struct {
	wire.Request
	key  string // a later command with the same replaces it while it waits
	done func(wire.Answer)
}

type poll struct {
	asked, answered wire.Request
	answer          wire.Answer
	at              time.Time
	epoch           int
	busy            bool
}

// send queues a command. Its done, if any, is called on another goroutine.
func (c *client) send(cmd command) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.commands = append(slices.DeleteFunc(c.commands, func(old command) bool { return cmd.key != "" && old.key == cmd.key }), cmd)
	if !c.sending {
		c.sending = true
		go c.drain()
	}
}

func (c *client) order(op string, args ...string) {
	c.send(command{Request: wire.Request{Op: op, Args: args}})
}

func (c *client) drain() {
	for {
		c.mu.Lock()
		if c.epoch++; len(c.commands) == 0 {
			c.sending = false
			c.mu.Unlock()
			return
		}
		cmd := c.commands[0]
		c.commands = c.commands[1:]
		c.mu.Unlock()
		if a := c.do(context.Background(), cmd.Request); a.Error != "" {
			c.failed(a.Error)
		} else if cmd.done != nil {
			cmd.done(a)
		}
	}
}

// watch returns the last answer for an operation, and the request that it was to. It asks again if that is due.
func (c *client) watch(r wire.Request, every time.Duration) (wire.Answer, wire.Request) {
	c.mu.Lock()
	defer c.mu.Unlock()
	p := c.polls[r.Op]
	if p == nil {
		p = new(poll)
		c.polls[r.Op] = p
	}
	if !p.busy && (time.Since(p.at) >= every || p.epoch != c.epoch || !reflect.DeepEqual(r, p.asked)) {
		p.asked, p.busy, p.epoch = r, true, c.epoch
		go func() {
			a := c.do(context.Background(), r)
			c.mu.Lock()
			defer c.mu.Unlock()
			p.answer, p.answered, p.at, p.busy = a, r, time.Now(), false
		}()
	}
	return p.answer, p.answered
}
