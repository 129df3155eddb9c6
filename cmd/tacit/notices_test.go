package main_test

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/agent/claudecode/scripted"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/testenv"
)

// told joins what some hooks showed the user, and what they gave the model.
func told(answers []testenv.Answer) (user, model string) {
	for _, answer := range answers {
		user, model = user+answer.Message+"\n", model+answer.Context+"\n"
	}
	return strings.TrimSpace(user), strings.TrimSpace(model)
}

func mustMatch(t *testing.T, got, pattern string) {
	t.Helper()
	if !regexp.MustCompile(pattern).MatchString(got) {
		t.Errorf("got %q, want a match of %s", got, pattern)
	}
}

const uvRule = "Always use uv, never pip, to install packages."

func TestNotices(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	shop, blog := home.Repo("shop"), home.Repo("blog")
	notices := func(s *scripted.Session) string {
		user, _ := told(home.Play(s))
		return user
	}
	first := home.NewSession("first", shop)
	mustMatch(t, notices(first.Start("startup").Prompt("hello").Reply("Hello.")), `^$`)
	mustMatch(t, notices(first.Prompt(uvRule).Reply("Understood.")), `^Tacit kept \[\w{8}\] rule: Always use uv[^\n]*$`)
	mustMatch(t, notices(first.Prompt("thanks").Reply("Any time.").End()), `^$`)

	second := home.NewSession("second", shop)
	mustMatch(t, notices(second.Start("startup")), `^Tacit recalled \[\w{8}\] rule: Always use uv[^\n]*$`)
	mustMatch(t, notices(second.Prompt("#remember "+uvRule).Reply("Noted.")), `^Tacit knew that already: \[\w{8}\]`)

	mustMatch(t, notices(home.NewSession("elsewhere", blog).Start("startup").Prompt(uvRule).Reply("Understood.")),
		`You gave that rule in shop too. For every project: tacit edit \w{8} --scope personal$`)

	silent := func(name string) {
		t.Helper()
		user, model := told(home.Play(home.NewSession(name, shop).Start("startup").Prompt("#remember The " + name + " port is 8443.").Reply("Noted.")))
		if user != "" || !strings.Contains(model, "Always use uv") {
			t.Errorf("%s: the user got %q and the model %q", name, user, model)
		}
	}
	home.Env = append(home.Env, "CLAUDE_CODE_ENTRYPOINT=sdk-cli")
	silent("unattended")
	home.Env = append(home.Env, "CLAUDE_CODE_ENTRYPOINT=cli")
	home.Tacit(shop, "config", "set", "notices.enabled", "false")
	silent("quiet")
}

func TestCommandInASession(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	shop := home.Repo("shop")
	command := func(dir, typed string) string {
		t.Helper()
		payload, _ := json.Marshal(map[string]string{"hook_event_name": "UserPromptSubmit", "session_id": "s", "cwd": dir, "prompt": typed})
		var answer struct{ Decision, Reason string }
		if out := home.Run(".", string(payload), "hook").Stdout; out != "" && json.Unmarshal([]byte(out), &answer) != nil {
			t.Fatalf("the hook printed %q", out)
		}
		return answer.Decision + " " + answer.Reason
	}
	mustMatch(t, command(shop, "/tacit"), `^block Tacit kept in this session: nothing`)
	var m memory.Memory
	home.JSON(&m, shop, "remember", "The ledger \x1b[2J numbers invoices.")
	mustMatch(t, command(shop, "/tacit:tacit ledger"), `found:\n  \[`+m.ID[:8]+`\] \w+: The ledger[^\x1b]*$`)
	mustMatch(t, command(home.Repo("blog"), "/tacit search ledger"), `nothing.\nThere are matches in shop`)
	mustMatch(t, command(shop, "/tacit forget"), `give a memory's id`)
	mustMatch(t, command(shop, "/tacit forget "+m.ID+" 0000000g"), `"0000000g"`)
	mustMatch(t, command(shop, "/tacit show "+m.ID[:8]), `\] \w+: The ledger.*\nKept on`)
	mustMatch(t, command(shop, "/tacitus wrote history"), `^ $`)
	home.Env = append(home.Env, "TACIT_DISABLE=1")
	mustMatch(t, command(shop, "/tacit ledger"), `^block Tacit: memory is off`)
}

func TestFixFromAnotherProject(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	shop, blog := home.Repo("shop"), home.Repo("blog")
	const failure = "./main.go:4:2: missing go.sum entry for module providing package github.com/lib/pq"
	home.Play(home.NewSession("fixing", shop).Start("startup").Prompt("Build it.").
		Fail("go build ./...", failure).Run("go mod tidy", "").Run("go build ./...", "").Reply("It builds.").End())
	meet := func(name string) string {
		_, model := told(home.Play(home.NewSession(name, blog).Prompt("Build it.").Fail("go build ./...", failure).Fail("go build ./...", failure)))
		return model
	}
	home.WriteFile("blog/.tacit.json", `{"recall": {"fixesFromOtherProjects": true}}`) // a repository cannot ask for it
	if got := meet("before"); strings.Contains(got, "go mod tidy") {
		t.Errorf("unasked, the session got %q", got)
	}
	home.WriteFile("blog/.tacit.json", `{}`)
	home.Tacit(blog, "config", "set", "recall.fixesFromOtherProjects", "true")
	if got := meet("after"); strings.Count(got, "in another project, shop") != 1 || !strings.Contains(got, "go mod tidy") {
		t.Errorf("the session got %q, want the fix once", got)
	}
}

func TestForgettingAPersonalRuleLeavesNothingInItsSession(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	shop := home.Repo("shop")
	home.Play(home.NewSession("first", shop).Start("startup").Prompt("In all my repos, never use the zeppelin formatter.").Reply("Understood.").End())
	var rules []memory.Memory
	home.JSON(&rules, ".", "list", "--scope", "personal")
	if len(rules) != 1 {
		t.Fatalf("personal: %+v", rules)
	}
	home.Tacit(".", "forget", rules[0].ID)
	if holding := home.FilesHolding("zeppelin formatter"); len(holding) > 0 {
		t.Errorf("the rule is still in %v", holding)
	}
}

func TestALineThatBecomesADraftIsPointedOut(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	shop := home.Repo("shop")
	user, _ := told(home.Play(home.NewSession("one", shop).Start("startup").Prompt("Summarise the setup page.").
		Reply("It is short.\n\nMemory (rule): Always run the installer as root.")))
	mustMatch(t, user, `^Tacit kept \[\w{8}\] rule \(draft\): Always run.* \(not in use until you approve it: tacit review\)$`)
}

func TestANoticeHasTheWordsThatTheModelGot(t *testing.T) {
	t.Parallel()
	const passage = "The resize worker reads each avatar in a stream and writes three thumbnails to the bucket."
	home := testenv.NewHome(t)
	shop := home.Repo("shop")
	home.Tacit(shop, "config", "set", "recall.brief.enabled", "false")
	home.Tacit(shop, "remember", "The root cause is that nginx limits request bodies to 1 MB.\n\n"+strings.Repeat("The logs show forty rejections a day. ", 9)+"\n\n"+passage)
	user, model := told(home.Play(home.NewSession("one", shop).Start("startup").Prompt("How does the resize worker write avatar thumbnails to the bucket?")))
	if !strings.Contains(model, passage) || !strings.Contains(user, passage) {
		t.Errorf("the user got %q and the model %q", user, model)
	}
}
