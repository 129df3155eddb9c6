package privacy

import "strings"

// minRandomBytes is the length from which a text can be told to be random.
const minRandomBytes = 16

const (
	credentialWords = "password passwd passwort pass pwd pw secret token key apikey credential credentials jwt pat"

	// fillerWords make up the stand-ins of documentation and tests: my-api-key, TOKEN_HERE.
	fillerWords = credentialWords + " a an the my our some any this that new old other actual real valid invalid wrong bad " +
		"test testing dev local demo default api access auth bearer refresh session client user username admin root " +
		"db app github gh sk ant proj id value name string here goes foo bar baz abc xyz xxx x " +
		"mypassword mypass mysecret mytoken mykey postgres mysql redis guest " +
		"dein deine ihr ihre mein meine hier schluessel kennwort geheimnis beispiel"

	// standInWords give a stand-in away wherever they occur in it.
	standInWords = "your example changeme change-me change_me change-this placeholder platzhalter redacted dummy replace insert_ insert- xxxx **** ... … •••"

	// plainWords follow "password:" or "--token" in types, messages and prose.
	plainWords = "str bool boolean number integer bigint byte bytearray buffer text varchar char object " +
		"array list dict map symbol unknown never void null nil none undefined true false optional required nullable " +
		"secretstr securestring missing empty blank unset not set found provided present expired revoked incorrect " +
		"unauthorized forbidden denied failed failure error success succeeded passed pending enabled disabled " +
		"hidden masked hashed encrypted encoded generated stored unchanged changed updated created removed rotated " +
		"configured available accepted rejected verified inherit always prompt random read write " +
		"option options flag flags argument parameter instead header headers scheme tokens authentication " +
		"await function lambda return self based only hash"

	// numberedWords are plain even with a number: uint64, SHA-256, 15-minute.
	numberedWords = "int uint float bytes sha md hmac pbkdf argon bcrypt scrypt aes gcm rsa hs rs es ed oauth base utf " +
		"uuid v bit bits character characters chars digit minute minutes hour hours day days"
)

// isPlaceholder reports whether text stands for a credential instead of being one.
func isPlaceholder(text string) bool {
	text = text[:min(len(text), judgedBytes)]
	if !has(text, alnum) && !hasLetter(text) || isReference(text) || isBlanked(text) || isCiphertext(text) || isTranslatedStandIn(text) {
		return true
	}
	folded := strings.ToLower(text)
	for w := range strings.SplitSeq(standInWords, " ") {
		// A long random text may spell anything.
		if strings.Contains(folded, w) && (!is(w[0], letter) || len(text) < minRandomBytes || !isRandom(text)) {
			return true
		}
	}
	if only(text, capital|underscore|digit) && has(text, underscore) && listed(credentialWords+" env var", lastWord(text)) {
		return true // the name of a variable
	}
	text = strings.ReplaceAll(strings.ReplaceAll(text, "ü", "ue"), "Ü", "UE") // as fillerWords spells it
	return only(text, letter|underscore|dash|dot|blank) && (allWordsIn(fillerWords, text) || isTestName(text))
}

// isTestName spots a value that says it is for show, like phc_test_key.
func isTestName(text string) bool {
	for w := range wordsOf(text) {
		if listed("test fake mock demo sample", w) {
			return namesACredential(text)
		}
	}
	return false
}

// isReference reports whether text is a variable, a template, or a mask of Tacit's own.
func isReference(text string) bool {
	first, rest := text[0], text[1:]
	switch {
	case strings.Contains(text, "${"), strings.Contains(text, "{{"), strings.Contains(text, "$("), strings.Contains(text, "#{"),
		strings.Contains(text, SecretMask[:len(SecretMask)-1]), strings.HasPrefix(text, PrivateMask[:len(PrivateMask)-1]),
		strings.HasPrefix(text, referenceOpen):
		return true
	case first == '\\' && at(rest, 0) == '$':
		return true
	case strings.IndexByte("$%{<[(", first) < 0:
		return false
	}
	name := rest[:skip(rest, 0, word)]
	if is(at(name, 0), digit) && (first == '$' || first == '%') {
		return only(rest, digit) // $1, unlike a bcrypt hash or a percent-encoded password
	}
	return switches(name) < 2 || !has(name, small) || !has(name, capital)
}

// isBlanked reports whether a token's body was typed over, as in ghp_xxxxxxxx.
func isBlanked(text string) bool {
	const run = 8
	folded := strings.ToLower(text)
	return strings.Contains(folded, strings.Repeat("x", run)) || 2*strings.Count(text, "0") > len(text) && len(text) >= run ||
		strings.HasPrefix(folded, "your") && !isRandom(text)
}

// isWords reports whether text is words joined by symbols, like sk-learn-estimator-v2.
func isWords(text string) bool {
	const longestWord, longestNumber = 14, 4
	parts := 0
	for i := skipUntil(text, 0, alnum); i < len(text); i = skipUntil(text, i, alnum) {
		letters := skip(text, i, letter)
		end := skip(text, letters, digit)
		tail := text[min(i+1, letters):letters]
		if letters-i > longestWord || end-letters > longestNumber || is(at(text, end), letter) || has(tail, small) && has(tail, capital) {
			return false
		}
		parts, i = parts+1, end
	}
	return parts > 1
}

// isRandom reports whether text looks generated: it keeps switching between
// letters and digits, or between cases faster than camelCase does.
func isRandom(text string) bool {
	if switches(text) >= 4 {
		return true
	}
	inWords, humps := 0, 0
	for i := skipUntil(text, 0, small); i < len(text); i = skipUntil(text, i, small) {
		end := skip(text, i, small)
		if end-i >= 3 {
			inWords += end - i
		}
		if is(at(text, end), upperAlnum) {
			humps++
		}
		i = end
	}
	return humps >= 3 && 5*inWords < 3*len(text) || humps == 2 && 5*inWords < 2*len(text)
}

// switches counts the places where a letter and a digit meet.
func switches(text string) int {
	n := 0
	for i := 1; i < len(text); i++ {
		if is(text[i-1], letter) && is(text[i], digit) || is(text[i-1], digit) && is(text[i], letter) {
			n++
		}
	}
	return n
}

// isPlain reports whether text is a type, a state or a term of the trade: string, expired, SHA-256.
func isPlain(text string) bool {
	plain, numbered := false, false
	for w := range wordsOf(text) {
		switch w = strings.ToLower(w); {
		case listed(plainWords, w):
			plain = true
		case listed(numberedWords, w):
			numbered = true
		case !listed(fillerWords, w) && (!only(w, digit) || len(w) > len("25519")):
			return false
		}
	}
	return numbered || plain && !has(text, digit)
}

// hasRandomPart reports whether a chain like a.b.c has a link that no programmer named.
func hasRandomPart(chain string) bool {
	for part := range strings.SplitSeq(chain, ".") {
		if switches(part) >= 5 {
			return true
		}
	}
	return false
}

func allWordsIn(list, text string) bool {
	for w := range wordsOf(text) {
		if !listed(list, strings.ToLower(w)) {
			return false
		}
	}
	return true
}

// namesACredential reports whether text is what one is called: access_token, tls-secret, newPassword.
func namesACredential(text string) bool {
	return !has(text, digit) && listed(credentialWords, lastWord(text))
}

func lastWord(text string) (last string) {
	for w := range wordsOf(text) {
		last = w
	}
	return strings.ToLower(last)
}

// isTooLongForAWord reports whether text is letters, and more of them than prose has in a row.
func isTooLongForAWord(text string) bool { return len(text) >= minRandomBytes && only(text, small) }

// echoes reports whether text only repeats part of name, as in serviceAccountKey = "service_account".
func echoes(name, text string) bool {
	squeeze := func(s string) string {
		return strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(s, "_", ""), "-", ""))
	}
	return strings.Contains(squeeze(name), squeeze(text))
}

// isColour spots the #rrggbb that a syntax theme gives a token.
func isColour(text string) bool {
	return len(text) == len("#rrggbb") && text[0] == '#' && strings.Trim(text[1:], "0123456789abcdefABCDEF") == ""
}

// isLocator reports whether text says where something is, or which version: a path, an address, ^9.0.2.
func isLocator(text string) bool {
	if version := strings.TrimLeft(text, "^~><=v"); strings.Contains(version, ".") && only(version, digit|dot) {
		return true
	}
	if strings.Contains(text, urlMark) || strings.HasPrefix(text, "arn:") || strings.HasPrefix(text, "id=") {
		return true
	}
	if strings.HasPrefix(text[1:], `:\`) {
		return true
	}
	if !strings.Contains(text, "/") || strings.ContainsAny(text, "+=") {
		return false
	}
	// Base64 has slashes too.
	top, _, _ := strings.Cut(text[1:], "/")
	return text[0] == '~' || text[0] == '.' || isWords(text) ||
		text[0] == '/' && (!isRandom(text) || listed("home Users tmp var run etc opt srv mnt private root", top))
}

// isExpression reports whether unquoted text is code: a call, a selector, an index, a generic type.
func isExpression(text string) bool {
	if text = strings.TrimLeft(text, "&*!@:-+?"); text == "" {
		return true
	}
	end := skip(text, 0, alnum|underscore)
	name, rest := text[:end], text[end:]
	switch {
	case name == "":
		return !has(text, digit) && !isRandom(text) || strings.IndexByte("[({", text[0]) >= 0
	case rest == "" || is(name[0], digit) || switches(name) >= 3 || len(name) >= minRandomBytes && has(name, digit) && isRandom(name):
		return false
	case strings.IndexByte("([<{|", rest[0]) >= 0:
		// Code does not run on from a closing bracket into letters and digits.
		after := rest[strings.LastIndexAny(rest, ")]>}")+1:]
		return !only(after, alnum) || !has(after, digit) || listed(numberedWords, strings.TrimRight(after, "0123456789"))
	}
	for _, selector := range [...]string{".", "?.", "!.", "::", "->", "!("} {
		if member, ok := strings.CutPrefix(rest, selector); ok {
			return !is(at(member, 0), digit) && !hasRandomPart(member[:skip(member, 0, opaque)])
		}
	}
	return false
}
