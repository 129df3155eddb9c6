package activity

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Bounds on the shell text that is parsed. Longer text is split crudely instead.
const (
	maxScript = 16 << 10
	maxSteps  = 200
	maxDepth  = 4 // of shells within shells
)

const none = -1 // in place of a step's index

// A step is one simple command of a script, without its wrappers.
type step struct {
	flow
	role
	text   string   // as it was typed
	words  []string // the program's base name, then its arguments
	path   string   // the program as it was named
	setup  []string // the variables, as NAME=value, and the wrappers that it ran under
	writes []string // the files that its output was sent to
	at     workdir
}

// flow is where a step stands among the others.
type flow struct {
	after    int    // the step that had to succeed for this one to run
	instead  int    // the step that had to fail
	masked   bool   // its exit status is not the script's
	piped    bool   // its output goes to another program
	fed      bool   // its input comes from one
	silenced bool   // its output is not shown
	head     int    // how many of its first lines are shown, if not all
	grepArgs string // the arguments of a grep that its output passes through
}

// A script is a command line, taken apart.
type script struct {
	text  string // without the bodies of heredocs
	docs  []heredoc
	steps []step
}

// A shell follows the state that one command leaves for the next.
type shell struct {
	*script
	source            string
	at                workdir
	setup             []string
	depth             int
	errexit, pipefail bool
}

func parseScript(command string, at workdir) *script {
	docs, unclosed := findHeredocs(command)
	if unclosed && isShift(command, docs[len(docs)-1]) {
		docs = docs[:len(docs)-1]
	}
	s := &script{text: withoutHeredocs(command, docs), docs: docs}
	sh := shell{script: s, at: at}
	sh.run(s.text, flow{after: none, instead: none})
	return s
}

// isShift reports whether what looked like an unclosed heredoc is the operator of some
// language, as in "1 << n": then the command parses as it stands, and names no delimiter.
func isShift(command string, doc heredoc) bool {
	if strings.Contains(doc.body, "<<") {
		return false
	}
	opening := command[:doc.start]
	word := strings.TrimLeft(opening[strings.LastIndex(opening, "<<")+2:], " -")
	if strings.ContainsAny(word[:1], `'"\`) || word[0] >= 'A' && word[0] <= 'Z' {
		return false
	}
	return parse(command) != nil
}

func parse(source string) *syntax.File {
	if len(source) > maxScript {
		return nil
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(source), "")
	if err != nil {
		return nil
	}
	return file
}

// run adds the steps of source, and returns the one whose status is that of the whole.
// Its receiver is a copy, so that a subshell's cd does not affect its parent.
func (sh shell) run(source string, f flow) int {
	sh.source = source
	if file := parse(source); file != nil {
		return sh.list(file.Stmts, f)
	}
	return sh.split(source[:min(len(source), maxScript)], f)
}

func (sh *shell) list(stmts []*syntax.Stmt, f flow) int {
	last := f.after
	for i, stmt := range stmts {
		own := f
		own.masked = f.masked || i < len(stmts)-1 && !sh.errexit
		last = sh.statement(stmt, own)
		if sh.errexit {
			f.after = last
		}
	}
	return last
}

func (sh *shell) statement(stmt *syntax.Stmt, f flow) int {
	if len(sh.steps) >= maxSteps {
		return f.after
	}
	f.masked = f.masked || stmt.Background || stmt.Negated
	writes := outputFiles(stmt)
	f.silenced = f.silenced || len(writes) > 0
	switch cmd := stmt.Cmd.(type) {
	case *syntax.CallExpr:
		return sh.call(cmd, writes, f)
	case *syntax.BinaryCmd:
		return sh.binary(cmd, f)
	case *syntax.Subshell:
		sub := *sh
		return sub.list(cmd.Stmts, f)
	case *syntax.Block:
		return sh.list(cmd.Stmts, f)
	case *syntax.TimeClause:
		if cmd.Stmt != nil {
			return sh.statement(cmd.Stmt, f)
		}
	case *syntax.DeclClause:
		sh.setup = slices.Concat(sh.setup, sh.assignments(cmd.Args, f))
	case *syntax.IfClause:
		f.masked = true
		condition := sh.list(cmd.Cond, f)
		then, otherwise := f, f
		then.after, otherwise.instead = condition, condition
		sh.list(cmd.Then, then)
		if cmd.Else != nil {
			sh.statement(&syntax.Stmt{Cmd: cmd.Else}, otherwise)
		}
	case *syntax.ForClause:
		f.masked = true
		sh.list(cmd.Do, f)
	case *syntax.WhileClause:
		f.masked = true
		sh.list(slices.Concat(cmd.Cond, cmd.Do), f)
	}
	return f.after
}

func (sh *shell) binary(cmd *syntax.BinaryCmd, f flow) int {
	left, right := f, f
	switch cmd.Op {
	case syntax.AndStmt:
		right.after = sh.statement(cmd.X, left)
		return sh.statement(cmd.Y, right)
	case syntax.OrStmt:
		exits := strings.Contains(sh.slice(cmd.Y), "exit 1")
		left.masked = f.masked || !exits
		right.instead = sh.statement(cmd.X, left)
		for right.instead != none && sh.steps[right.instead].words[0] == "echo" && sh.steps[right.instead].after != none {
			right.instead = sh.steps[right.instead].after // in "a && echo yes || echo no" only a can fail
		}
		sh.statement(cmd.Y, right)
		if exits {
			return right.instead
		}
		return f.after
	default:
		left.masked, left.piped, right.fed = f.masked || !sh.pipefail, true, true
		switch program, args, _ := strings.Cut(sh.slice(cmd.Y), " "); program {
		case "grep", "egrep", "rg":
			left.grepArgs = args
		case "head":
			lines, _ := strconv.Atoi(strings.TrimLeft(args, "-n "))
			left.head = cmp.Or(lines, 10)
		}
		first, last := sh.statement(cmd.X, left), sh.statement(cmd.Y, right)
		if sh.pipefail {
			return first
		}
		return last
	}
}

func (sh *shell) call(cmd *syntax.CallExpr, writes []string, f flow) int {
	words := make([]string, len(cmd.Args))
	for i, arg := range cmd.Args {
		words[i] = sh.flatten(arg.Parts)
	}
	variables := sh.assignments(cmd.Assigns, f)
	if len(words) == 0 {
		return f.after
	}
	return sh.add(step{flow: f, text: sh.slice(cmd), words: words, setup: slices.Concat(sh.setup, variables), writes: writes, at: sh.at})
}

// assignments returns NAME=value for each, and adds the steps of any that capture a command's output.
func (sh *shell) assignments(assigns []*syntax.Assign, f flow) []string {
	var variables []string
	f.masked = true
	for _, a := range assigns {
		if a.Name == nil || a.Value == nil {
			continue
		}
		variables = append(variables, a.Name.Value+"="+sh.flatten(a.Value.Parts))
		syntax.Walk(a.Value, func(n syntax.Node) bool {
			captured, ok := n.(*syntax.CmdSubst)
			if ok {
				sub := *sh
				sub.list(captured.Stmts, f)
			}
			return !ok
		})
	}
	return variables
}

// add unwraps a step, lets it change the shell's state, and keeps it.
func (sh *shell) add(s step) int {
	if len(sh.steps) >= maxSteps {
		return s.after
	}
	if inner := s.unwrap(); inner != "" && sh.depth < maxDepth {
		sub := shell{script: sh.script, at: s.at, setup: s.setup, depth: sh.depth + 1}
		return sub.run(inner, s.flow)
	}
	switch args := s.words[1:]; s.words[0] {
	case "cd", "pushd":
		if dir := operand(args, 0); dir != "" {
			sh.at = sh.at.enter(dir)
		}
	case "set":
		sh.pipefail = sh.pipefail || slices.Contains(args, "pipefail")
		sh.errexit = sh.errexit || hasShort(args, 'e')
	case "source", ".", "nvm", "conda", "unset":
		sh.setup = slices.Concat(sh.setup, []string{s.words[0]})
	}
	s.role = roleOf(&s, sh.docs)
	sh.steps = append(sh.steps, s)
	return len(sh.steps) - 1
}

func (sh *shell) slice(n syntax.Node) string {
	end := min(int(n.End().Offset()), len(sh.source))
	return sh.source[min(int(n.Pos().Offset()), end):end]
}

// flatten returns a word without its quotes. Expansions stay as they were typed.
func (sh *shell) flatten(parts []syntax.WordPart) string {
	var b strings.Builder
	for _, part := range parts {
		switch p := part.(type) {
		case *syntax.Lit:
			b.WriteString(strings.ReplaceAll(p.Value, `\ `, " "))
		case *syntax.SglQuoted:
			b.WriteString(p.Value)
		case *syntax.DblQuoted:
			b.WriteString(strings.ReplaceAll(sh.flatten(p.Parts), `\"`, `"`))
		default:
			b.WriteString(sh.slice(p))
		}
	}
	return b.String()
}

// outputFiles returns where a statement's standard output is redirected; a computed name is empty.
func outputFiles(stmt *syntax.Stmt) []string {
	var files []string
	for _, r := range stmt.Redirs {
		toFile := r.Op == syntax.RdrOut || r.Op == syntax.AppOut || r.Op == syntax.RdrAll || r.Op == syntax.AppAll
		if toFile && (r.N == nil || r.N.Value == "1") {
			files = append(files, r.Word.Lit())
		}
	}
	return files
}
