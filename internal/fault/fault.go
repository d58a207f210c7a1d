// Package fault is what is wrong in a file, and where.
package fault

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Fault is one error in a file.
type Fault struct {
	File    string `json:"file,omitempty"`
	Line    int    `json:"line,omitempty"`
	Column  int    `json:"column,omitempty"`
	Message string `json:"message"`
	Minor   bool   `json:"minor,omitempty"` // the rest of the file can be used
}

// String is in the form that editors follow: file:line:column: message.
func (f Fault) String() string {
	switch {
	case f.File == "":
		return f.Message
	case f.Line == 0:
		return fmt.Sprintf("%s: %s", f.File, f.Message)
	case f.Column == 0:
		return fmt.Sprintf("%s:%d: %s", f.File, f.Line, f.Message)
	}
	return fmt.Sprintf("%s:%d:%d: %s", f.File, f.Line, f.Column, f.Message)
}

// List is an error with a fault on each line.
type List []Fault

// Error returns a line for each fault.
func (l List) Error() string {
	lines := make([]string, len(l))
	for i, f := range l {
		lines[i] = f.String()
	}
	return strings.Join(lines, "\n")
}

// Fatal reports whether any fault is more than minor.
func (l List) Fatal() bool {
	return slices.ContainsFunc(l, func(f Fault) bool { return !f.Minor })
}

// Sorted puts the list in order, and keeps the first of the faults that have one place.
func (l List) Sorted() List {
	slices.SortStableFunc(l, func(a, b Fault) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
	})
	return slices.CompactFunc(l, func(a, b Fault) bool {
		return a == b || a.Line > 0 && a.File == b.File && a.Line == b.Line && a.Column == b.Column
	})
}

// Of returns an error as a list.
func Of(err error) List {
	if list, ok := errors.AsType[List](err); ok || err == nil {
		return list
	}
	return List{{Message: err.Error()}}
}
