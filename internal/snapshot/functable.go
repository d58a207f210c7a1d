package snapshot

import (
	"iter"
	"runtime"
	"unsafe"
)

// findfunc looks an address up in the program's table of functions. Unlike runtime.FuncForPC, it never
// answers with an inlined one. The runtime promises to keep this entry point: go.dev/issue/67401.
//
//go:linkname findfunc runtime.findfunc
func findfunc(pc uintptr) struct{ record, module unsafe.Pointer }

// physicalFunc returns the function whose code includes pc, or nil. A *runtime.Func is the address of its record.
func physicalFunc(pc uintptr) *runtime.Func { return (*runtime.Func)(findfunc(pc).record) }

// startLine reads the tenth field of a function's record, where it has been since Go 1.20.
// Were it elsewhere, function literals would match nothing and become stubs.
func startLine(f *runtime.Func) int { return int((*[10]int32)(unsafe.Pointer(f))[9]) }

// funcsAround yields every function of the module that includes pc, last first.
func funcsAround(pc uintptr) iter.Seq[*runtime.Func] {
	return func(yield func(*runtime.Func) bool) {
		const smallest = 4
		for step := uintptr(4096); step >= smallest; step /= 2 {
			for physicalFunc(pc+step) != nil {
				pc += step
			}
		}
		for f := physicalFunc(pc); f != nil && yield(f); {
			f = physicalFunc(f.Entry() - 1)
		}
	}
}

// position returns the file and first line of the function whose code starts at entry.
func position(entry uintptr) (file string, line int) {
	f := physicalFunc(entry)
	if f == nil {
		return "", 0
	}
	pc := entry
	for runtime.FuncForPC(pc) != f && physicalFunc(pc+1) == f { // past any code that was inlined at its start
		pc++
	}
	file, _ = f.FileLine(pc)
	return file, startLine(f)
}
