package value

import (
	"encoding/binary"
	"errors"
	"unsafe"

	"github.com/molt-engine/molt/internal/schema"
)

const wordSize = int(unsafe.Sizeof(uintptr(0)))

var le = binary.LittleEndian

// Root is some live values of one type, side by side.
type Root struct {
	Type  *schema.Type
	At    unsafe.Pointer
	Count int
	Omit  bool // pointers to it are kept, but not its content
}

// Header describes the bytes of an image.
type Header struct {
	Word         int
	Types        []schema.Record
	Funcs        []Func
	Inner        []Address
	Roots        int
	Text, Blocks int // where these sections start
	End          int
}

// Address is a place within a block.
type Address struct{ Block, Offset int }

// Func identifies a function across processes.
type Func struct {
	Symbol   string
	Captures bool
	Literal  Literal // zero for a named function
}

// Literal identifies a function literal in the source.
type Literal struct {
	Decl      string // the top-level declaration around it
	Index, Of int    // among that declaration's literals
	Signature string
	Hash      uint64 // of its text
}

const (
	nilRef = iota
	emptyRef
	firstRef

	blockRecordSize = 16
	omitted         = ^uint64(0) // as the offset of a block
)

// Image is an encoded set of values whose structure has been checked.
type Image struct {
	Header
	Types []*schema.Type
	data  []byte
}

// ErrDamaged is the error for an image that no encoder wrote.
var ErrDamaged = errors.New("its data is damaged")

// Open checks an image, which keeps using data.
func Open(h Header, data []byte) (*Image, error) {
	if h.Word != 4 && h.Word != 8 || h.Text < 0 || h.Text > h.Blocks || h.Blocks > h.End || h.End > len(data) {
		return nil, ErrDamaged
	}
	types, err := schema.Load(h.Types, h.Word)
	if err != nil {
		return nil, err
	}
	img := &Image{h, types, data[:h.End]}
	if h.Roots < 0 || h.Roots > img.blockCount() {
		return nil, ErrDamaged
	}
	end := uint64(0)
	for i := range img.blockCount() {
		r := img.record(i)
		t, count, offset := uint64(le.Uint32(r)), uint64(le.Uint32(r[4:])), le.Uint64(r[8:])
		if t >= uint64(len(types)) || count > 1<<31-1 {
			return nil, ErrDamaged
		}
		if offset == omitted && i < h.Roots {
			continue
		}
		// Blocks do not overlap, so the work of decoding is bounded by the size of the image.
		size := count * uint64(types[t].Stride())
		if offset < end || offset > uint64(h.Text) || size > uint64(h.Text)-offset {
			return nil, ErrDamaged
		}
		end = offset + size
	}
	for _, a := range h.Inner {
		if a.Block < 0 || a.Block >= img.blockCount() || a.Offset < 0 {
			return nil, ErrDamaged
		}
	}
	return img, nil
}

// Block is some encoded values of one type.
type Block struct {
	Type    *schema.Type
	Count   int
	Offset  int // in the image
	Omitted bool
}

// Size returns the bytes that the values take in memory.
func (b Block) Size() int { return b.Count * b.Type.Size }

func (img *Image) blockCount() int { return (img.End - img.Blocks) / blockRecordSize }

func (img *Image) record(i int) []byte { return img.data[img.Blocks+i*blockRecordSize:] }

// Block returns the i-th block. The first ones are the roots.
func (img *Image) Block(i int) Block {
	r := img.record(i)
	offset := le.Uint64(r[8:])
	return Block{img.Types[le.Uint32(r)], int(le.Uint32(r[4:])), int(offset), offset == omitted}
}

// Bytes returns the content of a block that is not omitted.
func (img *Image) Bytes(b Block) []byte { return img.data[b.Offset : b.Offset+b.Size()] }

// damage is what decoding panics with, to be recovered by catch, when an image contradicts itself.
type damage struct{}

func check(sound bool) {
	if !sound {
		panic(damage{})
	}
}

func catch(err *error) {
	if r := recover(); r != nil {
		if _, ok := r.(damage); !ok {
			panic(r)
		}
		*err = ErrDamaged
	}
}

// word returns the i-th word of the slot at offset.
func (img *Image) word(offset, i int) int {
	var w uint64
	if img.Word == 8 {
		w = le.Uint64(img.data[offset+8*i:])
	} else {
		w = uint64(le.Uint32(img.data[offset+4*i:]))
	}
	check(w <= uint64(^uint(0)>>2))
	return int(w)
}

// address returns where a ref of at least firstRef points.
func (img *Image) address(ref int) Address {
	if ref -= firstRef; ref < img.blockCount() {
		return Address{ref, 0}
	}
	ref -= img.blockCount()
	check(ref < len(img.Inner))
	return img.Inner[ref]
}

// locate returns the block of n values of t at a ref, which it checks to hold them.
func (img *Image) locate(ref int, t *schema.Type, n int) (Address, Block) {
	check(ref >= firstRef)
	a := img.address(ref)
	b := img.Block(a.Block)
	check(a.Offset <= b.Size() && n <= (b.Size()-a.Offset)/t.Stride() || t.Size == 0 && b.Type == t && n <= b.Count)
	return a, b
}

// content returns the offset of n values of t at a ref; ok is false if the image does not hold them.
func (img *Image) content(ref int, t *schema.Type, n int) (offset int, ok bool) {
	if ref < firstRef {
		return 0, false
	}
	a, b := img.locate(ref, t, n)
	return b.Offset + a.Offset, !b.Omitted
}

// entries returns the blocks of the map at a ref.
func (img *Image) entries(ref int, t *schema.Type) (index int, keys, values Block) {
	index = ref - firstRef
	check(index >= img.Roots && index+1 < img.blockCount())
	keys, values = img.Block(index), img.Block(index+1)
	check(keys.Type == t.Key && values.Type == t.Elem && keys.Count == values.Count)
	return index, keys, values
}

// box returns the dynamic type and the block of the interface at offset; the type is nil for a nil interface.
func (img *Image) box(offset int) (t *schema.Type, index int, b Block) {
	typeIndex := img.word(offset, 0)
	if typeIndex == 0 {
		return nil, 0, b
	}
	index = img.word(offset, 1) - firstRef
	check(typeIndex <= len(img.Types) && index >= img.Roots && index < img.blockCount())
	t, b = img.Types[typeIndex-1], img.Block(index)
	check(b.Type == t && b.Count == 1 && t.Kind != schema.Interface)
	return t, index, b
}

func (img *Image) text(offset, length int) []byte {
	size := img.Blocks - img.Text
	check(offset <= size && length <= size-offset)
	return img.data[img.Text+offset:][:length]
}

func (img *Image) marshaled(offset int) []byte {
	at := img.word(offset, 0)
	if at == 0 {
		return nil
	}
	length := le.Uint32(img.text(at-1, 4))
	check(length < 1<<31)
	return img.text(at+3, int(length))
}

func align(data []byte) []byte { return append(data, make([]byte, -len(data)&7)...) }

func bytesAt(p unsafe.Pointer, n int) []byte { return unsafe.Slice((*byte)(p), n) }

// sliceHeader is the layout of every slice.
type sliceHeader struct {
	data     unsafe.Pointer
	len, cap int
}
