package patch

import (
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"sync/atomic"
	"syscall"
	"time"
	"unsafe"

	"github.com/molt-engine/molt/reload/wire"
)

// Supported reports whether Apply can work on this platform.
const Supported = true

var (
	arena [ArenaSize]byte
	roots [RootsSize / 8]unsafe.Pointer
)

// pointer turns an address within the program's own image, which the garbage collector never moves, into a pointer.
func pointer(address uint64) unsafe.Pointer { return *(*unsafe.Pointer)(unsafe.Pointer(&address)) }

func memory(address uint64, size int) []byte { return unsafe.Slice((*byte)(pointer(address)), size) }

func within(m wire.Memory, base unsafe.Pointer, size uint64) bool {
	offset := m.At - uint64(uintptr(base))
	return offset <= size && uint64(len(m.Data)) <= size-offset
}

func protect(address uint64, size, access int) error {
	start := address &^ uint64(os.Getpagesize()-1)
	if err := syscall.Mprotect(memory(start, int(address-start)+size), access); err != nil {
		return fmt.Errorf("the system does not let the game's code be changed: %w", err)
	}
	return nil
}

// Apply makes a patch take effect, for all goroutines at one instant. After an error the old code
// runs as before, and no further patch may be applied.
func Apply(p *wire.Patch) error {
	const readExecute = syscall.PROT_READ | syscall.PROT_EXEC
	if !within(p.Image, unsafe.Pointer(&arena), ArenaSize) || !within(p.Roots, unsafe.Pointer(&roots), RootsSize) {
		return errors.New("the patch was linked for another program")
	}
	if len(p.Jumps) == 0 {
		return nil
	}
	if err := protect(p.Image.At, len(p.Image.Data), readExecute|syscall.PROT_WRITE); err != nil {
		return err
	}
	copy(memory(p.Image.At, len(p.Image.Data)), p.Image.Data)
	copy(memory(p.Roots.At, len(p.Roots.Data)), p.Roots.Data) // no heap pointers yet, so no barrier is due
	for _, link := range p.Links {
		atomic.StorePointer((*unsafe.Pointer)(pointer(link.At)), pointer(link.Value))
	}
	for _, address := range p.Types {
		if err := checkUnique(pointer(address)); err != nil {
			return err
		}
	}
	const jumpSize = 5
	for _, jump := range p.Jumps {
		if err := protect(jump.At, jumpSize, readExecute|syscall.PROT_WRITE); err != nil {
			return err
		}
		if jump.At < uint64(uintptr(unsafe.Pointer(&arena))) {
			defer protect(jump.At, jumpSize, readExecute)
		}
	}
	redirect := func() {
		for _, jump := range p.Jumps {
			code := memory(jump.At, jumpSize)
			code[0] = 0xe9
			binary.LittleEndian.PutUint32(code[1:], uint32(jump.Value-jump.At-jumpSize))
		}
	}
	// A goroutine that is only passing through has left a moment later.
	for deadline := time.Now().Add(10 * time.Millisecond); ; time.Sleep(50 * time.Microsecond) {
		busy := whenClear(p, redirect)
		if busy == "" {
			return nil
		} else if time.Now().After(deadline) {
			return fmt.Errorf("a goroutine is inside %s", busy)
		}
	}
}
