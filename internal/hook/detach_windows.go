package hook

import (
	"syscall"

	"golang.org/x/sys/windows"
)

// detached gives a process no console, so that no window opens, and neither Ctrl+C nor closing the client's window ends it.
func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP}
}
