package distill

import (
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/capture"
	"github.com/tacit/tacit/internal/memory"
)

func TestANoteMayRewordButNotInvent(t *testing.T) {
	source := newSource("GitHub refuses a push of 10,000 refs, but 5k works, so `maxRefUpdates` in internal/gitproto/push.go is 5_000 now.\n" +
		"Pass `--max-refs` to raise it. Uploads may have 25 MB. It took three tries with Go v1.26.2 on the API.")
	for note, objection := range map[string]string{
		"Pushes go in batches of 5k (`maxRefUpdates`), since GitHub fails at 10000.": "",
		"The batch size is in push.go, e.g. for GitHub-hosted read/write mirrors.":   "",
		"Raise GitHub's limit with --max-refs; uploads stop at 25MB after 3 tries.":  "",
		"The APIs need Go 1.26.2.":                       "",
		"The push limit is `maxRefCount`.":               "maxRefCount",
		"The push limit is `maxRef`.":                    "maxRef",
		"The push limit is max_refs_per_push.":           "max_refs_per_push",
		"The push limit is in internal/planner/limit.go": "internal/planner/limit.go",
		"The push limit is in /etc/limits":               "etc/limits",
		"Push with --force.":                             "--force",
		"Uploads may have 50 MB.":                        "50",
		"Pushes need Go 1.26.3.":                         "1.26.3",
		"Bananas ripen faster in paper bags.":            "no word",
		"Push.":                                          "too little",
		strings.Repeat("Pushes fail. ", 30):              "over 300",
	} {
		if got := source.objection(note); !strings.Contains(got, objection) || objection == "" && got != "" {
			t.Errorf("%q: got %q, want %q", note, got, objection)
		}
	}
}

func TestNumbersAndNamesAreComparedByWhatTheyMean(t *testing.T) {
	source := newSource("The proxy caps uploads at 25 MB in deploy/nginx.conf. The timeout is 30 seconds, with twenty workers " +
		"and 10k rows on Node 18.2.0 and Python 3.12. It sets retry_after = 45 and keeps two hundred files for 2.5 hours.")
	for want, phrases := range map[bool][]string{
		true: {
			"20 workers", "10,000 rows", "ten thousand rows", "200 files", "Node 18", "Node 18.2", "Node.js", "Python 3", "twenty-five megabytes", "25MB", "a 30-second timeout",
			"30s", "45 seconds", "two limits", "one second", "deploy/nginx", "read/write APIs", "JSON and/or file(s)",
		},
		false: {
			"25 GB", "25GB", "fifty MB", "30 minutes", "twenty-one workers", "25k rows", "a million rows", "2 hours", "Node 19", "18 MB", "Vue.js",
			"config/nginx", "src/deploy", "a cap in ops/nginx", "MAXBODY", "resize()", "HTTPServer",
		},
	} {
		for _, phrase := range phrases {
			if got := source.objection("The proxy has " + phrase + "."); (got == "") != want {
				t.Errorf("%q: got %q", phrase, got)
			}
		}
	}
}

func TestAShortTurnIsSentUnlessItIsAGreeting(t *testing.T) {
	const decision = "We chose Postgres for the jobs queue because jobs and orders must commit together."
	for said, want := range map[[2]string]bool{
		{"which queue?", decision}: true,
		{"go on", decision}:        true,
		{"¿qué cola?", "Elegimos Postgres porque es transaccional."}:           true,
		{"hi", "Hi! I'm ready to help. What would you like to work on today?"}: false,
		{"how are you?", "Fine, thanks. Ready to help with your code."}:        false,
		{"thanks", "You're welcome."}:                                          false,
	} {
		short := newTurn(capture.TurnText{Exchange: memory.Exchange{Prompt: said[0], Reply: said[1]}}, 1000)
		if got := short.saysSomething(); got != want {
			t.Errorf("%q: got %t", said, got)
		}
	}
}

func TestAnAnswerIsFoundInWhatAModelPutsAroundIt(t *testing.T) {
	const answer = `{"notes": [{"type": "error", "text": "A tag </think> in a note."}]}`
	for _, around := range []string{answer, "```json\n" + answer + "\n```", "<think>{ hmm }</think>\nHere it is: " + answer + " Done."} {
		if got, err := parseAnswer(around); err != nil || len(got) != 1 {
			t.Errorf("%q: got %v, %v", around, got, err)
		}
	}
	for _, bad := range []string{"", "I cannot help with that.", "{}", `{"notes": null}`, `{"notes": "none"}`, `{"notes": [{"content": "A note."}]}`, answer[:40]} {
		if got, err := parseAnswer(bad); err == nil {
			t.Errorf("%q: got %v", bad, got)
		}
	}
}
