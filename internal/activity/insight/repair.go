package insight

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/memory"
)

// These bounds keep the search for repairs linear in the session's length.
const (
	maxOpenFailures = 32
	maxChanges      = 200 // the latest changes before a pass; older ones are not its cause
)

// A repair is a failure that a change made go away.
type repair struct {
	subject     string // the error's signature, or else what failed
	failure     *memory.Occurrence
	check       memory.Check
	pass        *memory.Occurrence
	withMessage *memory.Occurrence // a later failure of the same test that shows its message, if this one does not
	primary     *repair            // of the repairs that one pass confirmed, the one that gets the draft

	sightings []*memory.Occurrence // of the failure, from the first
	changes   []*memory.Occurrence // that could have cured it, the latest first

	firstChange, lastChange int // how many changes preceded the failure's first and last sighting
	changesAtPass           int
	lastChangeAt            int // the position of the last change

	edits    int
	files    []string
	commands []string
	rerun    bool // the same check passed when it was invoked another way
	flaky    bool // the failure came back with nothing changed, so the pass was luck
	repeated bool // the failure came back, and was repaired again
}

// A tracker follows a session's failures to their repairs.
type tracker struct {
	occurrences []memory.Occurrence
	changes     []int // positions of the occurrences that changed something
	open        []*repair
	done        []*repair
	latest      map[string]*repair
}

// findRepairs returns, in order, all the repairs and the last one of each failure.
func findRepairs(occurrences []memory.Occurrence, ignored []bool) (all, last []*repair) {
	t := tracker{occurrences: occurrences, latest: map[string]*repair{}}
	for i := range occurrences {
		if ignored[i] {
			continue
		}
		o := &occurrences[i]
		if len(o.Remedies) > 0 || slices.ContainsFunc(o.Files, isUserFile) {
			t.changes = append(t.changes, i)
		}
		t.passed(o, i)
		t.failed(o)
	}
	all = slices.DeleteFunc(t.done, func(r *repair) bool { return r.flaky })
	for _, r := range all {
		r.primary, r.repeated = r, t.latest[r.subject] != r
		if !r.repeated {
			last = append(last, r)
		}
	}
	for rest := last; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].pass == rest[0].pass {
			n++
		}
		choosePrimary(rest[:n])
		rest = rest[n:]
	}
	return all, last
}

// choosePrimary picks one draft for the failures that one pass confirmed as fixed.
// Tests that fail on their own account, and not in the same run, each keep a draft.
func choosePrimary(together []*repair) {
	named := slices.IndexFunc(together, func(r *repair) bool { return len(r.failure.Failing) > 0 })
	test := slices.IndexFunc(together, func(r *repair) bool { return r.check.Activity == memory.ActivityTest })
	for i, r := range together {
		switch {
		case len(r.failure.Failing) > 0:
			r.primary = r
			for _, earlier := range together[:i] {
				if slices.Contains(earlier.failure.Failing, r.failure.Failing[0]) {
					r.primary = earlier.primary
					break
				}
			}
			if r.primary.failure.Diagnostic == "" && r.failure.Diagnostic != "" {
				r.primary.withMessage = cmp.Or(r.primary.withMessage, r.failure)
			}
		case r.check.Activity != memory.ActivityTest:
			r.primary = r
		case named >= 0:
			r.primary = together[named]
		default:
			r.primary = together[test]
		}
	}
}

func (t *tracker) failed(o *memory.Occurrence) {
	i := slices.IndexFunc(o.Checks, func(c memory.Check) bool { return c.Outcome == memory.OutcomeFail })
	if i < 0 || o.Signature == "" && o.Checks[i].Activity != memory.ActivityTest {
		return
	}
	check := o.Checks[i]
	subject := cmp.Or(o.Signature, strings.Join(slices.Concat([]string{check.Runner}, check.Targets, o.Failing), " "))
	if earlier := t.latest[subject]; earlier != nil && earlier.changesAtPass == len(t.changes) && !earlier.rerun {
		earlier.flaky = true
	}
	if j := slices.IndexFunc(t.open, func(r *repair) bool { return r.subject == subject }); j >= 0 {
		t.open[j].lastChange, t.open[j].sightings = len(t.changes), append(t.open[j].sightings, o)
		return
	}
	if len(t.open) == maxOpenFailures {
		t.open = slices.Delete(t.open, 0, 1)
	}
	t.open = append(t.open, &repair{
		subject: subject, failure: o, check: check, sightings: []*memory.Occurrence{o}, firstChange: len(t.changes), lastChange: len(t.changes),
	})
}

func (t *tracker) passed(o *memory.Occurrence, position int) {
	t.open = slices.DeleteFunc(t.open, func(r *repair) bool {
		i := slices.IndexFunc(o.Checks, func(c memory.Check) bool {
			return c.Outcome == memory.OutcomePass && covers(c, r.check, r.failure)
		})
		if i < 0 {
			return false
		}
		r.pass, r.changesAtPass, r.lastChangeAt = o, len(t.changes), position
		if t.explain(r, o.Checks[i]) {
			t.done = append(t.done, r)
			t.latest[r.subject] = r
		}
		return true
	})
}

// explain fills in what made the failure go away, and reports false if nothing did.
func (t *tracker) explain(r *repair, pass memory.Check) bool {
	var files, commands set
	effective := false
	// The latest changes come first, as the likeliest to have mattered.
	for n := len(t.changes) - 1; n >= max(r.firstChange, len(t.changes)-maxChanges); n-- {
		change := &t.occurrences[t.changes[n]]
		touched := slices.DeleteFunc(slices.Clone(change.Files), func(file string) bool { return !couldFix(file, r.failure) })
		remedies := slices.DeleteFunc(slices.Clone(change.Remedies), func(remedy memory.Remedy) bool { return !r.helpedBy(remedy, change) })
		if len(touched) == 0 && len(remedies) == 0 {
			continue
		}
		if len(touched) > 0 || slices.ContainsFunc(remedies, isRewrite) {
			r.edits++
		}
		r.changes = append(r.changes, change)
		files.add(touched...)
		for _, remedy := range slices.Backward(slices.DeleteFunc(remedies, isRewrite)) {
			commands.add(remedy.Command)
		}
		if !effective && n >= r.lastChange {
			r.lastChangeAt, effective = t.changes[n], true
		}
	}
	if !effective {
		r.edits, r.changes = 0, nil
		r.rerun = invokedAnotherWay(pass, r)
		return r.rerun
	}
	slices.Reverse(commands.items) // commands are for running again, in their order
	r.files, r.commands = files.items, commands.items
	return true
}

// isTestFileTypo reports whether a test file that would not load was mended in place, which teaches nothing.
func (r *repair) isTestFileTypo() bool {
	return len(r.failure.Failing) == 0 && len(r.files) == 1 && slices.Contains(r.failure.Mentions, r.files[0]) &&
		strings.HasPrefix(r.failure.Diagnostic, r.files[0]+":") && strings.Contains(path.Base(r.files[0]), "test")
}

func isRewrite(remedy memory.Remedy) bool { return remedy.Effect == memory.EffectSource }

// helpedBy reports whether a command could have cured the failure.
func (r *repair) helpedBy(remedy memory.Remedy, change *memory.Occurrence) bool {
	// What failed is no remedy for itself, and nor is what already ran with it.
	itself := change == r.pass && r.check.Activity != memory.ActivityTest && r.check.Activity != memory.ActivityBuild &&
		strings.Contains(remedy.Command, strings.TrimPrefix(r.check.Runner, "task "))
	if itself || remedy.Command == r.check.Command || !isRewrite(remedy) && slices.Contains(r.failure.Remedies, remedy) {
		return false
	}
	switch remedy.Effect {
	case memory.EffectFormat:
		return r.check.Purpose == memory.PurposeLint || r.check.Activity == memory.ActivityGit
	case memory.EffectFiles:
		words := strings.Fields(remedy.Command)
		return slices.ContainsFunc(words[min(1, len(words)):], func(word string) bool {
			name := path.Base(strings.Trim(word, `"'`))
			return len(name) > 2 && strings.Contains(r.failure.Excerpt, name) || strings.Contains(name, "cache") || slices.Contains([]string{"node_modules", ".next", "dist", "build", "target"}, name)
		})
	default:
		return true
	}
}

// invokedAnotherWay reports whether the pass had a variable, wrapper, option or folder that the failure lacked.
// A test that ran and failed needs a variable: it passing under another wrapper is more likely chance.
func invokedAnotherWay(pass memory.Check, r *repair) bool {
	if r.pass.Command == "" || r.pass.Command == r.failure.Command {
		return false
	}
	if r.check.Activity == memory.ActivityBuild && len(r.failure.Mentions) > 0 {
		return false // an error in the source went away, so somebody else edited it
	}
	ranAndFailed := len(r.failure.Failing) > 0
	if !ranAndFailed && (pass.Runner != r.check.Runner && pass.Task != "" || pass.Dir != r.check.Dir && wrongFolder(r.failure.Diagnostic)) {
		return true
	}
	return slices.ContainsFunc(pass.Setup, func(part string) bool {
		return !slices.Contains(r.check.Setup, part) && (!ranAndFailed || strings.HasSuffix(part, "="))
	})
}

// isUserFile reports whether a file is the user's, and not an agent's notes or scratch.
func isUserFile(file string) bool {
	if !path.IsAbs(file) && !strings.Contains(file, ":/") {
		return true
	}
	// Agents keep their plans and memories as Markdown, in hidden folders outside the repository.
	notes := path.Ext(file) == ".md" && strings.Contains(path.Dir(file), "/.")
	return !notes && !slices.ContainsFunc([]string{"/tmp/", "/var/folders/", "/Temp/"}, func(dir string) bool { return strings.Contains(file, dir) })
}

// couldFix reports whether changing a file could have cured a failure.
func couldFix(file string, failure *memory.Occurrence) bool {
	if isProse(file) {
		return strings.Contains(failure.Excerpt, path.Base(file)) || strings.Contains(file, "testdata/") || strings.Contains(file, "fixtures/")
	}
	return isUserFile(file)
}

func isProse(file string) bool {
	return slices.Contains([]string{".md", ".rst", ".adoc"}, path.Ext(file))
}

// IsCode reports whether changing a file can change what the user's project does.
func IsCode(file string) bool { return isUserFile(file) && !isProse(file) }
