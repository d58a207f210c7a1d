package assets

import (
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"github.com/molt-engine/molt/internal/fault"
	"github.com/molt-engine/molt/internal/files"
)

// Library holds the assets that one scene has used. A scene makes its own; games need only [Loader].
type Library struct{ library unsafe.Pointer } // untyped, to keep its parts out of every compile of a game

// Cache keeps bytes for later processes. Any goroutine may call it.
type Cache interface {
	// Get returns what was last put under a name, if that was of the version. It must not be changed.
	Get(name, version string) []byte
	Put(name, version string, data []byte)
}

type library struct {
	files fs.FS
	cache Cache // may be nil
	warn  func(error)

	byKey map[key]*entry // for the game's goroutine alone

	mu      sync.Mutex // guards what follows, and each entry's newest
	entries []*entry
}

type key struct {
	loader unsafe.Pointer
	Handle
}

type entry struct {
	Handle
	format
	value         any
	newest, inUse *reading
}

// reading is one look at a file.
type reading struct {
	stamp files.Stamp
	sum   string // of the content; empty if that has not been read
	value any
	err   error
}

// NewLibrary returns an empty library. warn is told of a file that cannot be read when it is first needed.
//
//go:noinline
func NewLibrary(files fs.FS, cache Cache, warn func(error)) *Library {
	return &Library{unsafe.Pointer(&library{files: files, cache: cache, warn: warn, byKey: map[key]*entry{}})}
}

//go:noinline
func (l *Library) lookUp(loader unsafe.Pointer, h Handle) (value any, known bool) {
	if e := (*library)(l.library).byKey[key{loader, h}]; e != nil {
		return e.value, true
	}
	return nil, false
}

//go:noinline
func (l *Library) add(loader unsafe.Pointer, h Handle, f format) any {
	in, e := (*library)(l.library), &entry{Handle: h, format: f}
	e.inUse = in.read(e, nil)
	if e.newest, e.value = e.inUse, e.inUse.value; e.inUse.err != nil {
		e.value = f.placeholder()
		in.warn(fault.Of(e.inUse.err))
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	in.byKey[key{loader, h}], in.entries = e, append(in.entries, e)
	return e.value
}

// Reread decodes the files in use that have changed, and reports whether any has. Any goroutine may call it.
//
//go:noinline
func (l *Library) Reread() (changed bool) {
	in := (*library)(l.library)
	in.mu.Lock()
	entries := in.entries
	in.mu.Unlock()
	for _, e := range entries {
		in.mu.Lock()
		old := e.newest
		in.mu.Unlock()
		now := in.read(e, old)
		in.mu.Lock()
		e.newest, changed = now, changed || now != old
		in.mu.Unlock()
	}
	return changed
}

// Follow puts to use what [Library.Reread] has decoded, and returns its paths. The error lists every file that is broken.
//
//go:noinline
func (l *Library) Follow() (edited []string, err error) {
	in := (*library)(l.library)
	in.mu.Lock()
	defer in.mu.Unlock()
	var faults fault.List
	for _, e := range in.entries {
		if e.newest.err != nil {
			faults = append(faults, fault.Of(e.newest.err)...)
		} else if e.newest != e.inUse {
			e.value, edited = e.newest.value, append(edited, e.String())
		}
		e.inUse = e.newest
	}
	if slices.Sort(edited); faults != nil {
		err = faults
	}
	return slices.Compact(edited), err
}

// Path returns the path of a handle, which for one from another process means looking through the game's files.
//
//go:noinline
func (l *Library) Path(h Handle) string {
	path, _ := (*library)(l.library).pathOf(h)
	return cmp.Or(path, h.String())
}

func (in *library) pathOf(h Handle) (string, error) {
	if _, known := paths.Load(h); !known && !h.IsZero() {
		if in.cache != nil {
			Path(string(in.cache.Get(h.hex()+"-path", "")))
		}
		if _, known = paths.Load(h); !known && !in.findPath(h) {
			return "", fmt.Errorf("the saved state uses an asset that the game no longer has, whose path has the hash %v", h)
		}
	}
	return h.String(), nil
}

func (in *library) findPath(h Handle) (found bool) {
	for _, name := range files.All(in.files) {
		found = Path(name) == h || found
	}
	return found
}

// read returns old if the file is as it was.
func (in *library) read(e *entry, old *reading) *reading {
	r := new(reading)
	path, err := in.pathOf(e.Handle)
	if err == nil {
		path, err = files.Clean(path)
	}
	if err == nil {
		r.stamp, err = files.Stat(in.files, path, MaxSize)
	}
	if err == nil && old != nil && old.stamp.Vouches(r.stamp) {
		return old
	}
	if err == nil {
		err = files.CheckCase(in.files, path)
	}
	if err != nil {
		if r.stamp, r.err = (files.Stamp{}), err; old != nil && old.err != nil && old.err.Error() == err.Error() {
			return old
		} else if in.cache != nil && path != "" { // a later process could not find the name
			in.cache.Put(e.hex()+"-path", "", []byte(path))
		}
		return r
	}
	if same := in.decode(e, r, old); same {
		old.stamp = r.stamp
		return old
	} else if r.err != nil {
		place, ok := errors.AsType[Error](r.err)
		if !ok {
			place.Message = r.err.Error()
		}
		r.err = fault.List{{File: path, Line: place.Line, Column: place.Column, Message: place.Message}}
	}
	return r
}

// decode fills in r, unless the content is that of old.
func (in *library) decode(e *entry, r, old *reading) (same bool) {
	defer func() {
		if fault := recover(); fault != nil { // a file's content must not end the game
			r.err = fmt.Errorf("it cannot be decoded: %v", fault)
		}
	}()
	cached, name, version := in.cache != nil && e.unpack != nil, e.hex()+"-"+e.unpacked, fmt.Sprint(r.stamp.Size, "-", r.stamp.Modified)
	var data []byte
	if cached && old == nil {
		data = in.cache.Get(name, version)
	} else if cached && old.sum == "" {
		old.sum = string(in.cache.Get(name+"-sum", fmt.Sprint(old.stamp.Size, "-", old.stamp.Modified)))
	}
	if data == nil {
		if data, r.err = fs.ReadFile(in.files, e.String()); r.err != nil {
			r.stamp = files.Stamp{}
			return old != nil && old.stamp == r.stamp && old.err != nil && strings.HasSuffix(old.err.Error(), r.err.Error())
		}
		if r.sum = fmt.Sprint(len(data), "-", crc32.ChecksumIEEE(data)); old != nil && old.sum == r.sum {
			return true
		}
		if e.unpack != nil {
			if data, r.err = e.unpack(data); r.err != nil {
				return false
			}
		}
		if cached {
			in.cache.Put(name, version, data)
			in.cache.Put(name+"-sum", version, []byte(r.sum))
		}
	}
	r.value, r.err = e.decode(data)
	return false
}
