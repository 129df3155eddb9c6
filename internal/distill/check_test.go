package distill

import (
	"strings"
	"testing"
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

func TestAnAnswerIsFoundInWhatAModelPutsAroundIt(t *testing.T) {
	const answer = `{"notes": [{"type": "error", "text": "A tag </think> in a note."}]}`
	for _, around := range []string{answer, "```json\n" + answer + "\n```", "<think>{ hmm }</think>\nHere it is: " + answer + " Done."} {
		if got, err := parseAnswer(around); err != nil || len(got) != 1 {
			t.Errorf("%q: got %v, %v", around, got, err)
		}
	}
	for _, bad := range []string{"", "I cannot help with that.", "{}", `{"notes": null}`, `{"notes": "none"}`, answer[:40]} {
		if got, err := parseAnswer(bad); err == nil {
			t.Errorf("%q: got %v", bad, got)
		}
	}
}
