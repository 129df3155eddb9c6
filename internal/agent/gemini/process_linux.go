package gemini

import (
	"os"
	"strconv"
	"strings"
)

func inspect(pid int) (p process, known bool) {
	dir := "/proc/" + strconv.Itoa(pid)
	args, argsErr := os.ReadFile(dir + "/cmdline")
	stat, statErr := os.ReadFile(dir + "/stat")
	// After the program's name, in brackets, come its state and its parent.
	fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
	if argsErr != nil || statErr != nil || len(fields) < 2 {
		return p, false
	}
	isTerminal := func(stream string) bool {
		device, _ := os.Readlink(dir + "/fd/" + stream)
		return strings.HasPrefix(device, "/dev/pts/") || strings.HasPrefix(device, "/dev/tty")
	}
	parent, err := strconv.Atoi(fields[1])
	return process{parent: parent, args: strings.Split(string(args), "\x00"), onTerminal: isTerminal("0") && isTerminal("1")}, err == nil
}
