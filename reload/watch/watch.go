// Package watch says when something has happened in some folders. It does not say what: editors save in too
// many ways for events to be trusted, so whoever is told compares the files' content with what it had.
//
// It also speaks at intervals without cause, since some saves make no event: those on a network drive or
// a container's mount, behind a link or in a hidden folder, and past the system's limit on watches.
package watch

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	quiet      = 2 * time.Millisecond   // without events, for a save to count as complete
	mostSettle = 100 * time.Millisecond // so that a file which is written all the time delays nothing for long
)

// Interval is a good time between two looks without an event.
const Interval = 2 * time.Second

// Watcher watches folders. Its methods may be called from any goroutine.
type Watcher struct {
	// Changed delivers the time of the first event since the last delivery, once events have paused.
	Changed <-chan time.Time

	events  *fsnotify.Watcher
	warn    func(error)
	mu      sync.Mutex
	trees   map[string]bool // by folder: whether those below it are watched too
	refused map[request]bool
}

type request struct {
	dir   string
	below bool
}

// New returns a watcher of nothing. warn is told of folders that cannot be watched.
func New(interval time.Duration, warn func(error)) (*Watcher, error) {
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, fmt.Errorf("cannot watch for saves, as the system allows no more watchers; close some editors or other sandboxes (%w)", err)
	}
	changed, bursts := make(chan time.Time, 1), make(chan burst)
	w := &Watcher{Changed: changed, events: events, warn: warn, trees: map[string]bool{}, refused: map[request]bool{}}
	go w.gather(bursts)
	go w.announce(interval, bursts, changed)
	return w, nil
}

// Close stops the watcher.
func (w *Watcher) Close() error { return w.events.Close() }

// Add watches a folder and, with below, all that are or come to be in it, but for hidden ones and node_modules.
// It reports whether that is new, in which case saves up to now may have been missed.
func (w *Watcher) Add(dir string, below bool) (added bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if tree, watched := w.trees[dir]; watched && (tree || !below) || w.refused[request{dir, below}] {
		return false
	}
	err := filepath.WalkDir(dir+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		if path = filepath.Clean(path); err != nil || !entry.IsDir() {
			return nil // gone again, or not ours to read
		}
		if path != dir && (!below || ignored(path)) {
			return filepath.SkipDir
		}
		if err := w.events.Add(path); errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
			return filepath.SkipDir
		} else if err != nil {
			return err
		}
		added, w.trees[path] = true, below
		return nil
	})
	if err != nil && !errors.Is(err, fsnotify.ErrClosed) {
		w.refused[request{dir, below}] = true
		w.forget(dir) // on macOS each file takes a descriptor, and the rest of the program needs some
		w.warn(fmt.Errorf("saves in %s may take a moment to show: it has more files than the system lets a program watch (%w)", dir, err))
	}
	return added
}

// forget stops watching a folder and all below it.
func (w *Watcher) forget(top string) {
	for dir := range w.trees {
		if dir == top || strings.HasPrefix(dir, top+string(filepath.Separator)) {
			_ = w.events.Remove(dir) // the system may have dropped it already
			delete(w.trees, dir)
		}
	}
}

func ignored(dir string) bool {
	name := filepath.Base(dir)
	return strings.HasPrefix(name, ".") || name == "node_modules"
}

// burst is the events between two pauses.
type burst struct {
	first time.Time
	moves []fsnotify.Event // those that may be a folder coming or going
	lost  bool             // as after an overflow, so anything may have changed
}

// gather must never wait: on Windows, adding a folder does not return while events are unread.
func (w *Watcher) gather(bursts chan<- burst) {
	defer close(bursts)
	var (
		b     burst
		ready chan<- burst
	)
	settled := time.NewTimer(time.Hour)
	for settled.Stop(); ; {
		select {
		case event, open := <-w.events.Events:
			if !open {
				return
			}
			if event.Has(fsnotify.Create | fsnotify.Remove | fsnotify.Rename) {
				b.moves = append(b.moves, event)
			}
		case _, open := <-w.events.Errors:
			if !open {
				return
			}
			b.lost = true
		case <-settled.C:
			ready = bursts
			continue
		case ready <- b:
			b, ready = burst{}, nil
			settled.Stop()
			continue
		}
		if b.first.IsZero() {
			b.first = time.Now()
		}
		settled.Reset(min(quiet, mostSettle-time.Since(b.first)))
	}
}

// announce watches new folders before it tells of them, so that whoever then looks misses nothing.
func (w *Watcher) announce(interval time.Duration, bursts <-chan burst, changed chan<- time.Time) {
	for {
		var b burst
		open := true
		select {
		case b.first = <-time.After(interval):
		case b, open = <-bursts:
		}
		if !open {
			return
		}
		for _, event := range b.moves {
			w.followFolders(event)
		}
		if b.lost {
			w.rewatch()
		}
		select {
		case changed <- b.first:
		default:
		}
	}
}

func (w *Watcher) followFolders(event fsnotify.Event) {
	w.mu.Lock()
	if _, watched := w.trees[event.Name]; watched && event.Has(fsnotify.Remove|fsnotify.Rename) {
		w.forget(event.Name)
	}
	inTree := w.trees[filepath.Dir(event.Name)]
	w.mu.Unlock()
	if !inTree || !event.Has(fsnotify.Create) || ignored(event.Name) {
		return
	}
	if info, err := os.Lstat(event.Name); err == nil && info.IsDir() {
		w.Add(event.Name, true)
	}
}

func (w *Watcher) rewatch() {
	w.mu.Lock()
	trees := w.trees
	w.trees = map[string]bool{}
	w.mu.Unlock()
	for dir, below := range trees {
		w.Add(dir, below)
	}
}
