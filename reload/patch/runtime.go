package patch

import (
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"unsafe"
)

// What follows is the runtime of the versions of Go that package link supports, on amd64.

type worldStop struct {
	_ uint8
	_ [3]int64
}

type goroutine struct {
	_      [18]uintptr
	status uint32
}

const (
	statusRunning = 2
	statusScanned = 0x1000
	// Those of a goroutine that has a stack and is not using it: runnable, in a system call, waiting, preempted, leaked.
	statusesAtRest = 1<<1 | 1<<3 | 1<<4 | 1<<9 | 1<<10
)

// function returns the code at an address as a value of the func type F.
func function[F any](address uint64) F {
	closure := &address
	return *(*F)(unsafe.Pointer(&closure))
}

// whenClear stops the world, and calls redirect unless a goroutine is in guarded code, which it then names.
func whenClear(p *Patch, redirect func() string) (busy, obstacle string) {
	stop, start := function[func(reason uint8) worldStop](p.Runtime.StopTheWorld), function[func(worldStop)](p.Runtime.StartTheWorld)
	callers := function[func(g *goroutine, skip int, into []uintptr) int](p.Runtime.Callers)
	stack := make([]uintptr, 4096)
	guarded := func(depth int) string {
		if depth == len(stack) {
			return "a very deep call"
		}
		for _, pc := range stack[:depth] {
			for _, guard := range p.Guards {
				if at := uint64(pc) - 1; at >= guard.From && at < guard.To {
					return guard.Func
				}
			}
		}
		return ""
	}
	if busy = guarded(runtime.Callers(0, stack)); busy != "" {
		return busy, ""
	}
	stopped, running := stop(0), 0
	for _, g := range *(*[]*goroutine)(pointer(p.Runtime.Goroutines)) {
		if status := g.status &^ statusScanned; status == statusRunning {
			running++
		} else if statusesAtRest>>status&1 != 0 && busy == "" {
			busy = guarded(callers(g, 0, stack))
		}
	}
	if busy == "" && running != 1 { // another is on its way out of a system call
		busy = "the runtime"
	}
	if busy == "" {
		obstacle = redirect()
	}
	start(stopped)
	return busy, obstacle
}

type itab struct{ inter, concrete uintptr }

// addItabs makes the runtime use a patch's itabs, unless it has made one of them. Interfaces are compared by their itabs' addresses.
// The world must be stopped.
func addItabs(p *Patch) bool {
	table := *(**struct {
		size, count uintptr
		first       *itab
	})(pointer(p.Runtime.Itabs))
	for _, address := range p.Itabs {
		if slices.ContainsFunc(unsafe.Slice(&table.first, table.size), func(made *itab) bool { return made != nil && *made == *(*itab)(pointer(address)) }) {
			return false
		}
	}
	for _, address := range p.Itabs {
		function[func(unsafe.Pointer)](p.Runtime.AddItab)(pointer(address))
	}
	return true
}

// probe returns what the runtime knows of it. Every patch brings a copy, which must say the same.
//
//go:noinline
func probe() string {
	pc, file, line, _ := runtime.Caller(0)
	return fmt.Sprint(runtime.FuncForPC(pc).Name(), file, line)
}

// checkUnique fails if reflection has made a type that a patch brings too. Types are equal only if their addresses are.
func checkUnique(descriptor unsafe.Pointer) error {
	var v any
	*(*unsafe.Pointer)(unsafe.Pointer(&v)) = descriptor
	t := reflect.TypeOf(v)
	known := t
	switch t.Kind() {
	case reflect.Pointer:
		known = reflect.PointerTo(t.Elem())
	case reflect.Slice:
		known = reflect.SliceOf(t.Elem())
	case reflect.Array:
		known = reflect.ArrayOf(t.Len(), t.Elem())
	case reflect.Map:
		known = reflect.MapOf(t.Key(), t.Elem())
	}
	if known != t && t.Name() == "" {
		return fmt.Errorf("reflection has made the type %v", t)
	}
	return nil
}
