package privacy

import "strings"

// A command takes a password in an argument whose name does not give it away.
type command struct {
	name     string
	options  string // space-separated
	attached bool   // only as -pVALUE: after a space comes something else
	pair     bool   // as user:password
	entries  bool   // as key=value, any number of times
	prefix   string // after this, any number of times; a value without it names where the password is
	wordy    bool   // prose names the options too, so a value must look like a password
	last     string // after this word or short option, the last argument may be the password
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
	{name: "redis-cli", options: "-a", last: "AUTH"},
	{name: "htpasswd", last: "-b"},
	{name: "openssl", options: "-passin -passout -password -pass", prefix: "pass:"},
	{name: "sqlcmd", options: "-P"},
	{name: "sshpass", options: "-p"},
	{name: "ldapsearch", options: "-w"},
	{name: "secret set", options: "-b --body --value", wordy: true}, // of gh and az keyvault
	{name: "secret", options: "--from-literal", entries: true},      // of kubectl create
	{name: "login", options: "-p"},                                  // of docker, podman, helm, az, oc…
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
		} else if s.lastArgument(current, i) {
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
	for k := range commands {
		if name := commands[k].name; strings.HasPrefix(s.text[i:], name) && is(at(s.text, i+len(name)), blank) {
			return &commands[k]
		}
	}
	return nil
}

// lastArgument reports whether the argument at i is c.last, and the command then ends in a password.
func (s *scanner) lastArgument(c *command, i int) bool {
	const mostArguments = 6 // further options, a file, a user and the password
	end := skipUntil(s.upTo(i, sampleBytes), i, space)
	argument := s.text[i:end]
	option, isOption := strings.CutPrefix(c.last, "-")
	clustered := isOption && at(argument, 0) == '-' && at(argument, 1) != '-' && strings.Contains(argument, option)
	if c.last == "" || argument != c.last && !clustered {
		return false
	}
	for range mostArguments {
		start := skip(s.upTo(end, sampleBytes), end, blank)
		v := s.valueAt(start)
		if start == end || v.text == "" {
			return false
		}
		end = v.end + len(v.closer)
		if v.text[0] == '-' {
			continue
		}
		next := at(s.text, skip(s.upTo(end, sampleBytes), end, blank))
		ends := s.endsStatement(value{end: end}) || next == '>' || next == ';'
		if ends && looksLikePassword(v.text) {
			s.addValue(ruleFlag, "", v)
			return true
		}
		if ends && !is(next, quote) && next != '-' { // which may open another argument
			return false
		}
	}
	return false
}

func looksLikePassword(text string) bool {
	return !isNoPassword(text) && !isPathOrVersion(text) && (hasPasswordSigns(text) && !couldBeName(text) || isGenerated(text))
}

// passwordOption reports whether the argument at i is c's password option, and where its value ends.
func (s *scanner) passwordOption(c *command, i int) (end int, ok bool) {
	for option := range strings.FieldsSeq(c.options) {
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
		} else if !isNoPassword(v.text) && !isPortMapping(v.text) && v.text[0] != '-' && (!c.wordy || looksLikePassword(v.text)) {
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
