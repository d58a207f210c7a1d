package host

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/molt-engine/molt/internal/fault"
	"github.com/molt-engine/molt/reload/wire"
)

// Operation describes one of those that Do carries out.
type Operation struct {
	Args    string // words in brackets are optional, and N is a number
	Purpose string
}

// Operations lists them by name.
var Operations = map[string]Operation{
	"status":     {"", "the tick, the pace, and how far the game can be rewound"},
	"objects":    {"[SEARCH]", "the tree of objects, or those whose name or a component's contains SEARCH"},
	"get":        {"OBJECT [FIELD]", "one value, or all; OBJECT is a path, an ID such as '#12', @resources or @variables"},
	"set":        {"OBJECT FIELD VALUE", "change a value, such as: Player Transform.x 40"},
	"pick":       {"N N", "the object at a point of the screen"},
	"move":       {"OBJECT N N", "put an object at a point of the screen"},
	"save":       {"[FILE]", "write the values that were set to the objects' files; to FILE, where that is one"},
	"pause":      {"", "stop the ticks"},
	"resume":     {"", "go on"},
	"step":       {"[N]", "pause, and run one tick or N"},
	"speed":      {"N", "run ticks at N times their rate, from 0.01 to 16"},
	"input":      {"CONTROL [down|up|tap]", "press a key or button, such as Space, MouseLeft or PadA, for one tick by default"},
	"pointer":    {"N N", "move the pointer to a point of the screen"},
	"screenshot": {"FILE", "write the game's picture as a PNG"},
	"systems":    {"", "the mean time of each system since this was last asked"},
	"outlines":   {"", "the colliders on the screen"},
	"rewind":     {"N", "pause, at N seconds before the newest state"},
	"loop":       {"start|end|stop|save [FILE]", "mark a stretch, which then repeats; go on from there; or write it for scenetest.Replay"},
	"restart":    {"", "start the scene again"},
	"reload":     {"", "build the game in full, and swap it in"},
	"log":        {"0|1|2", "change what is reported"},
}

// CheckRequest fails for an unknown operation, or arguments that do not fit it.
func CheckRequest(r wire.Request) error {
	op, known := Operations[r.Op]
	if !known {
		return fmt.Errorf("there is no operation %q%s", r.Op, fault.Suggest(r.Op, maps.Keys(Operations)))
	}
	words, misuse := strings.Fields(op.Args), fmt.Errorf("usage: %s %s", r.Op, op.Args)
	if len(r.Args) > len(words) || len(r.Args) < len(words)-strings.Count(op.Args, "[") {
		return misuse
	}
	for i, arg := range r.Args {
		word := strings.Trim(words[i], "[]")
		if n, err := strconv.ParseFloat(arg, 64); word == "N" && (err != nil || !(math.Abs(n) <= 1e9)) ||
			strings.Contains(word, "|") && !slices.Contains(strings.Split(word, "|"), arg) {
			return misuse
		}
	}
	return nil
}
