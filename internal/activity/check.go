package activity

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/memory"
)

// The options of test runners and compilers, by what they do to the extent of a run.
const (
	filterOptions = "-run -k -t --testNamePattern --test-name-pattern --grep -g --filter --tests -Dtest --name --example -R -only-testing"
	limitOptions  = "-skip -m --ignore --deselect --exclude --testPathIgnorePatterns --grep-invert --tag --only --project --package -pl " +
		"--test --bin --select --shard --workspace -F --selectProjects --testPathPattern --testPathPatterns --disable --enable-only --new-from-rev -x"
	limitSwitches = "-short --lib --doc --onlyChanged --changed --no-verify -DskipTests --exit-zero"
	modeOptions   = "-tags --features --target"
	modeSwitches  = "-race --all-features --release --strict --all-targets"
	otherValued   = "-o -count -timeout -parallel -p -cpu -bench -ldflags -gcflags -coverprofile -coverpkg -n -j -c --config --tb --maxfail --timeout " +
		"--reporter --cov-report --format --output-format --max-warnings --outDir --maxWorkers --workers --color -C --prefix --cwd --dir -f -W --durations"
	chatterOptions = "--verbose --quiet --silent --debug --color --no-color --json --no-pager --pretty --format --output --progress"
)

// check describes a step so that a later one can be compared with it.
func (s *step) check(outcome memory.Outcome, docs []heredoc) memory.Check {
	c := memory.Check{
		Runner: oneLine(s.runner, maxName), Activity: s.job.activity(), Outcome: outcome,
		Language: s.language, Task: oneLine(s.task, maxName),
	}
	if dir := s.at.dir(); dir != "." {
		c.Dir = oneLine(dir, maxPath)
	}
	if outcome == fail {
		c.Command = oneLine(s.text, maxName)
	}
	s.describeSetup(&c)
	switch s.job {
	case compiles:
		c.Purpose = memory.PurposeCompile
	case typechecks:
		c.Purpose = memory.PurposeTypes
	case lints:
		c.Purpose = memory.PurposeLint
	case tests:
	case migrates:
		return c
	case commits:
		if hasOption(s.args, "--no-verify -n --abort --skip") {
			c.Limits = []string{"unchecked"}
		}
		return c
	default:
		c.Targets, c.Task = s.fingerprint(docs), ""
		return c
	}
	s.describeExtent(&c)
	return c
}

func (s *step) describeSetup(c *memory.Check) {
	for _, part := range s.setup {
		name, _, variable := strings.Cut(part, "=")
		switch {
		case variable && oneOf(name, "GOOS GOARCH"): // another platform is another build
			c.Modes, c.Limits = addItem(c.Modes, part, maxName), addItem(c.Limits, part, maxName)
		case variable && containsAny(name, "COLOR|DEBUG|VERBOSE|LOG|BACKTRACE"):
		case variable:
			c.Setup = addItem(c.Setup, name+"=", maxName)
		default:
			c.Setup = addItem(c.Setup, name, maxName)
		}
	}
	if s.job == tests || s.job == commits || s.job == lints {
		return
	}
	for _, arg := range s.args {
		if name, _, _ := strings.Cut(arg, "="); strings.HasPrefix(name, "--") && !oneOf(name, chatterOptions) && !strings.ContainsAny(name, " \n") {
			c.Setup = addItem(c.Setup, name, maxName)
		}
	}
}

// fingerprint stands for the operands of an arbitrary command, which are compared but need not be kept.
func (s *step) fingerprint(docs []heredoc) []string {
	words := operands(s.args, "")
	if s.job == prepares || len(words) == 0 && len(docs) == 0 || strings.HasPrefix(s.runner, "git ") {
		return nil
	}
	h := sha256.New()
	for _, word := range words {
		_, _ = io.WriteString(h, word+"\x00")
	}
	for _, doc := range docs {
		_, _ = io.WriteString(h, doc.body[:min(len(doc.body), maxScript)])
	}
	return []string{hex.EncodeToString(h.Sum(nil)[:6])}
}

// describeExtent reads which part of a project a test run or a build took in.
func (s *step) describeExtent(c *memory.Check) {
	for args := s.args; len(args) > 0; args = args[1:] {
		if !isOption(args[0]) {
			s.addTarget(c, args[0])
			continue
		}
		name, value, joined := strings.Cut(args[0], "=")
		kind := s.optionKind(name)
		if kind == "" {
			continue
		}
		if !joined && kind != limitSwitches && kind != modeSwitches && len(args) > 1 && !isOption(args[1]) {
			args, value = args[1:], args[1]
		}
		switch option := strings.TrimSpace(name + " " + value); {
		case kind == filterOptions && !strings.Contains(value, "not ") && s.job == tests:
			c.Filter = oneLine(value, maxCommand)
		case kind == modeOptions || kind == modeSwitches:
			c.Modes = addItem(c.Modes, option, maxName)
		case kind != otherValued:
			c.Limits = addItem(c.Limits, option, maxName)
		}
	}
	if len(c.Targets) == 0 && strings.HasPrefix(s.runner, "go ") {
		c.Targets = []string{oneLine(s.at.dir(), maxPath)}
	}
}

// optionKind returns the list that holds an option, as this step's runner means it.
func (s *step) optionKind(name string) string {
	switch {
	case name == "-p" && (s.language == "rust" || s.job == typechecks), name == "--filter" && s.language == "js":
		return limitOptions
	case name == "-x" && s.language != "jvm", name == "--workspace" && s.language == "rust", name == "--test" && s.language == "js":
		return ""
	case name == "-t" && s.job != tests:
		return otherValued
	case (name == "-e" || name == "-n") && s.language == "ruby":
		return filterOptions
	}
	for _, list := range [...]string{filterOptions, limitOptions, limitSwitches, modeOptions, modeSwitches, otherValued} {
		if oneOf(name, list) {
			return list
		}
	}
	return ""
}

func (s *step) addTarget(c *memory.Check, word string) {
	file, name, selected := strings.Cut(word, "::")
	switch {
	case word == "" || oneOf(word, "run check discover analyse analyze related clean - true false") || leadingDigits(word) == len(word):
	case word == s.task:
	case isAssignment(word):
		c.Limits = addItem(c.Limits, word, maxName)
	case s.job == tests && s.language == "rust", s.job == tests && s.language == "js" && !strings.ContainsAny(word, "/."):
		c.Filter = oneLine(word, maxCommand)
	case s.task != "" && !strings.ContainsAny(word, "/."):
		if taskJob(word) == runs {
			c.Limits = addItem(c.Limits, word, maxName)
		}
	default:
		if selected {
			c.Filter = oneLine(strings.TrimPrefix(c.Filter+"|"+name, "|"), maxCommand)
		}
		if base, line, ok := strings.Cut(path.Base(file), ":"); ok && leadingDigits(line) > 0 { // spec/cart_spec.rb:12
			c.Limits, file = addItem(c.Limits, base+":"+line, maxName), strings.TrimSuffix(file, ":"+line)
		}
		if target := s.at.resolve(file); !slices.Contains(c.Targets, target) {
			c.Targets = addItem(c.Targets, target, maxPath)
		}
	}
}
