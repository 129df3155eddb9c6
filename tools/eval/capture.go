package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"
	"unicode"

	"github.com/tacit/tacit/internal/extract"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/tools/internal/dataset"
	"github.com/tacit/tacit/tools/internal/fit"
	"github.com/tacit/tacit/tools/internal/table"
)

// inventedSource is the source of the German turns, which are never mixed with real ones.
const inventedSource = "model-written"

// A judged turn has both its label and a verdict.
type judged struct {
	dataset.Turn
	verdict extract.Verdict
}

// A keepRule is a way of judging: a mode of Tacit's, or a baseline.
type keepRule func(dataset.Turn) extract.Verdict

func shippedMode(model extract.Model, mode memory.Mode) keepRule {
	rules := memory.DefaultCaptureRules()
	rules.Mode = mode
	return func(turn dataset.Turn) extract.Verdict {
		// The sets do not say which turns used tools.
		return model.Judge(memory.Exchange{Prompt: turn.Prompt, Reply: turn.Reply, UsedTools: true}, rules)
	}
}

// orNoted also counts a turn as kept if only notes of it are.
func (rule keepRule) orNoted(turn dataset.Turn) extract.Verdict {
	v := rule(turn)
	if !v.Keep && len(v.Notes) > 0 {
		v.Keep, v.Importance = true, v.Notes[0].Importance
	}
	return v
}

func (rule keepRule) apply(turns []dataset.Turn) []judged {
	all := make([]judged, len(turns))
	for i, turn := range turns {
		all[i] = judged{turn, rule(turn)}
	}
	return all
}

func evalCapture(dir string, out io.Writer) error {
	dev, err := dataset.Read[dataset.Turn](dir, dataset.DevTurns)
	if err != nil {
		return err
	}
	var natural, german []dataset.Turn
	for _, turn := range dev {
		if strings.HasPrefix(turn.Source, inventedSource) {
			german = append(german, turn)
		} else {
			natural = append(natural, turn)
		}
	}
	auto := shippedMode(extract.Shipped(), memory.ModeAuto)
	keeping := table.New("Worth keeping", "Precision", "Recall", "F1", "Top quarter", "German F1")
	for _, row := range []struct {
		name string
		rule keepRule
	}{
		{"baseline: keep everything", keepEverything},
		{"baseline: 220 characters or more", keepLong},
		{"baseline: the manual's patterns", manualPatterns()},
		{"baseline: the manual's markers", manualMarkers()},
		{"Tacit, patterns", shippedMode(extract.Shipped(), memory.ModePatterns)},
		{"Tacit, markers", shippedMode(extract.Shipped(), memory.ModeMarkers)},
		{"Tacit, auto", auto},
		{"Tacit, auto, or any note of it", auto.orNoted},
	} {
		all := row.rule.apply(natural)
		k := keepTally(all)
		keeping.Add(row.name, k.precision(), k.recall(), fmt.Sprintf("%.3f", k.f1()), topQuarter(all), keepTally(row.rule.apply(german)).f1())
	}
	keeping.Add("target", "", 0.80, 0.77, 0.88, 0.80)
	fmt.Fprintf(out, "%d real turns and %d invented German ones.\n\n", len(natural), len(german))
	keeping.Print(out)
	printTypes(out, "Type", auto.apply(natural), manualPatterns().apply(natural))

	training, err := dataset.Read[dataset.Turn](dir, dataset.TrainingTurns)
	if errors.Is(err, fs.ErrNotExist) {
		fmt.Fprintf(out, "Gists are not scored: there is no %s.\n\n", dataset.TrainingTurns)
		return nil
	} else if err != nil {
		return err
	}
	validated := crossValidate(training)
	printCrossValidation(out, validated)
	printTypes(out, "Type, cross-validated", validated, manualPatterns().apply(training))
	return nil
}

// A tally counts agreement on one label.
type tally struct{ both, labelled, predicted int }

func (t *tally) count(labelled, predicted bool) {
	if labelled {
		t.labelled++
	}
	if predicted {
		t.predicted++
	}
	if labelled && predicted {
		t.both++
	}
}

func (t tally) precision() float64 { return share(t.both, t.predicted) }
func (t tally) recall() float64    { return share(t.both, t.labelled) }
func (t tally) f1() float64        { return share(2*t.both, t.labelled+t.predicted) }

func keepTally(all []judged) tally {
	var t tally
	for _, j := range all {
		t.count(j.Keep, j.verdict.Keep)
	}
	return t
}

// topQuarter is the precision of the most important quarter of all turns. Ties share the last places evenly.
func topQuarter(all []judged) float64 {
	places := len(all) / 4
	if places == 0 {
		return 0
	}
	all = slices.SortedFunc(slices.Values(all), func(a, b judged) int { return cmp.Compare(b.verdict.Importance, a.verdict.Importance) })
	cut := all[places-1].verdict.Importance
	var above, tied tally
	for _, j := range all {
		above.count(j.Keep, j.verdict.Importance > cut)
		tied.count(j.Keep, j.verdict.Importance == cut)
	}
	return (float64(above.both) + float64(places-above.predicted)*tied.precision()) / float64(places)
}

// printTypes scores the pattern given to the turns that are labelled worth keeping. A dropped one is a miss.
func printTypes(out io.Writer, title string, auto, baseline []judged) {
	t := table.New(title, "Labelled", "Precision", "Recall", "Priority rule: precision", "Priority rule: recall")
	for _, pattern := range memory.Patterns() {
		a, b := typeTally(auto, pattern), typeTally(baseline, pattern)
		t.Add(pattern, a.labelled, a.precision(), a.recall(), b.precision(), b.recall())
	}
	t.Print(out)
}

func typeTally(all []judged, pattern memory.Trigger) tally {
	var t tally
	for _, j := range all {
		if j.Keep {
			t.count(j.Type == string(pattern), j.verdict.Trigger == pattern)
		}
	}
	return t
}

// crossValidate judges each training turn with a model fitted on the other sessions.
func crossValidate(turns []dataset.Turn) []judged {
	var all []judged
	for fold := range fit.Folds {
		seen, unseen := splitByFold(turns, fold)
		all = append(all, shippedMode(fit.Model(seen), memory.ModeAuto).apply(unseen)...)
	}
	return all
}

func splitByFold(turns []dataset.Turn, fold int) (seen, unseen []dataset.Turn) {
	for _, turn := range turns {
		if fit.Fold(turn) == fold {
			unseen = append(unseen, turn)
		} else {
			seen = append(seen, turn)
		}
	}
	return seen, unseen
}

func printCrossValidation(out io.Writer, all []judged) {
	var labelled, first, longest, distilled int
	for _, j := range all {
		if len(j.KeyLines) == 0 {
			continue
		}
		labelled++
		lines := strings.Split(j.Reply, "\n")
		if slices.Contains(j.KeyLines, 0) {
			first++
		}
		if slices.Contains(j.KeyLines, slices.Index(lines, slices.MaxFunc(lines, func(a, b string) int { return len(a) - len(b) }))) {
			longest++
		}
		if slices.Contains(j.KeyLines, sourceLine(j.verdict.Gist, lines)) {
			distilled++
		}
	}
	k := keepTally(all)
	t := table.New(fmt.Sprintf("Training set, cross-validated by session (%d turns)", len(all)), "Result", "Target")
	t.Add("baseline: the first line is a key line", share(first, labelled))
	t.Add("baseline: the longest line is a key line", share(longest, labelled))
	t.Add("Tacit: the gist starts from a key line", fmt.Sprintf("%.3f", share(distilled, labelled)), 0.85)
	t.Add("Tacit: worth keeping, precision", k.precision())
	t.Add("Tacit: worth keeping, recall", k.recall())
	t.Add("Tacit: worth keeping, F1", k.f1())
	t.Add("Tacit: precision of the top quarter", topQuarter(all))
	t.Print(out)
}

// sourceLine finds the line that holds most of a gist's opening, by its letters and digits alone, or -1.
func sourceLine(gist string, lines []string) int {
	letters := func(text string) string {
		return strings.Map(func(r rune) rune {
			if unicode.IsLetter(r) || unicode.IsDigit(r) {
				return unicode.ToLower(r)
			}
			return -1
		}, text)
	}
	const shortest = 10
	opening, source, matched := letters(gist), -1, shortest-1
	for i, line := range lines {
		line = letters(line)
		for matched < len(opening) && strings.Contains(line, opening[:matched+1]) {
			source, matched = i, matched+1
		}
	}
	return source
}
