//go:build !linux && !darwin && !windows

package sqlite

// NetworkFileSystem cannot tell on this system, and returns "".
func NetworkFileSystem(string) string { return "" }
