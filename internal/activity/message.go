package activity

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Messages returns the commit messages and pull request texts that a shell command writes, each as git
// has it: a subject, an empty line and a body. One that is read from a file or a variable is not seen.
func Messages(command string) []string {
	if !strings.Contains(command, "commit") && !strings.Contains(command, " create") && !strings.Contains(command, "describe") {
		return nil
	}
	file := parse(command)
	if file == nil {
		return nil
	}
	var messages []string
	for node := range syntax.Preorder(file) {
		stmt, _ := node.(*syntax.Stmt)
		if stmt == nil {
			continue
		}
		if call, ok := stmt.Cmd.(*syntax.CallExpr); ok && len(call.Args) > 2 {
			args := make([]string, len(call.Args))
			for i, word := range call.Args {
				args[i] = writtenText(command, word.Parts, false)
			}
			if message := messageOf(args, heredocText(command, stmt)); message != "" {
				messages = append(messages, message)
			}
		}
	}
	return messages
}

func messageOf(args []string, stdin string) string {
	var parts []string
	switch program := path.Base(args[0]); {
	case (program == "git" || program == "hg" || program == "jj") && (slices.Contains(args, "commit") || args[1] == "describe"):
		parts = optionValues(args, stdin, "--message", "--file", 'm', 'F')
	case (program == "gh" && args[1] == "pr" || program == "glab" && args[1] == "mr") && args[2] == "create":
		parts = slices.Concat(optionValues(args, "", "--title", "", 't', 0),
			optionValues(args, stdin, "--body", "--body-file", 'b', 'F'), optionValues(args, "", "--description", "", 0, 0))
	}
	return strings.TrimSpace(strings.Join(parts, "\n\n"))
}

// optionValues returns the values of an option that takes text, and stdin for its twin that takes the file "-".
func optionValues(args []string, stdin, long, longFile string, short, shortFile byte) []string {
	var values []string
	for i, arg := range args {
		next := ""
		if i+1 < len(args) {
			next = args[i+1]
		}
		// The last of several joined letters, as in -am, takes the value.
		isShort := func(letter byte) bool {
			return len(arg) > 1 && len(arg) < 5 && arg[0] == '-' && arg[1] != '-' && arg[len(arg)-1] == letter
		}
		value, joined := strings.CutPrefix(arg, long+"=")
		switch {
		case joined:
			values = append(values, value)
		case arg == long || isShort(short):
			values = append(values, next)
		case (arg == longFile || isShort(shortFile)) && next == "-", arg == longFile+"=-":
			values = append(values, stdin)
		}
	}
	return values
}

// writtenText returns a word as its author meant it. Agents pass long text as "$(cat <<'EOF' … EOF)".
func writtenText(source string, parts []syntax.WordPart, quoted bool) string {
	var text strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			if quoted {
				text.WriteString(strings.NewReplacer(`\"`, `"`, "\\`", "`", `\$`, `$`, `\\`, `\`).Replace(part.Value))
			} else {
				text.WriteString(part.Value)
			}
		case *syntax.SglQuoted:
			text.WriteString(part.Value)
		case *syntax.DblQuoted:
			text.WriteString(writtenText(source, part.Parts, true))
		case *syntax.CmdSubst:
			if part.Backquotes { // meant as a code span, whatever the shell made of it
				text.WriteString(source[part.Pos().Offset():part.End().Offset()])
			} else if len(part.Stmts) == 1 {
				text.WriteString(heredocText(source, part.Stmts[0]))
			}
		default:
			text.WriteString(source[part.Pos().Offset():part.End().Offset()])
		}
	}
	return text.String()
}

func heredocText(source string, stmt *syntax.Stmt) string {
	for _, redirect := range stmt.Redirs {
		if redirect.Hdoc != nil {
			return writtenText(source, redirect.Hdoc.Parts, true)
		}
	}
	return ""
}
