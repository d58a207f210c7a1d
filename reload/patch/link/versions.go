package link

import (
	"strconv"
	"strings"
)

// This file is what differs between the versions of Go whose programs can be patched.

// modules gives the fields of runtime.moduledata, with the number of words of those that have several.
var modules = map[string]fields{
	"go1.26": parseFields(moduleHead + `types etypes rodata gofunc epclntab textsectmap:3 typelinks:3 itablinks:3 ` + moduleTail),
	"go1.27": parseFields(moduleHead + `types typedesclen etypes itaboffset itabsize rodata gofunc epclntab textsectmap:3 ` + moduleTail),
}

const (
	moduleHead = `pcHeader funcnametab:3 cutab:3 filetab:3 pctab:3 pclntable:3 ftab:3 findfunctab minpc maxpc text etext
		noptrdata enoptrdata data edata bss ebss noptrbss enoptrbss covctrs ecovctrs end gcdata gcbss `
	moduleTail = `ptab:3 pluginpath:2 pkghashes:3 inittasks:3 modulename:2 modulehashes:3 hasmain gcdatamask:2 gcbssmask:2 typemap next`
)

// Supports reports whether programs of a version such as "go1.26" can be patched.
func Supports(version string) bool { return modules[version] != nil }

// fields holds offsets by name. That of "" is the size.
type fields map[string]uint64

func parseFields(list string) fields {
	f := fields{}
	for field := range strings.FieldsSeq(list) {
		name, width, _ := strings.Cut(field, ":")
		words, _ := strconv.ParseUint(width, 10, 8)
		f[name], f[""] = f[""], f[""]+8*max(words, 1)
	}
	return f
}

// set writes words from a field on. It does nothing in a version without that field.
func (f fields) set(record []byte, name string, words ...uint64) {
	for i, word := range words {
		if offset, has := f[name]; has {
			le.PutUint64(record[offset+8*uint64(i):], word)
		}
	}
}

// What follows is the same in all of them.
const (
	firstModule   = "runtime.firstmoduledata"
	activeModules = "runtime.modulesSlice"
	textStart     = "runtime.text"
	typesStart    = "runtime.types"

	goroutineInThread = 1<<32 - 8 // the offset of g in Linux's thread-local storage

	// Offsets in a type descriptor.
	typePointerBytes, typeHash, typeFlags, typeEqual, typeMask, typeString = 8, 16, 20, 24, 32, 40
	// Its flags.
	extraStar, maskOnDemand = 1 << 1, 1 << 4
)
