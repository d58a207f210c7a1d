package scenefile

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"math/bits"
	"strings"

	"go.yaml.in/yaml/v4"
)

type nodeKind uint8

const (
	null nodeKind = iota
	scalar
	list
	mapping
)

// node is a YAML value. An alias is the very node that it names, and merge keys have been applied.
type node struct {
	kind         nodeKind
	quoted       bool
	depth        uint8
	line, column int32
	size         int32  // of the value with its aliases written out, in nodes
	hash         uint64 // of its content, the same in every process
	text         string
	items        []*node // of a mapping: keys and values in turn
}

func (n *node) pairs() iter.Seq2[*node, *node] {
	return func(yield func(key, value *node) bool) {
		for i := 0; n != nil && n.kind == mapping && i < len(n.items) && yield(n.items[i], n.items[i+1]); i += 2 {
		}
	}
}

// String describes a node for a message.
func (n *node) String() string {
	return [...]string{"nothing", fmt.Sprintf("%.40q", n.text), "a list", "a mapping"}[n.kind]
}

// mix adds a word to a hash.
func mix(hash, word uint64) uint64 { return (bits.RotateLeft64(hash, 29) ^ word) * 0x9e3779b97f4a7c15 }

func mixText(hash uint64, text string) uint64 {
	for i := range len(text) {
		hash = mix(hash, uint64(text[i]))
	}
	return mix(hash, uint64(len(text))+1)
}

func (n *node) rehash() {
	n.hash = mixText(uint64(n.kind), n.text)
	for _, item := range n.items {
		n.hash = mix(n.hash, item.hash)
	}
}

// parseYAML returns nil if the text cannot be read.
func (d *document) parseYAML() *node {
	var top, second yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(d.text))
	err := decoder.Decode(&top)
	if err == nil {
		if err = decoder.Decode(&second); err == io.EOF || err == nil && second.Content[0].Tag == "!!null" {
			c := converter{document: d, anchored: map[*yaml.Node]*node{}}
			if n := c.convert(top.Content[0], 0); !c.refused {
				return n
			}
			return nil
		}
	}
	syntax, positioned := errors.AsType[*yaml.LoadError](err)
	switch {
	case err == io.EOF:
		return &node{line: 1, column: 1}
	case err == nil:
		d.fail(&node{line: int32(second.Line), column: int32(second.Column)}, "a second document starts here, and a file holds one; remove the ---")
	case positioned:
		d.failSyntax(syntax)
	default:
		d.fail(&node{line: 1, column: 1}, "%v", err)
	}
	return nil
}

func (d *document) failSyntax(err *yaml.LoadError) {
	at, message := &node{line: int32(err.Mark.Line), column: int32(err.Mark.Column)}, err.Message
	if err.Stage == yaml.ReaderStage {
		before := d.text[:min(err.Mark.Index, len(d.text))]
		at = &node{line: int32(1 + strings.Count(before, "\n")), column: int32(len(before) - strings.LastIndex(before, "\n"))}
		message += "; save the file as UTF-8"
	} else if line := lineOf(d.text, err.Mark.Line); strings.Contains(line[:len(line)-len(strings.TrimLeft(line, " \t"))], "\t") {
		at.column, message = int32(1+strings.Index(line, "\t")), "this line is indented with a tab, and YAML allows only spaces"
	} else if strings.HasPrefix(line, "```") {
		message = "this is the fence around a block of Markdown; remove it"
	} else if strings.Contains(message, "exceeded max depth") {
		message = tooDeep
	} else if err.ContextMsg != "" && err.ContextMark.Line != err.Mark.Line {
		message += fmt.Sprintf(", %s that starts on line %d", err.ContextMsg, err.ContextMark.Line)
	}
	d.fail(at, "%s%s", message, d.oddSpaceOn(at.line-1)) // after which a key runs on into the next line
}

func lineOf(text string, number int) string {
	for line := range strings.Lines(text) {
		if number--; number == 0 {
			return line
		}
	}
	return ""
}

var tooDeep = fmt.Sprintf("this is nested more than %d levels deep", MaxDepth)

type converter struct {
	*document
	anchored map[*yaml.Node]*node // nil while it is being converted
	refused  bool
}

func (c *converter) refuse(at *node, format string, args ...any) *node {
	if !c.refused {
		c.fail(at, format, args...)
	}
	c.refused = true
	return &node{}
}

func (c *converter) convert(from *yaml.Node, depth int) *node {
	n := &node{line: int32(from.Line), column: int32(from.Column), size: 1}
	switch {
	case c.refused:
		return n
	case depth > MaxDepth:
		return c.refuse(n, "%s", tooDeep)
	case from.Kind == yaml.AliasNode && c.anchored[from.Alias] == nil:
		return c.refuse(n, "the alias *%s is inside what it names", from.Value)
	case from.Kind == yaml.AliasNode:
		return c.anchored[from.Alias]
	case from.Kind == yaml.ScalarNode && from.ShortTag() != "!!null":
		n.kind, n.text, n.quoted = scalar, from.Value, from.Style != 0
	case from.Kind == yaml.SequenceNode:
		n.kind = list
	case from.Kind == yaml.MappingNode:
		n.kind = mapping
	}
	n.items = make([]*node, len(from.Content))
	for i, item := range from.Content {
		n.items[i] = c.convert(item, depth+1)
		if n.size += n.items[i].size; n.size > MaxValues {
			return c.refuse(&node{line: int32(item.Line), column: int32(item.Column)}, "with its aliases written out, this has more than %d values", MaxValues)
		} else if n.depth = max(n.depth, n.items[i].depth+1); n.depth > MaxDepth {
			return c.refuse(n, "%s", tooDeep)
		}
	}
	if n.kind == mapping && !c.refused {
		n.items = c.entries(n)
	}
	n.rehash()
	if from.Anchor != "" {
		c.anchored[from], c.anchors = n, true
	}
	return n
}

// entries returns a mapping's own entries, each key once, and then those that "<<" brings.
func (c *converter) entries(n *node) []*node {
	if len(n.items) == 2 && n.items[0].kind == scalar && n.items[0].text != "<<" {
		return n.items
	}
	var merged []*node
	entries, first := n.items[:0], map[string]*node{}
	for key, value := range n.pairs() {
		switch {
		case key.kind != scalar:
			c.fail(key, "a key must be a word, not %v", key)
		case first[key.text] != nil:
			c.fail(key, "%s is given twice; the first is on line %d", key.text, first[key.text].line)
		case key.text != "<<":
			first[key.text], entries = key, append(entries, key, value)
		case value.kind == list:
			merged = append(merged, value.items...)
		default:
			merged = append(merged, value)
		}
	}
	for _, other := range merged {
		if other.kind != mapping {
			c.fail(other, "<< merges a mapping, not %v", other)
		}
		for key, value := range other.pairs() {
			if first[key.text] == nil {
				first[key.text], entries = key, append(entries, key, value)
			}
		}
	}
	return entries
}
