package scenefile

import (
	"io/fs"
	"maps"
	"slices"
	"sync"

	"github.com/molt-engine/molt/internal/files"
)

// Text is the content of a file.
type Text struct{ Path, Text string }

// Library reads and parses each file once, until it has changed. Any goroutine may use it.
type Library struct {
	Files fs.FS

	mu     sync.Mutex
	read   map[string]*reading
	parsed map[string][2]*document // the last two versions used, since an edit compares two
}

type reading struct {
	text  string
	err   error
	stamp files.Stamp
}

// Reread looks again at every file that has been asked for, and reports whether any has changed.
// It parses those that have, so that a goroutine can take that work off the game's.
func (l *Library) Reread() (changed bool) {
	l.mu.Lock()
	known := maps.Clone(l.read)
	l.mu.Unlock()
	for name, old := range known {
		now := l.load(name, old)
		if now.text != old.text || (now.err == nil) != (old.err == nil) {
			if changed = true; now.err == nil {
				l.document(name, now.text)
			}
		}
		l.remember(name, now)
	}
	return changed
}

// Forget frees what has been kept of a file.
func (l *Library) Forget(name string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.read, name)
	delete(l.parsed, name)
}

// Outdated reports whether any of the files now has another text, or cannot be read.
func (l *Library) Outdated(texts []Text) bool {
	return slices.ContainsFunc(texts, func(t Text) bool {
		text, err := l.text(t.Path)
		return err != nil || text != t.Text
	})
}

func (l *Library) text(name string) (string, error) {
	l.mu.Lock()
	r := l.read[name]
	l.mu.Unlock()
	if r == nil {
		r = l.load(name, nil)
		l.remember(name, r)
	}
	return r.text, r.err
}

func (l *Library) remember(name string, r *reading) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.read == nil {
		l.read = map[string]*reading{}
	}
	l.read[name] = r
}

func (l *Library) load(name string, old *reading) *reading {
	stamp, err := files.Stat(l.Files, name, MaxFileSize)
	if err == nil && old != nil && old.stamp.Vouches(stamp) {
		return old
	} else if err == nil {
		err = files.CheckCase(l.Files, name)
	}
	var data []byte
	if err == nil {
		data, err = fs.ReadFile(l.Files, name)
	}
	if err != nil {
		return &reading{err: err}
	}
	return &reading{text: string(data), stamp: stamp}
}

func (l *Library) document(name, text string) *document {
	l.mu.Lock()
	versions := l.parsed[name]
	l.mu.Unlock()
	for _, d := range versions {
		if d != nil && d.text == text {
			return d
		}
	}
	d := parse(name, text, versions[0])
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.parsed == nil {
		l.parsed = map[string][2]*document{}
	}
	l.parsed[name] = [2]*document{d, versions[0]}
	return d
}

// All returns the scene and prefab files of a game.
func All(game fs.FS) []string {
	return slices.DeleteFunc(files.All(game), func(name string) bool { return !IsSceneOrPrefab(name) })
}
