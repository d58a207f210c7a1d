package scenefile

import (
	"image/color"
	"strings"
	"testing"
	"testing/fstest"
)

type (
	name     string
	tags     []string
	disabled struct{}
	Lamp     struct {
		Watts int
		Note  string
		At    struct{ X, Y float64 }
		Tint  color.NRGBA
		Hours []int
	}
)

func TestRewriteChangesOneValue(t *testing.T) {
	const block, tail = "objects:\n  - name: A # first\n    components:\n      Lamp:\n", "\n  - {name: B}\n"
	for _, c := range []struct{ text, path, value, want string }{
		{block + "        watts:   40  # bright" + tail, "watts", "60", "        watts:   60  # bright"},
		{block + "        watts: 40 # bright" + tail, "at.y", "2.5", "        watts: 40 # bright\n        at: {\"y\": 2.5}"},
		{block + "        at: [1, 2] # é" + tail, "at.y", "7", "        at: [1, 7] # é"},
		{block + "        {note: 'é''}', WATTS: 1}" + tail, "watts", "2", "        {note: 'é''}', WATTS: 2}"},
		{block + "        {note: \"}\" }" + tail, "tint", "red", "        {note: \"}\", tint: \"#ff0000\" }"},
		{block + "        note: |\n          a\n\n          b\n        watts: 1" + tail, "note", "x: #y\n", "        note: \"x: #y\\n\"\n        watts: 1"},
		{block + "        hours:\n          - 1\n          - 2" + tail, "hours.1", "5", "        hours: [1, 5]"},
		{block + "        note:" + tail, "note", "null", "        note: \"null\""},
	} {
		for _, habit := range []func(string) string{strings.Clone, func(s string) string { return "\uFEFF" + strings.ReplaceAll(s, "\n", "\r\n") }} {
			want := habit(block + strings.Replace(c.want, `"y"`, "y", 1) + tail)
			if got, err := rewrite(habit(c.text), 0, c.path, c.value); got != want {
				t.Errorf("got %q, %v\nwant %q", got, err, want)
			}
		}
	}
	if got, _ := rewrite(block+tail, 1, "watts", "3"); got != block+"\n  - {name: B, components: {Lamp: {watts: 3}}}\n" {
		t.Errorf("a new component gives %q", got)
	}
	const shared = "objects:\n  - components: {Lamp: &l {watts: 1}}\n  - components: {Lamp: *l}\n"
	for object := range 2 {
		if got, err := rewrite(shared, object, "watts", "2"); err == nil || !strings.Contains(err.Error(), "anchor") {
			t.Errorf("a shared value gives %q, %v", got, err)
		}
	}
}

func rewrite(text string, object int, path, value string) (string, error) {
	const file = "a.scene.yaml"
	lamp := &Kind{Default: new(Lamp)}
	types := NewTypes(&Kind{Default: new(name)}, &Kind{Default: new(tags)}, &Kind{Default: new(disabled)}, []*Kind{lamp}, nil)
	return Editor{Types: types}.Rewrite(&Library{Files: fstest.MapFS{}}, file, []Text{{file, text}}, Rewrite{object, file, lamp, Steps(path), value})
}
