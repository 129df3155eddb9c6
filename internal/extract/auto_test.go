package extract_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/extract"
	"github.com/tacit/tacit/internal/memory"
)

func TestTheModelTellsWorkFromTalk(t *testing.T) {
	for _, c := range []struct {
		reply  string
		want   memory.Trigger
		reason string
	}{
		{fixReport, memory.TriggerError, "explains a fault or its fix"},
		{buildReport, memory.TriggerImplementation, "says what was built"},
		{germanReport, memory.TriggerImplementation, "says what was built"},
		{advice, "", "asks or offers"},
		{chores, "", "score"},
		{"All tests pass, and it is pushed.", "", "routine progress"},
		{"Let me look at the handler first.", "", "narrates"},
		{"```go\nreturn nil\n```", "", "no prose"},
		{"", "", "no text"},
	} {
		v := auto(memory.Exchange{Reply: c.reply})
		wantTrigger(t, c.reply, v, c.want)
		wantText(t, "the reason", v.Reason, c.reason)
	}
}

func TestALongExplanationInAnotherLanguageIsKept(t *testing.T) {
	const french = "Le service perdait des commandes lorsque deux requêtes arrivaient pendant le redémarrage du serveur principal. " +
		"Nous enregistrons désormais chaque commande dans une table dédiée avant de répondre au client, puis un processus séparé les transmet. " +
		"Cette méthode garantit que rien ne disparaît même si la machine tombe en panne au mauvais moment."
	if v := auto(memory.Exchange{Reply: french}); !v.Keep || !strings.Contains(french, v.Gist[:40]) {
		t.Errorf("kept %v with the gist %q: %s", v.Keep, v.Gist, v.Reason)
	}
	wantTrigger(t, "a short reply", auto(memory.Exchange{Reply: "C'est fait, merci."}), "")
}

func TestAnOutrightDecisionSurvivesLongTalk(t *testing.T) {
	const decision = "We chose Postgres because jobs and orders must commit together."
	v := auto(memory.Exchange{Reply: advice + "\n\n" + decision + "\n\n" + advice})
	wantTrigger(t, "the reply", v, memory.TriggerDecision)
	wantText(t, "the gist", v.Gist, decision)
}

func TestTheTypeComesFromTheGist(t *testing.T) {
	for reply, want := range map[string]memory.Type{
		"Fixed the error in the linter's settings.\n\nWe chose Postgres over Redis because jobs and orders must commit together.": memory.TypeDecision,
		"I decided to check the logs first.\n\n" + fixReport:                                                                      memory.TypeError,
		buildReport + "\n\nI selected the file with grep, and there were no errors.":                                              memory.TypeLearning,
		"Migrations must run before the workers start.":                                                                           memory.TypeContext,
	} {
		if v := auto(memory.Exchange{Reply: reply}); v.Type != want {
			t.Errorf("%.60q is a %q, want a %s; its gist is %q", reply, v.Type, want, v.Gist)
		}
	}
}

func TestRulesInPastedMaterialAreNotTheUsers(t *testing.T) {
	for _, prompt := range []string{
		"What does this print?\n\n```\nAlways close the file before you remove it from disk.\n```",
		"The review said:\n\n> Never use globals in handlers.",
		"Read this guide.\n\n" + padded("Intro", 700) + "\n\nAlways use tabs for indentation.\n\n" + padded("Outro", 700) + "\n\nSummarise it.",
	} {
		wantTrigger(t, prompt, auto(memory.Exchange{Prompt: prompt, Reply: "Okay."}), "")
	}
}

func TestAnswersAndRefusalsAreTheUsersWords(t *testing.T) {
	for _, c := range []struct {
		statement string
		want      memory.Trigger
		title     string
	}{
		{"Which queue should hold the jobs? → Postgres (Recommended)", memory.TriggerDecision, "Which queue should hold the jobs? → Postgres"},
		{
			"How should the manifest report an archive that is corrupted or that cannot be opened at all? → In an extra field",
			memory.TriggerDecision, "How should the manifest report an archive that is corrupted… → In an extra field",
		},
		{"Shall I proceed? → Yes", "", ""},
		{"use the staging database, not production", memory.TriggerImportant, "Use the staging database, not production"},
		{"wait", "", ""},
	} {
		v := auto(memory.Exchange{Prompt: "Go on.", Statements: []string{c.statement}, Reply: "Done."})
		if wantTrigger(t, c.statement, v, c.want); v.Title != c.title {
			t.Errorf("the title is %q, want %q", v.Title, c.title)
		}
	}
}

func TestAnApprovedPlanIsADecision(t *testing.T) {
	const body = "\n\n## Context\n\nExports time out on large tenants.\n\n## Approach\n\n" +
		"Stream rows with a cursor instead of offsets, because offsets rescan the table.\n\n## Verification\n\nRun the tests."
	for heading, title := range map[string]string{
		"# Plan: Stream the tenant export": "Stream the tenant export",
		"# Implementation Plan":            "Stream rows with a cursor instead of offsets, because offsets rescan the table",
	} {
		v := auto(memory.Exchange{Prompt: "Speed up exports.", Plan: heading + body, Reply: "Done."})
		wantTrigger(t, heading, v, memory.TriggerDecision)
		wantText(t, "the gist", v.Gist, "Stream rows with a cursor", "!Run the tests")
		wantText(t, "the content", v.Content, body)
		if v.Title != title {
			t.Errorf("the title is %q, want %q", v.Title, title)
		}
	}
}

func TestEarlierTextCountsOnlyWhereItConcludes(t *testing.T) {
	for text, want := range map[string]string{
		"Let me read the handler first.":                                                          "",
		"Now I'll update the tests because the signature changed.":                                "",
		"The tests need to import the new package.":                                               "",
		"Going with that approach.":                                                               "",
		"I'll help you open the cached page instead of rebuilding it.":                            "",
		"Maybe the cause is the cache. Let me check.":                                             "",
		"We'll use a cursor because offsets skip rows. Let me make the edit.":                     "We'll use a cursor because offsets skip rows.",
		"I found the root cause!\n\nThe worker reads the queue name too early.\n\nLet me fix it.": "I found the root cause! The worker reads the queue name too early.",
		"Die Ursache ist ein fehlender Index. Ich schaue mir die Migration an.":                   "Die Ursache ist ein fehlender Index.",
	} {
		if v := auto(memory.Exchange{Prompt: "Go on.", Earlier: []string{text}, Reply: "Done."}); v.Keep != (want != "") {
			t.Errorf("%q followed by Done: %s", text, v.Reason)
		} else if v.Keep {
			wantText(t, "the content", v.Content, want)
			wantText(t, "the gist", v.Gist, want[len(want)-20:], "!Done")
		}
	}
}

func TestTheLastConclusionLeads(t *testing.T) {
	v := auto(memory.Exchange{Earlier: []string{"The root cause is the stale cache.", "The real cause is a missing index on orders."}, Reply: "Done."})
	wantText(t, "the title", v.Title, "missing index")
}

func TestChangedSettingsBindAuto(t *testing.T) {
	const decision = "We chose Postgres because jobs and orders must commit together."
	for _, c := range []struct {
		name      string
		minLength int
		patterns  []memory.Trigger
		reply     string
		want      memory.Trigger
		reason    string
	}{
		{"the default length does not bind", 300, memory.Patterns(), decision, memory.TriggerDecision, "decision"},
		{"a higher one does", 301, memory.Patterns(), decision, "", "minLength, 301"},
		{"a lower one does not", 100, memory.Patterns(), decision, memory.TriggerDecision, "decision"},
		{"a length that is met", 301, memory.Patterns(), fixReport, memory.TriggerError, "fault"},
		{"a pattern that is off", 300, []memory.Trigger{memory.TriggerError}, decision, "", "decision pattern"},
		{"a pattern that is on", 300, []memory.Trigger{memory.TriggerError}, fixReport, memory.TriggerError, "fault"},
		{"the model's pick is off", 300, []memory.Trigger{memory.TriggerImportant}, buildReport, "", "implementation pattern"},
		{"no patterns", 300, nil, fixReport, "", "not among the enabled"},
	} {
		rules := memory.DefaultCaptureRules()
		rules.MinLength, rules.Patterns = c.minLength, c.patterns
		v := extract.Judge(memory.Exchange{Reply: c.reply}, rules)
		for _, note := range v.Notes {
			if !slices.Contains(c.patterns, note.Trigger) {
				t.Errorf("%s: a note belongs to the %s pattern", c.name, note.Trigger)
			}
		}
		wantTrigger(t, c.name, v, c.want)
		wantText(t, c.name+": the reason", v.Reason, c.reason)
	}
}

func TestALowerMinLengthKeepsNoLess(t *testing.T) {
	parts := strings.Split(fixReport+"\n"+buildReport+"\nWe chose Postgres because jobs must commit together.\nDone.", "\n")
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		x := memory.Exchange{UsedTools: true, Prompt: []string{"", "Always use pnpm.", "Why?"}[random.IntN(3)]}
		for range 1 + random.IntN(5) {
			x.Reply += parts[random.IntN(len(parts))] + "\n"
		}
		rules := memory.DefaultCaptureRules()
		for _, rules.Mode = range []memory.Mode{memory.ModeAuto, memory.ModePatterns, memory.ModeMarkers} {
			kept := false
			for _, rules.MinLength = range []int{301 + random.IntN(400), 301, 300, 299, 100 + random.IntN(199), 100, 0} {
				v := extract.Judge(x, rules)
				if kept && !v.Keep {
					t.Fatalf("in %s mode, lowering minLength to %d drops %+v: %s", rules.Mode, rules.MinLength, x, v.Reason)
				}
				kept = v.Keep
			}
		}
	}
}

func TestImportanceFollowsWhatVouchesForATurn(t *testing.T) {
	above := 1.0
	for _, x := range []memory.Exchange{
		{Prompt: "#remember the staging host is called ada", Reply: "Noted."},
		{Prompt: "no, always use pnpm here", Reply: "Okay."},
		{Reply: "The root cause was a missing index."},
		{Reply: "The root cause is a missing index. Let me check the migration."},
	} {
		v := auto(x)
		if v.Importance <= 0 || v.Importance >= above {
			t.Errorf("%+v has importance %v, want less than %v", x, v.Importance, above)
		}
		above = v.Importance
	}
}

func TestCauseAndSubstanceAreFoundWhetherOrNotATurnIsKept(t *testing.T) {
	patterns := inMode(memory.ModePatterns) // keeps nothing, as no tool was used
	v := extract.Judge(memory.Exchange{Reply: fixReport}, patterns)
	if v.Keep || !v.Substantive || v.Content != "" {
		t.Errorf("verdict %+v", v)
	}
	wantText(t, "the cause", v.Cause, "rounded each line", "!42 tests")
	wantText(t, "a listed cause", auto(memory.Exchange{Reply: "The import failed because:\n\n- the file has a BOM"}).Cause, "because: the file has a BOM")
	for _, reply := range []string{"Done.", "Committed and pushed.", "You're welcome!", "Which one do you prefer?"} {
		if v := extract.Judge(memory.Exchange{Reply: reply}, patterns); v.Substantive || v.Cause != "" {
			t.Errorf("%q: verdict %+v", reply, v)
		}
	}
}
