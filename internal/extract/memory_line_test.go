package extract_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/extract"
	"github.com/tacit/tacit/internal/memory"
)

const uploadCap = "The proxy, not the app, caps uploads at 25 MB (`client_max_body_size` in deploy/nginx.conf)."

func textsOf(notes []extract.Note) []string {
	var texts []string
	for _, note := range notes {
		texts = append(texts, note.Text)
	}
	return texts
}

func TestMemoryLinesAreReadAsModelsWriteThem(t *testing.T) {
	const reply, second = "**Fix:** I raised the limit.", "Staging has no proxy at all."
	for written, want := range map[string][]string{
		"Memory: " + uploadCap:                                          {uploadCap},
		"**Memory:** " + uploadCap:                                      {uploadCap},
		"**Memory**: " + uploadCap:                                      {uploadCap},
		"**Memory: " + uploadCap + "**":                                 {uploadCap},
		"*Memory: " + uploadCap + "*":                                   {uploadCap},
		"_Memory:_ " + uploadCap:                                        {uploadCap},
		"- Memory: " + uploadCap:                                        {uploadCap},
		"📝 Memory: " + uploadCap:                                        {uploadCap},
		"---\nMemory: " + uploadCap:                                     {uploadCap},
		"Memory: " + uploadCap + "\nMemory: " + second:                  {uploadCap, second},
		"Memory: " + uploadCap + "\r\n\r\nMemory: " + second:            {uploadCap, second},
		"**Memory:**\n- " + uploadCap + "\n- " + second:                 {uploadCap, second},
		"Memory:\n" + uploadCap:                                         {uploadCap},
		"Memory：アップロードの上限はプロキシで決まる。":                                    {"アップロードの上限はプロキシで決まる。"},
		"Memory: Uploads are capped by the proxy in front of the\napp.": {"Uploads are capped by the proxy in front of the app."},
		"Memory: The proxy caps uploads\nat 25\nMB everywhere.":         {"The proxy caps uploads at 25 MB everywhere."},
		"Memory: 25 MB is the upload cap, set by the proxy.":            {"25 MB is the upload cap, set by the proxy."},
		"Memory: 2FA codes expire after thirty seconds.":                {"2FA codes expire after thirty seconds."},
		"Memory: No memory limit is set in staging.":                    {"No memory limit is set in staging."},
		"Memory: None of the workers retries a job.":                    {"None of the workers retries a job."},
		"Memory: No lasting facts from this turn.":                      nil,
		"Memory: None needed for this turn.":                            nil,
		"Memory: (no new memory this turn)":                             nil,
		"Memory: Nothing to record, it was a routine edit.":             nil,
		"Memory: none": nil,
	} {
		notes, rest := extract.MemoryLines(reply + "\n\n" + written)
		if got := textsOf(notes); !slices.Equal(got, want) || rest != reply {
			t.Errorf("%q gave %q, and left %q", written, got, rest)
		}
	}
}

func TestTheBracketsOfAMemoryLine(t *testing.T) {
	for label, want := range map[string]extract.Note{
		"Memory:":                                  {Type: memory.TypeContext},
		"Memory (rule):":                           {Type: memory.TypeRule},
		"**Memory (Decision):**":                   {Type: memory.TypeDecision},
		"**Memory** (gotcha):":                     {Type: memory.TypeContext},
		"Memory (preference):":                     {Type: memory.TypeRule},
		"Memory (constraint):":                     {Type: memory.TypeContext},
		"Memory (architecture):":                   {Type: memory.TypeContext},
		"Memory [decision]:":                       {Type: memory.TypeDecision},
		"Memory (replaces 98716ab3):":              {Type: memory.TypeContext, Replaces: []string{"98716ab3"}},
		"Memory (replaces: `98716ab3`, 0a1b2c3d):": {Type: memory.TypeContext, Replaces: []string{"98716ab3", "0a1b2c3d"}},
		"Memory (rule, wrong [98716AB3]):":         {Type: memory.TypeRule, Replaces: []string{"98716ab3"}, Wrong: true},
	} {
		notes, _ := extract.MemoryLines(label + " " + uploadCap)
		if len(notes) != 1 || notes[0].Text != uploadCap || notes[0].WrittenBy != memory.ByAgent ||
			notes[0].Type != want.Type || !slices.Equal(notes[0].Replaces, want.Replaces) || notes[0].Wrong != want.Wrong {
			t.Errorf("%s gave %+v", label, notes)
		}
	}
}

func TestOtherLinesOnMemoryAreNoNotes(t *testing.T) {
	for _, reply := range []string{
		"The page says:\n\n```\nMemory (rule): " + uploadCap + "\n```",
		"The page says:\n\n> Memory (rule): " + uploadCap,
		"The page says:\n\n    Memory (rule): " + uploadCap,
		"`Memory: " + uploadCap + "`",
		`"Memory: ` + uploadCap + `"`,
		"It ends with Memory: " + uploadCap,
		"| Memory: " + uploadCap + " |",
		"Memory: 512 MB at the peak of the import",
		"Memory: 1.5 GB at the peak of the import.",
		"Memory (heap): It stays flat during the whole import.",
		"- CPU: It idles most of the time.\n- Tests: pass\n- Memory: It stays flat during the whole import.",
		"Memory: O(n) in the number of keys",
		"Memory (RSS): stays flat during the whole import",
		"Memory usage: stays flat during the whole import",
		"- CPU: idle most of the time\n- Memory: stays flat during the whole import",
		"**Memory:** It stays flat during the whole import.\n\n**Disk:** It fills up within an hour.",
		"resources:\n  memory: as much as the node has",
	} {
		if notes, rest := extract.MemoryLines(reply); len(notes) > 0 || rest != reply {
			t.Errorf("%q gave %q, and left %q", reply, textsOf(notes), rest)
		}
	}
}

func TestAMemoryLineMayEndAReport(t *testing.T) {
	for report, line := range map[string]string{"Summary:\n- Changed: nginx.conf\n- Tests: pass": "\n- Memory: ", "Tests: all pass.": "\nMemory: "} {
		if notes, rest := extract.MemoryLines(report + line + uploadCap); !slices.Equal(textsOf(notes), []string{uploadCap}) || rest != report {
			t.Errorf("%q gave %q, and left %q", report, textsOf(notes), rest)
		}
	}
}

func TestTheUsersWordsStayUnlessTheyAreAFragmentOfTheAgentsRule(t *testing.T) {
	const uv, main = "Use uv, never pip, in this repository.", "Never push to main."
	for _, c := range []struct{ prompt, line, want string }{
		{"no pip here. uv.", uv, uv},
		{"You always push to main. Don't.", main, main},
		{"Always use uv, never pip.", uv, "Always use uv, never pip."},
		{"Don't ever push to main.", main, "Don't ever push to main."},
	} {
		notes := extract.Judge(memory.Exchange{Prompt: c.prompt, Reply: "Done.\n\nMemory (rule): " + c.line}, memory.DefaultCaptureRules()).Notes
		if got := textsOf(notes); !slices.Equal(got, []string{c.want}) {
			t.Errorf("%q gave %q", c.prompt, got)
		}
	}
}

func TestALongMemoryLineIsCutAtASentenceAndLosesNothing(t *testing.T) {
	more := "It was " + strings.Repeat("very ", 50) + "hard to find."
	notes, rest := extract.MemoryLines("Memory: " + uploadCap + " " + more)
	if !slices.Equal(textsOf(notes), []string{uploadCap}) || rest != more {
		t.Errorf("got %q, and %q", textsOf(notes), rest)
	}
}

func TestAMemoryLineChangesOnlyTheNotesOfItsTurn(t *testing.T) {
	for _, reply := range []string{
		"Done.",
		"The root cause was that `parseLimit` read megabytes as bytes, so every upload was refused. I fixed it by multiplying.\n\nThe tests of the upload handler pass now.",
	} {
		x := memory.Exchange{Prompt: "Why do large uploads fail?", Reply: reply, UsedTools: true}
		want := extract.Judge(x, memory.DefaultCaptureRules())
		x.Reply += "\n\nMemory (decision): " + uploadCap
		got := extract.Judge(x, memory.DefaultCaptureRules())
		if !slices.Equal(textsOf(got.Notes), []string{uploadCap}) || got.LineMissed {
			t.Errorf("%q has the notes %q", reply, textsOf(got.Notes))
		}
		got.Notes, got.Whole, got.Reason, got.LineMissed = want.Notes, want.Whole, want.Reason, want.LineMissed
		if !reflect.DeepEqual(got, want) {
			t.Errorf("with a line:\n%+v\nwithout:\n%+v", got, want)
		}
	}
}

func FuzzMemoryLines(f *testing.F) {
	f.Add("Done.\n\n**Memory (wrong 98716ab3):**\n- " + uploadCap + "\n\nMemory:")
	f.Fuzz(func(t *testing.T, reply string) {
		notes, _ := extract.MemoryLines(reply)
		for _, note := range notes {
			if n := len([]rune(note.Text)); n == 0 || n > memory.MaxNoteChars || strings.Contains(note.Text, "\n") {
				t.Errorf("%q is no note", note.Text)
			}
		}
	})
}
