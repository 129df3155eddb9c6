package privacy

import "strings"

const (
	// anyPortMark is the port field of a .pgpass line that holds for every port.
	anyPortMark = ":*:"
	pgpass      = "pgpass"
	// passwordFiles have a user and a password on each line, and nothing that names either.
	passwordFiles = pgpass + " userlist.txt htpasswd sasl_passwd rsyncd.secrets passwd-s3fs jmxremote.password"
	// passwordFileBytes is how far after its name the lines of such a file are looked for.
	passwordFileBytes = 1024
)

// pgpassLine finds the password of host:port:database:user:password, given the port.
// A search's file:line:text can look the same, so the port must be a usual one unless the file has been named.
func (s *scanner) pgpassLine(portStart, portEnd int) {
	port := s.text[portStart:portEnd]
	usual := port == "*" || strings.HasSuffix(port, "432") || len(port) == 4 && strings.HasPrefix(port, "543") || listed("6543 25060 26257", port)
	from := max(0, portStart-sampleBytes)
	host := from + skipBack(s.text[from:], portStart-1-from, dotted)
	if at(s.text, host-1) == '*' {
		host--
	}
	if host == portStart-1 || at(s.text, host-1) == ':' || !usual && !s.nearPasswordFile(portStart) {
		return
	}
	text, i := s.upTo(portEnd, 2*maxNameBytes), portEnd
	for range 2 { // the database and the user
		end := skipUntil(text, i+1, space|quote)
		field, _, more := strings.Cut(text[i+1:end], ":")
		if !more || field != "*" && (!is(at(field, 0), letter|underscore) || strings.ContainsAny(field, "/(){}<>,;=")) {
			return
		}
		i += 1 + len(field)
	}
	if v := s.valueAt(i + 1); v.start == i+1 && !isNoPassword(v.text) && i >= s.contextEnd {
		s.addByContext(rulePasswordFile, "", v.start, fieldEnd(s.text, v.start))
	}
}

// fieldEnd returns the end of a password that runs to the end of its line, which may be quoted as a whole.
func fieldEnd(text string, i int) int {
	for i < len(text) && !is(text[i], space|quote) && !isEscapedSpace(text, i) && !strings.HasPrefix(text[i:], `\"`) {
		i++
	}
	return i
}

// nearPasswordFile reports whether .pgpass is named shortly before i or after it, as in "echo … >> ~/.pgpass".
func (s *scanner) nearPasswordFile(i int) bool {
	return i < s.passwordFileEnd && s.passwordFile == pgpass || strings.Contains(s.upTo(i, sampleBytes)[i:], pgpass)
}

// passwordFileAt finds the passwords in the lines that follow the name of one of the passwordFiles at i.
func (s *scanner) passwordFileAt(i int) {
	for name := range strings.SplitSeq(passwordFiles, " ") {
		if s.text[i] != name[0] || !strings.HasPrefix(s.text[i:], name) || is(at(s.text, i+len(name)), alnum) {
			continue
		}
		from := max(i, s.passwordFileEnd)
		s.passwordFile, s.passwordFileEnd = name, min(len(s.text), i+passwordFileBytes)
		for from < s.passwordFileEnd && name != pgpass {
			n := strings.IndexByte(s.text[from:s.passwordFileEnd], '\n')
			if n < 0 {
				return
			}
			from += n + 1
			s.userAndPassword(from)
		}
	}
}

// userAndPassword finds the password of a line at i that is all user:password, "user" "password" or [host]:port user:password.
func (s *scanner) userAndPassword(i int) {
	text := s.upTo(i, 2*sampleBytes)
	line := strings.TrimRight(text[i:skipUntil(text, i, newline)], " \t")
	words := strings.Fields(line)
	if len(words) == 0 || len(words) > 2 {
		return
	}
	last, end := words[len(words)-1], i+len(line)
	_, password, hasUser := strings.Cut(last, ":")
	switch {
	case len(words) == 2 && len(last) > 2 && words[0][0] == '"' && last[0] == '"' && last[len(last)-1] == '"':
		password, end = last[1:len(last)-1], end-1
	case len(words) == 2 && !hasUser && s.passwordFile == "jmxremote.password":
		password = last
	case strings.Contains(password, ":") || strings.HasPrefix(password, "//") || only(password, digit|dot):
		return
	}
	isHash := strings.HasPrefix(password, "$") && strings.Count(password, "$") >= 3
	if isHash || hasPasswordSigns(password) && isLiteral(password) {
		s.addByContext(rulePasswordFile, "", end-len(password), end)
	}
}
