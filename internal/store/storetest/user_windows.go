package storetest

import "os/exec"

// On Windows pg_ctl drops its privileges by itself.

func handOver(string) error { return nil }

func unprivileged(*exec.Cmd) {}
