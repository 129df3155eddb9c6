package project

import (
	"net/url"
	"os"
	"runtime"
	"strings"
)

// configValue returns the first value of key in a section of an INI file, as it is written there.
func configValue(file, section, key string) string {
	data, err := os.ReadFile(file)
	if err != nil {
		return ""
	}
	inSection := false
	for line := range strings.Lines(string(data)) {
		line = strings.TrimSpace(line)
		if header, ok := strings.CutPrefix(line, "["); ok {
			header, line, _ = strings.Cut(header, "]")
			inSection = strings.EqualFold(header, section)
		}
		if name, value, ok := strings.Cut(line, "="); ok && inSection && strings.EqualFold(strings.TrimSpace(name), key) {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

// unquote undoes git's quotes and backslashes, and drops a trailing comment.
func unquote(value string) string {
	var text []byte
	quoted := false
	for i := 0; i < len(value); i++ {
		switch c := value[i]; {
		case c == '"':
			quoted = !quoted
		case c == '\\' && i+1 < len(value):
			i++
			text = append(text, value[i])
		case !quoted && (c == '#' || c == ';'):
			i = len(value)
		default:
			text = append(text, c)
		}
	}
	return strings.TrimSpace(string(text))
}

// hostAndPath reduces the ways of writing one remote to host/path, without credentials, port or ".git".
// It returns "" for a remote on this machine's disk.
func hostAndPath(address string) string {
	var host, path string
	if scheme, rest, ok := strings.Cut(address, "://"); ok {
		if scheme == "file" {
			return ""
		}
		rest, _, _ = strings.Cut(afterUser(rest), "?")
		host, path, _ = strings.Cut(rest, "/")
		host = (&url.URL{Host: host}).Hostname()
	} else { // user@host:path
		user, _, ok := strings.Cut(address, ":")
		if !ok || len(user) < 2 || strings.ContainsAny(user, `/\`) { // a path, perhaps with a drive
			return ""
		}
		host, path, _ = strings.Cut(afterUser(address), ":")
	}
	return strings.ToLower(host + "/" + strings.TrimSuffix(strings.Trim(path, "/"), ".git"))
}

// afterUser cuts at the last "@", since a pasted password may hold any character unescaped.
func afterUser(address string) string { return address[strings.LastIndexByte(address, '@')+1:] }

// localPath returns the folder that a remote on this machine's disk names.
func localPath(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "file" {
		return address
	}
	if runtime.GOOS == "windows" {
		return parsed.Host + strings.TrimPrefix(parsed.Path, "/")
	}
	return parsed.Path
}
