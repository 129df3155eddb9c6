//go:build !windows

package distill

import "os/exec"

func hideWindow(*exec.Cmd) {}
