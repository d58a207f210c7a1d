//go:build unix

package host

import (
	"fmt"
	"net"
	"os/exec"
	"path/filepath"
	"syscall"
)

// listen makes a socket that only this user can reach, as the folder is theirs.
func listen(dir, name string) (net.Listener, error) {
	const longest = 103 // on macOS; Linux allows four more
	path := filepath.Join(dir, name)
	if len(path) > longest {
		return nil, fmt.Errorf("the path of the temporary folder is too long for a socket, in %s; set TMPDIR to a shorter one", path)
	}
	return net.Listen("unix", path)
}

// startBound starts a process that Ctrl-C does not reach, since the sandbox ends it, and that does not outlive the sandbox.
func startBound(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	dieWithParent(cmd.SysProcAttr)
	return cmd.Start()
}
