package extract_test

import (
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/tacit/tacit/internal/extract"
	"github.com/tacit/tacit/internal/memory"
)

func TestAGistStartsWithTheFactAndLeavesOutTheConversation(t *testing.T) {
	for reply, opening := range map[string]string{
		fixReport:    "`Cart.Total` rounded each line to cents",
		buildReport:  "The exporter now streams rows",
		germanReport: "Der Export schreibt die Zeilen",
		"You're absolutely right - the worker must drain its queue before it exits.":             "The worker must drain",
		"That explains the failure. The root cause is a stale lockfile in the image.":            "The root cause is a stale",
		"It works locally! The problem is that the image copies `go.sum` too late.":              "The problem is that the image",
		"✅ **Decision:** invoices are numbered per [tenant](docs/tenants.md).":                   "Decision: invoices are numbered per tenant.",
		"The proxy strips the header. This is why the login failed.":                             "The proxy strips the header. This is why",
		"Before the tests, the emulator must be started with:\n\n```sh\nmake emulator\n```":      "Before the tests, the emulator must be started with: `make emulator`",
		"The import failed because:\n\n- the file has a BOM\n- the parser expects a bare header": "The import failed because: the file has a BOM; the parser",
	} {
		v := auto(memory.Exchange{Reply: reply})
		if !v.Keep || !strings.HasPrefix(v.Gist, opening) {
			t.Errorf("kept %v with the gist %q, want it to open with %q", v.Keep, v.Gist, opening)
		}
		wantText(t, "the gist", v.Gist, "!Perfect", "!summary", "!tests pass", "!Let me", "!Want me", "!Erledigt", "!**", "!#")
		if v.Content != reply {
			t.Errorf("the content is %q, want the full text", v.Content)
		}
	}
}

func TestTitlesAreClearAlone(t *testing.T) {
	for text, want := range map[string]string{
		"We chose Postgres because jobs and orders must commit together.": "We chose Postgres because jobs and orders must commit together",
		"The root cause was that the cache outlived the request.":         "The cache outlived the request",
		"It turns out that pnpm hoists nothing by default.":               "pnpm hoists nothing by default",
		"I've successfully restored the navigation between sessions.":     "Restored the navigation between sessions",
		"I switched the submodule from SSH to HTTPS.":                     "Switched the submodule from SSH to HTTPS",
		"Race condition. Two workers claimed one job.":                    "Race condition. Two workers claimed one job",
		"That is fine. The gateway retries idempotent requests twice.":    "The gateway retries idempotent requests twice",
		"Fixed all type errors in the converter module by:":               "Fixed all type errors in the converter module",
		"# Release checklist\n\nTag first, then publish the notes.":       "Release checklist",

		"The scheduler skips jobs whose lease has expired, because another worker may already have claimed them.":          "The scheduler skips jobs whose lease has expired",
		"`internal/jobs/lease/renew.go` renews the lease (every thirty seconds, with jitter) while a job is still running": "renew.go renews the lease while a job is still running",
		"When a tenant imports more than ten thousand rows at once, the importer commits them in batches.":                 "When a tenant imports more than ten thousand rows at once, the importer commits…",
		"The archive endpoint generates a tarball for any tag, branch, or commit of a public repository on demand.":        "The archive endpoint generates a tarball for any tag, branch, or commit…",
		"我们选择了数据库队列。因为任务和订单必须一起提交。":                                                                                        "我们选择了数据库队列",
	} {
		if got := extract.Describe(text).Title; got != want {
			t.Errorf("the title of %q is\n%q, want\n%q", text, got, want)
		}
	}
}

func TestDescribe(t *testing.T) {
	for _, c := range []struct {
		text, gist string
		kind       memory.Type
	}{
		{"Staging is called ada", "Staging is called ada", memory.TypeContext},
		{"We chose Redis for the queue.", "We chose Redis for the queue.", memory.TypeDecision},
		{"Done.", "Done.", memory.TypeContext},
		{"```\nmake -j4\n```", "make -j4", memory.TypeContext},
		{fixReport, "`Cart.Total` rounded", memory.TypeError},
		{"User: The totals are wrong.\n\nAssistant: " + fixReport, "`Cart.Total` rounded", memory.TypeError},
		{"User: no, always use pnpm here\n\nAssistant: Okay.", "Always use pnpm here.", memory.TypeContext},
	} {
		d := extract.Describe(c.text)
		if d.Type != c.kind || !strings.Contains(d.Gist, c.gist) || d.Title == "" || d.Importance <= 0 {
			t.Errorf("Describe(%.50q) = %+v, want a %s with %q", c.text, d, c.kind, c.gist)
		}
	}
}

func TestLineEndingsAndByteOrderMarksChangeNothing(t *testing.T) {
	for _, reply := range []string{fixReport, buildReport, "## Decision\n\nInvoices are numbered per tenant."} {
		want := auto(memory.Exchange{Reply: reply})
		got := auto(memory.Exchange{Reply: "\ufeff" + strings.ReplaceAll(reply, "\n", "\r\n")})
		if !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v\nwant %+v", got, want)
		}
	}
}

func TestTheEndOfAVeryLongReplyIsRead(t *testing.T) {
	reply := "```\n" + strings.Repeat("x := compute(y)\n", 50_000) + "```\n\nWe chose Postgres because jobs and orders must commit together."
	wantText(t, "the gist", auto(memory.Exchange{Reply: reply}).Gist, "We chose Postgres")
}

func FuzzJudge(f *testing.F) {
	for _, seed := range []string{
		fixReport, germanReport, advice, "", "`", "| a |\n|---|\n| b |", "```", "? → ", "Why? → ...", "(((", "...", "**", "The cause:\n- :",
		"We chose \x1b[31mred\x1b[0m because\u2028of\u202e it.", strings.Repeat("語", 400), strings.Repeat("e\u0301", 400), strings.Repeat("must ", 200),
	} {
		f.Add("#remember "+seed, seed)
		f.Add(seed, seed)
	}
	f.Fuzz(checkLimits)
}

// checkLimits judges a text in every role, and checks what must hold of any verdict.
func checkLimits(t *testing.T, prompt, reply string) {
	prompt, reply = strings.ToValidUTF8(prompt, ""), strings.ToValidUTF8(reply, "")
	check := func(title, gist string, importance float64) {
		t.Helper()
		both := title + gist
		if utf8.RuneCountInString(title) > extract.MaxTitle || utf8.RuneCountInString(gist) > extract.MaxGist || importance <= 0 || importance > 1 ||
			!utf8.ValidString(both) || strings.ContainsFunc(both, unicode.IsControl) || title == "" && strings.ContainsFunc(gist, unicode.IsLetter) {
			t.Errorf("title %q, gist %q, importance %v", title, gist, importance)
		}
	}
	for _, x := range []memory.Exchange{
		{Prompt: prompt, Reply: reply},
		{Statements: []string{prompt}, Earlier: []string{reply}},
		{Plan: reply},
	} {
		if v := auto(x); v.Keep {
			check(v.Title, v.Gist, v.Importance)
		} else if v.Reason == "" {
			t.Error("dropped without a reason")
		}
	}
	d := extract.Describe(reply)
	check(d.Title, d.Gist, d.Importance)
}

func TestJumbledMarkupKeepsTheLimits(t *testing.T) {
	pieces := strings.Split("We chose|because|The root cause|must|always use|Here's|Note that|I've|now|it|`a.b`|`|```|**|(|)|[x](y.z)|- |1. |## |> |→|? → |—|:|.|...|,|!|?|語。|é|✅|\n|\n\n|\t| - |parser|#remember", "|")
	random := rand.New(rand.NewPCG(1, 2))
	jumble := func() string {
		var text strings.Builder
		for range random.IntN(1 << random.IntN(8)) {
			text.WriteString(pieces[random.IntN(len(pieces))] + " "[:random.IntN(2)])
		}
		return text.String()
	}
	for range 2000 {
		prompt, reply := jumble(), jumble()
		if checkLimits(t, prompt, reply); t.Failed() {
			t.Fatalf("prompt %q, reply %q", prompt, reply)
		}
	}
}

func TestATitleOfAShortStatementIsWhole(t *testing.T) {
	for reply, want := range map[string]string{
		"Never use `any` in `handlers.ts`.":                                                     "Never use `any` in handlers.ts",
		"Found it: the cron runs in UTC, so the report cut off at 1 a.m. local time.":           "The cron runs in UTC, so the report cut off at 1 a.m. local time",
		"I'm sticking with REST for the partner API, as none of the partners can consume gRPC.": "I'm sticking with REST for the partner API",
	} {
		if v := auto(memory.Exchange{Reply: reply}); v.Title != want {
			t.Errorf("the title is %q, want %q", v.Title, want)
		}
	}
}
