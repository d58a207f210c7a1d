package link

import (
	"fmt"
	"hash/maphash"
	"regexp"
	"slices"
	"strings"

	"github.com/molt-engine/molt/reload/manifest"
	"github.com/molt-engine/molt/reload/patch"
	"github.com/molt-engine/molt/reload/patch/object"
)

// running is a function as the process has it.
type running struct {
	symbol      *object.Symbol // only while it is being compared
	code, lines uint64         // hashes
	file        string
	line        int

	closure   bool // its name is a number within another function, and its captures are laid out by that one
	static    bool // a closure that captures nothing
	mayBeKept bool // a closure of which a value can outlive the call that made it

	copies []extent // of the present code
}

type extent struct{ from, to uint64 }

// detached returns r without the references that would keep its object file in memory.
func (r *running) detached() *running {
	r.symbol, r.file = nil, strings.Clone(r.file)
	return r
}

var (
	closureName = regexp.MustCompile(`^(func|deferwrap|gowrap|range)?\d+$`)
	literalName = regexp.MustCompile(`^(func)?\d+$`)
	runsOnce    = regexp.MustCompile(`^(map\.)?init(\.\d+)?$`)
)

// describe lists the functions of a file that could be called again.
func describe(f unit, literals manifest.Literals) (funcs []*running) {
	hashes, onStack, onHeap := hasher{}, map[string]bool{}, map[string]bool{}
	for i := range f.Defined {
		s := &f.Defined[i]
		if s.Kind != object.Text || s.ABI0 {
			continue
		}
		relocs, made := s.Relocs(), onStack
		if slices.ContainsFunc(relocs, func(r object.Reloc) bool {
			return r.To != nil && strings.HasPrefix(r.To.Name, "type:noalg.struct { F uintptr;")
		}) {
			made = onHeap // it allocates one of the closures that it makes; which, does not show
		}
		for _, r := range relocs {
			if r.To != nil && r.To.Kind == object.Text {
				made[r.To.Name] = true
			}
		}
		// The literals in initialisers are numbered through the package, so an excerpt misnames them.
		if _, rest, _ := strings.Cut(s.Name[len(packageOf(s.Name)):], "."); s.Name != "main.main" && !runsOnce.MatchString(rest) && !(f.Partial && strings.HasPrefix(rest, "init.")) {
			funcs = append(funcs, hashes.function(s, relocs))
		}
	}
	for _, r := range funcs {
		name := r.symbol.Name
		last := name[strings.LastIndexAny(name, ".-")+1:]
		if r.closure = closureName.MatchString(last) && name[:len(name)-len(last)] != packageOf(name)+"."; r.closure {
			r.static = f.Lookup(name+"·f") != nil
			r.mayBeKept = literalName.MatchString(last) && (r.static || onHeap[name] || !onStack[name]) && !literals.Transient(r.file, r.line)
		}
	}
	return funcs
}

// compare returns the functions that must be loaded in place of running ones, and the code that must be idle meanwhile.
func (l *Linker) compare(changed []unit, c Change) (replaced []*object.Symbol, guards []patch.Guard, err error) {
	next, reborn := map[string]*running{}, map[string]bool{}
	var order []*running
	for _, f := range changed {
		if err := l.checkShapes(f.File); err != nil {
			return nil, nil, err
		}
		for _, now := range describe(f, c.After) {
			if name := now.symbol.Name; next[name] == nil {
				next[name], order = now, append(order, now)
			}
		}
	}
	guard := func(name string, e extent) {
		guards = append(guards, patch.Guard{From: e.from, To: e.to, Func: short(name)})
	}
	isMaker := func(name string) bool { return next[name] != nil || slices.Contains(c.Retired, name) }
	for name, old := range l.known {
		now := next[name]
		changedClosure := old.closure && (now != nil && now.code != old.code || now == nil && liesWithin(name, isMaker))
		if !changedClosure && !slices.Contains(c.Retired, name) {
			continue
		}
		if now != nil && old.static && now.static && sameLiteral(old, now, c.Before, c.After) {
			continue
		}
		if old.mayBeKept {
			return nil, nil, fmt.Errorf("the closure %s may be in use", short(name))
		}
		for _, e := range old.copies {
			guard(name, e)
		}
		reborn[name], l.addresses[name] = true, 0
		delete(l.known, name)
	}
	for _, now := range order {
		s := now.symbol
		old := l.known[s.Name]
		if old == nil {
			continue // it is loaded if something needs it
		}
		// An unchanged maker of a changed closure is reloaded, to make the new one.
		outdated := now.code != old.code || len(reborn) > 0 && slices.ContainsFunc(s.Relocs(), func(r object.Reloc) bool { return r.To != nil && reborn[r.To.Name] })
		old.mayBeKept = old.mayBeKept || now.mayBeKept
		if !outdated && now.lines == old.lines {
			continue
		}
		entry := l.address(s)
		if guard(s.Name, extent{entry, entry + patch.JumpSize}); outdated {
			for _, e := range old.copies {
				guard(s.Name, e)
			}
			old.copies = nil
		}
		replaced = append(replaced, s)
	}
	l.described = next
	return replaced, guards, nil
}

// liesWithin reports whether a closure lies within one of some functions.
func liesWithin(closure string, among func(name string) bool) bool {
	for i, c := range closure {
		if (c == '.' || c == '-') && among(closure[:i]) {
			return true
		}
	}
	return false
}

// sameLiteral reports whether two closures of one name come from one literal of the source, before and after the edit.
func sameLiteral(old, now *running, before, after manifest.Literals) bool {
	was, found := before.At(old.file, old.line)
	is, follows := after.Follow(was)
	return found && follows && is.File == now.file && is.Line == now.line
}

// loaded records that the process has a function's new code.
func (l *Linker) loaded(s *object.Symbol, code extent) {
	now, old := l.described[s.Name], l.known[s.Name]
	if now == nil {
		now = l.describeOne(s)
	}
	if now == nil {
		return // a library's, which never changes
	}
	if old != nil {
		now.copies, now.mayBeKept = old.copies, now.mayBeKept || old.mayBeKept
	}
	now.copies = append(now.copies, code)
	l.known[strings.Clone(s.Name)] = now.detached()
}

// describeOne describes a function of a game's package that has not changed, and which the linker had dropped.
func (l *Linker) describeOne(s *object.Symbol) *running {
	for _, u := range l.game {
		if u.File != s.File {
			continue
		}
		for _, r := range describe(u, nil) {
			if l.described[r.symbol.Name] == nil {
				l.described[r.symbol.Name] = r
			}
		}
	}
	return l.described[s.Name]
}

// checkShapes fails if a name of a type, or of the dictionary of generic code, now means something else.
// Types within functions are numbered through their package, so a new one can take another's name.
func (l *Linker) checkShapes(f *object.File) error {
	hashes := hasher{}
	for i := range f.Defined {
		s := &f.Defined[i]
		if !hasShape(s) {
			continue
		}
		switch old, known := l.shapes[s.Name]; {
		case !known:
			l.shapes[strings.Clone(s.Name)] = hashes.content(s, s.Relocs())
		case old == hashes.content(s, s.Relocs()):
		case !isType(s.Name):
			return fmt.Errorf("the generic %s uses other types", short(strings.Replace(s.Name, "..dict.", ".", 1)))
		default:
			return fmt.Errorf("type %s changed", short(s.Name))
		}
	}
	return nil
}

func hasShape(s *object.Symbol) bool {
	return strings.Contains(s.Name, "..dict.") && !s.Private || isType(s.Name) && strings.Contains(s.Name, ".") && !strings.Contains(s.Name, "go.shape.")
}

var seed = maphash.MakeSeed()

// hasher hashes symbols so that the results of two compiles are comparable. It remembers the private ones.
type hasher map[*object.Symbol]uint64

func (h hasher) function(s *object.Symbol, relocs []object.Reloc) *running {
	f := s.Function()
	var code, lines maphash.Hash
	code.SetSeed(seed)
	lines.SetSeed(seed)
	maphash.WriteComparable(&code, h.content(s, relocs))
	for _, data := range f.FuncData {
		maphash.WriteComparable(&code, h.identity(data))
	}
	lines.Write(f.Lines.Data())
	maphash.WriteComparable(&lines, f.StartLine)
	for _, path := range f.Sources {
		lines.WriteString(path)
	}
	for _, call := range f.Inlined {
		lines.WriteString(call.Callee.Name)
	}
	return &running{symbol: s, code: code.Sum64(), lines: lines.Sum64(), file: f.File, line: f.StartLine}
}

func (h hasher) content(s *object.Symbol, relocs []object.Reloc) uint64 {
	var sum maphash.Hash
	sum.SetSeed(seed)
	sum.Write(s.Data())
	maphash.WriteComparable(&sum, s.Size)
	for _, r := range relocs {
		if r.Size > 0 && !r.Weak { // a type links to its pointer type only if the package uses that
			maphash.WriteComparable(&sum, [4]uint64{uint64(r.Offset), uint64(r.Type), uint64(r.Add), h.identity(r.To)})
		}
	}
	return sum.Sum64()
}

// identity is a symbol's name or, if that means nothing, its content.
func (h hasher) identity(s *object.Symbol) uint64 {
	if s == nil {
		return 0
	} else if !s.Private {
		return maphash.String(seed, s.Name)
	}
	if _, met := h[s]; !met {
		h[s] = 0 // what a cycle sees
		h[s] = h.content(s, s.Relocs())
	}
	return h[s]
}
