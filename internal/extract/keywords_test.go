package extract_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/extract"
	"github.com/tacit/tacit/internal/memory"
)

func byPatterns(reply string) extract.Verdict {
	return extract.Judge(memory.Exchange{Reply: reply, UsedTools: true}, inMode(memory.ModePatterns))
}

func byMarkers(reply string) extract.Verdict {
	return extract.Judge(memory.Exchange{Reply: reply}, inMode(memory.ModeMarkers))
}

// upstreamPatterns are Smart Auto-Capture's word lists, in its order of priority.
var upstreamPatterns = []struct {
	trigger memory.Trigger
	kind    memory.Type
	words   string
}{
	{memory.TriggerDecision, memory.TypeDecision, "decided, chose, will use, let's go with, i'll use, we'll use, settled on, going with, picked, selected, opting for, " +
		"entschieden, gewählt, nehmen wir, verwenden wir, machen wir, nutzen wir, ausgewählt"},
	{memory.TriggerError, memory.TypeError, "error, exception, failed, fixed, bug, issue, crash, broken, resolved, solved, debugging, debugged, patched, " +
		"fehler, behoben, gefixt, problem, kaputt, gelöst, repariert, fehlerbehebung"},
	{memory.TriggerLearning, memory.TypeLearning, "learned, discovered, realized, found out, turns out, interestingly, til, understanding now, now i see, aha, insight, " +
		"gelernt, entdeckt, herausgefunden, stellte sich heraus, interessanterweise, jetzt verstehe ich"},
	{memory.TriggerImplementation, memory.TypeLearning, "implemented, created, built, added, refactored, set up, configured, deployed, developed, wrote, coding, programmed, " +
		"implementiert, erstellt, gebaut, hinzugefügt, konfiguriert, eingerichtet, refaktoriert, entwickelt, programmiert"},
	{memory.TriggerImportant, memory.TypeContext, "critical, important, remember, note, key, essential, must, never, always, crucial, vital, significant, " +
		"wichtig, merken, notiz, niemals, immer, kritisch, wesentlich, unbedingt, entscheidend"},
	{memory.TriggerCode, memory.TypeContext, "function, class, component, api, endpoint, database, schema, test, config, module, interface, method, " +
		"funktion, klasse, komponente, datenbank, schnittstelle, konfiguration, modul"},
}

func TestEveryPatternWordGivesItsTypeAndOutranksLaterPatterns(t *testing.T) {
	for i, pattern := range upstreamPatterns {
		var later string
		for _, other := range upstreamPatterns[i+1:] {
			later += other.words + ". "
		}
		for word := range strings.SplitSeq(pattern.words, ", ") {
			for _, text := range []string{word, strings.ToUpper(word), later + word} {
				v := byPatterns(padded(text, 1200))
				if wantTrigger(t, word, v, pattern.trigger); v.Type != pattern.kind {
					t.Errorf("%q gives the type %q, want %s", word, v.Type, pattern.kind)
				}
			}
		}
	}
}

func TestPatternsMatchWordsAndInflectionsNotSubstrings(t *testing.T) {
	for text, want := range map[string]memory.Trigger{
		"until": "", "prefixed": "", "monkey": "", "Zimmer": "", "debugger": "", "classic": "", "error_count": "",
		"no errors": "", "kein Problem": "", "keine Fehler": "", "without any errors": "", "0 failed": "", "error-free": "", "we haven't decided": "",
		"no, errors remain": memory.TriggerError, "no errors but one crash": memory.TriggerError, "(bugs)": memory.TriggerError,
		"deciding": memory.TriggerDecision, "We’ll use": memory.TriggerDecision, "gewaehlt": memory.TriggerDecision,
		"gewa\u0308hlt": memory.TriggerDecision, "**chose**": memory.TriggerDecision, "wichtige": memory.TriggerImportant,
	} {
		wantTrigger(t, text, byPatterns(padded(text, 700)), want)
	}
}

func TestPatternLengthsCountCharacters(t *testing.T) {
	for _, c := range []struct {
		reply string
		want  memory.Trigger
	}{
		{padded("decided", 299), ""},
		{padded("decided", 300), memory.TriggerDecision},
		{"decided " + strings.Repeat("ü", 291), ""},
		{"decided " + strings.Repeat("u\u0308", 291), ""},
		{"decided " + strings.Repeat("語", 292), memory.TriggerDecision},
		{padded("function", 599), ""},
		{padded("function", 600), memory.TriggerCode},
	} {
		wantTrigger(t, c.reply, byPatterns(c.reply), c.want)
	}
}

func TestPatternsReadPromptAndReplyOfATurnThatUsedTools(t *testing.T) {
	rules := inMode(memory.ModePatterns)
	x := memory.Exchange{Prompt: padded("I decided", 200), Reply: padded("One bug", 200), UsedTools: true}
	v := extract.Judge(x, rules)
	wantTrigger(t, "both sides", v, memory.TriggerDecision)
	wantText(t, "the reason", v.Reason, `"decided"`)
	if want := "User: " + x.Prompt + "\n\nAssistant: " + x.Reply; v.Content != want {
		t.Errorf("the content is %q, want %q", v.Content, want)
	}
	rules.Patterns = []memory.Trigger{memory.TriggerError}
	wantTrigger(t, "with decisions off", extract.Judge(x, rules), memory.TriggerError)
	rules.MinLength = 500
	wantTrigger(t, "with a higher minLength", extract.Judge(x, rules), "")
	x.UsedTools = false
	wantTrigger(t, "without tools", extract.Judge(x, inMode(memory.ModePatterns)), "")
}

func TestMarkersGiveTheirTypes(t *testing.T) {
	for want, markers := range map[memory.Type]string{
		memory.TypeDecision: "decided, chose, choose, instead of, rather than, should use, prefer, schema because we chose",
		memory.TypeError:    "because, turns out, the reason, the issue, the fix, the root cause, corrected, schema because",
		memory.TypeContext:  "should not, constraint, constraints, gotcha, note that, important, endpoint, schema, contract, convention",
		"":                  "contractor, unimportant, preference, not important, fixed",
	} {
		for marker := range strings.SplitSeq(markers, ", ") {
			v := byMarkers(padded(marker, 40))
			if v.Type != want || v.Keep != (want != "") || v.Keep && v.Trigger != memory.TriggerMarker {
				t.Errorf("%q: %+v; want the type %q", marker, v, want)
			}
		}
	}
}

func TestMarkersReadOnlyTheOpeningOfAReply(t *testing.T) {
	wantTrigger(t, "39 characters", byMarkers(padded("because", 39)), "")
	wantTrigger(t, "within 6,000", byMarkers(padded("", 5990)+" because"), memory.TriggerMarker)
	wantTrigger(t, "past 6,000", byMarkers(padded("", 6001)+" because"), "")
	rules := inMode(memory.ModeMarkers)
	wantTrigger(t, "in the prompt", extract.Judge(memory.Exchange{Prompt: padded("because", 80), Reply: padded("", 80)}, rules), "")
	if v := extract.Judge(memory.Exchange{Prompt: "Why?", Reply: padded("because", 80)}, rules); v.Content != padded("because", 80) {
		t.Errorf("the content is %q, want the reply alone", v.Content)
	}
}

func TestTagsAreTheManuals(t *testing.T) {
	for reply, want := range map[string][]string{
		"decided":     {"auto-captured", "smart-ingest", "decision", "shop"},
		"implemented": {"auto-captured", "smart-ingest", "learning", "implementation", "shop"},
	} {
		v := byPatterns(padded(reply, 300))
		if got := extract.Tags(v.Type, v.Trigger, "Shop"); !slices.Equal(got, want) {
			t.Errorf("the tags are %q, want %q", got, want)
		}
	}
}
