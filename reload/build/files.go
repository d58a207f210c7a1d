package build

import (
	"bytes"
	"hash/maphash"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/molt-engine/molt/internal/files"
	"github.com/molt-engine/molt/reload/build/source"
)

// file is what a file held when it was last read.
type file struct {
	path    string
	err     error
	stamp   files.Stamp
	content uint64
	text    []byte // of a Go file

	examined bool // the rest is filled in when needed
	included bool // by its name and build constraints
	parsed   *source.File
	syntax   error
}

var seed = maphash.MakeSeed()

// read returns a file as it is now.
func (b *Builder) read(path string) *file {
	info, err := os.Stat(path)
	if err != nil {
		delete(b.files, path)
		return &file{path: path, err: err}
	}
	old, f := b.files[path], &file{path: path, stamp: files.StampOf(info)}
	if old != nil && old.stamp.Vouches(f.stamp) {
		return old
	}
	text, err := os.ReadFile(path)
	if f.err, f.content = err, maphash.Bytes(seed, text); strings.HasSuffix(path, ".go") {
		f.text = text
	}
	if old != nil && old.content == f.content {
		f.examined, f.included, f.parsed, f.syntax = old.examined, old.included, old.parsed, old.syntax
	}
	if err == nil {
		b.files[path] = f
	}
	return f
}

func (b *Builder) examine(f *file) {
	if f.examined {
		return
	}
	context := b.tools.context
	context.OpenFile = func(string) (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(f.text)), nil }
	included, err := context.MatchFile(filepath.Split(f.path))
	if f.examined, f.included = true, included || err != nil; f.included { // the parser says better what is wrong
		f.parsed, f.syntax = source.Parse(f.path, f.text)
	}
}

var otherSource = []string{".s", ".S", ".c", ".h", ".cc", ".cpp", ".hpp", ".m"}

// goFiles lists the files of a folder that a build may use, Go and other.
func (b *Builder) goFiles(dir string) (goFiles, others []string) {
	entries, _ := os.ReadDir(dir) // a folder that is gone has none
	for _, entry := range entries {
		switch name := entry.Name(); {
		case entry.IsDir() || name[0] == '.' || name[0] == '_' || strings.HasSuffix(name, "_test.go"):
		case filepath.Ext(name) == ".go":
			goFiles = append(goFiles, filepath.Join(dir, name))
		case slices.Contains(otherSource, filepath.Ext(name)):
			others = append(others, filepath.Join(dir, name))
		}
	}
	return goFiles, others
}

// sum hashes a series of things.
type sum struct {
	content uint64
	stamp   uint64 // also changes when a file is saved as it was
}

func add[T comparable](s *uint64, v T) {
	*s = maphash.Comparable(seed, struct {
		before uint64
		v      T
	}{*s, v})
}

func (s *sum) addFile(f *file) {
	add(&s.content, f.path)
	add(&s.content, f.content)
	add(&s.stamp, f.stamp.Modified)
}
