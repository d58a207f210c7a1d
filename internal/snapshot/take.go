package snapshot

import (
	"encoding/binary"
	"errors"
	"reflect"
	"time"
	"unsafe"

	"github.com/molt-engine/molt/internal/store"
	"github.com/molt-engine/molt/internal/value"
)

// Checkpoint writes a snapshot over buf, which it may outgrow, without calling hooks.
// With value.ErrBusy or value.ErrChanged, a goroutine was in the way, and a later try may work.
func (p *Process) Checkpoint(buf []byte) ([]byte, error) { return p.take(buf, nil, 2*time.Millisecond) }

// Handover calls the BeforeReload hooks and writes a snapshot over buf, which it may outgrow.
// Commit or Rollback must follow, even after an error.
func (p *Process) Handover(buf []byte) ([]byte, error) {
	p.handover = p.beforeReload()
	data, err := p.take(buf, p.handover, 200*time.Millisecond)
	if errors.Is(err, value.ErrBusy) { // whoever holds the lock that long is not at work on the data
		return p.take(buf, p.handover, 0)
	}
	return data, err
}

func (p *Process) take(buf []byte, over *handover, patience time.Duration) ([]byte, error) {
	var roots []value.Root
	add := func(r value.Root) int {
		roots = append(roots, r)
		return len(roots) - 1
	}
	entities := func(list []store.Entity) int {
		return add(value.Root{Type: p.catalog.Of(reflect.TypeFor[store.Entity]()), At: unsafe.Pointer(unsafe.SliceData(list)), Count: len(list)})
	}
	h := &header{Slots: noRoot, Declared: p.declared, States: noRoot}
	var tables []*store.Table
	if pool := p.store.Pool(); !p.NoEntities {
		h.Slots, h.Next, h.Available, tables = entities(pool.Slots), pool.Next, pool.Available, p.store.Tables
	}
	for _, live := range p.holders() {
		o := live.owner
		if o.Kind <= resource {
			o.Default = add(value.Root{Type: live.t, At: live.def, Count: 1})
		}
		if o.Unguarded = over == nil && live.racy() && !live.skip; o.Kind != component {
			o.Root = add(value.Root{Type: live.t, At: live.at, Count: 1, Omit: live.skip || o.Unguarded})
		}
		h.Owners = append(h.Owners, o)
	}
	for _, t := range tables {
		record := table{Entities: entities(t.Entities())}
		for _, c := range t.Components {
			record.Columns = append(record.Columns, column{Owner: int(c.ID), Root: add(p.columnRoot(t, c))})
		}
		h.Tables = append(h.Tables, record)
	}
	var copies *value.Copies
	if over != nil {
		copies = &over.copies
		if len(over.states) > 0 {
			h.States = add(value.Root{Type: p.catalog.Of(stateType), At: unsafe.Pointer(&over.states[0]), Count: len(over.states)})
		}
	}

	buf, err := p.encode(binary.LittleEndian.AppendUint32(append(buf[:0], magic...), version), roots, copies, patience)
	if err == nil && over != nil {
		for _, s := range over.sites {
			h.Hooked = append(h.Hooked, hooked{p.encoder.Ref(s.t, s.at), p.encoder.TypeIndex(s.t), s.state})
		}
	}
	if h.Image = p.encoder.Finish(); err != nil {
		return buf, err
	}
	return appendHeader(buf, h)
}
