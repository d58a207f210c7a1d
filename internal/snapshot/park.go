package snapshot

import (
	"slices"
	"strings"

	"github.com/molt-engine/molt/internal/schema"
	"github.com/molt-engine/molt/internal/value"
)

// Past either limit, the oldest parked data goes.
const (
	MaxParkedBytes = 256 << 20
	MaxParcels     = 100
)

// Parked is what reloads could not carry, oldest first, kept until an edit gives it a place again.
// It changes only in Restore, so it is not part of a snapshot. It can be stored with gob.
type Parked []Parcel

// Parcel is what one reload parked: the part of its snapshot that lost something, and marks on what.
type Parcel struct {
	Image value.Header
	Data  []byte
	Marks value.Marks
	Items []Item
}

// Item is one owner within a parcel.
type Item struct {
	Kind     ownerKind
	Name     string
	Roots    []int
	Entities []int // for a component: the root of each of Roots' entities
	Waiting  bool  // otherwise it is listed only for pointers to it
	Whole    bool  // its type or variable is gone
}

func (it *Item) label() string { return (&owner{Kind: it.Kind, Name: it.Name}).label() }

func (m *move) parks() bool {
	return slices.ContainsFunc(m.tally.Losses, func(l *value.Loss) bool { return l.Cause.Parks() })
}

// park keeps what this restoration lost.
func (r *restoration) park() {
	var parcel Parcel
	keep := map[int]bool{}
	for _, m := range r.moves {
		it := Item{Kind: m.Kind, Name: m.Name, Roots: m.roots, Entities: m.entities, Whole: m.to == nil}
		if m.to != nil {
			it.Name = m.to.Name
		}
		if it.Waiting = it.Whole && r.holdsState(m) || m.parks(); it.Waiting {
			for _, root := range slices.Concat(m.roots, m.entities) {
				keep[root] = true
			}
		}
		if it.Waiting || m.Kind != component {
			parcel.Items = append(parcel.Items, it)
		}
	}
	if len(keep) == 0 {
		return
	}
	var marks *value.Marks
	parcel.Image, parcel.Data, marks = r.img.Subset(func(root int) bool { return keep[root] }, r.decoder.Lost)
	parcel.Marks = *marks
	r.Parked = append(r.Parked, parcel)

	size := 0
	for _, p := range r.Parked {
		size += len(p.Data)
	}
	for size > MaxParkedBytes || len(r.Parked) > MaxParcels {
		var labels []string
		for _, it := range r.Parked[0].Items {
			if it.Waiting {
				labels = append(labels, it.label())
			}
		}
		r.warn("what was parked of %s is gone for good: at most %d MB from %d reloads stay parked", strings.Join(labels, ", "), MaxParkedBytes>>20, MaxParcels)
		size -= len(r.Parked[0].Data)
		r.Parked = slices.Delete(r.Parked, 0, 1)
	}
}

// holdsState reports whether an owner that is gone had anything that its return would not recreate.
func (r *restoration) holdsState(m *move) bool {
	if m.Kind == component {
		return m.rows > 0
	}
	b := r.img.Block(m.Root)
	if b.Omitted || b.Type.Kind >= schema.Foreign {
		return false
	}
	if m.Kind == variable {
		digest, err := r.img.Digest(m.Root)
		return err != nil || digest != m.Baseline
	}
	return true
}
