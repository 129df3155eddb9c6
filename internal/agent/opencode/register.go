package opencode

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/tacit/tacit/internal/agent"
	"github.com/tacit/tacit/internal/agent/jsonl"
)

//go:embed plugin.js
var pluginSource string

// The plugin is known by its opening, and names its binary in one line.
const (
	pluginOpening = "// Tacit's plugin for OpenCode."
	binaryLine    = "\nconst installed = "
)

// An Installer puts Tacit's plugin where OpenCode loads it. The plugin adds the MCP server, so no file of the user's is edited.
type Installer struct {
	Home       string
	ProjectDir string
}

var _ agent.Installer = Installer{}

// Name implements [agent.Installer].
func (Installer) Name() string { return name }

// Title implements [agent.Installer].
func (Installer) Title() string { return title }

// Detect implements [agent.Installer]. The client makes its data folder when it first runs.
func (in Installer) Detect() bool {
	_, noData := os.Stat(DataDir(in.Home))
	_, noClient := exec.LookPath(name)
	return noData == nil || noClient == nil
}

// SessionEnv implements [agent.Installer]. The settings have no variables.
func (Installer) SessionEnv() map[string]string { return nil }

func scopes() []agent.Scope { return []agent.Scope{agent.ScopeUser, agent.ScopeProject} }

// A pluginFile is what is in the plugin's place in one scope.
type pluginFile struct {
	path    string
	content []byte // nil if there is no file
}

func (in Installer) readPlugin(scope agent.Scope) (pluginFile, error) {
	dir := ConfigDir(in.Home)
	if scope == agent.ScopeProject {
		dir = filepath.Join(in.ProjectDir, ".opencode")
	}
	path := filepath.Join(dir, "plugins", "tacit.js")
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return pluginFile{path, content}, err
}

// plain undoes what a checkout or an editor may do to a file.
func plain(source string) string {
	return strings.ReplaceAll(strings.TrimPrefix(source, "\uFEFF"), "\r\n", "\n")
}

func (f pluginFile) isTacits() bool {
	return strings.HasPrefix(plain(string(f.content)), pluginOpening)
}

// installed returns the binary that the plugin tries first: a path from the home, an absolute one, or none.
func (f pluginFile) installed() string {
	_, line, _ := bytes.Cut(f.content, []byte(binaryLine))
	line, _, _ = bytes.Cut(line, []byte("\n"))
	return jsonl.Shaped[string](line)
}

func (f pluginFile) is(source string) bool { return plain(string(f.content)) == source }

func renderPlugin(installed string) string {
	literal, _ := json.Marshal(installed, jsonl.Lenient()) // a string cannot fail to encode
	return strings.Replace(plain(pluginSource), binaryLine+`""`, binaryLine+string(literal), 1)
}

// Register implements [agent.Installer].
func (in Installer) Register(_ context.Context, scope agent.Scope, binary agent.Binary) (agent.Plan, error) {
	if !slices.Contains(scopes(), scope) {
		return agent.Plan{}, fmt.Errorf("%w: %s has no %s settings; use --scope user or --scope project", agent.ErrNoScope, title, scope)
	}
	file, err := in.readPlugin(scope)
	if err != nil {
		return agent.Plan{}, err
	}
	if len(file.content) > 0 && !file.isTacits() {
		return agent.Plan{}, fmt.Errorf("%s is another plugin; give it another name", file.path)
	}
	plan := agent.Plan{Advice: []string{
		title + " fetches a package from npm when it first finds a plugin. With no network, start it with npm_config_offline=true, or it waits for a minute.",
	}}
	installed := binary.Path
	below, err := filepath.Rel(in.Home, binary.Path)
	switch {
	case scope == agent.ScopeProject:
		installed = ""
		plan.Advice = append(plan.Advice, "Commit "+file.path+" to share this set-up. It does nothing for those who have not installed Tacit.")
	case err == nil && filepath.IsLocal(below): // dotfiles travel to other homes
		installed = filepath.ToSlash(below)
	}
	if source := renderPlugin(installed); !file.is(source) {
		plan.Edits = []agent.Edit{{Path: file.path, What: "plugin", Before: file.content, After: []byte(source)}}
	}
	return plan, nil
}

// Unregister implements [agent.Installer].
func (in Installer) Unregister(scope agent.Scope) (agent.Plan, error) {
	if !slices.Contains(scopes(), scope) {
		return agent.Plan{}, nil
	}
	file, err := in.readPlugin(scope)
	if !file.isTacits() {
		return agent.Plan{}, err
	}
	return agent.Plan{Edits: []agent.Edit{{Path: file.path, What: "plugin", Before: file.content}}}, nil
}

// Registrations implements [agent.Installer].
func (in Installer) Registrations() (registrations []agent.Registration, firstErr error) {
	for _, scope := range scopes() {
		file, err := in.readPlugin(scope)
		firstErr = cmp.Or(firstErr, err)
		if !file.isTacits() {
			continue
		}
		program := agent.FindShared()
		if installed := file.installed(); installed != "" {
			program = agent.Resolve(in.Home, filepath.FromSlash(installed))
		}
		registrations = append(registrations, agent.Registration{Scope: scope, Where: file.path, Programs: []string{program}})
	}
	return registrations, firstErr
}

// Check implements [agent.Installer].
func (in Installer) Check(context.Context) (findings []agent.Finding) {
	registered := false
	for _, scope := range scopes() {
		file, _ := in.readPlugin(scope) // Registrations says why
		registered = registered || file.isTacits()
		if file.isTacits() && !file.is(renderPlugin(file.installed())) {
			findings = append(findings, agent.Finding{Message: file.path + " is not the plugin of this version of Tacit", Reregister: scope})
		}
	}
	if pure := os.Getenv("OPENCODE_PURE"); registered && (pure == "1" || pure == "true") {
		findings = append(findings, agent.Finding{Fault: true, Message: "OPENCODE_PURE is set", Remedy: "Unset it: " + title + " loads no plugin while it is set."})
	}
	return findings
}
