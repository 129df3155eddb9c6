package activity

import (
	"crypto/sha256"
	"encoding/hex"
	"path"
	"strings"
)

// Signature identifies a diagnostic by what stays the same each time its error occurs.
// Other numbers count: "got 404" and "got 500" are two errors.
func Signature(diagnostic string) string {
	if diagnostic == "" {
		return ""
	}
	diagnostic = strings.ReplaceAll(diagnostic, "[::1]", "localhost")
	var kept []string
	previous := ""
	words := strings.FieldsFunc(diagnostic, func(r rune) bool { return strings.ContainsRune(" \"'`=[]<>{};", r) })
	for i, word := range words {
		if i == len(words)-1 && strings.HasSuffix(word, "…") { // where it was cut depends on what came before
			break
		}
		if stable := normalize(word, previous, wordAt(words, i+1)); stable != "" {
			kept = append(kept, stable)
		}
		previous = strings.ToLower(strings.Trim(word, "(:,"))
	}
	const enough = 24 // words; a long line may have been cut at a different one
	sum := sha256.Sum256([]byte(strings.Join(kept[:min(len(kept), enough)], " ")))
	return hex.EncodeToString(sum[:8])
}

const timeUnits = "ns us µs ms s m h sec secs second seconds millisecond milliseconds min mins minute minutes"

// normalize returns a word without what varies from run to run.
func normalize(word, previous, next string) string {
	bare := strings.Trim(word, "().,:")
	switch digits := leadingDigits(bare); {
	case bare == "" || bare == "-":
		return ""
	case leadingDigits(previous) > 0 && oneOf(bare, timeUnits), oneOf(bare, "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec Mon Tue Wed Thu Fri Sat Sun AM PM"):
		return ""
	case strings.Trim(bare, "0123456789.,") == "":
		if oneOf(previous, "line lines column col position offset char pid process goroutine thread attempt seed jan feb mar apr may jun jul aug sep oct nov dec") ||
			oneOf(strings.Trim(next, "().,:"), timeUnits) || digits >= 9 || previous == "port" && isEphemeral(bare) ||
			word[0] == '(' && next == "panicked" || isFileName(previous) && strings.Contains(bare, ",") {
			return ""
		}
		return bare
	case digits > 0 && isTime(bare):
		return ""
	}
	if before, after, ok := strings.Cut(bare, "("); ok { // a call, or a position as in a.ts(3,5)
		if isFileName(before) && sourceFile(bare) != "" && strings.HasSuffix(word, "):") {
			return normalize(before, previous, "")
		}
		return normalize(before, previous, "") + normalize(after, strings.ToLower(before), next)
	}
	if host, port, ok := cutAddress(bare); ok {
		return host + port
	}
	return withoutIdentifiers(normalizePath(bare))
}

func isFileName(word string) bool {
	ext := path.Ext(word)
	return len(ext) > 1 && len(ext) <= 6 && isLetter(ext[1])
}

// isTime reports whether a word that starts with a digit is a date, a time of day or a duration.
func isTime(word string) bool {
	for _, pattern := range [...]string{"#-#-#*", "#/#/#*", "#:#", "#:#:#*", "#m#*s", "#h#m*"} {
		if _, ok := match(pattern, word); ok {
			return true
		}
	}
	return oneOf(strings.TrimLeft(word, "0123456789."), timeUnits)
}

// cutAddress knows network addresses. A well-known port names a service; the rest changes.
func cutAddress(word string) (host, port string, ok bool) {
	scheme, rest, found := strings.Cut(word, "://")
	if !found {
		scheme, rest = "", word
	}
	rest, route, _ := strings.Cut(rest, "/")
	name, port, _ := strings.Cut(strings.TrimSuffix(rest, "-"), ":")
	if _, numeric := match("#.#.#.#", name); !numeric && name != "localhost" {
		return "", "", false
	}
	if isEphemeral(port) {
		port = ""
	}
	return scheme + "host:", port + withoutIdentifiers(route), true
}

func isEphemeral(port string) bool { return len(port) == 5 && port >= "32768" }

// normalizePath drops a file's position, and the folders that depend on the machine or on where the tool ran.
func normalizePath(word string) string {
	positioned := false
	for {
		trimmed := strings.TrimRight(word, "0123456789")
		if trimmed == word || !strings.HasSuffix(trimmed, ":") {
			break
		}
		word, positioned = trimmed[:len(trimmed)-1], true
	}
	if file := sourceFile(word); file != "" {
		word, positioned = file, true
	}
	word = strings.TrimPrefix(strings.ReplaceAll(strings.ReplaceAll(word, `\\`, "/"), `\`, "/"), "file://")
	name := path.Base(word)
	top, _, _ := strings.Cut(strings.TrimPrefix(word, "/"), "/")
	switch {
	case isTemporary(word):
		if oneOf(path.Base(path.Dir(word)), "tmp T Temp") || !isFileName(name) || strings.ContainsAny(name, "0123456789") || strings.HasPrefix(name, "tmp") {
			return "temporary"
		}
		return name
	case positioned, isFileName(name) && !strings.Contains(word, "://") && (isAbsolute(word) || !strings.Contains(top, ".") || top == "." || top == ".."):
		return name
	case isAbsolute(word) && (hasDrive(word) || oneOf(top, "~ home Users root var opt usr mnt srv private workspace workspaces work build builds")):
		return name
	}
	return word
}

// withoutIdentifiers drops memory addresses, hashes and UUIDs.
func withoutIdentifiers(word string) string {
	var b strings.Builder
	for word != "" {
		n := 0
		for n < len(word) && (isLetter(word[n]) || isDigit(word[n])) {
			n++
		}
		part := word[:n]
		hexadecimal := strings.Trim(part, "0123456789abcdef") == ""
		switch {
		case hexadecimal && n == 8 && len(word) >= 36 && strings.Count(word[:36], "-") == 4:
			n = 36
		case strings.HasPrefix(part, "0x"), hexadecimal && n >= 7 && strings.ContainsAny(part, "0123456789"):
		default:
			n = max(n, 1)
			b.WriteString(word[:n])
		}
		word = word[n:]
	}
	return b.String()
}
