package snapshot

import (
	"fmt"
	"reflect"
	"slices"
	"time"
	"unsafe"

	"github.com/molt-engine/molt/internal/schema"
	"github.com/molt-engine/molt/internal/store"
	"github.com/molt-engine/molt/internal/value"
	"github.com/molt-engine/molt/reload"
)

// restoration is one call of Restore.
type restoration struct {
	*Process
	header  *header
	img     *value.Image
	differ  schema.Differ
	decoder *value.Decoder
	copies  value.Copies
	live    map[ownerKey]*holder
	moves   []*move // by owner
	states  *move   // of the hooks, if any
	columns map[int]placedColumn
	report  Report
	given   map[string]bool // the fields that got parked values back
}

// move is what happens to one owner of the snapshot.
type move struct {
	*owner
	to         *holder // nil if it is gone
	plan       *schema.Plan
	roots      []int
	entities   []int // for a component: the root of each of roots' entities
	rows       int
	keep       bool           // the live value stays as the process made it
	oldDefault unsafe.Pointer // as the new type
	tally      value.Tally
	took       time.Duration
}

// placedColumn is where an old column's rows went.
type placedColumn struct {
	first     unsafe.Pointer
	component *store.Component
	entities  int // root
}

// Restore fills a world that has never had an entity, and the package variables, from a snapshot. Then it gives
// back what it can of p.Parked, adds to that what did not fit, and calls the AfterReload hooks.
// data may come from anywhere, and is not needed afterwards. After an error, the state is not to be used.
func (p *Process) Restore(data []byte) (*Report, error) { return p.restore(data, true) }

// Rehearse restores a snapshot into a twin of the world, without calling hooks, so that Restore is
// known not to fail. It reports whether the snapshot has entities; if not, Restore takes any world.
func (p *Process) Rehearse(data []byte) (hasEntities bool, err error) {
	twin := New(p.Config)
	twin.store, twin.FromFiles, twin.variables = p.store.Twin(), nil, nil
	_, err = twin.restore(data, false)
	return !twin.NoEntities, err
}

func (p *Process) restore(data []byte, hooks bool) (*Report, error) {
	h, img, err := open(data)
	if err != nil {
		return nil, err
	}
	p.NoEntities = h.Slots == noRoot
	r := &restoration{Process: p, header: h, img: img, live: map[ownerKey]*holder{}, columns: map[int]placedColumn{}, given: map[string]bool{}}
	for _, live := range p.holders() {
		r.live[live.key()] = live
	}
	r.differ.Renames = r.findRenames()
	r.decoder = r.newDecoder(img, &r.differ, nil)
	r.decoder.Copies, r.decoder.Keeps = &r.copies, value.Holds(p.has(after))
	r.pairOwners()
	var states []reload.State
	for _, phase := range []func() error{
		r.placeEntities,
		r.bindSingles,
		r.decodeOwners,
		func() (err error) { states, err = r.decodeStates(); return err },
		r.decoder.Finish,
	} {
		if err := phase(); err != nil {
			return nil, err
		}
	}
	hooked, err := r.locateHooked(states)
	if err != nil {
		return nil, err
	}
	if !hooks {
		return nil, nil
	} else if p.Saved {
		restored := func(t reflect.Type) bool {
			return slices.ContainsFunc(r.moves, func(m *move) bool { return m.to != nil && m.to.t.Go == t })
		}
		p.Resources = restored // the others have not changed, and get no hook
	} else {
		r.followDefaults()
	}
	r.giveBack()
	r.park()
	r.describeMoves()
	queue := stateQueue{}
	for _, h := range hooked {
		queue.add(h.t, h.address(), h.state)
	}
	p.afterReload(&r.copies, queue)
	return &r.report, nil
}

func (r *restoration) newDecoder(img *value.Image, differ *schema.Differ, marks *value.Marks) *value.Decoder {
	warn := r.Warn // not r, which would keep the snapshot alive
	d := &value.Decoder{Catalog: &r.catalog, Differ: differ, Funcs: r.Funcs, Lost: marks, Anchors: append([]any{r.World}, r.Anchors...)}
	if warn != nil {
		d.Warn = func(field string) {
			warn(fmt.Sprintf("%s was called, but it held a closure that a reload could not carry, so it did nothing", field))
		}
	}
	d.Start(img)
	return d
}

func (r *restoration) pairOwners() {
	taken := map[*holder]bool{}
	for i := range r.header.Owners {
		m := &move{owner: &r.header.Owners[i]}
		r.moves = append(r.moves, m)
		if to := r.live[m.key()]; to != nil && r.differ.Renames[m.Name] == "" {
			m.to, taken[to] = to, true
		}
	}
	for _, m := range r.moves {
		if to := r.counterpart(m.owner); m.to == nil && to != nil && !taken[to] {
			m.to, taken[to] = to, true
		}
		typed := m.Default
		if m.Kind != component {
			m.roots, m.rows, typed = []int{m.Root}, 1, m.Root
		}
		if m.to != nil {
			m.plan = r.differ.Plan(r.img.Block(typed).Type, m.to.t)
		}
	}
}

func (r *restoration) counterpart(o *owner) *holder {
	return r.live[ownerKey{o.Kind, schema.Renamed(o.Name, r.differ.Renames)}]
}

// placeEntities makes the rows, and binds each column to its place.
func (r *restoration) placeEntities() error {
	if r.NoEntities {
		return nil
	}
	runs := make([]store.Rows, len(r.header.Tables))
	for i, t := range r.header.Tables {
		runs[i].Entities = entitiesIn(r.img, t.Entities)
		for _, c := range t.Columns {
			if to := r.moves[c.Owner].to; to != nil {
				runs[i].Mask.Add(to.component.ID)
			}
		}
	}
	pool := store.Pool{Slots: entitiesIn(r.img, r.header.Slots), Next: r.header.Next, Available: r.header.Available}
	if err := r.store.Restore(pool, runs); err != nil {
		return err
	}
	filled := map[*store.Table]int{}
	for i, t := range r.header.Tables {
		into, rows := r.store.Table(runs[i].Mask), len(runs[i].Entities)
		for _, c := range t.Columns {
			m := r.moves[c.Owner]
			if rows == 0 {
				continue
			}
			m.roots, m.entities, m.rows = append(m.roots, c.Root), append(m.entities, t.Entities), m.rows+rows
			if m.to != nil {
				first, _ := into.Column(m.to.component.ID, filled[into])
				r.decoder.Bind(c.Root, m.plan, first)
				r.columns[c.Root] = placedColumn{first, m.to.component, t.Entities}
			}
		}
		filled[into] += rows
	}
	return nil
}

// bindSingles ties the resources and variables to what this process has made of them.
func (r *restoration) bindSingles() error {
	var singles []*move
	for _, m := range r.moves {
		if m.Kind != component && m.to != nil {
			if r.Saved { // fields that the file lacks take their defaults, not what the game has made of them
				for _, d := range value.Compare(m.to.t, m.to.at, m.to.def) {
					value.Copy(d.Type.Go, unsafe.Add(m.to.at, d.Offset), unsafe.Add(m.to.def, d.Offset))
				}
			}
			r.decoder.Bind(m.Root, m.plan, m.to.at)
			singles = append(singles, m)
		}
	}
	for _, m := range singles {
		if m.Kind != variable {
			continue
		}
		if err := r.chooseValue(m); err != nil {
			return err
		}
		if m.keep {
			if err := r.decoder.Keep(m.Root); err != nil {
				return err
			}
		}
	}
	for _, m := range singles {
		if !m.keep {
			if err := r.decoder.Adopt(m.Root); err != nil {
				return err
			}
		}
	}
	return nil
}

// chooseValue decides between a variable's live value and its new initial one.
func (r *restoration) chooseValue(m *move) error {
	if m.keep = m.to.skip || r.img.Block(m.Root).Omitted; m.keep {
		if m.Unguarded && !m.to.skip {
			r.warn("%s: starts from its initial value, because a goroutine writes to it without a lock and so no checkpoint holds it; guard it with a sync.Mutex", m.label())
		}
		return nil
	}
	if m.Recipe == m.to.Recipe {
		if m.plan.Unchanged() { // its initial value may be a random one, which only the first process knew
			m.to.Baseline = m.Baseline
		}
		return nil
	}
	digest, err := r.img.Digest(m.Root)
	m.keep = digest == m.Baseline
	switch {
	case m.to.Baseline == m.Baseline:
	case m.keep:
		r.tell("%s: takes its new initial value", m.label())
	default:
		r.warn("%s: its initial value was edited, but the game has changed it too, so it keeps its live value; F5 restarts with the new one", m.label())
	}
	return err
}

func (r *restoration) decodeOwners() error {
	for _, m := range r.moves {
		if m.to == nil || m.keep {
			continue
		}
		start := time.Now()
		var def unsafe.Pointer
		if m.Kind == component {
			def = m.to.def
		}
		for _, root := range m.roots {
			if err := r.decoder.Decode(root, def, &m.tally); err != nil {
				return err
			}
		}
		m.took = time.Since(start)
	}
	for _, m := range r.moves {
		if m.to == nil || m.Kind > resource || m.rows == 0 {
			continue
		}
		m.oldDefault = value.Clone(m.to.t.Go, m.to.def)
		r.decoder.Bind(m.Default, r.differ.Plan(r.img.Block(m.Default).Type, m.to.t), m.oldDefault)
		if err := r.decoder.Decode(m.Default, nil, new(value.Tally)); err != nil {
			return err
		}
	}
	return nil
}

func (r *restoration) decodeStates() ([]reload.State, error) {
	root := r.header.States
	if root == noRoot {
		return nil, nil
	}
	b := r.img.Block(root)
	states := make([]reload.State, b.Count)
	m := &move{owner: &owner{Kind: variable, Name: "reload.State"}, rows: b.Count, plan: r.differ.Plan(b.Type, r.catalog.Of(stateType))}
	r.decoder.Bind(root, m.plan, unsafe.Pointer(unsafe.SliceData(states)))
	r.states = m
	return states, r.decoder.Decode(root, nil, &m.tally)
}

// hookedValue is a new value and the state that its old one left.
type hookedValue struct {
	t       *schema.Type
	address func() unsafe.Pointer // a row moves if a parked component comes back to its entity
	state   reload.State
}

func (r *restoration) locateHooked(states []reload.State) (found []hookedValue, err error) {
	for i, h := range r.header.Hooked {
		old := r.img.Types[h.Type]
		var at unsafe.Pointer
		var t *schema.Type
		root := noRoot
		if old.Size == 0 {
			t = r.catalog.Find(old, r.differ.Renames)
		} else if h.Ref != 0 {
			if at, t, root, err = r.decoder.Where(h.Ref, old); err != nil {
				return nil, err
			}
		}
		if t == nil {
			r.report.Failed = append(r.report.Failed, i)
		} else if h.State >= 0 {
			found = append(found, hookedValue{t, r.addressLater(at, root), states[h.State]})
		}
	}
	return found, nil
}

func (r *restoration) addressLater(at unsafe.Pointer, root int) func() unsafe.Pointer {
	c, inColumn := r.columns[root]
	if !inColumn || c.component.Size == 0 {
		return func() unsafe.Pointer { return at }
	}
	offset := uintptr(at) - uintptr(c.first)
	entities := entitiesIn(r.img, c.entities)
	e := entities[min(int(offset/c.component.Size), len(entities)-1)]
	return func() unsafe.Pointer { return unsafe.Add(r.store.Get(e, c.component.ID), offset%c.component.Size) }
}
