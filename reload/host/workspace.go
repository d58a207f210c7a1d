package host

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/gofrs/flock"
)

// workspace is a sandbox's temporary folder, which only its user can enter.
// A lock tells it from the folder of a sandbox that was killed.
type workspace struct {
	dir       string
	lock      *flock.Flock
	made      int
	processes []string // their folders
}

const (
	workspacePattern = "molt-sandbox-*"
	lockName         = "lock"
	lockedName       = "locked" // made once the lock is held
)

func newWorkspace() (*workspace, error) {
	removeAbandoned()
	dir, err := os.MkdirTemp(tempDir(), workspacePattern)
	if err != nil {
		return nil, err
	}
	w := &workspace{dir: dir, lock: flock.New(filepath.Join(dir, lockName))}
	if err = w.lock.Lock(); err == nil {
		err = os.WriteFile(filepath.Join(dir, lockedName), nil, 0o600)
	}
	if err != nil {
		w.remove()
		return nil, err
	}
	return w, nil
}

// tempDir follows the go command, whose variable serves where the usual folder may not hold programs.
func tempDir() string {
	dir, _ := filepath.Abs(cmp.Or(os.Getenv("GOTMPDIR"), os.TempDir()))
	return fitForSockets(dir)
}

func removeAbandoned() {
	temp := tempDir()
	entries, _ := os.ReadDir(temp)
	for _, entry := range entries {
		dir := filepath.Join(temp, entry.Name())
		if ours, _ := filepath.Match(workspacePattern, entry.Name()); !ours || !entry.IsDir() {
			continue
		}
		if _, err := os.Stat(filepath.Join(dir, lockedName)); err == nil {
			w := workspace{dir: dir, lock: flock.New(filepath.Join(dir, lockName))}
			if free, _ := w.lock.TryLock(); free {
				w.remove()
			}
		}
	}
}

func (w *workspace) remove() {
	w.lock.Close()
	os.RemoveAll(w.dir)
}

func (w *workspace) cache() string { return filepath.Join(w.dir, "cache") }

// add makes the folder of a process.
func (w *workspace) add() (string, error) {
	w.made++
	dir := filepath.Join(w.dir, strconv.Itoa(w.made))
	w.processes = append(w.processes, dir)
	return dir, os.Mkdir(dir, 0o700)
}

// keep removes the folders of processes, but for those given and those that hold the given files.
func (w *workspace) keep(paths ...string) {
	w.processes = slices.DeleteFunc(w.processes, func(dir string) bool {
		needed := slices.ContainsFunc(paths, func(path string) bool { return path == dir || filepath.Dir(path) == dir })
		return !needed && os.RemoveAll(dir) == nil
	})
}
