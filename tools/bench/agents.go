package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/tacit/tacit/internal/agent/claudecode/scripted"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/tools/internal/table"
)

// A client acts out sessions as one agent would: it writes their transcripts, and runs their hooks through its [stage].
type client interface {
	start(session int)
	prompt(text string)
	run(command, output string, exitCode int)
	edit(path, before, after string)
	reply(text string)
	end()
}

// A stage is one agent's home. It adds up the CPU time of the hooks, and keeps the first error.
type stage struct {
	*home
	agent string
	cpu   time.Duration
	err   error
}

func (s *stage) check(err error) {
	if s.err == nil {
		s.err = err
	}
}

func (s *stage) runHook(payload []byte) {
	p := s.command("hook", "--agent", s.agent)
	p.stdin = payload
	s.check(p.run())
	s.cpu += p.cpu
}

// agents plays the same sessions in every agent in turn, and compares what each step's hooks cost with Claude Code's.
func (b *bench) agents(context.Context) error {
	cast := []struct {
		name      string
		newClient func(*stage) client
	}{{"claude", newClaudeClient}, {"codex", newCodexClient}, {"gemini", newGeminiClient}, {"opencode", newOpenCodeClient}}
	var stages []*stage
	var clients []client
	columns := []string{"Work"}
	for _, member := range cast {
		h, err := b.newHome("agent-"+member.name, b.memories)
		if err != nil {
			return err
		}
		s := &stage{home: h, agent: member.name}
		stages, clients, columns = append(stages, s), append(clients, member.newClient(s)), append(columns, member.name)
	}
	var rows []string
	costs, w := map[string][]durations{}, newWriter(1<<42)
	for n := range b.runs {
		for _, step := range b.agentSteps(n, w, stages[0].repo) {
			if n == 0 {
				rows, costs[step.name] = append(rows, step.name), make([]durations, len(cast))
			}
			for turn := range cast {
				i := (n + turn) % len(cast) // none always goes first
				stages[i].cpu = 0
				step.act(clients[i])
				costs[step.name][i] = append(costs[step.name][i], stages[i].cpu)
			}
		}
	}
	t := table.New(columns...)
	for _, name := range rows {
		cells := []any{name, millis(costs[name][0].median())}
		for _, cost := range costs[name][1:] {
			cells = append(cells, cost.over(costs[name][0]))
		}
		t.Add(cells...)
	}
	t.Print(os.Stdout)
	fmt.Printf("Median CPU time of each step's hooks, with %d memories stored.\n", b.memories)
	var faults error
	for _, s := range stages {
		faults = errors.Join(faults, s.err, s.checkNoFaults())
	}
	return faults
}

type agentStep struct {
	name string
	act  func(client)
}

// agentSteps counts a start with its prompt, since some agents take the brief only then.
func (b *bench) agentSteps(n int, w *writer, repo string) []agentStep {
	prompt := func() string {
		return w.prompt("Look at this again: " + numberedMemory(w.random.IntN(b.memories), memory.Project{}, time.Time{}).Gist)
	}
	first, second, listing, before, after := prompt(), prompt(), w.details(5), w.details(3), w.details(4)
	file, fix, conclusion := filepath.Join(repo, w.file()), w.conclusion()+"\n"+w.details(8), w.conclusion()+"\n"+w.details(8)
	return []agentStep{
		{"Start and first prompt", func(c client) { c.start(n); c.prompt(first) }},
		{"Nothing to do: `ls`", func(c client) { c.run("ls -la", listing, 0) }},
		{"Recall on a failure", func(c client) { c.run("go test ./cart", failingTest(n), 1) }},
		{"Recall for an edit, and record it", func(c client) { c.edit(file, before, after) }},
		{"Record a test run", func(c client) { c.run("go test ./cart", passingTest, 0) }},
		{"Stop, also learning a fix", func(c client) { c.reply(fix) }},
		{"A later prompt", func(c client) { c.prompt(second) }},
		{"Stop", func(c client) { c.reply(conclusion) }},
		{"Session end", func(c client) { c.end() }},
	}
}

type claudeClient struct {
	*stage
	script *scripted.Session
}

func newClaudeClient(s *stage) client { return &claudeClient{stage: s} }

func (c *claudeClient) act(s *scripted.Session) {
	c.check(c.play(s, func(step scripted.Step, _ *process) error {
		c.runHook(step.Payload)
		return nil
	}))
}

func (c *claudeClient) start(session int) {
	c.script = c.session(fmt.Sprint("round ", session))
	c.act(c.script.Start("startup"))
}

func (c *claudeClient) run(command, output string, exitCode int) {
	if exitCode != 0 {
		c.act(c.script.Fail(command, output))
	} else {
		c.act(c.script.Run(command, output))
	}
}

func (c *claudeClient) edit(path, before, after string) {
	relative, err := filepath.Rel(c.repo, path)
	c.check(err)
	c.script.Hook("PreToolUse", fields{"tool_name": "Edit", "tool_input": fields{"file_path": path}})
	c.act(c.script.Edit(relative, before, after))
}

func (c *claudeClient) prompt(text string) { c.act(c.script.Prompt(text)) }
func (c *claudeClient) reply(text string)  { c.act(c.script.Reply(text)) }
func (c *claudeClient) end()               { c.act(c.script.End()) }
