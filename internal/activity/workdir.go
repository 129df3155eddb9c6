package activity

import (
	"path"
	"strings"
)

// A workdir is the folder in which a call ran, and the root of its repository. Its paths are slash-separated whatever system
// wrote them, since a transcript can be read on another.
type workdir struct{ root, cwd string }

func newWorkdir(root, cwd string) workdir {
	if cwd == "" {
		cwd = root
	}
	return workdir{root: slashed(root), cwd: slashed(cwd)}
}

func slashed(p string) string {
	if p == "" {
		return ""
	}
	p = strings.TrimPrefix(p, `\\?\`)
	if hasDrive(p) || strings.HasPrefix(p, `\\`) || !strings.Contains(p, "/") {
		p = strings.ReplaceAll(p, `\`, "/")
	}
	return path.Clean(p)
}

func hasDrive(p string) bool {
	return len(p) >= 3 && isLetter(p[0]) && p[1] == ':' && (p[2] == '/' || p[2] == '\\')
}

func isAbsolute(p string) bool {
	return strings.HasPrefix(p, "/") || strings.HasPrefix(p, "~") || hasDrive(p)
}

// enter returns the folder that a change of directory leads to.
func (at workdir) enter(dir string) workdir {
	if hasDrive(at.root) {
		dir = strings.ReplaceAll(dir, `\`, "/")
		if len(dir) > 3 && dir[0] == '/' && dir[2] == '/' { // Git Bash writes C:\x as /c/x
			dir = dir[1:2] + ":" + dir[2:]
		}
	}
	dir = slashed(dir)
	if isAbsolute(dir) {
		return workdir{at.root, dir}
	}
	return workdir{at.root, path.Join(at.cwd, dir)}
}

// resolve returns p relative to the root if it is inside it, and else whole.
func (at workdir) resolve(p string) string {
	if p == "" {
		return ""
	}
	return at.enter(p).dir()
}

// dir returns the working directory as resolve would; the root itself is ".".
func (at workdir) dir() string {
	n := len(at.root)
	if at.cwd == "" {
		return "."
	}
	if n == 0 || len(at.cwd) < n {
		return at.cwd
	}
	inside := at.cwd[:n] == at.root || hasDrive(at.root) && strings.EqualFold(at.cwd[:n], at.root)
	switch {
	case inside && len(at.cwd) == n:
		return "."
	case inside && at.cwd[n] == '/':
		return at.cwd[n+1:]
	}
	return at.cwd
}

// shorten takes the root out of the paths in a line of output.
func (at workdir) shorten(line string) string {
	if len(at.root) < 2 {
		return line
	}
	if hasDrive(at.root) {
		line = strings.ReplaceAll(line, strings.ReplaceAll(at.root, "/", `\`)+`\`, "")
	}
	line = strings.ReplaceAll(line, "file://"+at.root+"/", "")
	var b strings.Builder
	for {
		before, after, found := strings.Cut(line, at.root+"/")
		b.WriteString(before)
		if !found {
			return b.String()
		}
		if before != "" && isWordByte(before[len(before)-1]) { // the middle of a longer path
			b.WriteString(at.root + "/")
		}
		line = after
	}
}

// isTemporary reports whether a slash-separated path lies in a system's folder for scratch files.
func isTemporary(p string) bool {
	return isAbsolute(p) && containsAny(p+"/", "/tmp/|/var/folders/|/Temp/") || containsAny(p, "$TMP|$TEMP|${TMP")
}
