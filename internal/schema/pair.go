package schema

import "slices"

// member is a field of a struct or of one embedded in it. Offset is within the outer struct.
type member struct {
	Field
	path     string
	partner  *member
	inferred bool
}

func (m *member) opens() bool { return m.Embedded && m.Type.Kind == Struct }

// fieldsOf lists a struct's fields in order, each embedded struct followed by its own.
func fieldsOf(t *Type, path string, offset int) (all []*member) {
	for _, f := range t.Fields {
		m := &member{Field: f, path: path + "." + f.Name}
		m.Offset += offset
		all = append(all, m)
		if m.opens() {
			all = append(all, fieldsOf(f.Type, m.path, m.Offset)...)
		}
	}
	return all
}

func membersOf(t *Type) []*member { return slices.DeleteFunc(fieldsOf(t, "", 0), (*member).opens) }

func embeddedIn(t *Type) []*member {
	return slices.DeleteFunc(fieldsOf(t, "", 0), func(m *member) bool { return !m.opens() })
}

// pair finds each new field's old one: by tag, by path, by name, and then perhaps by place.
func (d *Differ) pair(old, new []*member, infer bool) {
	// A tag stays in the source after its rename is done, and must not apply a second time.
	done := map[[2]string]bool{}
	for _, o := range old {
		done[[2]string{o.path, o.Was}] = true
	}
	name := func(m *member) string { return m.Name }
	path := func(m *member) string { return m.path }
	pairBy(old, new, name, func(m *member) string {
		if done[[2]string{m.path, m.Was}] {
			return ""
		}
		return m.Was
	})
	pairBy(old, new, path, path)
	pairBy(old, new, name, name)
	pairBy(old, new, func(m *member) string { return m.Was }, name) // a tagged rename, undone
	if infer {
		d.pairByPlace(old, new)
	}
}

// pairBy pairs the unpaired members whose key is not empty and occurs once on each side.
func pairBy(old, new []*member, oldKey, newKey func(*member) string) {
	olds, news := groupUnpaired(old, oldKey), groupUnpaired(new, newKey)
	for key, n := range news {
		if o := olds[key]; key != "" && len(o) == 1 && len(n) == 1 {
			o[0].partner, n[0].partner = n[0], o[0]
		}
	}
}

func groupUnpaired(members []*member, key func(*member) string) map[string][]*member {
	groups := map[string][]*member{}
	for _, m := range members {
		if m.partner == nil {
			groups[key(m)] = append(groups[key(m)], m)
		}
	}
	return groups
}

// gaps returns the runs of unpaired members, by the new member that precedes each.
func gaps(members []*member, asNew func(*member) *member) map[*member][]*member {
	runs := map[*member][]*member{}
	var before *member
	for _, m := range members {
		if m.partner != nil {
			before = asNew(m)
		} else {
			runs[before] = append(runs[before], m)
		}
	}
	return runs
}

// pairByPlace infers renames. Fields after the same neighbour are the same if they
// correspond one to one in type, or if one is the only field of its type on both sides.
func (d *Differ) pairByPlace(old, new []*member) {
	oldGaps := gaps(old, func(m *member) *member { return m.partner })
	for before, news := range gaps(new, func(m *member) *member { return m }) {
		olds := oldGaps[before]
		same := func(o, n *member) bool { return d.sameName(o.Type, n.Type) }
		oneToOne := slices.EqualFunc(olds, news, same)
		for i, o := range olds {
			for j, n := range news {
				if i != j && len(olds)-i != len(news)-j || !same(o, n) {
					continue
				}
				rivals := count(olds, func(m *member) bool { return same(m, n) }) + count(news, func(m *member) bool { return same(o, m) })
				if oneToOne || rivals == 2 {
					o.partner, n.partner, n.inferred = n, o, true
				}
			}
		}
	}
}

func count(members []*member, match func(*member) bool) (n int) {
	for _, m := range members {
		if match(m) {
			n++
		}
	}
	return n
}

// InferRenames pairs types that are gone with types that are new, where the declaration is plainly the
// same one: it keeps its name in another package, or its shape and its place under another name.
func InferRenames(gone, added []*Type) map[string]string {
	renames := map[string]string{}
	taken := map[*Type]bool{}
	for _, same := range []func(o, n *Type) bool{
		func(o, n *Type) bool { return bare(o.Name) == bare(n.Name) && o.Kind == n.Kind },
		func(o, n *Type) bool { return o.Place != "" && o.Place == n.Place && SameShape(o, n) },
	} {
		only := func(among []*Type, match func(*Type) bool) *Type {
			found := slices.DeleteFunc(slices.Clone(among), func(t *Type) bool { return taken[t] || !match(t) })
			if len(found) != 1 {
				return nil
			}
			return found[0]
		}
		for _, o := range gone {
			n := only(added, func(n *Type) bool { return same(o, n) })
			if n != nil && only(gone, func(o *Type) bool { return same(o, n) }) == o {
				renames[o.Name], taken[o], taken[n] = n.Name, true, true
			}
		}
	}
	return renames
}
