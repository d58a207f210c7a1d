package save

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/molt-engine/molt/internal/files"
	"github.com/molt-engine/molt/scene"
)

// The prefix keeps a slot called "con" or "nul" from being a device on Windows.
const prefix, suffix = "slot-", ".moltsave"

const longestName = len(prefix) + 3*60 + len(suffix)

// fileOf turns any text, such as a player's name, into the name of a file. Letter case does not count, since on some systems it cannot.
func fileOf(slot string) string {
	var name strings.Builder
	for _, b := range []byte(strings.ToLower(slot)) {
		if 'a' <= b && b <= 'z' || '0' <= b && b <= '9' || b == '-' || b == '_' {
			name.WriteByte(b)
		} else {
			fmt.Fprintf(&name, "%%%02x", b)
		}
	}
	return prefix + name.String() + suffix
}

func slotOf(file string) (string, bool) {
	slot, err := url.PathUnescape(strings.TrimSuffix(strings.TrimPrefix(file, prefix), suffix))
	return slot, err == nil && fileOf(slot) == file
}

func folder(s *scene.Scene) string { return files.SaveFolder(s.Runner().Options().Saves) }
