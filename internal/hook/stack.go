package hook

import "runtime"

// reserveStack grows the stack in one step, while it is shallow. SQLite's parser would make it double
// several times, and each time the runtime walks all its frames, paging in their tables from the binary.
//
//go:noinline
func reserveStack(use bool) {
	if use { // never, so that the pages are not touched
		var room [100 << 10]byte
		runtime.KeepAlive(&room)
	}
}
