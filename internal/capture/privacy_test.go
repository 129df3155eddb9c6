package capture_test

import (
	"crypto/rand"
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/agent/claudecode/scripted"
)

func githubToken() string { return "ghp_" + (rand.Text() + strings.ToLower(rand.Text()))[8:44] }

func TestAPrivateTokenIsMaskedWhereverTheSessionRepeatsIt(t *testing.T) {
	everyWay(t, func(t *testing.T, u *user, play func(*scripted.Session)) {
		const token = "tenant-90417"
		s := u.start("one").Prompt("Deploy. <PRIVATE>It is "+token+"\n<private>for Zanzibar</private></private>").
			Fail("./deploy "+token, "error: "+token+" is unknown").Reply("It failed.").End()
		play(s)
		play(s.Start("resume").Prompt("Queue? <private>Zanzibar again").Write(token+".yml", "x").Reply(queueDecision + " It runs on " + token + ".").End())
		u.wantMemories("It runs on [private].")
		u.wantNoTrace(token, "90417", "Zanzibar")
	})
}

func TestAWhollyPrivatePromptKeepsNoText(t *testing.T) {
	everyWay(t, func(_ *testing.T, u *user, play func(*scripted.Session)) {
		play(u.start("one").Prompt("#remember <private>Which queue?</private>").Reply(queueDecision).End())
		u.wantMemories()
		u.wantNoTrace("Postgres")
	})
}

func TestATurnWithACredentialIsDroppedAndItsEventsMasked(t *testing.T) {
	everyWay(t, func(t *testing.T, u *user, play func(*scripted.Session)) {
		token := githubToken()
		s := u.start("one")
		s.Prompt("Push to zanzibar with "+token).Fail("git push https://"+token+"@example.com/shop", "fatal: bad token "+token).Reply(queueDecision)
		s.Prompt("What about timbuktu?").Reply(imageDecision + " Use " + token)
		s.Prompt("#remember the bot's token is " + token).Reply("Noted.")
		play(s.End())
		u.wantMemories("the bot's token is")
		u.wantNoTrace(token[4:], "Postgres", "zanzibar", "timbuktu")
		wantEvents(t, u.session(s.ID).Events, "error fail 1")
		if shown := u.Tacit(u.repo, "session", s.ID); strings.Count(shown, "by the privacy rule github") != 2 {
			t.Errorf("the drops are not shown:\n%s", shown)
		}
	})
}

func TestACredentialIsMaskedWhereTheSessionRepeatsItBare(t *testing.T) {
	everyWay(t, func(_ *testing.T, u *user, play func(*scripted.Session)) {
		const typed, run = "Kp7vWq2x9Lm", "Zt4nBc8r5Yd"
		s := u.start("one").Prompt("The staging password is "+typed+", log in").Fail("./login.sh admin "+typed, "error: "+typed+" was refused").Reply("It failed.")
		s.Prompt("Why?").Fail("mysql -p"+run+" shop", "error: access denied").
			Run("kubectl create secret generic app --from-literal=DB=orders_production --from-literal=REGION=eu-central-1", "").
			Reply("The root cause was that " + typed + " and " + run + " had expired, so orders_production in eu-central-1 refused the login.")
		play(s.End())
		u.wantMemories("[redacted] and [redacted] had expired, so orders_production in eu-central-1")
		u.wantNoTrace(typed, run)
	})
}

func TestRedactKeepsTheTurn(t *testing.T) {
	everyWay(t, func(_ *testing.T, u *user, play func(*scripted.Session)) {
		token := githubToken()
		u.configure(`{"privacy": {"onSecret": "redact"}}`)
		play(u.start("one").Prompt("Use " + token).Reply(queueDecision).End())
		u.wantMemories(queueDecision)
		u.wantNoTrace(token[4:])
	})
}

func TestBodiesAreNeverStored(t *testing.T) {
	everyWay(t, func(t *testing.T, u *user, play func(*scripted.Session)) {
		s := u.start("one").Prompt("Write.").Write("a.txt", "zanzibar").Edit("a.txt", "zanzibar", "zanzibar 2").
			Fail("cat > b.txt <<'END' && make\nzanzibar\nEND", "make: *** No targets.  Stop.").
			Call("", "Edit", scripted.Fields{"file_path": u.repo + "/a.txt", "old_string": "zanzibar"},
				"<tool_use_error>String to replace not found in file.\nString: zanzibar</tool_use_error>")
		play(s.Reply("Done.").End())
		wantEvents(t, u.session(s.ID).Events, "write pass 1", "edit pass 1", "error fail 1", "error fail 1")
		u.wantNoTrace("zanzibar")
	})
}
