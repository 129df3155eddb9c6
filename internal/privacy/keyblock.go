package privacy

import "strings"

const (
	armorBegin = "BEGIN"
	armorEnd   = "END"
	puttyMark  = "PuTTY-User-Key-File-"

	keyLineBytes = 20 // a run of base64 this long is taken for a line of a key
	keyGapBytes  = 96 // room between two lines, for headers, line numbers and quoting
)

// keyBlock finds a private key whose first or last line has its keyword at i.
// Output is often cut, so either line will do without the other.
func (s *scanner) keyBlock(i int) {
	if strings.HasPrefix(s.text[i:], puttyMark) && is(at(s.text, i+len(puttyMark)), digit) {
		s.addByFormat(rulePrivateKey, i, s.keyBodyEnd(i+len(puttyMark), 2*keyGapBytes))
	} else if start, end, ok := s.armorLine(i, armorBegin); ok {
		s.addByFormat(rulePrivateKey, start, s.keyBodyEnd(end, keyGapBytes))
	} else if start, end, ok := s.armorLine(i, armorEnd); ok {
		if body := s.keyBodyStart(start); start-body >= keyLineBytes {
			s.addByFormat(rulePrivateKey, body, end)
		}
	}
}

// armorLine reads the dashed line that opens or closes a private key, around the keyword at i.
func (s *scanner) armorLine(i int, keyword string) (start, end int, ok bool) {
	const dashes, maxLabelBytes = "----", 64
	if !strings.HasPrefix(s.text[i:], keyword) {
		return 0, 0, false
	}
	before := strings.TrimSuffix(s.text[:i], " ")
	label, _, closed := strings.Cut(s.upTo(i, maxLabelBytes)[i:], dashes)
	if !closed || !strings.HasSuffix(before, dashes) || !strings.Contains(label, "PRIVATE KEY") {
		return 0, 0, false
	}
	start = len(strings.TrimSuffix(before[:len(before)-len(dashes)], "-"))
	return start, skip(s.upTo(i+len(label), len(dashes)+1), i+len(label), dash), true
}

// keyBodyEnd follows lines of base64 from i, however they are broken or
// quoted, to the END line or else to the last of them.
func (s *scanner) keyBodyEnd(i, gap int) int {
	end, wasLine := i, true
	for i < len(s.text) && i-end <= gap {
		if _, last, ok := s.armorLine(i, armorEnd); ok {
			return last
		}
		next := skip(s.text, i, base64Std)
		if next == i {
			i++
			continue
		}
		if next-i >= keyLineBytes || wasLine && s.fillsLine(i, next) {
			end = next
		}
		wasLine, i = next-i >= keyLineBytes, next
	}
	return end
}

// fillsLine reports whether text[start:end] has a line to itself, as the short last line of a key does.
func (s *scanner) fillsLine(start, end int) bool {
	return (is(at(s.text, start-1), newline) || isEscapedSpace(s.text, start-1)) &&
		(end == len(s.text) || is(s.text[end], newline|quote) || s.text[end] == '\\')
}

// keyBodyStart goes back from an END line over the whole lines of base64 before it.
func (s *scanner) keyBodyStart(end int) int {
	start := end
	for i := end; i > s.formatEnd; i-- {
		c := s.text[i-1]
		if !is(c, base64Std|newline) && c != '\\' {
			break
		}
		if is(c, base64Std) && (i == 1 || !is(s.text[i-2], base64Std)) && skip(s.text, i-1, base64Std) >= i+keyLineBytes {
			start = i - 1
		}
	}
	return start
}
