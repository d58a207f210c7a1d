package scenefile

import (
	"cmp"
	"slices"
)

// match says which old object each new one is, and the reverse. An object is known by its id, then
// among its siblings by its name and content, then anywhere by those, and last by being the most alike in the same place.
func match(old, new *tree) (was, now []int) {
	m := &matcher{old: old, new: new, was: slices.Repeat([]int{None}, len(new.Objects)), now: slices.Repeat([]int{None}, len(old.Objects))}
	m.families = [][2]int{{None, None}}
	if IsPrefab(new.Path) && len(old.Objects) > 0 && len(new.Objects) > 0 {
		m.pair(0, 0)
	}
	m.pairBy(m.old.declaredHere(m.now), m.new.declaredHere(m.was), byID, false)
	for guessed := 0; guessed < len(m.families); {
		m.matchSiblings()
		olds, news := m.old.declaredHere(m.now), m.new.declaredHere(m.was)
		m.pairBy(olds, news, byText, false)
		m.pairBy(olds, news, byNameAndContent, false)
		m.pairBy(olds, news, byName, true)
		m.matchSiblings()
		for end := len(m.families); guessed < end; guessed++ {
			m.matchGaps(m.families[guessed])
		}
	}
	return m.was, m.now
}

type matcher struct {
	old, new *tree
	was, now []int
	families [][2]int // the pairs that have children on both sides
	done     int      // how many of those matchSiblings has seen
}

func (m *matcher) pair(o, n int) {
	if m.now[o], m.was[n] = n, o; len(m.old.Children(o)) > 0 && len(m.new.Children(n)) > 0 {
		m.families = append(m.families, [2]int{o, n})
	}
}

// free reports whether two objects can still be paired.
func (m *matcher) free(o, n int) bool {
	a, b := m.old.Objects[o].ID, m.new.Objects[n].ID
	return m.now[o] == None && m.was[n] == None && (a == b || a == "" || b == "")
}

// declaredHere returns the unpaired objects that do not come from a prefab: those can only move with their instance.
func (t *tree) declaredHere(paired []int) (found []int) {
	for i := range t.Objects {
		if paired[i] == None && !t.inherited(i) {
			found = append(found, i)
		}
	}
	return found
}

// inherited reports whether an object is a prefab's child, overridden or not.
func (t *tree) inherited(i int) bool {
	layers := t.Objects[i].layers
	own := slices.IndexFunc(layers, func(d *declared) bool { return d.file.path == t.Path })
	return own < 0 || own > 0 && layers[own].prefab == nil
}

// A key of zero says nothing.
func byID(o *Object) uint64             { return textKey(o.ID) }
func byName(o *Object) uint64           { return textKey(o.Name) }
func byText(o *Object) uint64           { return o.outermost().at.hash }
func byContent(o *Object) uint64        { return o.Hash() }
func byNameAndContent(o *Object) uint64 { return mixText(o.Hash(), o.Name) }

func textKey(text string) uint64 {
	if text == "" {
		return 0
	}
	return mixText(0, text)
}

// byShape is the same for two coins in different places.
func byShape(o *Object) uint64 {
	d := o.outermost()
	key := mixText(0, d.prefabPath)
	for name := range d.component.pairs() {
		key += mixText(0, fold(name.text))
	}
	return key
}

// pairBy pairs objects of equal keys in order or, with alone, only those that have no rival.
func (m *matcher) pairBy(olds, news []int, key func(*Object) uint64, alone bool) {
	if len(olds) == 0 || len(news) == 0 {
		return
	}
	waiting, rivals := map[uint64][]int{}, map[uint64]int{}
	for _, o := range olds {
		if k := key(&m.old.Objects[o]); m.now[o] == None && k != 0 {
			waiting[k] = append(waiting[k], o)
		}
	}
	for _, n := range news {
		if alone && m.was[n] == None {
			rivals[key(&m.new.Objects[n])]++
		}
	}
	for _, n := range news {
		k := key(&m.new.Objects[n])
		if list := waiting[k]; len(list) > 0 && m.free(list[0], n) && (!alone || len(list) == 1 && rivals[k] == 1) && m.mayMove(list[0], n) {
			m.pair(list[0], n)
			waiting[k] = list[1:]
		}
	}
}

// mayMove keeps the Gun of an object that is gone from becoming that of one that is new.
func (m *matcher) mayMove(o, n int) bool {
	from, to := m.old.Objects[o].Parent, m.new.Objects[n].Parent
	return from == None || to == None || m.now[from] != None || m.was[to] != None || m.old.Objects[o].ID != ""
}

func (m *matcher) matchSiblings() {
	for ; m.done < len(m.families); m.done++ {
		olds, news := m.old.Children(m.families[m.done][0]), m.new.Children(m.families[m.done][1])
		// What is unchanged at either end goes first, so that of two equal objects the edited one is the one that changes.
		same := func(o, n int) bool {
			if byText(&m.old.Objects[o]) == byText(&m.new.Objects[n]) && m.free(o, n) {
				m.pair(o, n)
			}
			return m.was[n] == o
		}
		for len(olds) > 0 && len(news) > 0 && same(olds[0], news[0]) {
			olds, news = olds[1:], news[1:]
		}
		for len(olds) > 0 && len(news) > 0 && same(olds[len(olds)-1], news[len(news)-1]) {
			olds, news = olds[:len(olds)-1], news[:len(news)-1]
		}
		m.pairBy(olds, news, byID, false)
		m.pairBy(olds, news, byText, false)
		m.pairBy(olds, news, byNameAndContent, false)
		m.pairBy(olds, news, byName, true)
	}
}

// matchGaps pairs what is left of a family: renamed objects, and edited ones that no name tells apart.
func (m *matcher) matchGaps(family [2]int) {
	olds, news := m.old.Children(family[0]), m.new.Children(family[1])
	m.pairBy(olds, news, byContent, false)
	gaps, after := map[int][2][]int{}, None
	for _, o := range olds {
		if m.now[o] != None {
			after = m.now[o]
		} else {
			gaps[after] = [2][]int{append(gaps[after][0], o)}
		}
	}
	var order []int
	after = None
	for _, n := range news {
		if gap, open := gaps[after]; m.was[n] != None {
			after = n
		} else if open {
			if gaps[after] = [2][]int{gap[0], append(gap[1], n)}; gap[1] == nil {
				order = append(order, after)
			}
		}
	}
	for _, after := range order {
		m.matchAlike(gaps[after][0], gaps[after][1])
	}
}

func (m *matcher) matchAlike(olds, news []int) {
	const mostPairs = 100_000
	sameShape := func(o, n int) bool { return byShape(&m.old.Objects[o]) == byShape(&m.new.Objects[n]) }
	if slices.EqualFunc(olds, news, sameShape) || len(olds)*len(news) > mostPairs {
		m.pairBy(olds, news, byShape, false)
		return
	}
	type candidate struct {
		o, n     int
		likeness float64
	}
	var candidates []candidate
	features := map[int][]uint64{}
	for _, n := range news {
		features[n] = featuresOf(&m.new.Objects[n])
	}
	for _, o := range olds {
		own := featuresOf(&m.old.Objects[o])
		for _, n := range news {
			sameName, likeness := m.old.Objects[o].Name == m.new.Objects[n].Name, likeness(own, features[n])
			if sameName && sameShape(o, n) || likeness >= 0.5 && (sameName || sameShape(o, n)) {
				candidates = append(candidates, candidate{o, n, likeness})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.likeness, a.likeness) })
	for _, c := range candidates {
		if m.free(c.o, c.n) {
			m.pair(c.o, c.n)
		}
	}
}

// featuresOf returns, in order, a hash of each thing that a file says of an object.
func featuresOf(o *Object) []uint64 {
	d := o.outermost()
	features := []uint64{mixText(0, d.prefabPath)}
	for name, component := range d.component.pairs() {
		features = append(features, name.hash)
		for key, value := range component.pairs() {
			features = append(features, mix(mix(name.hash, key.hash), value.hash))
		}
	}
	for _, child := range d.children {
		features = append(features, child.at.hash)
	}
	slices.Sort(features)
	return features
}

// likeness returns the share of two lists that is in both.
func likeness(a, b []uint64) float64 {
	shared := 0
	for _, feature := range a {
		if _, found := slices.BinarySearch(b, feature); found {
			shared++
		}
	}
	return 2 * float64(shared) / float64(len(a)+len(b))
}
