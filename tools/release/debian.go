package main

import (
	"crypto/md5"
	"fmt"
	"strings"
)

const controlFile = `Package: tacit
Version: %s
Architecture: %s
Maintainer: The Tacit authors
Installed-Size: %d
Section: devel
Priority: optional
Description: automatic memory for Claude Code
 Tacit keeps the decisions, fixes and learnings of Claude Code sessions and
 hands them back when they bear on the work. Each user turns it on with
 "tacit install". The server's systemd unit is included but not enabled.
`

// debianPath returns where a member of the archive is installed, or "" if it is not.
func debianPath(name string) string {
	switch name {
	case "tacit":
		return "usr/bin/tacit"
	case "LICENSE":
		return "usr/share/doc/tacit/copyright"
	case "packaging/tacit.service":
		return "usr/lib/systemd/system/tacit.service"
	case "completions/tacit.bash":
		return "usr/share/bash-completion/completions/tacit"
	case "completions/_tacit":
		return "usr/share/zsh/vendor-completions/_tacit"
	case "completions/tacit.fish":
		return "usr/share/fish/vendor_completions.d/tacit.fish"
	case "completions/tacit.ps1":
		return ""
	}
	return "usr/share/doc/tacit/" + name
}

// debian packs an archive's files as a .deb: an ar archive of a format marker, the control files and the data.
func (r release) debian(arch string, files []file) (file, error) {
	var installed []file
	var sums []byte
	kibibytes := 0
	for _, f := range files {
		if path := debianPath(f.name); path != "" {
			installed = append(installed, file{name: "./" + path, data: f.data, executable: f.executable})
			sums = fmt.Appendf(sums, "%x  %s\n", md5.Sum(f.data), path)
			kibibytes += (len(f.data) + 1023) / 1024
		}
	}
	version := strings.Replace(r.version, "-", "~", 1) // so that a pre-release sorts before its release
	control, err := r.tarball([]file{
		{name: "./control", data: fmt.Appendf(nil, controlFile, version, arch, kibibytes)},
		{name: "./md5sums", data: sums},
	})
	if err != nil {
		return file{}, err
	}
	data, err := r.tarball(installed)
	if err != nil {
		return file{}, err
	}
	deb := []byte("!<arch>\n")
	for _, member := range []file{{name: "debian-binary", data: []byte("2.0\n")}, {name: "control.tar.gz", data: control}, {name: "data.tar.gz", data: data}} {
		deb = fmt.Appendf(deb, "%-16s%-12d%-6d%-6d%-8s%-10d`\n%s", member.name, r.date.Unix(), 0, 0, "100644", len(member.data), member.data)
		if len(member.data)%2 == 1 {
			deb = append(deb, '\n')
		}
	}
	return file{name: fmt.Sprintf("tacit_%s_%s.deb", version, arch), data: deb}, nil
}
