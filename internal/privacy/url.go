package privacy

import "strings"

const (
	urlMark = "://"
	dsnMark = "@tcp(" // of Go's MySQL driver: user:password@tcp(host)
)

// urlPassword finds the password, or the token in place of a user, of the address marked at i.
func (s *scanner) urlPassword(i int) {
	switch {
	case strings.HasPrefix(s.text[i:], urlMark):
		start := i + len(urlMark)
		s.userInfo(start, s.userInfoEnd(start))
	case strings.HasPrefix(s.text[i:], dsnMark):
		start := i
		for start > 0 && !is(s.text[start-1], space|quote) && s.text[start-1] != '(' {
			start--
		}
		if !strings.Contains(s.text[start:i], urlMark) {
			s.userInfo(start, i)
		}
	}
}

// userInfoEnd returns the '@' before the host, or start if there is none.
// People do not escape their passwords, so one may hold '@', '/' or '#'.
func (s *scanner) userInfoEnd(start int) int {
	end, colon := start, -1
	for i := start; i < len(s.text) && !is(s.text[i], space|quote) && !strings.HasPrefix(s.text[i:], urlMark); i++ {
		switch c := s.text[i]; {
		case c == '@':
			end = i
		case c == ':' && colon < 0:
			colon = i
		case strings.IndexByte(`/?#,\)]`, c) < 0:
		case colon < 0 && c != ']', end > colon && c != '#', colon >= 0 && isPort(s.text[colon+1:i]):
			return end
		}
	}
	return end
}

func isPort(text string) bool {
	const maxDigits = 5
	return text != "" && (len(text) <= maxDigits && only(text, digit) || strings.IndexByte(":${<", text[0]) >= 0)
}

// userInfo judges "user:password", or a token alone, in text[start:end].
func (s *scanner) userInfo(start, end int) {
	user, password, _ := strings.Cut(s.text[start:end], ":")
	if strings.HasPrefix(s.text[start:end], referenceOpen) {
		_, password, _ = strings.Cut(password, ":")
	}
	if len(user) >= minRandomBytes && only(user, word) && isRandom(user) && !isPlaceholder(user) && isNoPassword(password) {
		s.addByContext(ruleURLPassword, "", start, start+len(user))
	} else if !isNoPassword(password) {
		s.addByContext(ruleURLPassword, "", end-len(password), end)
	}
}

// isNoPassword reports whether the text in a password's place is too short to be one, or a placeholder.
func isNoPassword(password string) bool {
	const least = 3
	return len(password) < least || password == "x-oauth-basic" || isPlaceholder(password)
}
