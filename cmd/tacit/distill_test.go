package main_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tacit/tacit/internal/agent/claudecode/scripted"
	"github.com/tacit/tacit/internal/distill"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/testenv"
)

const uploadAnswer = `{"notes": [{"type": "error", "text": "` + uploadNote + `", "cues": ["big attachment bounces", "payload too large"]}]}`

func answering(content string) http.HandlerFunc { return testenv.Completion(content, "stop") }

func (w writer) uploadSession(name string) *scripted.Session {
	return w.NewSession(name, w.repo).Prompt("Why do large uploads fail?").Reply(uploadReply)
}

// imported brings in the steps that a session has gathered, as history.
func (w writer) imported(session *scripted.Session) *scripted.Session {
	w.Append(session.Transcript, session.Lines())
	session.Steps = nil
	w.Tacit(w.repo, "import")
	return session
}

func (w writer) wouldSend(flags ...string) []distill.Request {
	var plan struct{ Requests []distill.Request }
	w.JSON(&plan, w.repo, append([]string{"distill", "--dry-run"}, flags...)...)
	return plan.Requests
}

func TestDistilledNotesReplacePickedSentencesAndAreFoundByTheirCues(t *testing.T) {
	const rule = "Never commit anything unless I ask."
	w := newWriter(t)
	server := w.NewChatServer()
	w.Tacit(w.repo, "config", "set", "distill.keyEnv", "CHAT_KEY")
	w.Env = append(w.Env, "CHAT_KEY=dummy")
	w.imported(w.uploadSession("first").Prompt(rule).Reply("Understood."))
	planned := w.wouldSend()
	if refused := w.Run(w.repo, "n\n", "distill"); refused.ExitCode == 0 || len(server.Requests()) > 0 {
		t.Fatalf("it sent without a yes: %+v", refused)
	}

	server.Script(answering(`{"notes": [
		{"type": "error", "text": "` + uploadNote + `", "cues": ["big attachment bounces", "payload too large"]},
		{"type": "rule", "text": "Never commit unless the user asks.", "turn": 2},
		{"type": "rule", "text": "Always stream files to disk in the handler.", "turn": 1},
		{"type": "context", "text": "Nobody may commit on a Friday after 17:00.", "turn": 2}]}`))
	result := w.Run(w.repo, "y\n", "distill")
	if result.ExitCode != 0 || !strings.Contains(result.Stderr, "refused, because the session does not hold") {
		t.Errorf("got %+v", result)
	}
	if sent := server.Requests(); len(sent) != 1 || len(planned) != 1 || sent[0].Input != planned[0].Input || sent[0].Authorization != "Bearer dummy" {
		t.Errorf("it sent %+v, and the dry run showed %+v", sent, planned)
	}
	w.wantNotes(memory.StatusActive, "distiller: "+uploadNote, "user: "+rule)
	w.wantNotes(memory.StatusDraft, "distiller: Always stream files to disk in the handler.")
	if got := contexts(w.Play(w.NewSession("later", w.repo).Prompt("a big attachment bounces"))); !strings.Contains(got, uploadNote) || strings.Contains(got, "bounces") {
		t.Errorf("a later session was told %q", got)
	}
	if hits := w.Tacit(w.repo, "search", "--json", "--form", "turn", "uploads"); strings.Contains(hits, "is retired") {
		t.Errorf("a turn counts as stale for being distilled: %s", hits)
	}
	var found []memory.Memory
	w.JSON(&found, w.repo, "search", "attachment")
	w.Tacit(w.repo, "edit", found[0].ID, "--content", "Uploads have no limit.")
	if w.JSON(&found, w.repo, "search", "attachment"); len(found) > 0 {
		t.Errorf("the cues outlived an edit: %+v", found)
	}
}

func TestTheRequestHasTheFormOfTheChatAPI(t *testing.T) {
	w := newWriter(t)
	server := w.NewChatServer()
	w.imported(w.uploadSession("first"))
	w.Tacit(w.repo, "distill", "--yes")
	type object struct {
		AdditionalProperties *bool
		Required             []string
		Properties           map[string]struct{ Items json.RawMessage }
	}
	var body struct {
		Model  string
		Format struct {
			Type   string
			Schema struct {
				Name   string
				Strict bool
				Schema object
			} `json:"json_schema"`
		} `json:"response_format"`
	}
	var note object
	if json.Unmarshal(server.Requests()[0].Body, &body) != nil || json.Unmarshal(body.Format.Schema.Schema.Properties["notes"].Items, &note) != nil ||
		body.Model != "scripted" || body.Format.Type != "json_schema" || body.Format.Schema.Name == "" || !body.Format.Schema.Strict {
		t.Fatalf("it sent %s", server.Requests()[0].Body)
	}
	for _, o := range []object{body.Format.Schema.Schema, note} {
		if o.AdditionalProperties == nil || *o.AdditionalProperties || len(o.Required) != len(o.Properties) {
			t.Errorf("a strict schema must require all of its fields and allow no others: %+v", o)
		}
	}
}

func TestNothingPrivateIsSentToTheDistiller(t *testing.T) {
	w := newWriter(t)
	w.NewChatServer()
	w.WriteFile("shop/secret/a.txt", "")
	w.WriteFile("shop/.tacit.json", `{"privacy": {"exclude": ["secret"]}}`)
	w.imported(w.uploadSession("first").
		Prompt("Commit it for <private>Zanzibar4711</private>, and see @deploy/nginx.conf").Run("cat notes.txt", "TOOLOUTPUT").
		Run(`git commit -m "Raise the upload limit" -m "Videos need more room."`, "[main 1a2b3c4] Raise").Reply("Committed for Zanzibar4711.").
		Prompt("#skip what about SKIPPED?").Reply("SKIPPEDREPLY is the answer.").
		Prompt("Use the key ghp_"+strings.Repeat("a1B2c3", 6)).Reply("SECRETTURN is set up.").
		Prompt("Read the file").Edit("secret/a.txt", "a", "b").Reply("EXCLUDED is in it.").
		Prompt("#remember The FORGOTTEN vendor bills us yearly.").Reply("Noted."))
	notes := w.notes(memory.StatusActive)
	w.Tacit(w.repo, "forget", "--yes", notes[slices.IndexFunc(notes, func(m memory.Memory) bool { return strings.Contains(m.Gist, "FORGOTTEN") })].ID)
	w.imported(w.NewSession("empty", w.repo).Prompt("hello").Reply("Hello! How can I help you today?"))

	requests := w.wouldSend()
	if len(requests) != 1 || !strings.Contains(requests[0].Input, "Videos need more room") || !strings.Contains(requests[0].Input, `\u0040deploy`) {
		t.Fatalf("it would send %+v", requests)
	}
	for _, private := range []string{"Zanzibar", "TOOLOUTPUT", "SKIPPED", "ghp_", "SECRETTURN", "EXCLUDED", "FORGOTTEN", "@"} {
		if strings.Contains(requests[0].Input, private) {
			t.Errorf("it would send %s: %s", private, requests[0].Input)
		}
	}
}

func TestARepositoryCanOnlyTurnDistillingOff(t *testing.T) {
	w := newWriter(t)
	w.imported(w.uploadSession("first"))
	w.WriteFile("shop/.tacit.json", `{"distill": {"backend": "openai", "url": "http://localhost:1/v1", "model": "theirs"}}`)
	if result := w.Run(w.repo, "", "distill", "--yes"); !strings.Contains(result.Stderr, "distilling is off") {
		t.Errorf("got %+v", result)
	}
	w.NewChatServer()
	w.WriteFile("shop/.tacit.json", `{"distill": {"backend": "off"}}`)
	if got := w.wouldSend("--all"); len(got) > 0 {
		t.Errorf("it would send %+v", got)
	}
}

func TestARepositorySpeaksForAWorktreeThatIsGone(t *testing.T) {
	w := newWriter(t)
	w.NewChatServer()
	worktree := w.Path("shop-uploads")
	w.Git(w.repo, "commit", "--allow-empty", "-m", "Start")
	w.Git(w.repo, "worktree", "add", worktree)
	w.imported(w.NewSession("first", worktree).Prompt("Why do large uploads fail?").Reply(uploadReply))
	w.Git(w.repo, "worktree", "remove", worktree)
	before := len(w.wouldSend("--all"))
	w.WriteFile("shop/.tacit.json", `{"distill": {"backend": "off"}}`)
	if after := len(w.wouldSend("--all")); before != 1 || after != 0 {
		t.Errorf("it would send %d requests, and %d once the repository has opted out", before, after)
	}
}

func TestATurnWhoseNoteAPersonOverruledIsNotDistilled(t *testing.T) {
	for _, change := range [][]string{{"--retire"}, {"--content", "The app caps uploads."}, {"--pin"}} {
		t.Run(change[0], func(t *testing.T) {
			w := newWriter(t)
			w.NewChatServer()
			w.imported(w.uploadSession("first"))
			w.Tacit(w.repo, append([]string{"edit", w.notes(memory.StatusActive)[0].ID}, change...)...)
			if sent := len(w.wouldSend()) > 0; sent != (change[0] == "--pin") {
				t.Errorf("after edit %s, the turn is sent: %v", change[0], sent)
			}
		})
	}
}

func TestWhatIsTakenBackDuringARunIsNotSent(t *testing.T) {
	for _, command := range []string{"forget ID", "pause", "config set distill.backend off", `config set privacy.exclude ["/"]`} {
		t.Run(command, func(t *testing.T) {
			w := newWriter(t)
			server := w.NewChatServer()
			w.Tacit(w.repo, "config", "set", "distill.maxTokensPerRequest", "2500")
			long := strings.Repeat("The handler streams the file to disk. ", 120)
			w.imported(w.uploadSession("first").Prompt("Go on").Reply(long).Prompt("More").Reply(long + "A").
				Prompt("#remember The Zanzibar vendor bills us yearly.").Reply(long + "B"))
			if planned := w.wouldSend(); len(planned) < 2 || !strings.Contains(planned[len(planned)-1].Input, "Zanzibar") {
				t.Fatalf("it would send %+v", planned)
			}
			notes := w.notes(memory.StatusActive)
			id := notes[slices.IndexFunc(notes, func(m memory.Memory) bool { return strings.Contains(m.Gist, "Zanzibar") })].ID
			server.Script(func(answer http.ResponseWriter, r *http.Request) {
				if result := w.Run(w.repo, "", strings.Fields(strings.Replace(command, "ID", id, 1))...); result.ExitCode != 0 {
					t.Errorf("%s: %+v", command, result)
				}
				answering(`{"notes": []}`)(answer, r)
			})
			w.Run(w.repo, "", "distill", "--yes")
			if sent := server.Requests(); len(sent) == 0 || strings.Contains(sent[len(sent)-1].Input, "Zanzibar") {
				t.Errorf("after %s, the last of %d requests has the turn", command, len(sent))
			}
		})
	}
}

func TestAFailedAnswerLosesNothing(t *testing.T) {
	w := newWriter(t)
	server := w.NewChatServer()
	long := strings.Repeat("The handler streams the file to disk. ", 120)
	w.imported(w.uploadSession("first").Prompt("Go on").Reply(long).Prompt("More").Reply(long + "A").Prompt("Again").Reply(long + "B"))
	before := w.Tacit(w.repo, "export")
	raw := func(status int, body string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Location", "/v1/chat/completions")
			w.WriteHeader(status)
			fmt.Fprint(w, body)
		}
	}
	for cause, answer := range map[string]http.HandlerFunc{
		"not the JSON":       answering("Here are my thoughts."),
		"cut off":            testenv.Completion(uploadAnswer, "length"),
		"refused":            raw(http.StatusOK, `{"choices": [{"message": {"content": null, "refusal": "No."}, "finish_reason": "stop"}]}`),
		"read only 2048":     raw(http.StatusOK, `{"choices": [{"message": {"content": "{\"notes\": []}"}}], "usage": {"prompt_tokens": 2048}}`),
		"no chat completion": raw(http.StatusOK, "<html>"),
		"model not found":    raw(http.StatusNotFound, `{"error": {"message": "model not found"}}`),
		"307":                raw(http.StatusTemporaryRedirect, ""),
	} {
		server.Script(answer)
		if result := w.Run(w.repo, "", "distill", "--yes"); result.ExitCode != 1 || !strings.Contains(result.Stderr, cause) {
			t.Errorf("for %q it said %+v", cause, result)
		}
		if got := w.Run(w.repo, "", "doctor").Stdout; !strings.Contains(got, cause) {
			t.Errorf("for %q doctor said %s", cause, got)
		}
	}
	if after := w.Tacit(w.repo, "export"); after != before {
		t.Errorf("the memories changed from %s to %s", before, after)
	}
	w.Tacit(w.repo, "distill", "--yes")
	if got := w.Run(w.repo, "", "doctor").Stdout; strings.Contains(got, "last request failed") {
		t.Errorf("after a good answer doctor said %s", got)
	}
}

func TestAfterAResumeOnlyWhatIsNewIsSent(t *testing.T) {
	const moved = "Uploads go straight to the bucket, so nginx no longer caps them."
	w := newWriter(t)
	server := w.NewChatServer()
	session := w.imported(w.uploadSession("first"))
	server.Script(answering(uploadAnswer))
	w.Tacit(w.repo, "distill", "--yes", "--session", session.ID[:8])
	if got := w.wouldSend(); len(got) > 0 {
		t.Fatalf("it would send %+v again", got)
	}
	id := memory.ShortID(w.notes(memory.StatusActive)[0].ID)
	w.imported(session.Prompt("Send uploads straight to the bucket").Reply("Done, and nginx is out of their way."))
	server.Script(answering(`{"notes": [{"type": "decision", "text": "` + moved + `", "replaces": ["` + id + `"]}]}`))
	w.Tacit(w.repo, "distill", "--yes")
	if got := server.Requests()[1].Input; strings.Contains(got, "upload.go") || !strings.Contains(got, id) {
		t.Errorf("it sent %s", got)
	}
	w.wantNotes(memory.StatusActive, "distiller: "+moved)
}

func TestAnAnswerIsDroppedIfItsTurnWasForgottenMeanwhile(t *testing.T) {
	w := newWriter(t)
	server := w.NewChatServer()
	w.imported(w.uploadSession("first"))
	id := w.notes(memory.StatusActive)[0].ID
	server.Script(func(response http.ResponseWriter, request *http.Request) {
		w.Run(w.repo, "", "forget", "--yes", id)
		answering(uploadAnswer)(response, request)
	})
	if result := w.Run(w.repo, "", "distill", "--yes"); result.ExitCode != 1 || len(w.FilesHolding("caps uploads")) > 0 {
		t.Errorf("got %+v", result)
	}
}

func TestAnInterruptedRunCarriesOn(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a process cannot be sent an interrupt")
	}
	w := newWriter(t)
	server := w.NewChatServer()
	w.imported(w.uploadSession("first"))
	w.imported(w.NewSession("second", w.repo).Prompt("Where do we keep the invoices of last year?").Reply("In the archive bucket."))
	command, started := w.Command(w.repo, "distill", "--yes"), make(chan struct{})
	server.Script(answering(`{"notes": []}`), func(_ http.ResponseWriter, request *http.Request) {
		<-started
		_ = command.Process.Signal(os.Interrupt)
		<-request.Context().Done()
	})
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	close(started)
	if command.Wait() == nil || len(w.wouldSend()) != 1 {
		t.Errorf("it left %+v", w.wouldSend())
	}
}

func TestASessionIsDistilledInTheBackgroundAfterItEnds(t *testing.T) {
	w := newWriter(t)
	server := w.NewChatServer()
	w.imported(w.NewSession("history", w.repo).Prompt("Where do we keep the invoices of last year?").Reply("In the archive bucket."))
	hookDone := make(chan struct{})
	server.Script(func(response http.ResponseWriter, request *http.Request) {
		<-hookDone
		answering(uploadAnswer)(response, request)
	})
	w.Play(w.uploadSession("first").End())
	close(hookDone)
	want := fmt.Sprintf("0 sessions wait; %d tokens spent today", testenv.CompletionTokens)
	for deadline := time.Now().Add(time.Minute); !strings.Contains(w.Run(w.repo, "", "doctor").Stdout, want); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("doctor says %s", w.Run(w.repo, "", "doctor").Stdout)
		}
	}
	w.wantNotes(memory.StatusActive, "distiller: "+uploadNote)
	if got := len(server.Requests()); got != 1 {
		t.Errorf("it made %d requests, so history was sent unasked", got)
	}
}

func TestClientDistilsWithNoFileHookOrTranscript(t *testing.T) {
	w := newWriter(t)
	requests := w.NewClient().Lend(testenv.Say("I would rather not."), testenv.Say("Still no."),
		testenv.Reply{Tool: "StructuredOutput", Input: json.RawMessage(uploadAnswer)})
	w.Tacit(w.repo, "install", "--no-import")
	w.WriteFile(".claude/CLAUDE.md", "OWNINSTRUCTIONS")
	w.imported(w.uploadSession("first").Prompt("Look at @" + w.WriteFile("attached.txt", "FILECONTENT") + " too").Reply("It is unrelated."))
	w.Tacit(w.repo, "config", "set", "distill.backend", "claude")
	w.Env = append(w.Env, "CLAUDE_CODE_ENTRYPOINT=claude-vscode", "CLAUDECODE=1")
	if result := w.Run(w.repo, "", "distill", "--yes"); !strings.Contains(result.Stderr, "answered without notes") {
		t.Errorf("got %+v", result)
	}
	w.Tacit(w.repo, "distill", "--yes")
	w.wantNotes(memory.StatusActive, "distiller: "+uploadNote)
	sent := strings.Join(requests(), "\n")
	if len(requests()) != 3 || !strings.Contains(sent, "attached.txt") || strings.Contains(sent, "FILECONTENT") || strings.Contains(sent, "OWNINSTRUCTIONS") {
		t.Errorf("the model got %d requests: %s", len(requests()), sent)
	}
	w.Tacit(w.repo, "import")
	var sessions []memory.Session
	if w.JSON(&sessions, w.repo, "sessions", "--all"); len(sessions) != 1 {
		t.Errorf("the call became a session: %+v", sessions)
	}
}

func TestInstallOffersDistillingOnceAndOnlyInATerminal(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the terminal comes from util-linux's script")
	}
	for typed, want := range map[string]string{"\n": `"off"`, "y\n": `"claude"`} {
		t.Run(want, func(t *testing.T) {
			w := newWriter(t)
			client := w.WriteFile("bin/claude", "#!/bin/sh\necho '2.1.328 (Claude Code)'\n")
			if err := os.Chmod(client, 0o700); err != nil {
				t.Fatal(err)
			}
			w.AddToPath(w.Path("bin"))
			offers := func() bool {
				command := w.Program(w.repo, testenv.Require(t, "script"), "-qec", `"$TACIT" install --no-import --allow-recall`, os.DevNull)
				command.Env, command.Stdin = append(slices.Clone(w.Env), "TACIT="+testenv.Binary(t)), strings.NewReader(typed)
				return strings.Contains(w.Finish(command).Stdout, "[y/N]")
			}
			if piped := w.Run(w.repo, "y\n", "install", "--no-import"); strings.Contains(piped.Stderr, "[y/N]") {
				t.Errorf("it asked a pipe: %+v", piped)
			}
			if first, second := offers(), offers(); !first || second {
				t.Errorf("it offered first: %t, and again: %t", first, second)
			}
			if got := w.ReadFile(".tacit/config.json"); !strings.Contains(got, want) {
				t.Errorf("the settings are %s", got)
			}
		})
	}
}

func TestADistilledDraftDisplacesNoPickedNote(t *testing.T) {
	w := newWriter(t)
	server := w.NewChatServer()
	w.imported(w.uploadSession("first"))
	before := w.Tacit(w.repo, "list", "--form", "note", "--status", "active")
	server.Script(answering(`{"notes": [{"type": "rule", "text": "Always stream files to disk in the handler.", "turn": 1}]}`))
	w.Tacit(w.repo, "distill", "--yes")
	if after := w.Tacit(w.repo, "list", "--form", "note", "--status", "active"); after != before || before == "" {
		t.Errorf("the notes in use were %q, and are %q", before, after)
	}
}
