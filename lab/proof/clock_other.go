//go:build !unix

package proof

import "time"

// clock returns the wall time, because Windows counts CPU time in steps longer than most searches.
func clock() time.Duration { return time.Duration(time.Now().UnixNano()) }
