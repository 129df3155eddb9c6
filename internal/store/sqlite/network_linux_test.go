package sqlite

import "testing"

func TestTheDeepestMountDecides(t *testing.T) {
	const mounts = `/dev/sda1 / ext4 rw 0 0
systemd-1 /home autofs rw 0 0
files.example.com:/home /home nfs4 rw,vers=4.2 0 0
/dev/sdb1 /home/dev/local xfs rw 0 0
//files.example.com/share /mnt/team\040share cifs rw 0 0
dev@example.com: /mnt/far fuse.sshfs rw 0 0
`
	for dir, want := range map[string]string{
		"/var/lib/tacit": "", "/home": "nfs4", "/home/dev/.local/share/tacit": "nfs4", "/home/dev/local/tacit": "", "/homework": "",
		"/mnt/team share/tacit": "cifs", "/mnt/far/tacit": "fuse.sshfs",
	} {
		if got := networkMount(mounts, dir); got != want {
			t.Errorf("%s: got %q, want %q", dir, got, want)
		}
	}
}
