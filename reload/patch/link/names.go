package link

import "strings"

func isType(name string) bool {
	return strings.HasPrefix(name, "type:") && !strings.HasPrefix(name, "type:.")
}

func isItab(name string) bool { return strings.HasPrefix(name, "go:itab.") }

// packageOf returns the import path in a symbol's name.
func packageOf(name string) string {
	name, _, _ = strings.Cut(strings.TrimLeft(strings.TrimPrefix(name, "type:"), "*"), "[")
	last := strings.LastIndex(name, "/") + 1
	base, _, _ := strings.Cut(name[last:], ".")
	return name[:last] + strings.ReplaceAll(base, "%2e", ".")
}

// mentions reports whether a symbol's name has, anywhere in it, a name of the package with a prefix such as "main.".
func mentions(name, prefix string) bool {
	for from := 0; ; {
		i := strings.Index(name[from:], prefix)
		if i < 0 {
			return false
		}
		before := name[:from+i]
		if from += i + 1; before == "" || strings.ContainsAny(before[len(before)-1:], ":*[]( ,") {
			return true
		}
		for _, kind := range []string{"go:itab.", "noalg.", "type:.eq.", "type:.hash.", "func.", "gcmask."} {
			if strings.HasSuffix(before, kind) {
				return true
			}
		}
	}
}

// short returns a symbol's name for a report.
func short(name string) string {
	name, _, _ = strings.Cut(strings.TrimPrefix(name, "type:"), "[go.shape")
	name, _, _ = strings.Cut(name, "·")
	return strings.TrimPrefix(name[strings.LastIndex(name, "/")+1:], "main.")
}
