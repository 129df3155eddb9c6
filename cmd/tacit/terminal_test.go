package main_test

import (
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/testenv"
)

// TestInteractiveTerminal sits where the user does: in front of the real client's own screen.
func TestInteractiveTerminal(t *testing.T) {
	d := newDeveloper(t)
	install := d.NewTerminal(d.repo, testenv.Binary(t), "install", "--agent", "claude")
	install.Await(`without asking you each time\?`)
	install.Press("Enter")
	install.Await(`Registered the permission to recall(?s:.*)work as usual`)

	const fact = "Invoices are numbered by the ledger service, without gaps."
	var known memory.Memory
	d.JSON(&known, d.repo, "remember", fact)
	id := memory.ShortID(known.ID)
	term, requests := d.client.Interactive(d.repo,
		testenv.Say("Understood."),
		testenv.Call("mcp__tacit__recall", "query", "invoices"), testenv.Say("The ledger numbers them."),
		testenv.Call("mcp__tacit__forget", "id", id), testenv.Say("It is retired."))
	term.Await(`Tacit recalled \[` + id + `\] \w+: Invoices are numbered`)

	term.Enter("Never commit anything unless I ask you to. #remember")
	rule := term.Await(`Tacit kept \[(\w{8})\] rule: Never commit`)[1]

	term.Enter("/tacit search ledger")
	term.Await(`Tacit found:\s+\[` + id)
	term.Enter("/tacit")
	term.Await(`kept in this session:\s+\[` + rule + `.*\s+Tacit recalled in this session:\s+\[` + id)
	term.Enter("/tacit forget " + rule)
	term.Await(`no longer recalls \[` + rule)

	term.Enter("Look it up for me") // and no dialog comes between
	term.Await(`The ledger numbers them`)
	term.Enter("That is out of date")
	term.Await(`text:[\s│"]+` + fact + `(?s:.*)Do you want to proceed\?`)
	term.Approve(`It is retired`)
	term.Enter("/exit")
	term.AwaitExit()

	if sent := requests(); strings.Contains(sent, "Tacit kept") || strings.Contains(sent, "Tacit found") || strings.Contains(sent, "hook did not run") {
		t.Errorf("the model got what was for the user:\n%s", sent)
	}
	var retired []memory.Memory
	d.JSON(&retired, d.repo, "list", "--status", "retired")
	if len(retired) != 2 {
		t.Errorf("retired: %+v, want the rule and the fact", retired)
	}
	if sessions := d.Tacit(d.repo, "sessions"); !strings.Contains(sessions, "  3  ") {
		t.Errorf("the commands count as turns, or turns are missing:\n%s", sessions)
	}
}
