package insight

import (
	"path"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/memory"
)

// covers reports whether a passing check would have failed, had the failure still been there.
func covers(pass, fail memory.Check, failure *memory.Occurrence) bool {
	if fail.Activity == memory.ActivityOther || fail.Activity == memory.ActivityGit {
		return pass.Runner == fail.Runner && slices.Equal(pass.Targets, fail.Targets) && subset(pass.Limits, fail.Limits)
	}
	if !sameJob(pass, fail, failure) || !subset(pass.Limits, fail.Limits) {
		return false
	}
	// A task's own options are unknown, so only its name can show that it covers more.
	if !subset(fail.Modes, pass.Modes) && (pass.Task == "" || pass.Task == fail.Task || !exhaustive(pass.Task)) {
		return false
	}
	if fail.Activity == memory.ActivityTest && !selects(pass.Filter, fail.Filter, failure.Failing) {
		return false
	}
	return reaches(pass, fail, failure)
}

func sameJob(pass, fail memory.Check, failure *memory.Occurrence) bool {
	switch {
	case pass.Language != fail.Language && pass.Language != "" && fail.Language != "":
		return false
	case pass.Runner == fail.Runner:
		return pass.Activity == fail.Activity
	case pass.Runner == "go vet" && fail.Purpose == memory.PurposeCompile:
		return fail.Task == ""
	case pass.Activity == memory.ActivityTest && fail.Purpose == memory.PurposeCompile:
		// These runners compile all that they test.
		return pass.Task == "" && fail.Task == "" && (pass.Language == "go" || pass.Language == "rust" || pass.Language == "dotnet")
	case pass.Activity != fail.Activity:
		return false
	case pass.Purpose != fail.Purpose:
		return pass.Purpose == memory.PurposeCompile && fail.Purpose == memory.PurposeTypes && pass.Language == "rust"
	case pass.Task != "" && fail.Task != "":
		return general(pass.Task) && general(fail.Task) || exhaustive(pass.Task)
	case pass.Task != "":
		return general(pass.Task)
	case fail.Task != "":
		return fail.Purpose != memory.PurposeLint && (general(fail.Task) || len(failure.Suites)+len(failure.Packages) > 0)
	}
	return false
}

// general reports whether a task's name says only what it does, and not to which part.
func general(task string) bool { return !strings.ContainsAny(task, ":-_.") || exhaustive(task) }

func exhaustive(task string) bool {
	i := strings.LastIndexAny(task, ":-_.")
	return i >= 0 && slices.Contains([]string{"all", "ci", "full"}, task[i+1:])
}

// selects reports whether a filter on test names lets every failed test run.
func selects(filter, failedFilter string, failing []string) bool {
	if filter == "" || filter == failedFilter {
		return true
	}
	alternatives := strings.Split(strings.ReplaceAll(filter, " or ", "|"), "|")
	return len(failing) > 0 && all(failing, func(name string) bool {
		return slices.ContainsFunc(alternatives, func(pattern string) bool { return matchesName(pattern, name) })
	})
}

func matchesName(pattern, name string) bool {
	pattern = strings.Trim(pattern, "()^ ")
	if whole, anchored := strings.CutSuffix(pattern, "$"); anchored {
		whole = strings.TrimSuffix(whole, ")")
		return strings.HasSuffix(name, whole) || strings.Contains(name, whole+"/")
	}
	for part := range strings.SplitSeq(strings.ReplaceAll(pattern, ".*", "*"), "*") {
		_, rest, found := strings.Cut(name, part)
		if !found {
			return false
		}
		name = rest
	}
	return true
}

// reaches reports whether the passing check included every file or package that failed.
func reaches(pass, fail memory.Check, failure *memory.Occurrence) bool {
	scope := scopeOf(pass)
	within := func(file string) bool {
		return slices.ContainsFunc(scope, func(target string) bool { return contains(target, file, pass.Language) })
	}
	if all(scopeOf(fail), within) {
		return true
	}
	if pass.Dir != fail.Dir && len(failure.Failing) == 0 && pass.Runner == fail.Runner && len(failure.Mentions) == 0 &&
		slices.Equal(bases(pass), bases(fail)) {
		return wrongFolder(failure.Diagnostic)
	}
	if fail.Activity != memory.ActivityTest {
		return len(failure.Mentions) > 0 && all(failure.Mentions, within)
	}
	return len(failure.Suites)+len(failure.Packages) > 0 && all(failure.Suites, within) && all(failure.Packages, func(importPath string) bool {
		return slices.ContainsFunc(scope, func(target string) bool { return imports(target, importPath) })
	})
}

// wrongFolder reports whether an error says that the command found no project where it ran.
func wrongFolder(diagnostic string) bool {
	return slices.ContainsFunc([]string{"package.json", "go.mod", "main module", "Cargo.toml", "pyproject.toml", "makefile", "Gemfile"},
		func(manifest string) bool { return strings.Contains(diagnostic, manifest) })
}

func bases(c memory.Check) []string {
	names := make([]string, len(c.Targets))
	for i, target := range c.Targets {
		names[i] = path.Base(target)
	}
	return names
}

func scopeOf(c memory.Check) []string {
	if len(c.Targets) > 0 {
		return c.Targets
	}
	return []string{path.Join(c.Dir, "...")}
}

// contains reports whether a target includes a file. As in Go, "dir/..." is all below dir;
// to other runners so is "dir".
func contains(target, file, language string) bool {
	dir, deep := strings.CutSuffix(target, "...")
	dir = path.Clean(dir)
	switch {
	case target == file:
		return true
	case !deep && language == "go":
		return strings.HasSuffix(file, ".go") && path.Dir(file) == dir
	case dir == ".":
		return true
	}
	matched, _ := path.Match(dir, file) // a malformed pattern matches nothing
	return matched || strings.HasPrefix(file+"/", dir+"/")
}

// imports reports whether a folder holds the Go package with this import path.
func imports(target, importPath string) bool {
	if dir, deep := strings.CutSuffix(target, "/..."); deep {
		return strings.Contains("/"+importPath+"/", "/"+dir+"/")
	}
	return strings.HasSuffix("/"+importPath, "/"+target)
}

func subset(items, of []string) bool {
	return all(items, func(item string) bool { return slices.Contains(of, item) })
}

func all(items []string, ok func(string) bool) bool {
	return !slices.ContainsFunc(items, func(item string) bool { return !ok(item) })
}
