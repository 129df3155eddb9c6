package privacy

import (
	"iter"
	"strings"
)

// maxNameBytes bounds the name of a variable, field, header or flag.
const maxNameBytes = 80

// nameStems start with the three letters that make a word worth classifying.
const nameStems = "pass pwd pw: pw= kennwort secret token key auth cred cookie bearer identified session sig"

// A meaning is what a name says about the value that it is given.
type meaning int

const (
	meansNothing meaning = iota
	meansVague           // a credential if it looks random: SIGNING_CERT_KEY, auth, sig
	meansToken           // a credential, unless a lexer's or a language model's
	meansSecret
	meansPassword
	meansAuthorization
	meansCookie
)

// Words that decide a name's meaning, by where they stand in it.
const (
	stageSuffixes  = "prod production staging stage dev development test local live old new value base plain raw"
	notACredential = "no ask has is use with show hide skip prompt require per max min num page next prev previous last first " +
		"current continuation cancel cancellation sync eos bos pad unk sep cls mask stop start end special design progress"
	secretKeyKinds = "api secret private access signing encryption master auth account license app"
	plainKeyKinds  = "cache primary foreign public pub publishable sort partition idempotency object row index map " +
		"dedup dedupe unique host site lookup group storage s3 gpg"
	passKinds     = "db database smtp mail email user admin root mysql pg postgres redis ftp ssh proxy store key"
	aboutASecret  = "id ids name names hash digest sha url uri path file dir arn ref type count fingerprint version"
	passwordWords = "password passwd passphrase passwort kennwort"
)

// meaningOf classifies a name in any of the usual spellings: DB_PASSWORD, apiKey, X-Auth-Token, --token.
func meaningOf(name string) meaning {
	var buffer [8]string
	words := buffer[:0]
	for w := range wordsOf(name) {
		if !only(w, digit) {
			words = append(words, strings.ToLower(w))
		}
	}
	for len(words) > 1 && listed(stageSuffixes, words[len(words)-1]) {
		words = words[:len(words)-1]
	}
	if len(words) == 0 {
		return meansNothing
	}
	last, before := words[len(words)-1], ""
	if len(words) > 1 {
		before = words[len(words)-2]
	}
	if m := meaningOfEnding(before, last, !has(name, small)); m != meansNothing {
		if listed(notACredential, before) {
			return meansNothing
		}
		return m
	}
	for _, w := range words[:len(words)-1] {
		if (w == "secret" || w == "token" || w == "password") && !listed(aboutASecret, last) {
			return meansVague
		}
	}
	return meansNothing
}

func meaningOfEnding(before, last string, capitals bool) meaning {
	switch last {
	case "authorization":
		return meansAuthorization
	case "cookie":
		return meansCookie
	case "pass", "pwd", "pw":
		if listed(passKinds, before) || capitals && before != "" {
			return meansPassword
		} else if before == "" && !capitals {
			return meansToken
		}
	case "token":
		if before == "" && !capitals {
			return meansToken
		}
		return meansSecret
	case "key":
		if listed(secretKeyKinds, before) {
			return meansSecret
		} else if !listed(plainKeyKinds, before) {
			return meansVague
		}
	case "auth", "credential", "credentials", "creds", "sig", "signature", "sessionid":
		return meansVague
	case "sshpass", "storepass", "keypass", "requirepass":
		return meansPassword
	}
	for w := range strings.SplitSeq(passwordWords, " ") {
		if strings.HasSuffix(last, w) {
			return meansPassword
		}
	}
	if kind, ok := strings.CutSuffix(last, "key"); ok && listed(secretKeyKinds, kind) ||
		strings.HasSuffix(last, "secret") || strings.HasSuffix(last, "token") {
		return meansSecret
	}
	return meansNothing
}

// wordsOf splits text at symbols, between letters and digits, and at the humps of camelCase.
func wordsOf(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := skipUntil(text, 0, alnum); i < len(text); {
			end := skip(text, i, digit)
			if end == i {
				end = skip(text, i, capital)
				if end-i <= 1 {
					end = skip(text, end, small)
				} else if is(at(text, end), small) {
					end-- // the K of APIKey
				}
			}
			if !yield(text[i:end]) {
				return
			}
			i = skipUntil(text, end, alnum)
		}
	}
}
