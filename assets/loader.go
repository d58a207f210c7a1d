package assets

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unsafe"
)

// MaxSize is the most bytes that an asset's file may have.
const MaxSize = 512 << 20

// Loader reads files of one format. Keep it in a package variable. Its functions may be called on any goroutine.
type Loader[T any] struct {
	// Decode turns a file's content into a value. An [Error] gives the place of a fault.
	Decode func(data []byte) (T, error) `reload:"-"`

	// Placeholder, if not nil, makes what stands in for a file that has never been readable. Else that is the zero T.
	Placeholder func() T `reload:"-"`

	// Unpack, if not nil, is a slow first step, such as decompressing. Decode gets its result, and must not change that.
	// The sandbox keeps the result across swaps under the name Unpacked, which must change when Unpack does.
	Unpack   func(file []byte) ([]byte, error) `reload:"-"`
	Unpacked string                            `reload:"-"`
}

// Source is what has a game's files: a *scene.Scene.
type Source interface{ Assets() *Library }

// Get returns a file's value, reading it the first time. After a save it returns the new value, so ask every time.
// A fault is reported, and gives the last good value or the placeholder. No file gives the zero T.
func (l *Loader[T]) Get(from Source, h Handle) (value T) {
	if h.IsZero() {
		return value
	}
	library := from.Assets()
	found, known := library.lookUp(unsafe.Pointer(l), h)
	if !known {
		found = library.add(unsafe.Pointer(l), h, format{l.decode, l.placeholder, l.Unpack, l.Unpacked})
	}
	value, _ = found.(T) // which fails for a nil interface
	return value
}

func (l *Loader[T]) decode(data []byte) (any, error) { return l.Decode(data) }

func (l *Loader[T]) placeholder() any {
	if l.Placeholder == nil {
		return nil
	}
	return l.Placeholder()
}

// format is a Loader without its type.
type format struct {
	decode      func([]byte) (any, error)
	placeholder func() any
	unpack      func([]byte) ([]byte, error)
	unpacked    string
}

// Error is a fault at a place in a file.
type Error struct {
	Line, Column int
	Message      string
}

// Error leaves out the file, which the library adds.
func (e Error) Error() string { return fmt.Sprintf("%d:%d: %s", e.Line, e.Column, e.Message) }

// JSON is a Decode for JSON files. A key that T has no field for is an error.
func JSON[T any](data []byte) (value T, err error) {
	err = decodeJSON(data, &value)
	return value, err
}

//go:noinline
func decodeJSON(data []byte, into any) error {
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(into)
	offset := int(decoder.InputOffset())
	if rest := bytes.TrimLeft(data[offset:], " \t\r\n"); err == nil && len(rest) == 0 {
		return nil
	} else if err == nil {
		err, offset = errors.New("there is more after the value"), len(data)-len(rest)
	}
	message := strings.TrimPrefix(err.Error(), "json: ")
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset = int(syntax.Offset) - 1
	} else if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		offset, message = int(mismatch.Offset)-1, fmt.Sprintf("%s: want %v, not a JSON %s", mismatch.Field, mismatch.Type, mismatch.Value)
	} else if key, ok := strings.CutPrefix(message, "unknown field "); ok {
		if at := regexp.MustCompile(regexp.QuoteMeta(key) + `\s*:`).FindIndex(data); at != nil {
			offset = at[0]
		}
	} else if err == io.EOF || err == io.ErrUnexpectedEOF {
		offset, message = len(data), "the file ends too soon"
	}
	before := data[:max(0, min(offset, len(data)))]
	return Error{1 + bytes.Count(before, []byte("\n")), len(before) - bytes.LastIndexByte(before, '\n'), strings.TrimPrefix(message, ": ")}
}
