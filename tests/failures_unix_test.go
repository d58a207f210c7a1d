//go:build unix

package tests

import (
	"syscall"
	"testing"
	"time"
)

func TestInterruptLeavesNothing(t *testing.T) {
	g := play(t, counter).swap(unrelated...)
	g.Stop()
	if !g.ends() || !g.Cmd.ProcessState.Success() || len(g.leftovers()) > 0 {
		t.Errorf("the sandbox ended with %v, and left %v", g.Cmd.ProcessState, g.leftovers())
	}
}

func TestStoppedGameIsNotHung(t *testing.T) {
	g := play(t, counter)
	g.patch("obey()\n", "obey(); if s.Tick()%20 == 0 { fmt.Println(`in a tick`); time.Sleep(50 * time.Millisecond) }\n").prints("in a tick")
	if err := syscall.Kill(g.last.Pid, syscall.SIGSTOP); err != nil {
		t.Fatal(err)
	}
	time.Sleep(6 * time.Second) // the passing of time is what is tested: this is longer than a tick may take
	if err := syscall.Kill(g.last.Pid, syscall.SIGCONT); err != nil {
		t.Fatal(err)
	}
	g.ticksOn()
	g.patch("v1", "v2").shows("v2 true").everyTickOnce()
}
