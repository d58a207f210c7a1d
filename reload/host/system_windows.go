package host

import (
	"net"
	"os/exec"
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// listen makes a socket on this machine alone. A game proves itself with a token.
func listen(_, _ string) (net.Listener, error) { return net.Listen("tcp", "127.0.0.1:0") }

func fitForSockets(dir string) string { return dir }

// job ends its processes when its only handle closes, which is when the sandbox ends.
var job = sync.OnceValues(func() (windows.Handle, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return 0, err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	return job, err
})

// startBound starts a process that Ctrl-C does not reach, since the sandbox ends it, and that does not outlive the sandbox.
func startBound(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP}
	job, err := job()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return err
	}
	// A process that has ended already needs no job, and any other exits when its connection ends.
	_ = cmd.Process.WithHandle(func(process uintptr) { _ = windows.AssignProcessToJobObject(job, windows.Handle(process)) })
	return nil
}
