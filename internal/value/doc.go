// Package value is the one walker of Go values: it copies, compares, encodes and decodes them,
// following the descriptions and plans of package schema. Nothing in it recurses along pointers.
//
// # The image
//
// Values are encoded as an image of their memory, so that plain data moves by memmove. An image is a
// list of blocks, each some values of one type side by side. The first blocks are the roots. The others
// are what the roots lead to: the array behind a slice up to its capacity, the target of a pointer, the
// keys of a map followed by a block of its values, the content of an interface. Memory that is reached
// several ways is one block, which is how sharing and cycles are kept.
//
// Within a block, the words of a value that are not plain data are replaced:
//
//	string     offset in the text, length
//	pointer    ref
//	slice      ref, length, capacity
//	map        ref of its keys
//	interface  1 + the index of its dynamic type, ref
//	func       1 + an index in Header.Funcs
//	marshaled  1 + the offset in the text of a 4-byte length and that many bytes
//	foreign    1 in the first byte, if it is not zero; also an anchor
//
// A ref is 0 for nil, 1 for something that takes no memory, 2+i for the start of block i, and past
// those an index in Header.Inner, for an address inside a block. All is little-endian. Words have the
// size of the writer's, and its types are in the header, so any platform reads any image.
//
// The bytes are: the blocks; the text; 16 bytes a block (type uint32, count uint32, offset uint64).
// The Header, which says where these lie, is stored by the caller.
//
// # Unsafe
//
// The addresses of live values are always paired with a description made from their reflect.Type.
// Bytes of an image are only ever stored where that description has plain data, so no content of
// an image can forge a pointer.
package value
