package wire

// Patch is code that has been linked for one running process. Its addresses are that process's.
type Patch struct {
	Image  Memory   // code, data and function tables
	Roots  Memory   // data that the garbage collector must see
	Links  []Store  // make the runtime aware of the image
	Types  []uint64 // new type descriptors, of which the program must not have made a twin
	Jumps  []Store  // from a function's entry to its new code
	Guards []Guard

	// Addresses within the runtime.
	StopTheWorld, StartTheWorld, Goroutines, Callers uint64
}

// Memory is bytes and where they go.
type Memory struct {
	At   uint64
	Data []byte
}

// Store is an address to be written at another.
type Store struct{ At, Value uint64 }

// Guard is code in which no goroutine may be when the jumps are written.
type Guard struct {
	From, To uint64
	Func     string
}
