//go:build unix && !linux

package host

import "syscall"

// dieWithParent has no means here. The game exits when its connection to the sandbox ends.
func dieWithParent(*syscall.SysProcAttr) {}
