package privacy

import (
	"strconv"
	"strings"
)

// number follows the rules that start from the digits text[start:end].
func (s *scanner) number(start, end int) {
	const group = 4
	if end-start >= group {
		s.cardNumber(start)
		if at(s.text, start-1) == ':' && at(s.text, end) == ':' {
			s.pgpassLine(start, end)
		}
	}
	if end-start >= 2 && is(at(s.text, start-1), letter) && is(at(s.text, start-2), letter) && (s.startsWord(start-2) || s.followsLabel(start-2, "iban")) {
		s.iban(start - 2)
	}
}

// followsLabel reports whether a word stands right before i, as in card_4111… or IBANDE89….
func (s *scanner) followsLabel(i int, label string) bool {
	if is(at(s.text, i-1), dash|underscore) {
		i--
	}
	return i >= len(label) && strings.EqualFold(s.text[i-len(label):i], label)
}

// cardNumber finds the number of a payment card at start, written whole or in the groups that are printed on cards.
func (s *scanner) cardNumber(start int) {
	const mostDigits = 19
	before := at(s.text, start-1)
	inName := !s.startsWord(start) || is(before, dot|dash|underscore) && is(at(s.text, start-2), alnum)
	if s.text[start] < '2' || s.text[start] > '6' || inName && !s.followsLabel(start, "card") {
		return
	}
	digits, groups := make([]byte, 0, mostDigits), 0 // the groups' lengths, as decimal digits
	found := 0
	for i := start; ; {
		end := skip(s.upTo(i, mostDigits+1), i, digit)
		if end == i || len(digits)+end-i > mostDigits {
			break
		}
		digits, groups = append(digits, s.text[i:end]...), 10*groups+min(end-i, 9)
		next := at(s.text, end)
		runsOn := is(next, letter|underscore) || is(next, dot|dash) && is(at(s.text, end+1), alnum)
		if !runsOn && isCardLayout(groups, len(digits)) && hasCardPrefix(digits) && passesLuhn(digits) {
			found = end
		}
		i = skipGroupSeparator(s.text, end)
		if i == end {
			break
		}
	}
	if found > 0 && !s.isOtherNumber(start, found) {
		s.addByFormat(ruleCard, start, found)
	}
}

// isOtherNumber spots two places where one number in ten passes the check by chance: a hex dump, and an id in an address.
func (s *scanner) isOtherNumber(start, end int) bool {
	const group = len("ffff ")
	before := s.text[max(0, start-maxNameBytes):start]
	if strings.HasSuffix(before, "/") {
		return !strings.Contains(strings.ToLower(before), "card")
	}
	isGroup := func(text string) bool {
		return len(text) == group && len(strings.TrimSpace(text)) == group-1 && strings.Trim(text, " \n0123456789abcdefABCDEF") == ""
	}
	return isGroup(before[max(0, len(before)-group):]) && isGroup(s.upTo(end, group)[end:])
}

// isCardLayout leaves out the lengths that ids and times have more often than cards do.
func isCardLayout(groups, digits int) bool {
	switch groups {
	case 4444, 44443, 465, 464, 4443, 4442:
		return true
	}
	return groups == 9 && digits >= 14 && digits <= 16
}

// hasCardPrefix reports whether one of the large networks issues numbers of this start and length.
func hasCardPrefix(digits []byte) bool {
	prefix, _ := strconv.Atoi(string(digits[:4]))
	within := func(low, high int) bool { return prefix >= low && prefix <= high }
	switch len(digits) {
	case 14: // Diners Club
		return within(3000, 3059) || within(3600, 3699) || within(3800, 3999)
	case 15: // American Express
		return within(3400, 3499) || within(3700, 3799)
	}
	// Mir, Mastercard, JCB, Visa, Maestro, Discover, UnionPay and RuPay
	return within(2200, 2204) || within(2221, 2720) || within(3528, 3589) || within(4000, 6999)
}

func passesLuhn(digits []byte) bool {
	sum := 0
	for i, c := range digits {
		n := int(c - '0')
		if (len(digits)-i)%2 == 0 {
			n = 2*n%10 + 2*n/10
		}
		sum += n
	}
	return sum%10 == 0
}

func skipGroupSeparator(text string, i int) int {
	for _, separator := range [...]string{" ", "-", ".", "\u00a0", "\u202f"} {
		if strings.HasPrefix(text[i:], separator) {
			return i + len(separator)
		}
	}
	return i
}

// ibanLengths has each country of the IBAN registry with the length of its numbers.
const ibanLengths = "AD24 AE23 AL28 AT20 AZ28 BA20 BE16 BG22 BH22 BI27 BR29 BY28 CH21 CR22 CY28 CZ24 DE22 DJ27 DK18 DO28 EE20 EG29 ES24 " +
	"FI18 FK18 FO18 FR27 GB22 GE22 GI23 GL18 GR27 GT28 HN28 HR21 HU28 IE22 IL23 IQ23 IS26 IT27 JO30 KW30 KZ20 LB28 LC32 LI21 LT20 LU20 " +
	"LV21 LY25 MC27 MD24 ME22 MK19 MN20 MR27 MT31 MU30 NI28 NL18 NO15 OM23 PK24 PL28 PS29 PT25 QA29 RO24 RS22 RU33 SA24 SC31 SD18 SE24 " +
	"SI19 SK24 SM27 SO23 ST25 SV28 TL23 TN24 TR26 UA29 VA22 VG24 XK20 YE30"

// iban finds the account number at start, whose country and check digits have been seen.
func (s *scanner) iban(start int) {
	country := strings.Index(ibanLengths, strings.ToUpper(s.text[start:start+2]))
	if country < 0 {
		return
	}
	length, _ := strconv.Atoi(ibanLengths[country+2 : country+4])
	alphabet := upperAlnum
	if is(s.text[start], small) {
		alphabet = small | digit
	}
	var buffer [34]byte
	chars, end := buffer[:0], start
	for len(chars) < length {
		end = skipGroupSeparator(s.text, end)
		if !is(at(s.text, end), alphabet) {
			return
		}
		chars = append(chars, lower(s.text[end]))
		end++
	}
	remainder := 0
	for i := range chars {
		// The country and the check digits count last, and a letter counts as 10 to 35.
		if c := chars[(i+4)%length]; is(c, digit) {
			remainder = (10*remainder + int(c-'0')) % 97
		} else {
			remainder = (100*remainder + int(c-'a') + 10) % 97
		}
	}
	if remainder == 1 && !is(at(s.text, end), alnum) && !isHexID(s.text[start:end]) {
		s.addByFormat(ruleIBAN, start, end)
	}
}

// isHexID spots a hash or a UUID that starts like an IBAN, since one in 97 of those passes the check.
func isHexID(text string) bool {
	return strings.Trim(text, "0123456789abcdef-") == "" && !only(text[2:], digit)
}
