package sqlite

import "golang.org/x/sys/unix"

// NetworkFileSystem returns the type of the file system that holds a folder, if it is reached over a network, and else "".
func NetworkFileSystem(dir string) string {
	var stat unix.Statfs_t
	if unix.Statfs(dir, &stat) != nil || stat.Flags&unix.MNT_LOCAL != 0 {
		return ""
	}
	return unix.ByteSliceToString(stat.Fstypename[:])
}
