package host

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/molt-engine/molt/reload/wire"
)

// address is how to reach a running sandbox. Its file is in a folder that only the user can read.
type address struct {
	Dir, Network, Address, Token string
	Pid                          int
}

type call struct {
	Token string
	wire.Request
}

func addressFolder() (string, error) {
	dir, err := os.UserCacheDir()
	return filepath.Join(dir, "molt", "running"), err
}

// serve answers "sandbox ctl" until stop is called.
func (h *Host) serve(ctx context.Context) (stop func(), err error) {
	folder, err := addressFolder()
	if err == nil {
		err = os.MkdirAll(folder, 0o700)
	}
	if err != nil {
		return nil, err
	}
	running() // which clears away the addresses of those that were killed
	l, err := listen(h.workspace.dir, "ctl")
	if err != nil {
		return nil, err
	}
	own := address{h.builder.Dir, l.Addr().Network(), l.Addr().String(), rand.Text(), os.Getpid()}
	path := filepath.Join(folder, strconv.Itoa(own.Pid)+".json")
	text, _ := json.Marshal(own)
	if err := os.WriteFile(path, text, 0o600); err != nil {
		l.Close()
		return nil, err
	}
	go func() {
		for c, err := l.Accept(); err == nil; c, err = l.Accept() {
			go h.answer(ctx, c, own.Token)
		}
	}()
	return func() { os.Remove(path); l.Close() }, nil
}

func (h *Host) answer(ctx context.Context, c net.Conn, token string) {
	const longest = 16 << 20
	defer c.Close()
	var in call
	_ = c.SetReadDeadline(time.Now().Add(10 * time.Second))
	if json.NewDecoder(io.LimitReader(c, longest)).Decode(&in) == nil && subtle.ConstantTimeCompare([]byte(in.Token), []byte(token)) == 1 {
		encoder := json.NewEncoder(c)
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(h.Do(ctx, in.Request)); err != nil {
			_ = encoder.Encode(wire.Answer{Error: err.Error()}) // such as for a number that is none
		}
	}
}

// running returns this user's sandboxes.
func running() (all []address) {
	folder, _ := addressFolder()
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		var a address
		text, _ := os.ReadFile(filepath.Join(folder, entry.Name()))
		if json.Unmarshal(text, &a) != nil {
			continue
		}
		if c, err := net.DialTimeout(a.Network, a.Address, time.Second); err == nil {
			c.Close()
			all = append(all, a)
		} else if !os.IsTimeout(err) {
			os.Remove(filepath.Join(folder, entry.Name()))
		}
	}
	return all
}

// Call has the sandbox that runs the game in a folder, or else the one with a process ID, carry out a request. It returns the JSON of the answer.
func Call(dir string, pid int, r wire.Request) (answer []byte, err error) {
	wanted, _ := os.Stat(dir)
	var found []address
	for _, a := range running() {
		if info, _ := os.Stat(a.Dir); a.Pid == pid || pid == 0 && os.SameFile(info, wanted) {
			found = append(found, a)
		}
	}
	if len(found) == 0 {
		return nil, fmt.Errorf("no sandbox of yours is running the game in %s; give its folder with -C", dir)
	} else if len(found) > 1 {
		return nil, fmt.Errorf("several sandboxes are running this game; choose one with -pid %d or -pid %d", found[0].Pid, found[1].Pid)
	}
	c, err := net.Dial(found[0].Network, found[0].Address)
	if err != nil {
		return nil, err
	}
	defer c.Close()
	if err = json.NewEncoder(c).Encode(call{found[0].Token, r}); err == nil {
		answer, err = io.ReadAll(c)
	}
	if err == nil && len(answer) == 0 {
		err = errors.New("the sandbox has ended")
	}
	return answer, err
}
