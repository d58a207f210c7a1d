package object

import "encoding/binary"

// Function is what the runtime needs to know of a function besides its code.
type Function struct {
	Args      uint32
	ID, Flags uint8
	File      string
	StartLine int
	Sources   []string // the files that its code comes from
	Inlined   []Inlined

	// Tables by program counter; any may be nil.
	StackOffsets, Files, Lines, InlineIndexes *Symbol
	PCData, FuncData                          []*Symbol
}

// Inlined is a call that was inlined.
type Inlined struct {
	Callee   *Symbol
	ParentPC uint32
}

// Function describes a definition of kind Text.
func (s *Symbol) Function() (f Function) {
	const info, funcData, stackOffsets, files, lines, inlineIndexes, pcData = 1, 2, 7, 8, 9, 10, 11
	for b := s.entries(blockAuxAt, blockAux, auxSize); len(b) > 0; b = b[auxSize:] {
		switch to := s.File.resolve(b[1:]); b[0] {
		case info:
			s.File.readInfo(&f, to.Data())
		case funcData:
			f.FuncData = append(f.FuncData, to)
		case pcData:
			f.PCData = append(f.PCData, to)
		case stackOffsets:
			f.StackOffsets = to
		case files:
			f.Files = to
		case lines:
			f.Lines = to
		case inlineIndexes:
			f.InlineIndexes = to
		}
	}
	if first, n := binary.Varint(f.Files.Data()); n > 0 { // the table's first step, from -1
		f.File = s.File.Sources[first-1]
	}
	return f
}

func (file *File) readInfo(f *Function, b []byte) {
	f.Args, f.ID, f.Flags, f.StartLine = le.Uint32(b), b[8], b[9], int(le.Uint32(b[12:]))
	sources := le.Uint32(b[16:])
	for b = b[20:]; sources > 0; b, sources = b[4:], sources-1 {
		f.Sources = append(f.Sources, file.Sources[le.Uint32(b)])
	}
	const node = 24
	for b = b[4:]; len(b) >= node; b = b[node:] {
		f.Inlined = append(f.Inlined, Inlined{file.resolve(b[12:]), le.Uint32(b[20:])})
	}
}
