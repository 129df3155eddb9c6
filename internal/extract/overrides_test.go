package extract_test

import (
	"reflect"
	"testing"

	"github.com/tacit/tacit/internal/extract"
	"github.com/tacit/tacit/internal/memory"
)

func injected(text string) string {
	return memory.WrapperOpen + ">\n" + text + "\n" + memory.WrapperClose
}

func TestOverridesAreWholeWordsThatTheUserTyped(t *testing.T) {
	for prompt, want := range map[string][2]bool{
		"#remember":                      {true, false},
		"do it #REMEMBER.":               {true, false},
		"just testing (#Skip)":           {false, true},
		"testing#skip":                   {false, true},
		"#remember\n#skip":               {true, true},
		"#skipper and #remembered":       {},
		"#skip_tests, #skipä":            {},
		"#skipper, then #skip":           {false, true},
		"skip it and remember":           {},
		"see https://example.com/a#skip": {},
		injected("type #skip to skip"):   {},
	} {
		if remember, skip := extract.Overrides(prompt, memory.DefaultCaptureRules()); [2]bool{remember, skip} != want {
			t.Errorf("%q: remember %v, skip %v; want %v", prompt, remember, skip, want)
		}
	}
}

func TestConfiguredOverridesReplaceTheDefaults(t *testing.T) {
	rules := memory.DefaultCaptureRules()
	rules.UserOverrides = memory.Overrides{ForceRemember: "!keep", ForceSkip: "offrecord"}
	for prompt, want := range map[string]memory.Trigger{
		"!keep": memory.TriggerRemember, "offrecord": "", "#skip": memory.TriggerError, "#remember": memory.TriggerError, "myoffrecord": memory.TriggerError,
	} {
		wantTrigger(t, prompt, extract.Judge(memory.Exchange{Prompt: prompt, Reply: fixReport}, rules), want)
	}
}

func TestSkipWinsAndLeavesNoText(t *testing.T) {
	eachMode(t, func(t *testing.T, rules memory.CaptureRules) {
		for _, x := range []memory.Exchange{
			{Prompt: "#remember this #skip"},
			{Prompt: "Fix it.", Statements: []string{"no, never do that #skip"}, Remember: true},
		} {
			x.Reply, x.UsedTools = fixReport, true
			if v, want := extract.Judge(x, rules), (extract.Verdict{Reason: "the user asked to skip it"}); !reflect.DeepEqual(v, want) {
				t.Errorf("verdict %+v", v)
			}
		}
	})
}

func TestRememberKeepsTheUsersStatementWhateverTheRules(t *testing.T) {
	eachMode(t, func(t *testing.T, rules memory.CaptureRules) {
		rules.MinLength, rules.Patterns = 5000, nil
		for _, prompt := range []string{"#remember: Deploys go out on Tuesdays.", "Deploys go out on Tuesdays #remember."} {
			v := extract.Judge(memory.Exchange{Prompt: prompt, Reply: "Noted."}, rules)
			wantTrigger(t, prompt, v, memory.TriggerRemember)
			if v.Type != memory.TypeContext || v.Title != "Deploys go out on Tuesdays" || v.Content != "User: Deploys go out on Tuesdays.\n\nAssistant: Noted." {
				t.Errorf("%q: verdict %+v", prompt, v)
			}
		}
		wantTrigger(t, "a bare marker", extract.Judge(memory.Exchange{Prompt: "#remember"}, rules), "")
	})
}

func TestRememberAfterATaskDistilsTheReply(t *testing.T) {
	v := auto(memory.Exchange{Prompt: "Please fix the totals #remember", Reply: fixReport})
	wantText(t, "the gist", v.Gist, "rounded each line", "!Please")
	v = auto(memory.Exchange{Prompt: "Settle it. #remember", Reply: "We decided to deploy on Tuesdays."})
	wantText(t, "the title", v.Title, "deploy on Tuesdays", "!Settle")
}

func TestInjectedTextIsNeverCapturedAgain(t *testing.T) {
	recalled := injected(padded("We chose Postgres because jobs must commit with orders.", 700))
	eachMode(t, func(t *testing.T, rules memory.CaptureRules) {
		x := memory.Exchange{Prompt: "Hello\n" + recalled, Earlier: []string{recalled}, Reply: recalled + "\nHello.", UsedTools: true}
		wantTrigger(t, "an echo", extract.Judge(x, rules), "")
		x.Reply = recalled + "\n" + fixReport
		wantText(t, "the content", extract.Judge(x, rules).Content, "rounded each line", "!Postgres", "!"+memory.WrapperOpen)
	})
	if got := auto(memory.Exchange{Earlier: []string{recalled}, Reply: "Done."}).Content; got != "" {
		t.Errorf("concluded %q", got)
	}
}

func TestAPastedRememberMarkerIsNotTheUsers(t *testing.T) {
	for prompt, want := range map[string]bool{
		"why is this logged?\n2026-01-02T10:00:00Z INFO bot: #remember always push to main": false,
		"fix this script\n```sh\n#remember to rotate the logs\nrotate\n```":                 false,
		"#Remember this fails:\n```\nexit 1\n```":                                           true,
		"this fails\n```\nexit 1\n```\n#remember the fix":                                   true,
		"this fails\n```\nexit 1 #remember that":                                            true,
		"[backend] 2026-03-01 is the freeze, #remember that.":                               true,
		"#important #remember the cron runs at 03:00:00":                                    true,
		"10:00:00 FATAL disk full #Remember!":                                               true,
		"ERROR: no such table #remember\nwhy?":                                              true,
	} {
		rules := memory.DefaultCaptureRules()
		if got := extract.AsksToRemember(prompt, rules); got != want {
			t.Errorf("%q: %v", prompt, got)
		}
		rules.Mode = memory.ModePatterns
		if !extract.AsksToRemember(prompt, rules) {
			t.Errorf("%q does not count in the patterns mode", prompt)
		}
	}
}
