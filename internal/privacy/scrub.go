// Package privacy is the one step that all text passes before it is written
// anywhere. It removes private spans, masks their distinctive tokens where
// they are repeated, and masks credentials. It does no I/O.
//
// Use [Scrubber.Scrub] to learn whether a text holds a credential, and
// [Scrubber.Memory] and its siblings to obtain the [Clean] values that the
// store accepts.
//
// # Cost
//
// Every scan is linear in its input, and text with nothing to remove is
// returned without being copied.
package privacy

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"
)

// RulesVersion must be raised whenever the rules come to find more. Stored rows are then scrubbed again.
const RulesVersion = 3

// What stands in place of masked text.
const (
	SecretMask  = "[redacted]"
	PrivateMask = "[private]"
)

// A Scrubber removes what must not be kept. The zero value remembers nothing
// from one text to the next and is safe for concurrent use. One made by
// [NewScrubber] is too, except during [Scrubber.Learn].
type Scrubber struct {
	known       *tokenSet // of private spans
	credentials *tokenSet // see [Scrubber.LearnCredentials]
}

// NewScrubber returns a Scrubber that masks the known tokens, and those it
// goes on to learn. The key must be the one their digests were made with.
func NewScrubber(key []byte, known []Digest) *Scrubber {
	// The two kinds of digest are stored together. Each has its own key, so a set never matches the other's.
	s := &Scrubber{known: newTokenSet(key), credentials: newTokenSet(slices.Concat(key, []byte(ruleRepeat)))}
	for _, digest := range known {
		s.known.add(digest)
		s.credentials.add(digest)
	}
	return s
}

// Learn remembers the distinctive tokens of raw's private spans, and returns
// their digests. Past [MaxTextTokens] of them, or 256 KiB of private text, it stops
// and ends the list with [Overflow]. The zero Scrubber learns nothing.
func (s *Scrubber) Learn(raw string) []Digest {
	if s.known == nil {
		return nil
	}
	return s.known.learn(raw)
}

// Overflowed reports whether more was marked private than the Scrubber knows.
// It then masks every distinctive word, and what is left of a text is seldom worth keeping.
func (s *Scrubber) Overflowed() bool { return s.known.hasOverflowed() }

// A Result is a scrubbed text.
type Result struct {
	Text string
	// Rule names the rule that found the text's first credential, if it had one.
	// Private tokens, card numbers and IBANs do not count.
	Rule string
}

// Scrub removes raw's private spans, then masks private tokens and credentials.
// The text it returns is valid UTF-8 without NUL, and scrubs to itself.
func (s *Scrubber) Scrub(raw string) Result {
	p := s.newPass()
	p.learn(raw)
	return p.scrub(raw)
}

// A pass scrubs the texts of one value, so that a span in one masks its tokens in all.
type pass struct {
	known, local *tokenSet
	credentials  *tokenSet
	budget       int      // HMACs left for confirming private tokens
	secrets      []string // words of the credentials masked so far
	label        bool     // the text is a label, which an overflow does not put in doubt
}

// A pass may spend baseHMACs, and one more for every bytesPerHMAC that it scans.
const (
	baseHMACs    = 1 << 18
	bytesPerHMAC = 8
)

func (s *Scrubber) newPass() *pass {
	return &pass{known: s.known, credentials: s.credentials, budget: baseHMACs}
}

func (p *pass) learn(raw string) {
	if !hasPrivateTag(raw) {
		return
	}
	if p.local == nil {
		p.local = newTokenSet(nil)
	}
	p.local.learn(raw)
}

// maxRounds bounds how often masking may uncover something more to mask.
// Only contrived text needs more than three, and it is masked whole.
const maxRounds = 6

func (p *pass) scrub(raw string) Result {
	if raw == "" {
		return Result{}
	}
	result := Result{Text: storable(raw)}
	for range maxRounds {
		result.Text = StripPrivate(result.Text)
		found := p.find(result.Text)
		if len(found) == 0 {
			return result
		}
		text := result.Text
		result.Text = replace(text, found, func(f finding) string {
			if f.rule != "" {
				p.noteSecret(text[f.start:f.end])
			}
			if f.isCredential() {
				result.Rule = cmp.Or(result.Rule, f.rule)
			}
			return f.mask()
		})
	}
	result.Text = SecretMask
	return result
}

// A finding is a stretch of text to mask.
type finding struct {
	start, end int
	rule       string // empty for a private token
	label      string // the name that a credential was given in the text
	private    bool   // it holds a private token, so not even the vault may keep it
}

// isCredential is false for what is only masked, since the rest of its text is worth keeping: a bare repeat, or
// a number, for talk of payments is full of test cards.
func (f finding) isCredential() bool {
	return f.rule != "" && f.rule != ruleCard && f.rule != ruleIBAN && f.rule != ruleRepeat
}

func (f finding) mask() string {
	if f.rule == "" {
		return PrivateMask
	}
	return SecretMask
}

// find returns what to mask, in order and without overlaps. It looks for private
// tokens and credentials in the same text, since masking one first could hide the other.
func (p *pass) find(text string) []finding {
	find := func(text string) []finding {
		return slices.Concat(p.findTokens(text), findCredentials(text), p.findRepeats(text))
	}
	return merge(append(find(text), withoutTerminalCodes(text).find(find)...))
}

func (p *pass) findTokens(text string) []finding {
	if !p.label && (p.known.hasOverflowed() || p.local.hasOverflowed()) {
		return distinctiveWords(text)
	}
	p.budget = min(max(p.budget, 0), baseHMACs) + len(text)/bytesPerHMAC
	return merge(append(p.known.find(text, &p.budget), p.local.find(text, &p.budget)...))
}

// merge joins findings that overlap. One that lies within another is absorbed
// by it, and of two that coincide the earlier in the list wins.
func merge(found []finding) []finding {
	slices.SortStableFunc(found, func(a, b finding) int {
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(b.end, a.end))
	})
	merged := found[:0]
	for _, f := range found {
		if len(merged) == 0 || f.start >= merged[len(merged)-1].end {
			merged = append(merged, f)
			continue
		}
		last := &merged[len(merged)-1]
		last.private = last.private || f.private
		if last.rule != "" || f.end > last.end {
			if !last.isCredential() {
				last.rule = cmp.Or(f.rule, last.rule)
			}
			last.label = cmp.Or(last.label, f.label)
		}
		last.end = max(last.end, f.end)
	}
	return merged
}

func replace(text string, found []finding, with func(finding) string) string {
	var out strings.Builder
	out.Grow(len(text))
	done := 0
	for _, f := range found {
		out.WriteString(text[done:f.start])
		out.WriteString(with(f))
		done = f.end
	}
	out.WriteString(text[done:])
	return out.String()
}

// storable replaces the bytes that PostgreSQL refuses in text.
func storable(text string) string {
	if !utf8.ValidString(text) { // many times quicker than the repair
		text = strings.ToValidUTF8(text, "\uFFFD")
	}
	return strings.ReplaceAll(text, "\x00", "\uFFFD")
}
