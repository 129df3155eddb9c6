//go:build unix

// Peak runs a command and prints its peak resident memory on stderr, in bytes. Linux
// starts a child's peak at its parent's, so the parent has to be as small as this one.
package main

import (
	"os"
	"runtime"
	"strconv"
	"syscall"
)

func main() {
	process, err := os.StartProcess(os.Args[1], os.Args[1:], &os.ProcAttr{Files: []*os.File{os.Stdin, os.Stdout, os.Stdout}})
	if err != nil {
		panic(err)
	}
	state, err := process.Wait()
	if err != nil {
		panic(err)
	}
	peak := int64(state.SysUsage().(*syscall.Rusage).Maxrss) //nolint:forcetypeassert,unconvert // as on every Unix; not 64 bits on all
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	_, _ = os.Stderr.WriteString(strconv.FormatInt(peak, 10))
	os.Exit(state.ExitCode())
}
