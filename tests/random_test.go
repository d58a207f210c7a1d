package tests

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// randomProgram is functions that call earlier ones, in two packages.
type randomProgram struct {
	random  *rand.Rand
	bodies  [2 * perPackage]string
	gaps    [2 * perPackage]int // blank lines before each
	factor  int
	padding int // fields at the start of a struct
}

const perPackage = 8

// The ways to declare a function of an int and a *Box, and to call it.
var forms = []struct{ head, call string }{
	{"func F#(x int, b *Box) int", "@F#($, b)"},
	{"func (b *Box) M#(x int) int", "b.M#($)"},
	{"func G#[T ~int | ~int32](t T, b *Box) int { x := int(t); return func() int", "@G#(int32($), b)"},
	{"//go:noinline\nfunc N#(x int, b *Box) int", "@N#($, b)"},
}

// Statements in which $ is an expression and ? a number.
var statements = []string{
	"x += $", "if x%3 == 0 { x ^= $ } else { x-- }", "for i := range 3 { x += i * $ }",
	"b.Value += $", "local := Box{Value: $}; b = &local", "b.Next = &Box{Value: $}; x += b.Next.Value",
	"n := $; b.Held = &n", "if b.Held != nil { x += *b.Held }", "copied := *b; copied.Value++; x += copied.Value",
	"add := func(n int) { x += n }; add($); add(?)", "defer func() { b.Value += ? }()",
	"for v := range slices.Values([]int{?, $}) { if x += v; x%5 == 0 { break } }",
	"m := map[string]int{\"a\": ?}; m[strconv.Itoa(x%2)] = $; x += m[\"a\"] + m[\"1\"]",
	"m := map[[?]int8]bool{{}: true}; x += len(m)", "x += len(fmt.Sprint($, \"?\", struct{ A? int }{x}))",
	"switch (x%9+9)%9 { case 0: x += ?; case 1: x -= ?; case 2: x *= 3; case 3: x = ?; case 4: x ^= ?; case 5: x++; case 6: x--; case 7: x += 7 }",
	"switch v := []any{x, \"s\", b, 1.5}[(x%4+4)%4].(type) { case int: x += v; case fmt.Stringer: x += len(v.String()); default: x += ? }",
	"func() { defer func() { if recover() != nil { x += ? } }(); x += b.Next.Next.Value }()",
	"x += int(math.Atan2(float64(x%50), ?) * 100)", "s := make([]*Box, ?); for i := range s { s[i] = &Box{Value: i} }; x += s[len(s)-1].Value",
	"s := []int{x, ?, $}; slices.SortFunc(s, func(a, b int) int { return a%7 - b%7 }); x += s[0]",
	"var w strings.Builder; fmt.Fprint(&w, b); x += w.Len()", "var big [?00]int; big[0] = x; x += big[0] + len(big)",
}

func newRandomProgram(seed uint64) *randomProgram {
	p := &randomProgram{random: rand.New(rand.NewPCG(seed, 0)), factor: 3}
	for i := range p.bodies {
		p.bodies[i] = p.body(i)
	}
	return p
}

func (p *randomProgram) call(from, to int, argument string) string {
	qualifier := ""
	if from >= perPackage && to < perPackage {
		qualifier = "deep."
	}
	return strings.NewReplacer("#", fmt.Sprint(to), "@", qualifier, "$", argument).Replace(formOf(to).call)
}

// formOf has no methods for the package that does not declare Box.
func formOf(i int) struct{ head, call string } {
	if i >= perPackage && i%len(forms) == 1 {
		return forms[0]
	}
	return forms[i%len(forms)]
}

func (p *randomProgram) expression(in int) string {
	switch n := p.random.IntN(4); {
	case n == 0 || in == 0:
		return "(x*Factor + ?)"
	case n == 1:
		return "b.Value"
	}
	return p.call(in, p.random.IntN(in), "x%100")
}

// body is often short enough to be inlined.
func (p *randomProgram) body(in int) (text string) {
	for range p.random.IntN(3) {
		text += "{ " + statements[p.random.IntN(len(statements))] + " }\n"
	}
	for text += "return x + $"; strings.Contains(text, "$"); {
		text = strings.Replace(text, "$", p.expression(in), 1)
	}
	for strings.Contains(text, "?") {
		text = strings.Replace(text, "?", fmt.Sprint(1+p.random.IntN(9)), 1)
	}
	return text
}

// edit changes one package, and says how.
func (p *randomProgram) edit() string {
	i := p.random.IntN(len(p.bodies))
	switch p.random.IntN(12) {
	case 0:
		p.factor++
		return "a constant"
	case 1:
		p.padding++
		return "a layout"
	case 2:
		p.gaps[i]++
		return "a blank line"
	}
	p.bodies[i] = p.body(i)
	return fmt.Sprintf("function %d: %q", i, p.bodies[i])
}

func (p *randomProgram) revision(name string) revision {
	var texts [2]string
	var calls []string
	for i, body := range p.bodies {
		head := strings.ReplaceAll(formOf(i).head, "#", fmt.Sprint(i))
		if texts[i/perPackage] += strings.Repeat("\n", 1+p.gaps[i]) + head + " {\n" + body + "\n}"; strings.Contains(head, "return") {
			texts[i/perPackage] += "() }"
		}
		calls = append(calls, p.call(perPackage, i, "x"))
	}
	const where = "\nfunc Line() int { _, _, line, _ := runtime.Caller(0); return line }\n"
	return revision{name: name,
		deep: fmt.Sprintf("\nconst Factor = %d\ntype Box struct{ Pad [%d]*string; Value int; Held *int; Next *Box }\n", p.factor, p.padding) +
			"func (b *Box) String() string { return strconv.Itoa(b.Value) }" + texts[0] + where,
		lib: "\nconst Factor = deep.Factor\ntype Box = deep.Box\ntype Kept struct{ Box Box }\n" + texts[1] + where + `
func Keep() *Kept { return &Kept{Box{Value: 7}} }
func results(x int, b *Box) []int { return []int{` + strings.Join(calls, ", ") + `} }
func Churn() { results(2, &Box{}) }
func Show(k *Kept) string { b := k.Box; return fmt.Sprint(results(1, &b), results(6, &b), " lines ", Line(), deep.Line()) }
`}
}
