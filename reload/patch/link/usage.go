package link

import (
	"fmt"
	"go/token"
	"strings"

	"github.com/molt-engine/molt/reload/patch/object"
)

// usage is what Go's linker was told of interfaces. It dropped every method that no interface of the program could
// reach, so a patch may only call the methods, and put in interfaces the types, that the program did.
// What is recorded here is part of what the linker knew, which errs on the safe side.
type usage struct {
	learnt     map[*object.File]bool
	methods    map[methodUse]bool
	types      map[string]bool // put in an interface, or reachable by reflection from one that is
	unexplored []*object.Symbol
	reflective bool
}

type methodUse struct {
	of     string // an interface type, or a method's name
	offset int64
}

func useOf(r object.Reloc) methodUse {
	if r.Type == object.UsesMethodNamed {
		return methodUse{of: string(r.To.Data())}
	}
	return methodUse{strings.Clone(r.To.Name), r.Add}
}

// learn records what the symbols of a file that are in the program use.
func (b *Base) learn(f *object.File) {
	u := &b.usage
	if u.learnt == nil {
		u.learnt, u.methods, u.types = map[*object.File]bool{}, map[methodUse]bool{}, map[string]bool{}
	} else if u.learnt[f] {
		return
	}
	u.learnt[f] = true
	var queue []*object.Symbol
	for i := range f.Defined {
		if s := &f.Defined[i]; !s.Private && b.program.address(s.Name) != 0 {
			queue = append(queue, s)
		}
	}
	for met := map[*object.Symbol]bool{}; len(queue) > 0; queue = queue[1:] {
		u.reflective = u.reflective || queue[0].Flags&object.ReflectMethod != 0
		for _, r := range queue[0].Relocs() {
			switch {
			case r.To == nil:
			case r.Type == object.UsesMethod || r.Type == object.UsesMethodNamed:
				u.methods[useOf(r)] = true
			case r.Type == object.UsesInInterface:
				u.mark(r.To)
			case r.To.Private && !r.Weak && !met[r.To]:
				met[r.To], queue = true, append(queue, r.To)
			}
		}
	}
}

func (u *usage) mark(t *object.Symbol) {
	if !u.types[t.Name] {
		u.types[t.Name], u.unexplored = true, append(u.unexplored, t)
	}
}

// parts returns the types that the definition of a type or an itab leads to, and whether it has methods.
func parts(def *object.Symbol) (parts []*object.Symbol, methods bool) {
	if def == nil {
		return nil, true
	}
	for _, r := range def.Relocs() {
		if r.Type == object.MethodOffset {
			methods = true
		} else if r.To != nil && !r.Weak && r.Size > 0 && isType(r.To.Name) {
			parts = append(parts, r.To)
		}
	}
	return parts, methods
}

// marked reports whether the program can have a type in an interface. It explores no further than it must.
func (b *Base) marked(name string) bool {
	u := &b.usage
	for ; !u.types[name] && len(u.unexplored) > 0; u.unexplored = u.unexplored[1:] {
		parts, _ := parts(b.definitionIn(b.packages, u.unexplored[0]))
		for _, part := range parts {
			u.mark(part)
		}
	}
	return u.types[name]
}

// checkUse fails if a symbol that is about to be loaded needs a method that the linker may have dropped.
func (l *Linker) checkUse(s *object.Symbol, r object.Reloc) error {
	switch r.Type {
	case object.UsesMethod, object.UsesMethodNamed:
		if !l.hasKept(r) {
			return fmt.Errorf("%s is the first to call a method of %s", short(s.Name), short(useOf(r).of))
		}
	case object.UsesInInterface:
		for queue := []*object.Symbol{r.To}; len(queue) > 0; queue = queue[1:] {
			t := queue[0]
			if l.usable[t.Name] {
				continue
			}
			// What is loaded here has all its methods.
			l.usable[strings.Clone(t.Name)] = true
			linked := !l.isReplaced(t) && l.addressIn(l.game, t) != 0
			if linked && l.usage.types[t.Name] {
				continue
			}
			if parts, methods := parts(l.definition(t)); !methods || !linked {
				queue = append(queue, parts...)
			} else if l.marked(t.Name) {
				continue
			} else if l.hasItsMethods(t) {
				queue = append(queue, parts...)
			} else {
				return fmt.Errorf("%s is the first to put a %s in an interface", short(s.Name), short(t.Name))
			}
		}
	}
	return nil
}

// hasItsMethods reports whether the program's descriptor of a type has every method that an interface could ask for.
// An unexported one can only be asked for by its own package.
func (l *Linker) hasItsMethods(t *object.Symbol) bool {
	const dropped = 1<<32 - 1
	def := l.definition(t)
	if def == nil {
		return false
	}
	relocs := def.Relocs()
	for i, r := range relocs {
		// A method is its name, and then the offsets of its type and of its code for interfaces and for reflection.
		if r.Type != object.MethodOffset || !isType(r.To.Name) {
			continue
		}
		offsets, name := l.program.bytes(l.address(t)+uint64(r.Offset), 12), relocs[i-1].To
		if le.Uint32(offsets) != dropped && le.Uint32(offsets[4:]) != dropped && le.Uint32(offsets[8:]) != dropped {
			continue
		}
		if own := l.library(packageOf(t.Name)); isExported(name) || len(name.Relocs()) > 0 || own == nil || l.asksFor(own, name) {
			return false
		}
	}
	return true
}

// asksFor reports whether any code in a file calls a method of some name through an interface.
func (l *Linker) asksFor(f *object.File, name *object.Symbol) bool {
	for i := range f.Defined {
		for _, r := range f.Defined[i].Relocs() {
			if r.Type == object.UsesMethod && l.methodName(r).Name == name.Name {
				return true
			}
		}
	}
	return false
}

func (l *Linker) methodName(call object.Reloc) *object.Symbol {
	return relocAt(l.definition(call.To).Relocs(), int(call.Add)).To
}

func isExported(name *object.Symbol) bool { return name.Data()[0]&1 != 0 }

// hasKept reports whether all types that are in interfaces have a method that is called through one, if they declare it.
func (l *Linker) hasKept(call object.Reloc) bool {
	if l.usage.methods[useOf(call)] && !l.isReplaced(call.To) || call.To.Name == "type:error" {
		return true
	} else if call.Type == object.UsesMethodNamed {
		return l.usage.reflective && token.IsExported(useOf(call).of) || l.usage.methods[useOf(call)]
	}
	// An unexported method is declared in its interface's package, unless that embeds another's.
	name := l.methodName(call)
	if isExported(name) {
		return l.usage.reflective
	}
	return l.isReplaced(call.To) && len(name.Relocs()) == 0
}
