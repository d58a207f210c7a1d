// Package drive uses the sandbox as a developer does: from a module outside the checkout, by saving files.
package drive

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/molt-engine/molt/reload/wire"
)

// T is the part of testing.TB that this package needs.
type T interface {
	Helper()
	Fatalf(format string, args ...any)
	Cleanup(func())
}

// patience bounds every wait. The first of a session may include a cold build.
const patience, firstPatience = 40 * time.Second, 5 * time.Minute

func must(t T, err error) {
	if t.Helper(); err != nil {
		t.Fatalf("%v", err)
	}
}

// Checkout returns the folder of molt's module.
func Checkout() string {
	_, here, _, _ := runtime.Caller(0)
	dir, _ := filepath.Abs(filepath.Join(filepath.Dir(here), "..", "..", "..")) // which adds the drive under Wine
	return dir
}

// Racing reports whether this program was built with the race detector.
func Racing() bool {
	info, _ := debug.ReadBuildInfo()
	return slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

// BuildSandbox builds the command in a folder, with the race detector if this program has it, and returns its path.
func BuildSandbox(dir string) (path string, output []byte, err error) {
	cmd := exec.Command("go", "build", fmt.Sprint("-race=", Racing()), "-o", dir, "./cmd/sandbox")
	cmd.Dir = Checkout()
	output, err = cmd.CombinedOutput()
	return filepath.Join(dir, "sandbox"), output, err
}

// TempDir returns a folder whose path is short enough for sockets.
func TempDir(t T) string {
	dir, err := os.MkdirTemp("", "molt-test")
	must(t, err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	dir, err = filepath.EvalSymlinks(dir)
	must(t, err)
	return dir
}

// Module is a game's module, named "game".
type Module struct {
	T   T
	Dir string
}

// NewModule returns a module without source that requires the checkout.
func NewModule(t T) Module {
	m, checkout := Module{t, filepath.Join(TempDir(t), "my gäme")}, Module{t, Checkout()}
	_, requirements, _ := strings.Cut(checkout.Read("go.mod"), "\n")
	path, _ := json.Marshal(Checkout())
	m.Write("go.mod", "module game\n"+requirements+"\nrequire github.com/molt-engine/molt v0.0.0\nreplace github.com/molt-engine/molt => "+string(path)+"\n")
	m.Write("go.sum", checkout.Read("go.sum"))
	return m
}

// Copy adds the files of one of the checkout's folders.
func (m Module) Copy(folder string) Module {
	must(m.T, os.CopyFS(m.Dir, os.DirFS(filepath.Join(Checkout(), folder))))
	return m
}

// Path returns the full path of a file.
func (m Module) Path(name string) string { return filepath.Join(m.Dir, name) }

// Read returns a file's text.
func (m Module) Read(name string) string {
	data, err := os.ReadFile(m.Path(name))
	must(m.T, err)
	return string(data)
}

// Write saves a file in one step.
func (m Module) Write(name, text string) {
	must(m.T, os.MkdirAll(filepath.Dir(m.Path(name)), 0o777))
	must(m.T, os.WriteFile(m.Path(name+"~"), []byte(text), 0o666))
	var err error // Windows refuses while any program is reading the file, so editors try again
	Await(func() bool { err = os.Rename(m.Path(name+"~"), m.Path(name)); return !errors.Is(err, fs.ErrPermission) })
	must(m.T, err)
}

// Edit saves a file with every old text replaced by the new one that follows it.
func (m Module) Edit(name string, oldNew ...string) {
	m.T.Helper()
	m.Write(name, Replace(m.T, m.Read(name), oldNew...))
}

// Replace fails if an old text is missing.
func Replace(t T, text string, oldNew ...string) string {
	t.Helper()
	for i := 0; i < len(oldNew); i += 2 {
		if !strings.Contains(text, oldNew[i]) {
			t.Fatalf("there is no %q in:\n%s", oldNew[i], text)
		}
		text = strings.ReplaceAll(text, oldNew[i], oldNew[i+1])
	}
	return text
}

// Lines is the output of a process.
type Lines struct {
	mu      sync.Mutex
	lines   []string
	ended   bool
	arrived chan struct{}
}

// Collect reads lines until the reader ends.
func Collect(r io.ReadCloser) *Lines {
	l := &Lines{arrived: make(chan struct{})}
	go func() {
		defer r.Close()
		scanner := bufio.NewScanner(r)
		scanner.Buffer(nil, 16<<20)
		for more := true; more; {
			more = scanner.Scan()
			l.mu.Lock()
			if l.ended = !more; more {
				l.lines = append(l.lines, scanner.Text())
			}
			close(l.arrived)
			l.arrived = make(chan struct{})
			l.mu.Unlock()
		}
	}()
	return l
}

// All returns the lines so far.
func (l *Lines) All() []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.lines
}

// Ended reports whether every writer has gone.
func (l *Lines) Ended() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.ended
}

// Await returns the first line from an index on that matches, and the index after it, or false if none comes.
func (l *Lines) Await(from int, match func(string) bool) (line string, next int, ok bool) {
	timeout := time.After(patience)
	if len(l.All()) == 0 {
		timeout = time.After(firstPatience)
	}
	for {
		l.mu.Lock()
		lines, ended, arrived := l.lines, l.ended, l.arrived
		l.mu.Unlock()
		for ; from < len(lines); from++ {
			if match(lines[from]) {
				return lines[from], from + 1, true
			}
		}
		if ended {
			return "", from, false
		}
		select {
		case <-arrived:
		case <-timeout:
			return "", from, false
		}
	}
}

// Session is a running sandbox.
type Session struct {
	Module
	Cmd            *exec.Cmd
	Temp           string // its temporary folder
	Stdout, Stderr *Lines

	read int // of Stderr
}

// Start runs "sandbox run" on the module, with further variables and flags. It is interrupted at the end of the test.
func (m Module) Start(sandbox string, env []string, flags ...string) *Session {
	s := &Session{Module: m, Temp: TempDir(m.T), Cmd: exec.Command(sandbox, append([]string{"run", m.Dir}, flags...)...)}
	s.Cmd.Env = append(append(os.Environ(), "TMPDIR="+s.Temp, "TMP="+s.Temp, "GORACE=halt_on_error=1 atexit_sleep_ms=0"), env...)
	for lines, into := range map[**Lines]*io.Writer{&s.Stdout: &s.Cmd.Stdout, &s.Stderr: &s.Cmd.Stderr} {
		r, w, err := os.Pipe()
		must(m.T, err)
		defer w.Close()
		*lines, *into = Collect(r), w
	}
	must(m.T, s.Cmd.Start())
	m.T.Cleanup(s.Stop)
	return s
}

// Stop ends the sandbox as Ctrl-C does, where the system can send that.
func (s *Session) Stop() {
	if s.Cmd.Process.Signal(os.Interrupt) != nil {
		_ = s.Cmd.Process.Kill() // it may have ended
	}
	_ = s.Cmd.Wait() // which fails if it has been called before
}

// Report is an event of a sandbox run with -json, and the warnings that belong to it.
type Report struct {
	wire.Event
	Warned []string
}

// Next returns the next event, of any kind.
func (s *Session) Next() (r Report) {
	s.T.Helper()
	line, next, ok := s.Stderr.Await(s.read, func(line string) bool { return strings.HasPrefix(line, `{"event":`) })
	if s.read = next; !ok {
		said := s.Stderr.All()
		if s.Cmd.Process.Signal(syscall.SIGQUIT) == nil { // which has it print where its goroutines are
			s.Stderr.Await(len(said), func(string) bool { return false })
		}
		s.T.Fatalf("no event came after %d lines of the game's; the sandbox last said:\n%s", len(s.Stdout.All()), strings.Join(s.Stderr.All()[max(0, len(said)-20):], "\n"))
	}
	must(s.T, json.Unmarshal([]byte(line), &r.Event))
	for range r.Warnings {
		r.Warned = append(r.Warned, s.Next().Message)
	}
	return r
}

// Expect returns the next event, which must be of a kind.
func (s *Session) Expect(kind string) Report {
	s.T.Helper()
	r := s.Next()
	if r.Event.Event != kind {
		s.T.Fatalf("want the event %q, got %q: %s (%s)\n%s", kind, r.Event.Event, r.Message, r.Reason, r.Stack)
	}
	return r
}
