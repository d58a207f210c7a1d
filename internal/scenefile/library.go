package scenefile

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/molt-engine/molt/internal/fault"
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
	text     string
	err      error
	size     int64
	modified time.Time
	settled  bool // it was read so long after it was modified that another write would show in the time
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
	const coarsestClock = 2 * time.Second // of FAT
	info, err := fs.Stat(l.Files, name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return &reading{err: fmt.Errorf("there is no file %s%s", name, l.suggestFile(name))}
	case err != nil:
		return &reading{err: err}
	case info.Size() > MaxFileSize:
		return &reading{err: fmt.Errorf("%s is larger than %d MB", name, MaxFileSize>>20)}
	case old != nil && old.settled && old.size == info.Size() && old.modified.Equal(info.ModTime()):
		return old
	}
	r := &reading{size: info.Size(), modified: info.ModTime(), settled: !info.ModTime().IsZero() && time.Since(info.ModTime()) > coarsestClock}
	data, err := fs.ReadFile(l.Files, name)
	r.text, r.err, r.settled = string(data), err, r.settled && err == nil
	return r
}

func (l *Library) suggestFile(name string) string {
	all := All(l.Files)
	for _, other := range all {
		if strings.EqualFold(path.Base(other), path.Base(name)) {
			return "; did you mean " + other + "?"
		}
	}
	return fault.Suggest(name, slices.Values(all))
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
	d := parse(name, text)
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.parsed == nil {
		l.parsed = map[string][2]*document{}
	}
	l.parsed[name] = [2]*document{d, versions[0]}
	return d
}

// All returns the scene and prefab files of a game, but for those in hidden folders, testdata and other modules.
func All(files fs.FS) (names []string) {
	_ = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".": // what cannot be read has no scenes
		case entry.IsDir():
			if _, notModule := fs.Stat(files, name+"/go.mod"); notModule == nil || entry.Name()[0] == '.' || entry.Name() == "testdata" || entry.Name() == "node_modules" {
				return fs.SkipDir
			}
		case entry.Name()[0] != '.' && (IsScene(name) || IsPrefab(name)):
			names = append(names, name)
		}
		return nil
	})
	return names
}
