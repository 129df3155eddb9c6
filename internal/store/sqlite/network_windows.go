package sqlite

import (
	"path/filepath"

	"golang.org/x/sys/windows"
)

// NetworkFileSystem returns the type of the file system that holds a folder, if it is reached over a network, and else "".
func NetworkFileSystem(dir string) string {
	root, err := windows.UTF16PtrFromString(filepath.VolumeName(dir) + `\`)
	if err != nil || windows.GetDriveType(root) != windows.DRIVE_REMOTE {
		return ""
	}
	return "a network drive"
}
