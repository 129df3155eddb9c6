package sqlite

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// NetworkFileSystem returns the type of the file system that holds a folder, if it is reached over a network, and else "".
func NetworkFileSystem(dir string) string {
	dir, err := filepath.EvalSymlinks(dir)
	mounts, readErr := os.ReadFile("/proc/self/mounts")
	if err != nil || readErr != nil {
		return ""
	}
	return networkMount(string(mounts), dir)
}

// networkMount reads a table of mounts as fstab(5) describes it. Of those that hold dir, the deepest and latest counts.
func networkMount(mounts, dir string) string {
	unescape := strings.NewReplacer(`\040`, " ", `\011`, "\t", `\012`, "\n", `\134`, `\`)
	deepest, kind := "", ""
	for line := range strings.Lines(mounts) {
		fields := strings.Fields(line)
		if len(fields) < 3 {
			continue
		}
		point := strings.TrimSuffix(unescape.Replace(fields[1]), "/") + "/"
		if strings.HasPrefix(dir+"/", point) && len(point) >= len(deepest) {
			deepest, kind = point, fields[2]
		}
	}
	// 9p, vboxsf and the like reach from a virtual machine to its host, which shares neither locks nor memory with it.
	network := []string{
		"nfs", "nfs4", "cifs", "smb3", "smbfs", "afs", "ceph", "lustre", "gpfs", "beegfs", "gfs2", "ocfs2", "9p", "vboxsf", "drvfs",
		"fuse.sshfs", "fuse.glusterfs", "fuse.ceph-fuse", "fuse.rclone", "fuse.s3fs", "fuse.gcsfuse", "fuse.gvfsd-fuse",
	}
	if slices.Contains(network, kind) {
		return kind
	}
	return ""
}
