package snapshot

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"fmt"
	"unsafe"

	"github.com/molt-engine/molt/internal/schema"
	"github.com/molt-engine/molt/internal/store"
	"github.com/molt-engine/molt/internal/value"
)

const (
	magic   = "molt"
	version = 1
	noRoot  = -1
)

type header struct {
	Image           value.Header
	Slots           int // root, or noRoot in a snapshot of resources alone
	Next, Available uint32
	Tables          []table
	Owners          []owner
	Declared        []string // the names of all the game's types, used or not
	States          int      // root
	Hooked          []hooked
}

type table struct {
	Entities int // root
	Columns  []column
}

type column struct{ Owner, Root int }

type ownerKind uint8

const (
	component ownerKind = iota
	resource
	event
	variable
)

func (k ownerKind) String() string {
	return [...]string{"component", "resource", "event", "variable"}[k&3]
}

// owner is something that has state under its own name.
type owner struct {
	Kind    ownerKind
	Name    string // of the type; of the variable, for a variable
	Root    int    // for all but components
	Default int    // root, for components and resources

	Place            string // the rest is for variables
	Recipe, Baseline uint64
	Unguarded        bool // left out because a goroutine might have been writing to it
}

// hooked is a value that has a state from BeforeReload, or a ReloadFailed method.
type hooked struct {
	Ref, Type int
	State     int // index in the root of states, or -1
}

func appendHeader(buf []byte, h *header) ([]byte, error) {
	out := bytes.NewBuffer(buf)
	if err := gob.NewEncoder(out).Encode(h); err != nil {
		return buf, err
	}
	return binary.LittleEndian.AppendUint64(out.Bytes(), uint64(len(buf))), nil
}

var errNotSnapshot = errors.New("it is not a molt snapshot, or is cut short")

// open checks a snapshot far enough that every index in its header can be used.
func open(data []byte) (*header, *value.Image, error) {
	if len(data) < 16 || string(data[:4]) != magic {
		return nil, nil, errNotSnapshot
	}
	if v := binary.LittleEndian.Uint32(data[4:]); v != version {
		return nil, nil, fmt.Errorf("its format is version %d, and this molt reads version %d", v, version)
	}
	end := len(data) - 8
	start := binary.LittleEndian.Uint64(data[end:])
	if start > uint64(end) {
		return nil, nil, errNotSnapshot
	}
	h := new(header)
	if err := gob.NewDecoder(bytes.NewReader(data[start:end])).Decode(h); err != nil {
		return nil, nil, fmt.Errorf("%w: %v", value.ErrDamaged, err)
	}
	img, err := value.Open(h.Image, data[:start])
	if err != nil {
		return nil, nil, err
	}
	if !h.consistent(img) {
		return nil, nil, value.ErrDamaged
	}
	return h, img, nil
}

func (h *header) consistent(img *value.Image) bool {
	used := map[int]bool{}
	// root checks that a root is there, is named once, and has count values if count is not negative.
	root := func(i, count int, mayOmit bool) bool {
		if i < 0 || i >= img.Roots || used[i] {
			return false
		}
		used[i] = true
		b := img.Block(i)
		return (mayOmit || !b.Omitted) && (count < 0 || b.Count == count)
	}
	entities := func(i int) bool { return root(i, -1, false) && holdsEntities(img.Block(i)) }
	ok := (h.Slots == noRoot && len(h.Tables) == 0 || entities(h.Slots)) && (h.States == noRoot || root(h.States, -1, false))
	named := map[ownerKey]bool{}
	for _, o := range h.Owners {
		ok = ok && o.Kind <= variable && !named[o.key()] &&
			(o.Kind == component || root(o.Root, 1, o.Kind == variable)) && (o.Kind > resource || root(o.Default, 1, false))
		named[o.key()] = true
	}
	for _, t := range h.Tables {
		ok = ok && entities(t.Entities)
		inTable := map[int]bool{}
		for _, c := range t.Columns {
			ok = ok && c.Owner >= 0 && c.Owner < len(h.Owners) && h.Owners[c.Owner].Kind == component && !inTable[c.Owner] &&
				root(c.Root, img.Block(t.Entities).Count, false) && img.Block(c.Root).Type == img.Block(h.Owners[c.Owner].Default).Type
			inTable[c.Owner] = true
		}
	}
	for _, v := range h.Hooked {
		ok = ok && v.Type >= 0 && v.Type < len(img.Types) && (v.State < 0 || h.States != noRoot && v.State < img.Block(h.States).Count)
	}
	return ok
}

type ownerKey struct {
	kind ownerKind
	name string
}

func (o *owner) key() ownerKey { return ownerKey{o.Kind, o.Name} }

func (o *owner) label() string {
	if o.Kind == component {
		return schema.Short(o.Name)
	}
	return o.Kind.String() + " " + schema.Short(o.Name)
}

func holdsEntities(b value.Block) bool {
	return b.Type.Size == int(unsafe.Sizeof(store.Entity{})) && !b.Omitted
}

// entitiesIn returns a root that holdsEntities, in place. Any bytes are an Entity.
func entitiesIn(img *value.Image, root int) []store.Entity {
	b := img.Block(root)
	return unsafe.Slice((*store.Entity)(unsafe.Pointer(unsafe.SliceData(img.Bytes(b)))), b.Count)
}
