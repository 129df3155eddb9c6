package privacy

import (
	"cmp"
	"strings"

	"github.com/tacit/tacit/internal/memory"
)

// Screened is one text of a turn, scrubbed, with all that it means for the keeping of the turn.
type Screened struct {
	Text       string
	SecretRule string // the rule that found its first credential
	Skip       bool
	Remember   bool
	AllPrivate bool // nothing is left of it without its private spans
}

// Screen scrubs a text whose private tokens the scrubber has learned. A skip marker counts
// even inside a private span, and a remember marker does not. Only a prompt is given markers.
func (s *Scrubber) Screen(raw string, markers memory.Overrides) Screened {
	public := StripPrivate(raw)
	result := s.Scrub(Ends(public))
	return Screened{
		Text: strings.TrimSpace(result.Text), SecretRule: result.Rule,
		Skip: HasMarker(raw, markers.ForceSkip), Remember: HasMarker(result.Text, markers.ForceRemember),
		AllPrivate: len(public) < len(raw) && WithoutMarker(result.Text, markers.ForceRemember) == "",
	}
}

// Ends leaves out the middle of a huge text, which bounds the work of scrubbing it. Far less
// is kept of either end than this leaves, so a credential that is cut in two here is never stored.
func Ends(text string) string {
	const end = memory.MaxContentBytes + 64<<10
	if len(text) <= 2*end {
		return text
	}
	return text[:end] + "\n" + text[len(text)-end:]
}

// A Gate says whether the text of one turn may be kept. Once it has closed it stays so. It is stored with the turn.
type Gate struct {
	SecretRule string `json:"secret_rule,omitempty"` // the rule that found the turn's first credential
	Withheld   bool   `json:"withheld,omitempty"`
}

// Pass shows the gate a text of the turn. It closes if the turn's first prompt is all private,
// or if the text held a credential and masking that is not enough.
func (g *Gate) Pass(text Screened, firstPrompt, maskingIsEnough bool) {
	g.SecretRule = cmp.Or(g.SecretRule, text.SecretRule)
	g.Withheld = g.Withheld || firstPrompt && text.AllPrivate || text.SecretRule != "" && !maskingIsEnough
}

// Objection returns the rule that closed the gate and the reason in words, or nothing if it is open.
func (g Gate) Objection() (rule, reason string) {
	switch {
	case !g.Withheld:
		return "", ""
	case g.SecretRule != "":
		return g.SecretRule, "its text was dropped because it held a credential"
	}
	return "private", "its text was dropped because the whole prompt was private"
}
