package gemini

import (
	"encoding/binary"
	"strings"

	"golang.org/x/sys/unix"
)

// inspect can only tell whether a process has a terminal, not whether its input is a pipe all the same.
func inspect(pid int) (p process, known bool) {
	const countBytes, noDevice = 4, -1
	info, infoErr := unix.SysctlKinfoProc("kern.proc.pid", pid)
	raw, argsErr := unix.SysctlRaw("kern.procargs2", pid)
	if infoErr != nil || argsErr != nil || len(raw) < countBytes {
		return p, false
	}
	// After the number of arguments come the program's path, padding, the arguments and the environment.
	_, rest, _ := strings.Cut(string(raw[countBytes:]), "\x00")
	args := strings.Split(strings.TrimLeft(rest, "\x00"), "\x00")
	args = args[:min(len(args), int(binary.NativeEndian.Uint32(raw)))]
	return process{parent: int(info.Eproc.Ppid), args: args, onTerminal: info.Eproc.Tdev != noDevice}, true
}
