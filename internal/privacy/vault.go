package privacy

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"strings"

	"github.com/tacit/tacit/internal/memory"
)

// A Secret is a credential taken out of a text.
type Secret struct {
	// Name is the label it had in the text, or else its kind and 8 hex digits of its value's SHA-256.
	Name  string
	Kind  string // the rule that found it
	Value string
}

// ErrNameTaken says that a vault has another value under a secret's name.
const ErrNameTaken = memory.InvalidError("the vault has another secret of that name")

// A reference to a vaulted secret is its name between these.
const (
	referenceOpen  = "[secret:"
	referenceClose = "]"
)

// Vault is [Scrubber.Scrub], except that each credential is handed to put,
// once, and leaves [secret:name] behind. It is masked instead when put fails,
// and when it holds a private token. Two values with one label both keep a
// name: the second gains the digits of its hash, as does one for which put returns [ErrNameTaken].
func (s *Scrubber) Vault(raw string, put func(Secret) error) string {
	p := s.newPass()
	p.learn(raw)
	text := StripPrivate(storable(raw))
	replacements, taken := map[string]string{}, map[string]bool{}
	text = replace(text, p.find(text), func(f finding) string {
		if f.private || !f.isCredential() {
			return f.mask()
		}
		value := text[f.start:f.end]
		if replacement, seen := replacements[value]; seen {
			return replacement
		}
		secret := Secret{Name: f.label, Kind: f.rule, Value: value}
		if f.label == "" || len(p.find(f.label)) > 0 {
			secret.Name = f.rule + "_" + fingerprint(value)
		} else if taken[f.label] {
			secret.Name += "_" + fingerprint(value)
		}
		taken[secret.Name], replacements[value] = true, SecretMask
		err := put(secret)
		if errors.Is(err, ErrNameTaken) {
			secret.Name += "_" + fingerprint(value)
			err = put(secret)
		}
		if err == nil {
			replacements[value] = referenceOpen + secret.Name + referenceClose
		}
		return replacements[value]
	})
	return p.scrub(text).Text
}

func fingerprint(value string) string {
	sum := sha256.Sum256([]byte(value))
	return hex.EncodeToString(sum[:4])
}

// Hint returns enough of a secret to tell it from another: its first 3 and
// last 4 characters, or less, so that two thirds always stay hidden.
func Hint(value string) string {
	const prefix, suffix = 3, 4
	chars := []rune(strings.TrimSpace(storable(value)))
	switch n := len(chars); {
	case n >= 3*(prefix+suffix):
		return string(chars[:prefix]) + "…" + string(chars[n-suffix:])
	case n >= 3*suffix:
		return "…" + string(chars[n-suffix:])
	}
	return "…"
}
