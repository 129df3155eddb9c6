package privacy

import (
	"slices"
	"strings"
)

// maxRepeatedSecrets bounds the search for repeats, which takes one pass over a value for each.
const maxRepeatedSecrets = 32

// noteSecret remembers those words of a masked credential that could be nothing else.
func (p *pass) noteSecret(secret string) {
	for w := range strings.FieldsSeq(secret) {
		if len(p.secrets) == maxRepeatedSecrets {
			return
		}
		telling := len(w) >= minRandomBytes || len(w) >= minTokenChars && hasPasswordSigns(w)
		if telling && !slices.Contains(p.secrets, w) {
			p.secrets = append(p.secrets, w)
		}
	}
}

// LearnCredentials is [Scrubber.Learn] for the telling words of raw's credentials, so that they are masked where no
// rule would know them. It returns the digests that are new.
func (s *Scrubber) LearnCredentials(raw string) []Digest {
	if s.credentials == nil {
		return nil
	}
	p := &pass{budget: baseHMACs}
	p.scrub(raw)
	s.credentials.prepare()
	digester := s.credentials.newDigester()
	var digests []Digest
	for _, secret := range slices.DeleteFunc(p.secrets, couldBeName) {
		for _, piece := range piecesOf(secret) {
			if !digester.knows(piece) {
				digests = append(digests, digester.digest(piece))
				s.credentials.add(digests[len(digests)-1])
			}
		}
	}
	return digests
}

// couldBeName reports whether a masked value reads like "orders_production" or "eu-central-1". Such settings are stored beside secrets.
func couldBeName(value string) bool {
	const joints = "-_./:"
	if isRandom(value) || strings.ContainsFunc(value, func(r rune) bool { return isNotAlphanumeric(r) && !strings.ContainsRune(joints, r) }) {
		return false
	}
	return !has(value, digit) || strings.ContainsAny(value, joints) && (!has(value, capital) || !has(value, small))
}

// ruleRepeat finds a credential that the session has had before.
const ruleRepeat = "repeated_credential"

func (p *pass) findRepeats(text string) []finding {
	found := p.credentials.find(text, &p.budget)
	for i := range found {
		found[i].rule, found[i].private = ruleRepeat, false
	}
	return found
}

// maskRepeats masks the noted secrets where no rule would know them: in a
// gist without the words that gave them away, or at the cut end of a title.
func (p *pass) maskRepeats(text string) string {
	const ellipsis, leastStart = "…", 4
	masked := text
	for _, secret := range p.secrets {
		masked = strings.ReplaceAll(masked, secret, SecretMask)
		excerpt, isCut := strings.CutSuffix(masked, ellipsis)
		for n := min(len(secret), sampleBytes); isCut && n >= leastStart; n-- {
			if rest, ok := strings.CutSuffix(excerpt, secret[:n]); ok {
				masked = rest + SecretMask + ellipsis
				break
			}
		}
	}
	if masked == text {
		return text
	}
	return p.scrub(masked).Text
}
