package value

import (
	"hash/fnv"

	"github.com/molt-engine/molt/internal/schema"
)

// Digest returns a hash of a root and all that it leads to, short of other roots. Equal values
// of one type give equal digests in any process, but for some cycles that pass through a map.
func (img *Image) Digest(root int) (sum uint64, err error) {
	defer catch(&err)
	b := img.Block(root)
	check(!b.Omitted)
	return img.digester().of(b.Offset, b.Type, b.Count), nil
}

type digester struct {
	img      *Image
	memo     map[stretch]uint64
	deferred []stretch
	budget   int
}

type stretch struct {
	offset int
	t      *schema.Type
	n      int
}

func (img *Image) digester() *digester {
	return &digester{img: img, memo: map[stretch]uint64{}, budget: 64 * (img.End + 1024)}
}

func mix(sum, v uint64) uint64 {
	sum = (sum ^ v) * 0x9e3779b97f4a7c15
	return sum ^ sum>>29
}

func hashBytes(b []byte) uint64 {
	h := fnv.New64a()
	h.Write(b)
	return h.Sum64()
}

func (g *digester) of(offset int, t *schema.Type, n int) uint64 {
	sum := g.values(stretch{offset, t, n}, 0)
	for len(g.deferred) > 0 {
		next := g.deferred[len(g.deferred)-1]
		g.deferred = g.deferred[:len(g.deferred)-1]
		sum += g.values(next, 0)
	}
	return sum
}

// behind hashes what a reference leads to. Past a depth, that is put off and summed separately.
func (g *digester) behind(s stretch, depth int) uint64 {
	sum, met := g.memo[s]
	if met {
		return sum
	}
	g.memo[s] = 1 // what a cycle back to here sees
	if depth > 500 {
		g.deferred = append(g.deferred, s)
		return 1
	}
	g.memo[s] = g.values(s, depth+1)
	return g.memo[s]
}

func (g *digester) values(s stretch, depth int) (sum uint64) {
	if g.budget -= s.n * s.t.Size; s.t.Size == 0 || g.budget < 0 { // past the budget, heavily shared data is hashed in part
		return uint64(s.n)
	}
	if s.t.Kind <= schema.Float {
		return hashBytes(g.img.data[s.offset:][:s.n*s.t.Size])
	}
	for i := range s.n {
		sum = mix(sum+1, g.value(s.offset+i*s.t.Size, s.t, depth))
	}
	return sum
}

func (g *digester) value(offset int, t *schema.Type, depth int) (sum uint64) {
	img := g.img
	switch t.Kind {
	case schema.Struct:
		for _, f := range t.Fields {
			g.budget += f.Type.Size // counted with the struct
			sum = mix(sum+1, g.values(stretch{offset + f.Offset, f.Type, 1}, depth))
		}
	case schema.Array:
		g.budget += t.Size
		return g.values(stretch{offset, t.Elem, t.Len}, depth)
	case schema.String:
		text := img.text(img.word(offset, 0), img.word(offset, 1))
		g.budget -= len(text)
		return hashBytes(text)
	case schema.Pointer, schema.Slice:
		ref, n := img.word(offset, 0), 1
		if t.Kind == schema.Slice {
			n = img.word(offset, 1)
		}
		if ref < firstRef {
			return uint64(ref)
		}
		a, b := img.locate(ref, t.Elem, n)
		if a.Block < img.Roots {
			return mix(hashBytes([]byte(b.Type.Name)), uint64(a.Offset+n))
		}
		return mix(2, g.behind(stretch{b.Offset + a.Offset, t.Elem, n}, depth))
	case schema.Map:
		if ref := img.word(offset, 0); ref != nilRef {
			_, keys, values := img.entries(ref, t)
			whole := stretch{keys.Offset, t, -1}
			if sum, met := g.memo[whole]; met {
				return sum
			}
			g.memo[whole], sum = 1, 1
			for i := range keys.Count {
				sum += mix(g.behind(stretch{keys.Offset + i*t.Key.Size, t.Key, 1}, depth)*3, g.behind(stretch{values.Offset + i*t.Elem.Size, t.Elem, 1}, depth))
			}
			g.memo[whole] = sum
		}
	case schema.Interface:
		if content, _, b := img.box(offset); content != nil {
			return mix(hashBytes([]byte(content.Name)), g.behind(stretch{b.Offset, content, 1}, depth))
		}
	case schema.Func:
		if index := img.word(offset, 0); index != 0 {
			check(index <= len(img.Funcs))
			return hashBytes([]byte(img.Funcs[index-1].Symbol))
		}
	case schema.Marshaled:
		text := img.marshaled(offset)
		g.budget -= len(text)
		return hashBytes(text)
	default:
		return uint64(img.data[offset])
	}
	return sum
}
