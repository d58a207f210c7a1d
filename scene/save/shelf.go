//go:build !js

package save

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"

	"github.com/molt-engine/molt/internal/files"
)

// shelf is a folder, which is made when it is first written to.
type shelf string

func openShelf(folder string) (shelf, error) {
	dir, err := files.InConfig(folder)
	return shelf(dir), err
}

func (s shelf) place(name string) string { return filepath.Join(string(s), name) }

func (s shelf) read(name string) ([]byte, error) {
	data, err := os.ReadFile(s.place(name))
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err // the caller names the place
	}
	return data, err
}

func (s shelf) write(name string, data []byte) error {
	if err := os.MkdirAll(string(s), 0o777); err != nil {
		return err
	}
	return atomic.WriteFile(s.place(name), bytes.NewReader(data))
}

func (s shelf) remove(name string) error { return unlessMissing(os.Remove(s.place(name))) }

func (s shelf) list() (names []string, err error) {
	entries, err := os.ReadDir(string(s))
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names, unlessMissing(err)
}

func unlessMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
