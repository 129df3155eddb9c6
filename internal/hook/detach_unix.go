//go:build unix

package hook

import "syscall"

// detached gives a process a session of its own, which no signal to the client's terminal or process group reaches.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
