package distill

import (
	_ "embed"
	"encoding/json"
	"strings"
	"unicode/utf8"

	"github.com/tacit/tacit/internal/capture"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
	"github.com/tacit/tacit/internal/text"
)

// Instructions are the system prompt of every request.
//
//go:embed instructions.txt
var Instructions string

// A Request is what is sent of a session, or of a part of a long one.
type Request struct {
	SessionID string `json:"session_id"`
	Project   string `json:"project"`
	Input     string `json:"input"`
	Tokens    int    `json:"tokens"` // an estimate, with the instructions

	turns []turn
	known []memory.Memory
}

// A turn is a session's turn with the text that is sent of it.
type turn struct {
	capture.TurnText
	sent turnInput
}

type turnInput struct {
	Turn    int      `json:"turn"`
	User    string   `json:"user,omitempty"`
	Answers []string `json:"user_answers,omitempty"`
	Plan    string   `json:"approved_plan,omitempty"`
	Earlier []string `json:"agent_while_working,omitempty"`
	Reply   string   `json:"agent,omitempty"`
	Commits []string `json:"commits,omitempty"`
}

type knownInput struct {
	ID   string `json:"id"`
	Text string `json:"text"`
}

// How many characters are sent of each part of a turn.
const (
	promptChars  = 2000
	answersChars = 1500
	planChars    = 4000
	earlierChars = 2500
	replyChars   = 5000
	commitsChars = 3000
	codeChars    = 240 // of one code block
	// narrationChars is the length under which a text between tool calls only says what the agent will do next.
	narrationChars = 160
)

// newTurn shortens a turn's text until it fits in so many tokens.
func newTurn(t capture.TurnText, room int) turn {
	x := t.Exchange
	var findings []string
	for _, earlier := range x.Earlier {
		if text.Length(earlier) >= narrationChars {
			findings = append(findings, earlier)
		}
	}
	for part := 1; ; part *= 2 {
		sent := turnInput{
			Turn: t.Turn.Number, User: shorten(x.Prompt, promptChars/part), Answers: latest(x.Statements, answersChars/part),
			Plan: shorten(x.Plan, planChars/part), Earlier: latest(findings, earlierChars/part),
			Reply: shorten(x.Reply, replyChars/part), Commits: latest(x.Messages, commitsChars/part),
		}
		if tokensOf(encode(sent)) <= room || part > replyChars {
			return turn{t, sent}
		}
	}
}

// prose returns all that is sent of the turn, as one text.
func (t turn) prose() string {
	s := t.sent
	return strings.Join([]string{s.User, strings.Join(s.Answers, "\n"), s.Plan, strings.Join(s.Earlier, "\n"), s.Reply, strings.Join(s.Commits, "\n")}, "\n")
}

// latest returns the last pieces that fit in so many characters. None gets more than half of them.
func latest(pieces []string, chars int) []string {
	var kept []string
	for i, room := len(pieces)-1, chars; i >= 0; i-- {
		piece := shorten(pieces[i], chars/2)
		room -= text.Length(piece)
		if room < 0 || piece == "" {
			break
		}
		kept = append([]string{piece}, kept...)
	}
	return kept
}

// shorten cuts long code blocks, and then the middle of the text, since a conclusion is often at its end.
func shorten(prose string, chars int) string {
	prose = strings.TrimSpace(privacy.WithoutInjected(prose))
	var short strings.Builder
	from := 0
	for _, block := range text.Blocks(prose) {
		if block.Kind == text.Code && text.Length(block.Text) > codeChars {
			short.WriteString(prose[from:block.Start] + text.Clip(block.Text, codeChars))
			from = block.End()
		}
	}
	characters := []rune(short.String() + prose[from:])
	if len(characters) <= chars {
		return string(characters)
	}
	if chars < narrationChars {
		return ""
	}
	tail := string(characters[len(characters)-chars/3:])
	if _, wholeWords, found := strings.Cut(tail, " "); found {
		tail = wholeWords
	}
	return text.Clip(string(characters), 2*chars/3) + " " + tail
}

// split parts turns into the fewest runs that fit in so many tokens each.
func split(turns []turn, room int) [][]turn {
	var parts [][]turn
	used := 0
	for _, t := range turns {
		tokens := tokensOf(encode(t.sent))
		if len(parts) == 0 || used+tokens > room {
			parts, used = append(parts, nil), 0
		}
		parts[len(parts)-1] = append(parts[len(parts)-1], t)
		used += tokens
	}
	return parts
}

func newRequest(session memory.Session, turns []turn, known []memory.Memory) Request {
	var notes, lines []string
	for _, m := range known {
		notes = append(notes, "\n"+encode(knownInput{memory.ShortID(m.ID), m.Gist}))
	}
	for _, t := range turns {
		lines = append(lines, "\n"+encode(t.sent))
	}
	input := `{"known":[` + strings.Join(notes, ",") + `],"turns":[` + strings.Join(lines, ",") + "]}"
	return Request{
		SessionID: session.ID, Project: session.Project, Input: input, Tokens: tokensOf(Instructions) + tokensOf(input),
		turns: turns, known: known,
	}
}

// encode writes JSON without an @, because Claude Code sends the file that "@path" names, even from inside a string.
func encode[T turnInput | knownInput](value T) string {
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // it has only strings and numbers
	return strings.ReplaceAll(strings.TrimSpace(encoded.String()), "@", `\u0040`)
}

// tokensOf estimates a text's tokens: one for 3.5 characters of ASCII, which is about right for prose with code, and one for any other.
func tokensOf(s string) int {
	ascii, others := 0, 0
	for _, r := range s {
		if r < utf8.RuneSelf {
			ascii++
		} else {
			others++
		}
	}
	return (2*ascii+6)/7 + others
}
