// Package snapshot writes a world and a game's package variables as bytes, and restores them into a
// process whose types may differ. It parks what does not fit, calls the reload hooks, and says what it did.
//
// # Format
//
//	"molt"        4 bytes
//	version       uint32, little-endian
//	image         see package value; its offsets count from the start of the snapshot
//	header        a gob of the type header
//	header start  uint64, little-endian
//
// The image's roots are the entity allocator's slots, each table's entity column and component
// columns, the defaults, the resources, the event queues, the variables and the hooks' states.
// The header says which root is which. Empty tables are listed too: the order of tables is the order of queries.
package snapshot
