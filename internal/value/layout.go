package value

import (
	"cmp"
	"slices"

	"github.com/molt-engine/molt/internal/schema"
)

// placed is a region's index beside its address, for sorting.
type placed struct {
	start  uintptr
	region int32
}

// layout merges regions that overlap into blocks.
type layout struct {
	regions []region
	sorted  []placed
	spare   []placed
	owner   []int32          // by region: the one whose block holds it
	grown   map[int32]region // blocks that span more than their owner
	blocks  []int32          // the owners, in order of discovery
	blockOf []int32          // by owner
}

func (l *layout) build(regions []region, roots int) {
	l.regions, l.grown = regions, map[int32]region{}
	l.sorted, l.blocks = l.sorted[:0], l.blocks[:0]
	l.owner = slices.Grow(l.owner[:0], len(regions))[:len(regions)]
	l.blockOf = slices.Grow(l.blockOf[:0], len(regions))[:len(regions)]
	l.sorted = slices.Grow(l.sorted, len(regions))
	for i := range regions {
		l.owner[i] = int32(i)
		if r := &regions[i]; r.end() > r.start() {
			l.sorted = append(l.sorted, placed{r.start(), int32(i)})
		}
	}
	l.sort()
	for first := 0; first < len(l.sorted); {
		end, last := regions[l.sorted[first].region].end(), first+1
		for ; last < len(l.sorted) && l.sorted[last].start < end; last++ {
			end = max(end, regions[l.sorted[last].region].end())
		}
		if last-first > 1 {
			l.merge(l.sorted[first:last], int32(roots))
		}
		first = last
	}
	l.blocks = slices.Grow(l.blocks, len(regions))
	for i, owner := range l.owner {
		if owner == int32(i) {
			l.blockOf[i] = int32(len(l.blocks))
			l.blocks = append(l.blocks, owner)
		}
	}
}

// block returns the memory of the block that a region owns.
func (l *layout) block(owner int32) region {
	if len(l.grown) > 0 {
		if r, ok := l.grown[owner]; ok {
			return r
		}
	}
	return l.regions[owner]
}

// merge chooses owners within a run of overlapping regions.
func (l *layout) merge(run []placed, roots int32) {
	slices.SortFunc(run, func(a, b placed) int {
		return l.compare(&l.regions[a.region], a.region, &l.regions[b.region], b.region)
	})
	var owners []int32
	for _, p := range run { // roots keep their own blocks, whatever they overlap
		if p.region < roots {
			owners = append(owners, p.region)
		}
	}
next:
	for _, p := range run {
		if p.region < roots {
			continue
		}
		r := l.regions[p.region]
		for _, owner := range slices.Backward(owners) {
			b := l.block(owner)
			if r.start() < b.start() || r.start() >= b.end() {
				continue
			}
			offset := int(r.start() - b.start())
			if owner >= roots && b.t == r.t && offset%r.t.Size == 0 && r.end() > b.end() {
				b.count = int32(int(r.end()-b.start()) / r.t.Size)
				l.grown[owner] = b
			}
			if schema.Within(b.t, int(b.count), offset, r.t, int(r.count)) {
				l.owner[p.region] = owner
				continue next
			}
		}
		owners = append(owners, p.region) // the same memory seen as another type, which only unsafe or a conversion can do
	}
}

// compare puts a region before those within it.
func (l *layout) compare(a *region, i int32, b *region, j int32) int {
	if c := cmp.Or(cmp.Compare(a.start(), b.start()), cmp.Compare(b.end(), a.end())); c != 0 {
		return c
	}
	if a.t != b.t {
		return cmp.Or(cmp.Compare(depth(b.t), depth(a.t)), cmp.Compare(a.t.Name, b.t.Name))
	}
	return cmp.Compare(i, j)
}

// depth counts the types that begin where a t does.
func depth(t *schema.Type) int {
	if t.Kind == schema.Array {
		return 1 + depth(t.Elem)
	}
	for _, f := range t.Fields {
		if f.Type.Size > 0 {
			return 1 + depth(f.Type)
		}
	}
	return 1
}

// find returns the region that is exactly r, or -1.
func (l *layout) find(r region) int32 {
	i, _ := slices.BinarySearchFunc(l.sorted, r, func(p placed, r region) int {
		if p.start != r.start() {
			return cmp.Compare(p.start, r.start())
		}
		return l.compare(&l.regions[p.region], p.region, &r, -1)
	})
	if i < len(l.sorted) {
		if found := &l.regions[l.sorted[i].region]; found.at == r.at && found.t == r.t && found.count == r.count {
			return l.sorted[i].region
		}
	}
	return -1
}

// around returns the owner of a block that holds the value r, or -1.
func (l *layout) around(r region) int32 {
	i, _ := slices.BinarySearchFunc(l.sorted, r.start()+1, func(p placed, start uintptr) int { return cmp.Compare(p.start, start) })
	if i == 0 {
		return -1
	}
	owner := l.owner[l.sorted[i-1].region]
	if b := l.block(owner); !schema.Within(b.t, int(b.count), int(r.start()-b.start()), r.t, 1) {
		return -1
	}
	return owner
}

// sort orders l.sorted by address. It is a radix sort because a comparison sort of a
// million slices would take longer than everything else that a swap does with them.
func (l *layout) sort() {
	const digitBits = 11
	if len(l.sorted) < 1<<digitBits {
		slices.SortFunc(l.sorted, func(a, b placed) int { return cmp.Compare(a.start, b.start) })
		return
	}
	var differing uintptr
	for _, p := range l.sorted {
		differing |= p.start ^ l.sorted[0].start
	}
	l.spare = slices.Grow(l.spare[:0], len(l.sorted))[:len(l.sorted)]
	for shift := 0; differing>>shift != 0; shift += digitBits {
		for differing>>shift&1 == 0 {
			shift++
		}
		var next [1 << digitBits]int32
		for _, p := range l.sorted {
			next[p.start>>shift%(1<<digitBits)]++
		}
		sum := int32(0)
		for digit, n := range next {
			next[digit], sum = sum, sum+n
		}
		for _, p := range l.sorted {
			digit := p.start >> shift % (1 << digitBits)
			l.spare[next[digit]] = p
			next[digit]++
		}
		l.sorted, l.spare = l.spare, l.sorted
	}
}
