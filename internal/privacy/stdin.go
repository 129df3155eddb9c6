package privacy

import (
	"slices"
	"strings"
)

// stdinMarks start the ways in which a shell hands text to a command's standard input.
const stdinMarks = "echo printf yes"

// commandBytes is how much of a command line is read to tell whether it takes a secret.
const commandBytes = 256

// A stdinReader is a command that reads a secret from its standard input.
type stdinReader struct {
	name string // or empty, for any command
	with string // one of these space-separated arguments must follow, if there are any
	pair bool   // it reads user:password
}

var stdinReaders = [...]stdinReader{
	{name: "chpasswd", pair: true},
	{name: "newusers", pair: true},
	{name: "passwd"},
	{name: "smbpasswd"},
	{name: "vncpasswd"},
	{name: "kinit"},
	{name: "su"},
	{name: "cryptsetup", with: "open luksOpen luksFormat luksAddKey"},
	{name: "htpasswd", with: "-i -ci -ic -iB -Bi -ciB -Bci"},
	{name: "sshpass", with: "-d0 ssh scp"},
	{name: "psql", with: "-W --password"},
	{name: "vault", with: "login"},
	{name: "openssl", with: "stdin"},
	{name: "gh", with: "secret"},
	{name: "docker", with: "secret"},
	{name: "podman", with: "secret"},
	{name: "wrangler", with: "secret"},
	{name: "gcloud", with: "secrets"},
	{with: "--password-stdin --passwd-stdin --token-stdin --secret-stdin --passphrase-stdin --stdinpass -stdinpass " +
		"--with-token --with-api-key --passphrase-fd --passphrase-fd=0 --passwd-on-stdin"},
}

// readsSecret returns how the command that line starts with, or one that it pipes into, reads a secret.
func readsSecret(line string) (reader stdinReader, ok bool) {
	line = strings.ReplaceAll(strings.ReplaceAll(line, "\\\r\n", " "), "\\\n", " ")
	for _, separator := range [...]string{"\n", ";", "&&", "||"} {
		line, _, _ = strings.Cut(line, separator)
	}
	for command := range strings.SplitSeq(line, "|") {
		words := strings.FieldsFunc(command, func(r rune) bool { return strings.ContainsRune(" \t\r\"'`()", r) })
		for _, reader := range stdinReaders {
			if reader.isIn(words) {
				return reader, true
			}
		}
		if asksSudoPassword(words) || setsCredential(words) {
			return stdinReader{}, true
		}
	}
	return stdinReader{}, false
}

func (r stdinReader) isIn(words []string) bool {
	i := 0
	if r.name != "" {
		i = slices.IndexFunc(words, func(w string) bool { return w == r.name || strings.HasSuffix(w, "bin/"+r.name) })
		if i < 0 || i > 0 && r.with == "" && !listed("sudo doas ssh chroot arch-chroot docker podman kubectl $", words[0]) && words[i-1] != "sudo" {
			return false
		}
	}
	return r.with == "" || slices.ContainsFunc(words[i:], func(w string) bool { return listed(r.with, w) })
}

// asksSudoPassword reports whether sudo has -S among its own options, unlike in "sudo pacman -S".
func asksSudoPassword(words []string) bool {
	sudo := slices.IndexFunc(words, func(w string) bool { return w == "sudo" || strings.HasSuffix(w, "bin/sudo") })
	for i := sudo + 1; sudo >= 0 && i < len(words); i++ {
		w := words[i]
		if w == "--stdin" || w[0] == '-' && at(w, 1) != '-' && strings.Contains(w, "S") {
			return true
		}
		if w[0] != '-' && !listed("-u -g -p", words[i-1]) {
			break
		}
	}
	return false
}

// setsCredential spots any tool's way to store a variable that is named as a credential: "env add DB_PASSWORD".
func setsCredential(words []string) bool {
	verb := slices.IndexFunc(words, func(w string) bool { return listed("add set put create update", w) })
	return verb > 0 && slices.ContainsFunc(words[verb+1:], func(w string) bool {
		if w[0] == '-' || !only(w, word) {
			return false
		}
		m := meaningOf(w)
		return m > meansVague && m <= meansPassword
	})
}

// pipedSecret finds what echo, printf or yes at i writes into a command that reads a secret.
func (s *scanner) pipedSecret(i int) {
	end := skip(s.upTo(i, len("printf ")), i, word)
	if !listed(stdinMarks, s.text[i:end]) || !is(at(s.text, end), blank) || !s.startsWord(i) {
		return
	}
	if before := at(s.text, skipBack(s.text, i, space)-1); before == '(' || before == '{' {
		if printed, groupEnd := s.groupOutput(i); len(printed) > 0 && s.addPiped(printed, groupEnd) {
			s.pipeEnd = groupEnd
			return
		}
	}
	var arguments []value
	arguments, s.pipeEnd = s.shellWords(end)
	s.addPiped(arguments, s.pipeEnd)
}

// shellWords reads from i to the end of a command.
func (s *scanner) shellWords(i int) (words []value, end int) {
	for {
		i = skip(s.text, i, blank)
		v := s.shellWord(i)
		end = min(v.end+len(v.closer), len(s.text))
		if end == i {
			return words, end
		}
		words, i = append(words, v), end
	}
}

// groupOutput returns what the commands from i print, as in (echo a; echo b), and where their group ends.
func (s *scanner) groupOutput(i int) (printed []value, end int) {
	const mostCommands = 8
	for range mostCommands {
		words, end := s.shellWords(i)
		if len(words) == 0 {
			break
		}
		last := &words[len(words)-1]
		closed := !last.quoted() && (last.text == "}" || strings.HasSuffix(last.text, ")"))
		if closed {
			last.text, last.end = last.text[:len(last.text)-1], last.end-1
		}
		if listed(stdinMarks, words[0].text) {
			printed = append(printed, words[1:]...)
		}
		if closed {
			return printed, end
		}
		i = len(s.text) - len(strings.TrimLeft(s.text[end:], ";& \t\r\n"))
	}
	return nil, i
}

// addPiped reports whether a pipe at i leads to a command that reads a secret, and if so masks the arguments.
func (s *scanner) addPiped(arguments []value, i int) bool {
	if strings.HasPrefix(s.text[i:], "\\\n") {
		i = skip(s.text, i+1, space)
	}
	if at(s.text, i) != '|' || at(s.text, i+1) == '|' {
		return false
	}
	reader, ok := readsSecret(strings.TrimLeft(s.upTo(i, commandBytes)[i+1:], " \r\n"))
	for _, v := range arguments {
		isOption := at(v.text, 0) == '-' && only(v.text[1:], letter)
		if ok && v.text != "" && !isOption && !strings.Contains(v.text, "%s") {
			s.addInput(reader, v.start, v.end)
		}
	}
	return ok
}

// shellWord reads the argument at i.
func (s *scanner) shellWord(i int) value {
	if at(s.text, i) == '$' && at(s.text, i+1) == '\'' {
		i++
	}
	if v := s.valueAt(i); v.quoted() {
		v = s.wholeValue(v)
		if !strings.HasPrefix(s.text[v.end:], v.closer) {
			v.closer = ""
		}
		return v
	}
	end := i
	for end < len(s.text) && !is(s.text[end], space|quote) && strings.IndexByte("|;&<>", s.text[end]) < 0 {
		if s.text[end] == '\\' {
			if end+1 == len(s.text) || is(s.text[end+1], newline) {
				break
			}
			end++
		}
		end++
	}
	return value{text: s.text[i:end], start: i, end: end}
}

// hereDocuments finds what <<< and << hand to commands that read a secret.
func (s *scanner) hereDocuments() {
	for i := 0; ; {
		n := strings.Index(s.text[i:], "<<")
		if n < 0 {
			return
		}
		before := s.text[max(i, i+n-commandBytes) : i+n]
		before = before[strings.LastIndexAny(before, "\n;&")+1:]
		i += n + len("<<")
		after, _, _ := strings.Cut(s.upTo(i, commandBytes)[i:], "<<"+" ")
		if !has(before, letter) {
			continue
		}
		if reader, ok := readsSecret(before + " " + after); ok {
			i = s.hereDocument(reader, i)
		}
	}
}

// hereDocument masks the input whose << ends at i, and returns how far it has read.
func (s *scanner) hereDocument(reader stdinReader, i int) int {
	const mostLines = 32
	if at(s.text, i) == '<' {
		v := s.shellWord(skip(s.text, i+1, blank))
		s.addInput(reader, v.start, v.end)
		return v.end
	}
	delimiter := s.shellWord(skip(s.text, i, blank|dash)).text
	i = skipUntil(s.text, i, newline)
	// Only chpasswd and its like read more than a password and its repetition.
	first := ""
	for n := 0; n < mostLines && delimiter != ""; n++ {
		start := skip(s.text, i, space)
		i = skipUntil(s.text, start, newline)
		line := s.text[start:i]
		if line == delimiter || n > 0 && !reader.pair && line != first {
			break
		}
		first = line
		s.addInput(reader, start, i)
	}
	return i
}

// addInput masks the secret in text[start:end], which reader is given.
func (s *scanner) addInput(reader stdinReader, start, end int) {
	if colon := strings.IndexByte(s.text[start:end], ':'); reader.pair && !strings.HasPrefix(s.text[start:], referenceOpen) {
		if colon < 0 {
			return
		}
		start += colon + 1
	}
	firstLine, _, _ := strings.Cut(s.text[start:end], `\n`)
	if !isNoPassword(firstLine) {
		s.addByContext(ruleStdin, "", start, end)
	}
}
