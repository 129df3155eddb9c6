package activity

import (
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"
)

// A message is the text of a commit or a pull request as git has it: a subject, an empty line and a body.
type message struct {
	text        string
	pullRequest bool
}

// writtenMessages returns the messages in a shell command. One in a variable is not seen,
// nor one in a file, unless the same command wrote that from a heredoc.
func writtenMessages(command string) []message {
	file := parse(command)
	if file == nil {
		return nil
	}
	var messages []message
	files := map[string]string{}
	for node := range syntax.Preorder(file) {
		stmt, _ := node.(*syntax.Stmt)
		if stmt == nil {
			continue
		}
		if call, ok := stmt.Cmd.(*syntax.CallExpr); ok && len(call.Args) > 0 {
			args := make([]string, len(call.Args))
			for i, word := range call.Args {
				args[i] = writtenText(command, word.Parts, false)
			}
			files["-"] = heredocText(command, stmt)
			if m := messageOf(args, files); m.text != "" {
				messages = append(messages, m)
			}
			noteWrites(files, command, stmt, args)
		}
	}
	return messages
}

// noteWrites records what a statement leaves in files: the text on its stdin, or none if that is not what it writes.
func noteWrites(files map[string]string, source string, stmt *syntax.Stmt, args []string) {
	copied := ""
	if args[0] == "cat" && len(args) == 1 || args[0] == "tee" {
		copied = files["-"]
	}
	if args[0] == "tee" && len(args) == 2 {
		files[path.Clean(args[1])] = copied
	}
	for _, redirect := range stmt.Redirs {
		switch name := path.Clean(writtenText(source, redirect.Word.Parts, false)); redirect.Op {
		case syntax.RdrOut:
			files[name] = copied
		case syntax.AppOut:
			files[name] += copied
		default:
		}
	}
}

func messageOf(args []string, files map[string]string) message {
	var m message
	var parts []string
	switch program := path.Base(args[0]); {
	case len(args) < 3 || slices.Contains(args, "--dry-run"):
	case (program == "git" || program == "hg" || program == "jj") && (slices.Contains(args, "commit") || args[1] == "describe"):
		parts = optionValues(args, files, "--message", "--file", 'm', 'F')
	case (program == "gh" && args[1] == "pr" || program == "glab" && args[1] == "mr") && args[2] == "create":
		m.pullRequest = true
		parts = slices.Concat(optionValues(args, nil, "--title", "", 't', 0),
			optionValues(args, files, "--body", "--body-file", 'b', 'F'), optionValues(args, nil, "--description", "", 0, 0))
	}
	m.text = strings.TrimSpace(strings.Join(parts, "\n\n"))
	return m
}

// optionValues returns the values of an option that takes text, and the known contents for its twin that takes a file.
func optionValues(args []string, files map[string]string, long, longFile string, short, shortFile byte) []string {
	var values []string
	for i, arg := range args {
		// The last of several joined letters, as in -am, takes the value.
		isShort := func(letter byte) bool {
			return len(arg) > 1 && len(arg) < 5 && arg[0] == '-' && arg[1] != '-' && arg[len(arg)-1] == letter
		}
		option, value, joined := strings.Cut(arg, "=")
		if !joined {
			value = wordAt(args, i+1)
		}
		switch {
		case option == long || isShort(short):
			values = append(values, value)
		case files != nil && (option == longFile || isShort(shortFile)):
			values = append(values, files[path.Clean(value)])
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
			if part.Dollar {
				text.WriteString(unescaped(part.Value))
			} else {
				text.WriteString(part.Value)
			}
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

// unescaped reads the inside of $'…', whose escapes are nearly those of Go.
func unescaped(s string) string {
	var text []byte
	for s != "" {
		r, multibyte, rest, err := strconv.UnquoteChar(s, '\'')
		switch {
		case strings.HasPrefix(s, `\"`):
			text, rest = append(text, '"'), s[2:]
		case err != nil:
			text, rest = append(text, s[0]), s[1:]
		case multibyte:
			text = utf8.AppendRune(text, r)
		default:
			text = append(text, byte(r)) //nolint:gosec // it is one byte
		}
		s = rest
	}
	return strings.ToValidUTF8(string(text), "")
}

func heredocText(source string, stmt *syntax.Stmt) string {
	for _, redirect := range stmt.Redirs {
		if redirect.Hdoc != nil {
			return writtenText(source, redirect.Hdoc.Parts, true)
		}
	}
	return ""
}
