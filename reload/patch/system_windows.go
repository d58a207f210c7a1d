package patch

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

func allowAll(pages []byte) error {
	return windows.VirtualProtect(uintptr(unsafe.Pointer(&pages[0])), uintptr(len(pages)), windows.PAGE_EXECUTE_READWRITE, new(uint32))
}
