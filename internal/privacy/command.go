package privacy

import "strings"

// A command takes a password in an option whose name does not give it away.
type command struct {
	name     string
	options  string // space-separated
	attached bool   // only as -pVALUE: after a space comes something else
	pair     bool   // as user:password
	entries  bool   // as key=value, any number of times
	prefix   string // after this, any number of times; a value without it names where the password is
}

var commands = [...]command{
	{name: "curl", options: "-u -U -su -sSu --user --proxy-user", pair: true},
	{name: "mysql", options: "-p", attached: true},
	{name: "mysqldump", options: "-p", attached: true},
	{name: "mysqladmin", options: "-p", attached: true},
	{name: "mariadb", options: "-p", attached: true},
	{name: "mariadb-dump", options: "-p", attached: true},
	{name: "mongo", options: "-p"},
	{name: "mongosh", options: "-p"},
	{name: "mongodump", options: "-p"},
	{name: "mongorestore", options: "-p"},
	{name: "redis-cli", options: "-a"},
	{name: "openssl", options: "-passin -passout -password -pass", prefix: "pass:"},
	{name: "sqlcmd", options: "-P"},
	{name: "sshpass", options: "-p"},
	{name: "ldapsearch", options: "-w"},
	{name: "secret", options: "--from-literal", entries: true}, // of kubectl create
	{name: "login", options: "-p"},                             // of docker, podman, helm, az, oc…
}

// commandLine finds the password among the arguments of a command named at i.
func (s *scanner) commandLine(i int) {
	if !s.startsWord(i) {
		return
	}
	current := s.commandAt(i)
	for current != nil && i < len(s.text) {
		i = skipUntil(s.text, i, space)
		s.commandEnd = i
		next := skip(s.text, i, space)
		if has(s.text[i:next], newline) && s.text[i-1] != '\\' {
			return
		}
		i = next
		if other := s.commandAt(i); other != nil {
			current = other
		} else if at(s.text, i) == '|' || at(s.text, i) == '&' || at(s.text, s.commandEnd-1) == ';' {
			return
		} else if at(s.text, i) == '-' {
			if end, ok := s.passwordOption(current, i); ok {
				i, s.commandEnd = end, end
				if !current.entries && current.prefix == "" {
					return
				}
			}
		}
	}
}

func (s *scanner) commandAt(i int) *command {
	const longestName = 16
	end := skip(s.upTo(i, longestName), i, word)
	for k := range commands {
		if commands[k].name == s.text[i:end] && is(at(s.text, end), blank) {
			return &commands[k]
		}
	}
	return nil
}

// passwordOption reports whether the argument at i is c's password option, and where its value ends.
func (s *scanner) passwordOption(c *command, i int) (end int, ok bool) {
	for option := range strings.SplitSeq(c.options, " ") {
		start := i + len(option)
		if !strings.HasPrefix(s.text[i:], option) {
			continue
		}
		switch next := at(s.text, start); {
		case is(next, blank) && !c.attached, next == '=':
			start++
		case is(next, space) || len(option) > len("-p"):
			continue
		}
		v := s.valueAt(start)
		if !strings.HasPrefix(v.text, c.prefix) {
			continue
		}
		v.start, v.text = v.start+len(c.prefix), v.text[len(c.prefix):]
		if key, _, isEntry := strings.Cut(v.text, "="); c.entries && isEntry {
			if v.quoted() {
				v.start, v.text = v.start+len(key)+1, v.text[len(key)+1:]
			} else {
				v = s.valueAt(v.start + len(key) + 1)
			}
		}
		if c.pair {
			v = s.wholeValue(v)
			s.userInfo(v.start, v.end)
		} else if !isNoPassword(v.text) && !isPortMapping(v.text) && v.text[0] != '-' {
			s.addValue(ruleFlag, "", v)
		}
		return max(v.end, start), true
	}
	return 0, false
}

// isPortMapping spots the option of "docker run --name mysql -p3306:3306".
func isPortMapping(text string) bool {
	host, container, ok := strings.Cut(text, ":")
	return ok && only(host, digit|dot) && is(at(container, 0), digit)
}
