package snapshot

import (
	"maps"
	"slices"

	"github.com/molt-engine/molt/internal/schema"
	"github.com/molt-engine/molt/internal/value"
)

// giveBack goes through the parcels, newest first: what an older one holds may lie within what a newer one does.
func (r *restoration) giveBack() {
	for i := len(r.Parked) - 1; i >= 0; i-- {
		waiting, err := r.unpack(&r.Parked[i])
		if err != nil {
			r.warn("some parked values cannot be given back: %v", err)
		}
		if !waiting || err != nil {
			r.Parked = slices.Delete(r.Parked, i, i+1)
		}
	}
}

// mayFit reports whether this reload can have made room for an item.
func (r *restoration) mayFit(it *Item, to *holder) bool {
	if to == nil || !it.Waiting || to.skip {
		return false
	}
	i := slices.IndexFunc(r.moves, func(m *move) bool { return m.to == to })
	if it.Whole { // only onto an owner that is new: one that was renamed to this name has values of its own
		return i < 0 || r.moves[i].rows == 0 || r.statedFor(to)
	}
	hasEnum := value.Holds(func(t *schema.Type) bool { return t.Enum != nil }) // a constant that returns changes no plan
	return i < 0 || !to.t.Plain() || !r.moves[i].plan.Unchanged() || hasEnum(to.t)
}

func (r *restoration) statedFor(to *holder) bool {
	return slices.Contains(slices.Collect(maps.Values(r.Renamed)), to.t.Go)
}

func (r *restoration) unpack(p *Parcel) (waiting bool, err error) {
	holders := make([]*holder, len(p.Items))
	worthOpening := false
	for i := range p.Items {
		it := &p.Items[i]
		it.Name = schema.Renamed(it.Name, r.differ.Renames)
		if stated := r.statedRename(it.Name); stated != "" && it.Kind != variable && !r.registered(it.Name) {
			it.Name = stated
		}
		holders[i] = r.live[ownerKey{it.Kind, it.Name}]
		worthOpening = worthOpening || r.mayFit(it, holders[i])
	}
	if !worthOpening {
		return true, nil
	}
	img, err := value.Open(p.Image, p.Data)
	if err != nil {
		return false, err
	}
	differ := &schema.Differ{Renames: r.differ.Renames, Exact: true}
	d := r.newDecoder(img, differ, &p.Marks)
	giver, err := value.NewGiver(d)
	if err != nil {
		return false, err
	}
	for i, it := range p.Items {
		if it.Kind != component && holders[i] != nil {
			d.Bind(it.Roots[0], differ.Plan(img.Block(it.Roots[0]).Type, holders[i].t), holders[i].at)
		}
	}
	given, err := r.giveItems(p, img, holders, differ, giver)
	if err == nil {
		err = giver.Finish()
	}
	for _, field := range slices.Sorted(maps.Keys(giver.Given)) {
		r.given[field] = true
		r.warn("%s: %s given back", field, count(giver.Given[field], "parked value"))
	}
	for _, it := range given {
		it.Waiting, it.Whole = giver.Pending, false
	}
	return slices.ContainsFunc(p.Items, func(it Item) bool { return it.Waiting }), err
}

// giveItems returns the items that it has dealt with.
func (r *restoration) giveItems(p *Parcel, img *value.Image, holders []*holder, differ *schema.Differ, giver *value.Giver) (given []*Item, err error) {
	// Components return to their entities before any value is written, since that moves rows.
	for i := range p.Items {
		if it, to := &p.Items[i], holders[i]; it.Whole && it.Kind == component && r.mayFit(it, to) {
			for _, root := range it.Entities {
				for _, e := range entitiesIn(img, root) {
					if r.store.Alive(e) && r.store.Get(e, to.component.ID) == nil {
						from := r.store.TableOf(e)
						r.store.Move(e, from, r.store.Toggled(from, to.component.ID))
					}
				}
			}
		}
	}
	for i := range p.Items {
		it, to := &p.Items[i], holders[i]
		if !r.mayFit(it, to) {
			continue
		}
		given = append(given, it)
		wholes := 0
		for k, root := range it.Roots {
			plan := differ.Plan(img.Block(root).Type, to.t)
			for index := range img.Block(root).Count {
				at := to.at
				if it.Kind == component {
					if e := entitiesIn(img, it.Entities[k])[index]; r.store.Alive(e) {
						at = r.store.Get(e, to.component.ID)
					}
				}
				switch {
				case at == nil:
				case !it.Whole:
					err = giver.Parts(root, index, plan, at)
				default:
					if wholes++; it.Kind == component {
						value.Copy(to.t.Go, at, to.def)
					}
					err = giver.Whole(root, index, plan, at)
				}
				if err != nil {
					return nil, err
				}
			}
		}
		if wholes > 0 {
			r.warn("%s: %s given back", it.label(), count(wholes, "parked value"))
		}
	}
	return given, nil
}
