package link

import (
	"bytes"
	"debug/elf"
	"debug/pe"
	"errors"

	"github.com/molt-engine/molt/reload/patch"
)

var errMovable = errors.New("the program has no fixed address")

func readELF(p *program, file []byte) error {
	f, err := elf.NewFile(bytes.NewReader(file))
	if err != nil {
		return err
	} else if f.Type != elf.ET_EXEC {
		return errMovable
	}
	for _, segment := range f.Progs {
		if segment.Type == elf.PT_LOAD {
			p.sections = append(p.sections, patch.Memory{At: segment.Vaddr, Data: file[segment.Off:][:segment.Filesz]})
		}
	}
	symbols, err := f.Symbols()
	p.symbols = make(map[string]uint64, len(symbols))
	for _, s := range symbols {
		p.symbols[s.Name] = s.Value
	}
	return err
}

func readPE(p *program, file []byte) error {
	f, err := pe.NewFile(bytes.NewReader(file))
	if err != nil {
		return err
	}
	header, ok := f.OptionalHeader.(*pe.OptionalHeader64)
	if !ok || header.DllCharacteristics&pe.IMAGE_DLLCHARACTERISTICS_DYNAMIC_BASE != 0 {
		return errMovable
	}
	for _, s := range f.Sections {
		p.sections = append(p.sections, patch.Memory{At: header.ImageBase + uint64(s.VirtualAddress), Data: file[s.Offset:][:s.Size]})
	}
	p.symbols = make(map[string]uint64, len(f.Symbols))
	for _, s := range f.Symbols {
		if s.SectionNumber > 0 {
			p.symbols[s.Name] = p.sections[s.SectionNumber-1].At + uint64(s.Value)
		}
	}
	return nil
}
