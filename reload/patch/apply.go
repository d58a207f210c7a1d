package patch

import (
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"sync/atomic"
	"time"
	"unsafe"
)

var (
	code [CodeSize]byte
	data [DataSize]byte // a patch tells the garbage collector where its pointers are
)

// pointer turns an address within the program's own image, which the garbage collector never moves, into a pointer.
func pointer(address uint64) unsafe.Pointer { return *(*unsafe.Pointer)(unsafe.Pointer(&address)) }

func memory(address uint64, size int) []byte { return unsafe.Slice((*byte)(pointer(address)), size) }

func (m Memory) within(arena []byte) bool {
	offset := m.At - uint64(uintptr(unsafe.Pointer(&arena[0])))
	return offset <= uint64(len(arena)) && uint64(len(m.Data)) <= uint64(len(arena))-offset
}

// unlock lets memory be both written and run.
func unlock(address uint64, size int) error {
	start := address &^ uint64(os.Getpagesize()-1)
	if err := allowAll(memory(start, int(address-start)+size)); err != nil {
		return fmt.Errorf("the system does not let the game's code be changed: %w", err)
	}
	return nil
}

// Apply makes a patch take effect, for all goroutines at one instant. After an error the old code
// runs as before, and no further patch may be applied.
func Apply(p *Patch) error {
	if !Supported {
		return errors.ErrUnsupported
	} else if len(p.Jumps) == 0 {
		return nil
	}
	if err := load(p); err != nil {
		return err
	}
	for _, jump := range p.Jumps {
		if err := unlock(jump.At, JumpSize); err != nil {
			return err
		}
	}
	redirect := func() (obstacle string) {
		if !addItabs(p) {
			return "the runtime has made an itab that the patch brings"
		}
		for _, jump := range p.Jumps {
			entry := memory(jump.At, JumpSize)
			entry[0] = 0xe9
			binary.LittleEndian.PutUint32(entry[1:], uint32(jump.Value-jump.At-JumpSize))
		}
		return ""
	}
	// A goroutine that is only passing through has left a moment later.
	for deadline := time.Now().Add(10 * time.Millisecond); ; time.Sleep(50 * time.Microsecond) {
		switch busy, obstacle := whenClear(p, redirect); {
		case obstacle != "":
			return errors.New(obstacle)
		case busy == "":
			return nil
		case time.Now().After(deadline):
			return fmt.Errorf("a goroutine is inside %s", busy)
		}
	}
}

// load puts a patch in place, where nothing calls it yet.
func load(p *Patch) error {
	if !p.Code.within(code[:]) || !p.Data.within(data[:]) {
		return errors.New("the patch was linked for another program")
	}
	if err := unlock(p.Code.At, len(p.Code.Data)); err != nil {
		return err
	}
	for _, m := range []Memory{p.Code, p.Data} {
		copy(memory(m.At, len(m.Data)), m.Data) // no heap pointers yet, so no barrier is due
	}
	for _, link := range p.Links {
		if err := unlock(link.At, 8); err != nil {
			return err
		}
		atomic.StoreUint64((*uint64)(pointer(link.At)), link.Value)
	}
	if function[func() string](p.Probe)() != probe() {
		return errors.New("the runtime does not see patched code as it should")
	}
	for _, address := range p.Types {
		if err := checkUnique(pointer(address)); err != nil {
			return err
		}
	}
	return nil
}
