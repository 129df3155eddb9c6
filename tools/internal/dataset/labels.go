package dataset

import (
	"crypto/sha256"
	_ "embed"
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"
)

// The labels that are kept in this repository. All are model-labelled, and none holds text of a real session.
var (
	//go:embed labels/spans.tsv
	spanLabels string
	//go:embed labels/grades.tsv
	spanGrades string
	//go:embed labels/invented-prompts.tsv
	inventedPrompts string
	//go:embed labels/invented-prompts-dev.tsv
	inventedDevPrompts string
	//go:embed labels/invented-replies.txt
	inventedReplies string
)

// A Mark is a stretch of a training turn that would make a note.
type Mark struct {
	InPrompt bool
	Text     string
	Kind     string // a memory's type, or in a prompt "rule" or "fact"
	Clear    bool   // otherwise it is only fair
}

// AddMarks gives training turns their marks.
func AddMarks(turns []Turn) error {
	byID := map[string]*Turn{}
	for i := range turns {
		byID[turns[i].ID] = &turns[i]
	}
	for _, row := range rows(spanLabels) {
		turn, known := byID[row[0]]
		if !known {
			continue
		}
		mark, field := Mark{InPrompt: row[1] == "prompt", Kind: row[4], Clear: row[5] == "A"}, turn.Reply
		if mark.InPrompt {
			field = turn.Prompt
		}
		from, fromErr := strconv.Atoi(row[2])
		to, toErr := strconv.Atoi(row[3])
		if fromErr != nil || toErr != nil || to > len(field) {
			return fmt.Errorf("a label of turn %s does not fit its text", turn.ID)
		}
		mark.Text = field[from:to]
		turn.Marks = append(turn.Marks, mark)
	}
	return nil
}

// A Grade is what a reader who has not seen the conversation makes of a span.
type Grade string

// The grades.
const (
	Unintelligible Grade = "0"
	Useless        Grade = "1"
	OfSomeUse      Grade = "2"
	WorthTelling   Grade = "3"
)

// Grades returns a function that gives a span's grade by its text, or "" if it was not read.
func Grades() func(text string) Grade {
	byHash := map[string]Grade{}
	for _, row := range rows(spanGrades) {
		byHash[row[0]] = Grade(row[1])
	}
	return func(text string) Grade {
		sum := sha256.Sum256([]byte(text))
		return byHash[hex.EncodeToString(sum[:5])]
	}
}

// InventedPrompts returns model-written prompts, each with a mark on its rule if it has one.
func InventedPrompts() []Turn { return promptsIn(inventedPrompts) }

// InventedDevPrompts returns more of them, which are only for scoring.
func InventedDevPrompts() []Turn { return promptsIn(inventedDevPrompts) }

func promptsIn(table string) []Turn {
	var turns []Turn
	for i, row := range rows(table) {
		turn := Turn{Session: strconv.Itoa(i), Prompt: strings.ReplaceAll(row[0], `\n`, "\n")}
		for _, rule := range row[1:] {
			if rule != "" {
				turn.Marks = append(turn.Marks, Mark{InPrompt: true, Text: rule, Kind: "rule", Clear: true})
			}
		}
		turns = append(turns, turn)
	}
	return turns
}

// InventedReplies returns model-written replies of one line. Real turns have too few short ones that settle something.
func InventedReplies() []Turn {
	var turns []Turn
	var kind string
	for i, row := range rows(inventedReplies) {
		if section, opens := strings.CutPrefix(row[0], "["); opens {
			kind = strings.TrimSuffix(section, "]")
			continue
		}
		turn := Turn{Session: strconv.Itoa(i), Reply: row[0], Keep: kind != "dropped", Type: kind}
		if turn.Keep {
			turn.Marks = []Mark{{Text: turn.Reply, Kind: strings.Replace(kind, "important", "learning", 1), Clear: true}}
		}
		turns = append(turns, turn)
	}
	return turns
}

func rows(file string) [][]string {
	var all [][]string
	for line := range strings.Lines(file) {
		if line = strings.TrimRight(line, "\r\n"); line != "" && !strings.HasPrefix(line, "# ") {
			all = append(all, strings.Split(line, "\t"))
		}
	}
	return all
}
