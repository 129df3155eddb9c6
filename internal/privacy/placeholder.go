package privacy

import "strings"

const (
	credentialWords = "password passwd passwort pass pwd pw secret token key apikey credential credentials jwt pat"

	// fillerWords make up the placeholders of documentation and tests: my-api-key, TOKEN_HERE.
	fillerWords = credentialWords + " a an the my our some any this that new old other actual real valid invalid wrong bad " +
		"test testing dev local demo default api access auth bearer refresh session client user username admin root " +
		"db app github gh sk ant proj id value name string here goes foo bar baz abc xyz xxx x " +
		"mypassword mypass mysecret mytoken mykey postgres mysql redis guest " +
		"dein deine ihr ihre mein meine hier schluessel kennwort geheimnis beispiel"

	// placeholderWords mark a placeholder wherever they occur in it.
	placeholderWords = "your example changeme change-me change_me change-this placeholder platzhalter redacted dummy replace insert_ insert- xxxx **** ... … •••"

	// commonWords follow "password:" or "--token" in types, messages and prose.
	commonWords = "str bool boolean number integer bigint byte bytearray buffer text varchar char object " +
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
	text = text[:min(len(text), sampleBytes)]
	if !has(text, alnum) && !hasLetter(text) || isReference(text) || isMaskedOut(text) || isCiphertext(text) || isTranslatedPlaceholder(text) {
		return true
	}
	folded := strings.ToLower(text)
	for w := range strings.SplitSeq(placeholderWords, " ") {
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
	return letterDigitChanges(name) < 2 || !has(name, small) || !has(name, capital)
}

// isMaskedOut reports whether a token's body was typed over, as in ghp_xxxxxxxx.
func isMaskedOut(text string) bool {
	const run = 8
	folded := strings.ToLower(text)
	return strings.Contains(folded, strings.Repeat("x", run)) || 2*strings.Count(text, "0") > len(text) && len(text) >= run ||
		strings.HasPrefix(folded, "your") && !isRandom(text)
}

// isCommonWord reports whether text is a type, a state or a term of the trade: string, expired, SHA-256.
func isCommonWord(text string) bool {
	plain, numbered := false, false
	for w := range wordsOf(text) {
		w = strings.ToLower(w)
		switch {
		case listed(commonWords, w):
			plain = true
		case listed(numberedWords, w):
			numbered = true
		case !listed(fillerWords, w) && (!only(w, digit) || len(w) > len("25519")):
			return false
		}
	}
	return numbered || plain && !has(text, digit)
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

// repeatsName reports whether text only repeats part of name, as in serviceAccountKey = "service_account".
func repeatsName(name, text string) bool {
	normalize := func(s string) string {
		return strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(s, "_", ""), "-", ""))
	}
	return strings.Contains(normalize(name), normalize(text))
}
