package physics

import (
	"math"
	"reflect"
	"slices"
	"unsafe"

	"github.com/jakecoffman/cp/v2"

	"github.com/molt-engine/molt/scene"
)

// solver runs cp's arbiters itself. A cp.Space would hold contacts and an order that no snapshot can see.
type solver struct {
	space  *cp.Space // empty; an arbiter wants one
	joints []*joint
	used   int
}

// joint is the contact of two shapes.
type joint struct {
	arbiter cp.Arbiter
	points  [cp.MAX_CONTACTS_PER_ARBITER]cp.Contact
	feature feature
}

// point mirrors cp.Contact, whose impulses have no accessors.
type point struct {
	r1, r2       cp.Vector
	_, _, bounce float64
	jnAcc, jtAcc float64
	_, _         float64
	hash         cp.HashValue
}

func init() {
	for mirrored := range reflect.TypeFor[point]().Fields() {
		if f, ok := reflect.TypeFor[cp.Contact]().FieldByName(mirrored.Name); mirrored.Name != "_" && (!ok || f.Offset != mirrored.Offset || f.Type != mirrored.Type) {
			panic("molt's physics needs cp v2.4.0; run: go get github.com/jakecoffman/cp/v2@v2.4.0")
		}
	}
}

// point is sound because init has checked the mirror.
func (j *joint) point(i int) *point { return (*point)(unsafe.Pointer(&j.points[i])) }

// next returns a joint, which is used again unless it is kept.
func (v *solver) next() *joint {
	if v.space == nil {
		newBodies.Lock()
		defer newBodies.Unlock()
		v.space = cp.NewSpace()
	}
	if v.used == len(v.joints) {
		v.joints = append(v.joints, new(joint))
	}
	return v.joints[v.used]
}

func (j *joint) collide(a, b *proxy, space *cp.Space) (c Contact, depth float64, touching bool) {
	bounce := math.Sqrt(max(a.collider.Bounce, b.collider.Bounce, 0)) // which cp multiplies
	a.shape.SetElasticity(bounce)
	b.shape.SetElasticity(bounce)
	info := cp.Collide(a.shape, b.shape, 0, j.points[:])
	j.arbiter.Init(a.shape, b.shape).Update(&info, space)
	set := j.arbiter.ContactPointSet()
	if set.Count == 0 {
		return c, 0, false
	}
	c = Contact{a.entity, b.entity, scene.Vec(set.Points[0].PointA), scene.Vec(set.Normal)}
	if a.shape.Order() > b.shape.Order() { // cp has exchanged them
		c.Normal = c.Normal.Scale(-1)
	}
	return c, -min(set.Points[0].Distance, set.Points[set.Count-1].Distance), true
}

func (v *solver) keep(j *joint, a, b *proxy, state *contacts) {
	v.used++
	j.feature = feature{A: a.entity, B: b.entity, Block: b.block}
	for i := range j.arbiter.Count() {
		p := j.point(i)
		j.feature.Hash = uint64(p.hash)
		last := state.impulseAt(j.feature)
		p.jnAcc, p.jtAcc = last.Normal, last.Tangent
	}
}

func (v *solver) solve(placed []*proxy, settings *Settings, state *contacts, dt float64) {
	const slop, slowestBounce, mostIterations = 0.1, 20, 1000
	joints, correction := v.joints[:v.used], 1-math.Pow(0.8, 60*dt)
	for _, j := range joints {
		j.arbiter.PreStep(dt, slop, correction)
	}
	for _, p := range placed {
		if p.isDynamic() {
			cp.BodyUpdateVelocity(p.body, cp.Vector(settings.Gravity.Scale(p.dynamics.Gravity.Float())), math.Exp(-p.dynamics.Drag*dt), dt)
		}
	}
	for _, j := range joints {
		a, b := j.arbiter.Bodies()
		for i := range j.arbiter.Count() {
			p := j.point(i)
			if math.Abs(p.bounce) < slowestBounce { // or a bouncy thing would never come to rest
				p.bounce = 0
			}
			last := j.arbiter.Normal().Rotate(cp.Vector{X: p.jnAcc, Y: p.jtAcc})
			a.ApplyImpulseAtWorldPoint(last.Neg(), a.Position().Add(p.r1))
			b.ApplyImpulseAtWorldPoint(last, b.Position().Add(p.r2))
		}
	}
	for range min(max(settings.Iterations, 1), mostIterations) {
		for _, j := range joints {
			j.arbiter.ApplyImpulse()
		}
	}
	state.Impulses, v.used = state.Impulses[:0], 0
	for _, j := range joints {
		for i := range j.arbiter.Count() {
			p := j.point(i)
			j.feature.Hash = uint64(p.hash)
			state.Impulses = append(state.Impulses, impulse{j.feature, p.jnAcc, p.jtAcc})
		}
	}
	slices.SortStableFunc(state.Impulses, func(a, b impulse) int { return compareFeatures(a, b.feature) })
}
