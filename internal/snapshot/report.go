package snapshot

import (
	"cmp"
	"fmt"
	"go/token"
	"maps"
	"slices"
	"strings"
	"time"
	"unsafe"

	"github.com/molt-engine/molt/internal/schema"
	"github.com/molt-engine/molt/internal/value"
)

// Report says what a restore did.
type Report struct {
	Warnings []string // all that was not carried as it was, and every guess
	Details  []string // changes that went as the source asks
	Entries  []Entry  // slowest first
	Retyped  bool     // some component is not as it was, so files may be out of date
	Failed   []int    // for the old process's Commit
}

// Entry says how the state of one type or variable moved.
type Entry struct {
	Name  string
	Rows  int
	Bytes int
	How   string // block, remap, value by value, skipped or parked
	Time  time.Duration
	Field string // the one that took longest, when moved value by value
}

// inSave rewords the remedies: what a save file loses is still in the file, and no key restarts a shipped game.
var inSave = strings.NewReplacer(undo, "still in the file", " parked. Undoing the edit gives them back;", " left in the file;",
	" and parked;", " and left in the file;", "; if it is a new field, F5 restarts the scene", "", "; if it is a new type, F5 restarts the scene", "",
	", and undoing the edit restores them", "", ", which is gone or has another signature", ", and a save file carries no functions")

func (r *restoration) warn(format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	if r.Saved {
		text = inSave.Replace(text)
	}
	r.report.Warnings = append(r.report.Warnings, text)
}

func (r *restoration) tell(format string, args ...any) {
	r.report.Details = append(r.report.Details, fmt.Sprintf(format, args...))
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

func (r *restoration) describeMoves() {
	for _, m := range r.moves {
		r.report.Retyped = r.report.Retyped || m.Kind == component && (m.to == nil || m.to.Name != m.Name || !m.plan.Unchanged())
		if m.rows == 0 {
			continue
		}
		entry := Entry{Name: m.label(), Rows: m.rows, Bytes: m.tally.Bytes, Time: m.took}
		switch {
		case m.to == nil:
			entry.How = "parked"
			r.describeRemoval(m)
		case m.keep || m.to.t.Kind >= schema.Foreign:
			entry.How = "skipped"
		case m.plan.Block():
			entry.How = "block"
		case !slices.ContainsFunc(m.plan.Old.Slots, func(s schema.Slot) bool { return s.Type.Kind < schema.Foreign }):
			entry.How = "remap"
		default:
			entry.How, entry.Field = "value by value", strings.TrimPrefix(m.tally.Slowest, ".")
		}
		if m.to != nil && !m.bookkeeping() {
			entry.Name = m.to.label()
			r.describeTally(m, entry.Name)
		}
		r.report.Entries = append(r.report.Entries, entry)
	}
	if r.states != nil {
		r.describeTally(r.states, "reload.State")
	}
	slices.SortStableFunc(r.report.Entries, func(a, b Entry) int { return cmp.Compare(b.Time, a.Time) })
}

// bookkeeping reports whether an owner is one of the scene's private resources. What
// happens to the game's types within those has been said of the components themselves.
func (o *owner) bookkeeping() bool {
	name, ours := strings.CutPrefix(o.Name, "github.com/molt-engine/molt/scene.")
	return ours && o.Kind == resource && !token.IsExported(name)
}

func (r *restoration) describeRemoval(m *move) {
	switch {
	case !r.holdsState(m):
	case m.Kind == variable:
		r.warn("%s: removed; its value is parked, and undoing the edit gives it back", m.label())
	default:
		r.warn("%s: removed; %s parked. Undoing the edit gives them back; if it was renamed, add app.Renamed(%q, NewName{})",
			m.label(), count(m.rows, m.noun(m.plan)), schema.Short(m.Name))
	}
}

// noun is what to call the values that went through a plan.
func (m *move) noun(p *schema.Plan) string {
	if m.Kind == component && p == m.plan {
		return "row"
	}
	return "value"
}

func (r *restoration) describeTally(m *move, label string) {
	subject := func(p *schema.Plan, path string) string {
		if p == m.plan {
			return label + path
		}
		return fmt.Sprintf("%v%s in %s", p.New, path, label)
	}
	plans := slices.SortedFunc(maps.Keys(m.tally.Uses), func(a, b *schema.Plan) int {
		return cmp.Or(cmp.Compare(a.New.Name, b.New.Name), cmp.Compare(a.Old.Name, b.Old.Name))
	})
	for _, p := range plans {
		for _, c := range p.Changes {
			if n := m.tally.Uses[p]; n > 0 {
				r.describeChange(m, p, c, subject(p, c.Path), count(n, m.noun(p)))
			}
		}
	}
	for _, l := range m.tally.Losses {
		r.describeLoss(m, l, subject(l.Plan, l.Step.Path), count(l.Count, m.noun(l.Plan)))
	}
}

const undo = "parked, and undoing the edit gives them back"

func (r *restoration) describeChange(m *move, p *schema.Plan, c schema.Change, subject, rows string) {
	if r.given[p.New.String()+c.Path] && (c.Kind == schema.Added || c.Kind == schema.Converted) {
		return
	}
	switch c.Kind {
	case schema.Added:
		if m.Kind == component && p == m.plan && !value.IsZero(c.New, unsafe.Add(m.to.def, c.To)) {
			r.warn("%s: added; %s got the default %s. Go literals do not get it: set it where you spawn, or start from ecs.Default",
				subject, rows, value.Format(c.New, unsafe.Add(m.to.def, c.To)))
		} else {
			r.tell("%s: added to %s", subject, rows)
		}
	case schema.Removed:
		r.warn("%s: removed from %s; the values are %s", subject, rows, undo)
	case schema.Ambiguous:
		r.warn("%s: removed from %s and parked; if it is now %s, tag that field was:%q", subject, rows, c.Detail, c.Path[strings.LastIndex(c.Path, ".")+1:])
	case schema.Moved:
		r.tell("%s: has the values of %s in %s", subject, c.Detail, rows)
	case schema.Inferred:
		r.warn("%s: taken to be %s, renamed, in %s; if it is a new field, F5 restarts the scene", subject, c.Detail, rows)
	case schema.Converted:
		if lost := slices.IndexFunc(p.Steps, func(s schema.Step) bool { return s.Op == schema.Drop && strings.HasPrefix(s.Path, c.Path+"[") }); lost >= 0 {
			r.warn("%s: converted from %s in %s; the elements that no longer fit are %s", subject, c.Detail, rows, undo)
		} else {
			r.warn("%s: converted from %s in %s", subject, c.Detail, rows)
		}
	case schema.Retyped:
		r.warn("%s: changed from %s, which does not convert; %s got the default. The old values are %s", subject, c.Detail, rows, undo)
	case schema.Renumbered:
		r.warn("%s: its constants changed, in %s: %s", subject, rows, c.Detail)
	case schema.NowSkipped:
		r.warn("%s: is skipped from now on, so %s got the default; the old values are %s", subject, rows, undo)
	}
}

func (r *restoration) describeLoss(m *move, l *value.Loss, subject, rows string) {
	const storeData = "Store a named function, or the data that it needs"
	switch l.Cause {
	case value.OutOfRange:
		r.warn("%s: %s did not fit in %v and got the default; the old values are %s", subject, rows, l.Step.New, undo)
	case value.Rounded:
		r.warn("%s: %s rounded to the nearest %v; undoing the edit restores those that the game has not changed", subject, rows, l.Step.New)
	case value.ConstantGone:
		r.warn("%s: %s held a removed constant, and lost it; the old values are %s", subject, rows, undo)
	case value.CutOff:
		r.warn("%s: %s had more elements than %v holds; the rest are %s", subject, rows, l.Step.New, undo)
	case value.TypeGone:
		r.warn("%s: %s held a %s, which is gone or no longer fits, and got the default; the old values are %s", subject, rows, l.Detail, undo)
	case value.KeysCollide:
		if !l.Step.DropKeys {
			r.warn("%s: %s dropped from the map, for keys that became equal or unusable; they are %s. The tag reload:\"dropkeys\" silences this",
				subject, count(l.Count, "element"), undo)
		}
	case value.FuncGone:
		r.warn("%s: %s held %s, which is gone or has another signature; they hold a stub that does nothing, and undoing the edit restores them", subject, rows, schema.Short(l.Detail))
	case value.Unreadable:
		r.warn("%s: %s could not be decoded (%s) and got the default", subject, rows, l.Detail)
	case value.Closure:
		r.warn("%s: %s held the closure %s, which cannot cross to a new process; they hold a stub that does nothing. %s", subject, rows, schema.Short(l.Detail), storeData)
	case value.ClosureRemade:
		r.warn("%s: %s held the closure %s, which was made anew, with what it captures. %s", subject, rows, schema.Short(l.Detail), storeData)
	case value.LeftBehind:
		outcome, silence := "got the default", `tag the field reload:"-"`
		if m.Kind != component {
			outcome = "kept what the new process made"
		}
		if m.Kind == variable && l.Plan == m.plan && l.Step.Path == "" {
			silence = "put //molt:skip above the variable"
		}
		r.warn("%s: a %s cannot cross to a new process, so %s %s. Make it in a Load system or in AfterReload, and %s", subject, l.Detail, rows, outcome, silence)
	}
}
