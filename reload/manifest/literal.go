package manifest

import "slices"

// Literal describes a function literal.
type Literal struct {
	File      string
	Line      int
	Decl      string // the top-level declaration around it
	Index, Of int    // among that declaration's literals
	Signature string
	Hash      uint64
	Captures  bool
	Transient bool // it is called where it stands, by a library that does not keep it, or by a loop
}

// Literals is all the function literals of one version of the source.
type Literals []Literal

// At returns the literal that starts on a line, if exactly one does.
func (list Literals) At(file string, line int) (Literal, bool) {
	here := func(l Literal) bool { return l.Line == line && l.File == file }
	i := slices.IndexFunc(list, here)
	if i < 0 || slices.ContainsFunc(list[i+1:], here) {
		return Literal{}, false
	}
	return list[i], true
}

// Follow returns what a literal of an earlier version has become: the same text in the same declaration or,
// if that has as many literals as before, the one in the same position. It must still capture nothing.
func (list Literals) Follow(old Literal) (Literal, bool) {
	inPlace := func(l Literal) bool { return l.Decl == old.Decl && l.Index == old.Index && l.Of == old.Of }
	sameText := func(l Literal) bool { return l.Decl == old.Decl && l.Hash == old.Hash }
	for _, match := range []func(Literal) bool{func(l Literal) bool { return inPlace(l) && sameText(l) }, sameText, inPlace} {
		if i := slices.IndexFunc(list, match); i >= 0 {
			l, alone := list.At(list[i].File, list[i].Line)
			return l, alone && !l.Captures && l.Signature == old.Signature
		}
	}
	return Literal{}, false
}

// Transient reports whether there are literals on a line, and none of them can outlive the call that makes it.
func (ls Literals) Transient(file string, line int) (transient bool) {
	for _, l := range ls {
		if l.Line == line && l.File == file {
			if transient = l.Transient; !transient {
				break
			}
		}
	}
	return transient
}
