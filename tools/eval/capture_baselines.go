package main

import (
	"regexp"
	"unicode/utf8"

	"github.com/tacit/tacit/internal/extract"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/tools/internal/dataset"
)

// The baselines read the reply alone, and share no code with the judge.

func keepIf(keep bool) extract.Verdict {
	if keep {
		return extract.Verdict{Keep: true, Importance: 1}
	}
	return extract.Verdict{}
}

func keepEverything(dataset.Turn) extract.Verdict { return keepIf(true) }

// keepLong ranks by length.
func keepLong(turn dataset.Turn) extract.Verdict {
	size := utf8.RuneCountInString(turn.Reply)
	return extract.Verdict{Keep: size >= 220, Importance: float64(size)}
}

func wholeWord(choices string) *regexp.Regexp { return regexp.MustCompile(`(?i)\b(` + choices + `)\b`) }

// manualPatterns has the words that Smart Auto-Capture's manual gives as examples.
func manualPatterns() keepRule {
	patterns := []struct {
		trigger memory.Trigger
		least   int
		words   *regexp.Regexp
	}{
		{memory.TriggerDecision, 300, wholeWord("decided|chose|will use|settled on|entschieden")},
		{memory.TriggerError, 300, wholeWord("error|fixed|bug|resolved|behoben|gefixt")},
		{memory.TriggerLearning, 300, wholeWord("learned|discovered|realized|turns out|gelernt")},
		{memory.TriggerImplementation, 300, wholeWord("implemented|created|built|configured|implementiert")},
		{memory.TriggerImportant, 300, wholeWord("critical|important|remember|key|wichtig")},
		{memory.TriggerCode, 600, wholeWord("function|class|api|database")},
	}
	return func(turn dataset.Turn) extract.Verdict {
		for _, p := range patterns {
			if utf8.RuneCountInString(turn.Reply) >= p.least && p.words.MatchString(turn.Reply) {
				return extract.Verdict{Keep: true, Importance: 1, Trigger: p.trigger}
			}
		}
		return extract.Verdict{}
	}
}

// manualMarkers has the markers that Zekra's manual lists.
func manualMarkers() keepRule {
	markers := wholeWord("decided|chose|because|instead of|rather than|turns out|the root cause|should use|should not|" +
		"constraint|gotcha|note that|important|prefer|corrected|endpoint|schema|contract|convention")
	return func(turn dataset.Turn) extract.Verdict {
		return keepIf(utf8.RuneCountInString(turn.Reply) >= 40 && markers.MatchString(turn.Reply))
	}
}
