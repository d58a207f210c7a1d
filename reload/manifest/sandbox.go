//go:build moltsandbox

package manifest

import _ "github.com/molt-engine/molt/reload/patch" // whose init must precede the game's
