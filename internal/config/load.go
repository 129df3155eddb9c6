package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/tacit/tacit/internal/jsonfile"
)

// Load returns the effective settings in the repository whose top is repoRoot, which may be empty.
func Load(paths Paths, repoRoot string) (Config, []Problem) {
	l := loader{config: Default(), home: paths.Home}
	l.read(paths.LegacyConfig, legacyLayer)
	l.read(paths.ConfigFile, userLayer)
	if repoRoot != "" {
		l.read(filepath.Join(repoRoot, RepoFile), repoLayer)
	}
	pauses, err := readPauses(paths)
	if err != nil {
		l.problems = append(l.problems, unreadable(paths.pauseFile(), err))
	}
	l.config.Pauses = pauses
	l.config.Project = strings.TrimSpace(os.Getenv("TACIT_PROJECT"))
	switch strings.ToLower(os.Getenv("TACIT_DISABLE")) {
	case "", "0", "false", "no", "off":
	default:
		l.config.Disabled = true
	}
	if i := slices.IndexFunc(l.problems, func(p Problem) bool { return p.BlocksCapture }); i >= 0 {
		l.config.CaptureBlocked = l.problems[i].String()
	}
	return l.config, l.problems
}

type layer int

const (
	legacyLayer layer = iota
	userLayer
	repoLayer
)

// A loader lays one file after another over the defaults.
type loader struct {
	config   Config
	problems []Problem
	home     string

	file     *jsonfile.File
	layer    layer
	settings []setting
}

func (l *loader) read(path string, layer layer) {
	file, err := jsonfile.Read(path)
	if err != nil {
		l.problems = append(l.problems, unreadable(path, err))
		return
	}
	if file.Original == nil {
		return
	}
	l.file, l.layer, l.settings = file, layer, l.config.settings()
	if layer == legacyLayer {
		service := &l.config.MemoryService
		l.settings = append(slices.DeleteFunc(l.settings, func(s setting) bool { return !strings.HasPrefix(s.key, "autoCapture.") }),
			field("memoryService.http.endpoint", &service.Endpoint, "text", "", nil),
			field("memoryService.http.apiKey", &service.APIKey, "text", "", nil))
	}
	l.block("", file.Get())
}

// unreadable reports a whole file. Nobody can tell what it excluded, so capture stops.
func unreadable(path string, err error) Problem {
	problem := Problem{File: path, Message: err.Error(), BlocksCapture: true}
	if syntax, ok := errors.AsType[*jsonfile.SyntaxError](err); ok {
		problem.Line, problem.Message = syntax.Line, syntax.Reason()
	} else if failed, ok := errors.AsType[*fs.PathError](err); ok {
		problem.Message = "cannot be read: " + failed.Err.Error()
	}
	return problem
}

// block reads the members of an object whose keys start with prefix.
func (l *loader) block(prefix string, v *hujson.Value) {
	object, ok := v.Value.(*hujson.Object)
	if !ok {
		l.report(v, l.guardsPrivacy(prefix), "%s must be an object", strings.TrimSuffix(prefix, "."))
		return
	}
	for i := range object.Members {
		key, value := prefix+jsonfile.Name(&object.Members[i]), &object.Members[i].Value
		s, known := find(l.settings, key)
		switch {
		case value.Value.Kind() == 'n' || key == "$schema":
		case known:
			l.apply(s, value)
		case prefix == remotesPrefix:
			l.remote(key, value)
		case key+"." == remotesPrefix && l.layer == repoLayer:
			l.report(value, false, "a repository cannot name a remote; use `tacit remote add`")
		case key+"." == remotesPrefix && l.layer == userLayer,
			slices.ContainsFunc(l.settings, func(s setting) bool { return strings.HasPrefix(s.key, key+".") }):
			l.block(key+".", value)
		default:
			l.unknown(key, value)
		}
	}
}

func (l *loader) apply(s setting, v *hujson.Value) {
	raw, earlier := jsonfile.Standard(v), l.config
	err := s.decode(raw)
	if err == nil && s.key == excludeKey {
		err = l.addExclusions(earlier.Privacy.Exclude)
	}
	switch {
	case err != nil:
		l.config = earlier
		l.report(v, s.private, "%s %v", s.key, err)
	case l.layer == repoLayer && s.inRepo != anyValue && s.inRepo != string(raw):
		if wanted, _ := find(earlier.settings(), s.key); !sameJSON(wanted.value, s.value) {
			l.report(v, false, "a repository cannot set %s to this; it is ignored", s.key)
		}
		l.config = earlier
	default:
		l.config.setOrigin(s.key, l.origin(v))
	}
}

const remotesPrefix = "remotes."

func (l *loader) remote(key string, v *hujson.Value) {
	remote, err := decodeRemote(jsonfile.Standard(v))
	if err := cmp.Or(err, CheckRemoteName(strings.TrimPrefix(key, remotesPrefix))); err != nil {
		l.report(v, false, "%s: %v", key, err)
		return
	}
	if l.config.Remotes == nil {
		l.config.Remotes = map[string]Remote{}
	}
	l.config.Remotes[strings.TrimPrefix(key, remotesPrefix)] = remote
	l.config.setOrigin(key, l.origin(v))
}

// unknown names a key that is not ours. The legacy file is full of those, so there only a near miss counts.
func (l *loader) unknown(key string, v *hujson.Value) {
	meant := suggest(l.settings, key)
	switch {
	case l.layer == legacyLayer && (!strings.HasPrefix(meant, "autoCapture") || jsonfile.Distance(key, meant) > jsonfile.MaxTypos):
	case meant != "":
		l.report(v, l.guardsPrivacy(meant) || strings.HasPrefix(key, "privacy."), "unknown setting %q; did you mean %q?", key, meant)
	default:
		l.report(v, strings.HasPrefix(key, "privacy."), "unknown setting %q; `tacit config` lists them", key)
	}
}

// guardsPrivacy reports whether a setting or block may keep something out of the store.
func (l *loader) guardsPrivacy(prefix string) bool {
	return slices.ContainsFunc(l.settings, func(s setting) bool { return s.private && strings.HasPrefix(s.key, prefix) })
}

func (l *loader) origin(v *hujson.Value) string {
	return fmt.Sprintf("%s:%d", l.file.Path, l.file.Line(v))
}

func (l *loader) report(v *hujson.Value, blocks bool, format string, args ...any) {
	l.problems = append(l.problems, Problem{
		File: l.file.Path, Line: l.file.Line(v), Message: fmt.Sprintf(format, args...), BlocksCapture: blocks,
	})
}
