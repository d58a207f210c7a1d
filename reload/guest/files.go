package guest

import (
	"bufio"
	"encoding/gob"
	"errors"
	"os"
	"path/filepath"

	"github.com/edsrzf/mmap-go"

	"github.com/molt-engine/molt/internal/snapshot"
	"github.com/molt-engine/molt/reload/wire"
)

// files keeps snapshots in mapped files, which outlive the process at the cost of one copy in memory.
// Two take turns, so the newest one is whole whenever the process dies.
type files struct {
	dir    string
	slots  [2]slot
	turn   int
	parked string
}

type slot struct {
	path   string
	memory mmap.MMap
}

func (f *files) write(take func([]byte) ([]byte, error), parked snapshot.Parked) (wire.Snapshot, error) {
	if f.parked == "" && len(parked) > 0 { // it stays the same for the life of a process
		path := filepath.Join(f.dir, "parked")
		if err := writeParked(path, parked); err != nil {
			return wire.Snapshot{}, err
		}
		f.parked = path
	}
	s := &f.slots[f.turn]
	data, err := take(s.memory)
	if err == nil && (s.memory == nil || &data[0] != &s.memory[0]) {
		err = s.replace(f.dir, data)
	}
	if err != nil {
		return wire.Snapshot{}, err
	}
	f.turn = 1 - f.turn
	saved := wire.Snapshot{Path: s.path, Size: len(data), Parked: f.parked}
	if other := &f.slots[f.turn]; other.memory == nil { // so that a swap never waits for a file to be made
		err = other.replace(f.dir, data)
	}
	return saved, err
}

// replace moves a slot to a larger file that starts with data.
func (s *slot) replace(dir string, data []byte) error {
	if s.memory != nil {
		if err := errors.Join(s.memory.Unmap(), os.Remove(s.path)); err != nil {
			return err
		}
	}
	file, err := os.CreateTemp(dir, "snapshot")
	if err != nil {
		return err
	}
	defer file.Close()
	// The spare room is written too: a full disk is an error here, and would be a crash in a mapped hole.
	for _, part := range [][]byte{data, make([]byte, len(data)/4+64<<10)} {
		if _, err := file.Write(part); err != nil {
			os.Remove(file.Name())
			return err
		}
	}
	s.path = file.Name()
	if s.memory, err = mmap.Map(file, mmap.RDWR, 0); err == nil {
		copy(s.memory, data) // takes the page faults now
	}
	return err
}

func readSnapshot(from wire.Snapshot, read func([]byte) error) error {
	file, err := os.Open(from.Path)
	if err != nil {
		return err
	}
	defer file.Close()
	data, err := mmap.MapRegion(file, from.Size, mmap.RDONLY, 0, 0)
	if err != nil {
		return err
	}
	defer data.Unmap()
	return read(data)
}

func writeParked(path string, parked snapshot.Parked) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(gob.NewEncoder(file).Encode(parked), file.Close())
}

func readParked(path string) (parked snapshot.Parked, err error) {
	if path == "" {
		return nil, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	err = gob.NewDecoder(bufio.NewReader(file)).Decode(&parked)
	return parked, err
}
