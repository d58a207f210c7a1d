// Package files is how a game's files are named and how their edits are noticed, for scenes and assets alike.
package files

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/molt-engine/molt/internal/fault"
)

// Clean returns a path as an fs.FS needs it.
func Clean(name string) (string, error) {
	clean := path.Clean(strings.ReplaceAll(name, `\`, "/"))
	if !fs.ValidPath(clean) || strings.Contains(clean, ":") {
		return "", fmt.Errorf("%s is outside the game's folder; paths are relative to that, and stay within it", name)
	}
	return clean, nil
}

// All returns a game's files, but for hidden ones and those in testdata and other modules.
func All(files fs.FS) (names []string) {
	_ = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".": // what cannot be read is of no use
		case entry.IsDir():
			if _, notModule := fs.Stat(files, name+"/go.mod"); notModule == nil || entry.Name()[0] == '.' || entry.Name() == "testdata" || entry.Name() == "node_modules" {
				return fs.SkipDir
			}
		case entry.Name()[0] != '.':
			names = append(names, name)
		}
		return nil
	})
	return names
}

// Stamp tells one version of a file from another without reading it.
type Stamp struct {
	Size, Modified int64
	settled        bool // it was taken so long after the last write that another would show in the time
}

// Vouches reports whether a file that now has a stamp is sure to be as it was at the earlier one.
func (earlier Stamp) Vouches(now Stamp) bool { return earlier.settled && earlier == now }

// Stat returns a file's stamp. It refuses one of more than limit bytes.
func Stat(files fs.FS, name string, limit int64) (Stamp, error) {
	info, err := fs.Stat(files, name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return Stamp{}, missing(files, name)
	case err != nil:
		return Stamp{}, err
	case info.IsDir():
		return Stamp{}, fmt.Errorf("%s is a folder, not a file", name)
	case info.Size() > limit:
		return Stamp{}, fmt.Errorf("%s is larger than %d MB", name, limit>>20)
	}
	return StampOf(info), nil
}

// StampOf returns the stamp of a file that has just been looked at.
func StampOf(info fs.FileInfo) Stamp {
	const coarsestClock = 2 * time.Second // of FAT
	at := info.ModTime()
	return Stamp{info.Size(), at.UnixNano(), !at.IsZero() && time.Since(at) > coarsestClock}
}

func missing(files fs.FS, name string) error {
	all := All(files)
	for _, same := range []func(string) string{path.Clean, path.Base} {
		if i := slices.IndexFunc(all, func(other string) bool { return strings.EqualFold(same(other), same(name)) }); i >= 0 {
			return fmt.Errorf("there is no file %s; did you mean %s?", name, all[i])
		}
	}
	return fmt.Errorf("there is no file %s%s", name, fault.Suggest(name, slices.Values(all)))
}

// CheckCase refuses a path that opens only because the system ignores letter case, which a shipped game does not.
func CheckCase(files fs.FS, name string) error {
	other := strings.ToUpper(name)
	if other == name {
		other = strings.ToLower(name)
	}
	if _, err := fs.Stat(files, other); err != nil {
		return nil
	}
	for at := name; at != "."; at = path.Dir(at) {
		entries, _ := fs.ReadDir(files, path.Dir(at))
		exact := slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == path.Base(at) })
		if i := slices.IndexFunc(entries, func(e fs.DirEntry) bool { return strings.EqualFold(e.Name(), path.Base(at)) }); i >= 0 && !exact {
			return fmt.Errorf("%s has other letter case than %s, which would fail in a shipped game", name, path.Join(path.Dir(at), entries[i].Name()))
		}
	}
	return nil
}
