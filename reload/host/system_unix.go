//go:build unix

package host

import (
	"net"
	"os/exec"
	"path/filepath"
	"syscall"
)

// listen makes a socket that only this user can reach, as the folder is theirs.
func listen(dir, name string) (net.Listener, error) {
	return net.Listen("unix", filepath.Join(dir, name))
}

// fitForSockets returns a temporary folder, or another if the paths of sockets within that could be too long.
func fitForSockets(dir string) string {
	const longest = 103 // on macOS; Linux allows four more
	if len(dir)+len("/molt-sandbox-4294967295/99999999/c") > longest {
		return "/tmp"
	}
	return dir
}

// startBound starts a process that Ctrl-C does not reach, since the sandbox ends it, and that does not outlive the sandbox.
func startBound(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	dieWithParent(cmd.SysProcAttr)
	return cmd.Start()
}
