package scenefile

import (
	"slices"
	"sort"
	"strings"
)

// plainLines reports whether YAML counts a text's lines by its line feeds alone.
func plainLines(text string) bool {
	for _, lineBreak := range []string{"\u0085", "\u2028", "\u2029"} {
		if strings.Contains(text, lineBreak) {
			return false
		}
	}
	return strings.Count(text, "\r") == strings.Count(text, "\r\n")
}

// reparse returns what parsing an edited text would, from parsing only the objects at the top that the edit touches.
// It returns nil for any edit that is not plainly within the list of objects, and for every fault.
func (d *document) reparse(text string) *node {
	if d == nil || d.top == nil || d.top.kind != mapping || len(d.top.items) == 0 || !plainLines(text) {
		return nil
	}
	objects := d.top.items[len(d.top.items)-1]
	if objects.kind != list || len(objects.items) == 0 || slices.ContainsFunc(d.top.items[:len(d.top.items)-1], func(n *node) bool { return n.kind > scalar }) {
		return nil
	}
	src, dash := newSource(d.text), strings.Repeat(" ", int(objects.column)-1)+"- "
	start := func(i int) int {
		if i == len(objects.items) {
			return len(d.text)
		}
		return src.lines[objects.items[i].line-1]
	}
	head, tail := sharedEnds(d.text, text)
	first := sort.Search(len(objects.items), func(i int) bool { return start(i)+len(dash) > head }) - 1
	end := sort.Search(len(objects.items), func(i int) bool { return start(i) > len(d.text)-tail })
	if first < 0 || !strings.HasPrefix(d.text[start(first):], dash) || end < len(objects.items) && !strings.HasPrefix(d.text[start(end):], dash) {
		return nil
	}
	was := d.text[start(first):start(end)]
	now := text[start(first) : start(end)+len(text)-len(d.text)]
	edited := parseItems(now, dash, end == len(objects.items))
	if edited == nil {
		return nil
	}
	items := slices.Concat(objects.items[:first], shifted(edited, objects.items[first].line-2),
		shifted(objects.items[end:], int32(strings.Count(now, "\n")-strings.Count(was, "\n"))))
	return d.top.with(append(slices.Clone(d.top.items[:len(d.top.items)-1]), objects.with(items)))
}

// sharedEnds returns how many bytes two texts have in common at their start, and then at their end.
func sharedEnds(a, b string) (head, tail int) {
	for head < min(len(a), len(b)) && a[head] == b[head] {
		head++
	}
	for head+tail < min(len(a), len(b)) && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	return head, tail
}

// parseItems parses some items of a list as if they began on line 2, or returns nil. Unless
// they are the last, it adds one more, which shows that they end where the next would start.
func parseItems(text, dash string, last bool) []*node {
	part, extra := &document{text: "objects:\n" + text}, 0
	if !last {
		part.text, extra = part.text+dash+"next\n", 1
	}
	top := part.parseYAML()
	if top == nil || len(part.faults) > 0 || part.anchors || len(top.items) != 2 || len(top.items[1].items) <= extra {
		return nil
	}
	items := top.items[1].items
	if next := items[len(items)-1]; !last && (next.text != "next" || int(next.line) != 2+strings.Count(text, "\n")) {
		return nil
	}
	return items[:len(items)-extra]
}

// shifted returns nodes as they are some lines further down.
func shifted(nodes []*node, lines int32) []*node {
	if lines == 0 {
		return nodes
	}
	moved, copies := make([]*node, len(nodes)), make([]node, len(nodes))
	for i, n := range nodes {
		copies[i], moved[i] = *n, &copies[i]
		copies[i].line, copies[i].items = n.line+lines, shifted(n.items, lines)
	}
	return moved
}

// with returns a list or mapping like n with other items, or nil if that would be past a limit or an item is nil.
func (n *node) with(items []*node) *node {
	other := &node{kind: n.kind, line: n.line, column: n.column, size: 1, items: items}
	for _, item := range items {
		if item == nil || other.size+item.size > MaxValues {
			return nil
		}
		other.size, other.depth = other.size+item.size, max(other.depth, item.depth+1)
	}
	other.rehash()
	return other
}
