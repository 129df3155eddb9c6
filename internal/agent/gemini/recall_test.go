package gemini_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tacit/tacit/internal/testenv"
)

func TestContextComesAtTheMomentsThatPassItOn(t *testing.T) {
	t.Parallel()
	const pin, ofFile = "Releases are cut on Tuesdays.", "Prices in cart.go are integer cents, never floats."
	home := testenv.NewHome(t)
	repo := home.Repo("shop")
	home.Tacit(repo, "remember", "--pin", pin)
	transcript := home.WriteFile(".gemini/tmp/shop/chats/session-1.jsonl", header)
	want := func(what, event, fields, text string, given bool) {
		t.Helper()
		payload := fmt.Sprintf(`{"hook_event_name":%q,"session_id":"s1","transcript_path":%s,"cwd":%s,%s}`, event, quote(transcript), quote(repo), fields)
		if result := home.Run(repo, payload, "hook", "--agent", "gemini"); strings.Contains(result.Stdout, text) != given {
			t.Errorf("%s: %+v", what, result)
		}
	}
	message := func(id, kind, text string) string {
		return fmt.Sprintf(`{"id":%q,"timestamp":%q,"type":%q,"model":"m","content":%q}`, id, time.Now().Format(time.RFC3339Nano), kind, text)
	}

	want("a start that may be headless", "SessionStart", `"source":"startup"`, pin, false)
	want("the first prompt", "BeforeAgent", `"prompt":"One."`, pin, true)
	home.Append(transcript, []byte(message("1", "user", "One.")+"\n"+message("2", "gemini", "Done.")+"\n"))
	want("the second prompt", "BeforeAgent", `"prompt":"Two."`, pin, false)

	home.Tacit(repo, "remember", "--type", "decision", ofFile)
	edit := `"tool_name":"replace","tool_input":{"file_path":"cart.go"},"tool_response":`
	want("an edit that failed", "AfterTool", edit+`{"error":{"message":"Could not find it."}}`, ofFile, false)
	want("an edit", "AfterTool", edit+`{"llmContent":"Done."}`, ofFile, true)

	home.Append(transcript, []byte(`{"$set":{"messages":[`+message("3", "user", "<state_snapshot>Summary.</state_snapshot>")+"]}}\n"+
		message("4", "user", "Two.")+"\n"+message("5", "gemini", "Done.")+"\n"))
	want("a stop", "AfterAgent", `"prompt_response":"Done."`, pin, false)
	want("the prompt after a compression", "BeforeAgent", `"prompt":"Three."`, pin, true)
	want("the prompt after that", "BeforeAgent", `"prompt":"Four."`, pin, false)
}
