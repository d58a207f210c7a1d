package physics

import (
	"cmp"
	"slices"

	"github.com/molt-engine/molt/ecs"
	"github.com/molt-engine/molt/scene"
)

// contacts is the resource with what one step leaves for the next. Both lists are sorted.
type contacts struct {
	Touching []Contact
	Impulses []impulse
}

// impulse is what held one point of a contact apart. Starting from it is what keeps a stack at rest.
type impulse struct {
	feature
	Normal, Tangent float64
}

type feature struct {
	A, B  ecs.Entity
	Block int32 // the top edge of the tiles, if B is a map
	Hash  uint64
}

func compareEntities(a, b ecs.Entity) int { return cmp.Compare(a.Slot(), b.Slot()) }

func compareContacts(a, b Contact) int {
	return cmp.Or(compareEntities(a.A, b.A), compareEntities(a.B, b.B))
}

func compareFeatures(a impulse, b feature) int {
	return cmp.Or(compareEntities(a.A, b.A), compareEntities(a.B, b.B), cmp.Compare(a.Block, b.Block), cmp.Compare(a.Hash, b.Hash))
}

func (c *contacts) impulseAt(f feature) impulse {
	if i, found := slices.BinarySearchFunc(c.Impulses, f, compareFeatures); found && c.Impulses[i].feature == f {
		return c.Impulses[i]
	}
	return impulse{}
}

// replace sends the events that lead from the contacts so far to some others, and returns a spare list.
func (c *contacts) replace(s *scene.Scene, now []Contact) []Contact {
	for i, t := range now {
		if t.A.Slot() > t.B.Slot() {
			now[i] = t.turned()
		}
	}
	slices.SortStableFunc(now, compareContacts)
	now = slices.CompactFunc(now, func(a, b Contact) bool { return compareContacts(a, b) == 0 })
	has := func(list []Contact, t Contact) bool {
		i, found := slices.BinarySearchFunc(list, t, compareContacts)
		return found && list[i].A == t.A && list[i].B == t.B
	}
	for _, t := range c.Touching {
		if !has(now, t) {
			ecs.Send(s.World, Ended{t})
		}
	}
	for _, t := range now {
		if !has(c.Touching, t) {
			ecs.Send(s.World, Began{t})
		}
	}
	c.Touching = append(c.Touching[:0], now...)
	return now[:0]
}

// secondOrder is the order of some contacts by their B.
type secondOrder struct {
	of    *Contact // the first of them, which a save file replaces
	order []int32
}

func (o *secondOrder) sort(all []Contact) []int32 {
	if len(all) > 0 && o.of != &all[0] {
		o.of, o.order = &all[0], o.order[:0]
		for i := range all {
			o.order = append(o.order, int32(i))
		}
		slices.SortFunc(o.order, func(i, k int32) int { return cmp.Or(compareEntities(all[i].B, all[k].B), int(i-k)) })
	}
	return o.order[:len(all)]
}
