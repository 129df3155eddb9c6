package main

import (
	"io"
	"regexp"
	"strings"

	"github.com/tacit/tacit/internal/privacy"
	"github.com/tacit/tacit/tools/internal/dataset"
	"github.com/tacit/tacit/tools/internal/table"
)

// evalPrivacy counts the rows in which a credential, a card number or an IBAN is masked.
// The sets come from published sessions, so nearly every finding is a false alarm.
func evalPrivacy(dir string, out io.Writer) error {
	keyword := regexp.MustCompile(`(?i)(password|secret|token|api[_-]?key)["':=\s]+\S{6,}`)
	var scrubber privacy.Scrubber
	t := table.New("Set", "Rows", "Keyword rule", "Tacit")
	for _, set := range []string{"capture-train", "capture-dev", "commands-dev"} {
		rows, err := dataset.Read[struct{ Prompt, Reply, Command, Output string }](dir, set+".jsonl")
		if err != nil {
			return err
		}
		var byKeyword, byTacit int
		for _, row := range rows {
			text := row.Prompt + row.Command + "\n" + row.Reply + row.Output
			if keyword.MatchString(text) {
				byKeyword++
			}
			if strings.Count(scrubber.Scrub(text).Text, privacy.SecretMask) > strings.Count(text, privacy.SecretMask) {
				byTacit++
			}
		}
		t.Add(set, len(rows), byKeyword, byTacit)
	}
	t.Print(out)
	return nil
}
