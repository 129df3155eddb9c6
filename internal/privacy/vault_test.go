package privacy_test

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/tacit/tacit/internal/privacy"
)

func vault(s *privacy.Scrubber, raw string) (text string, kept []privacy.Secret) {
	text = s.Vault(raw, func(secret privacy.Secret) error {
		kept = append(kept, secret)
		return nil
	})
	return text, kept
}

func hashed(name, value string) string {
	return fmt.Sprintf("%s_%.4x", name, sha256.Sum256([]byte(value)))
}

func TestVaultNamesSecretsByLabelOrHash(t *testing.T) {
	token := githubToken()
	text, kept := vault(new(privacy.Scrubber),
		"DB_PASSWORD=falcon77, "+token+" twice "+token+", DB_PASSWORD=osprey88 redis://:heron99@h --token="+jwt())
	want := []privacy.Secret{
		{Name: "DB_PASSWORD", Kind: "assignment", Value: "falcon77"},
		{Name: hashed("github_token", token), Kind: "github_token", Value: token},
		{Name: hashed("DB_PASSWORD", "osprey88"), Kind: "assignment", Value: "osprey88"},
		{Name: hashed("url_password", "heron99"), Kind: "url_password", Value: "heron99"},
		{Name: "token", Kind: "jwt", Value: jwt()},
	}
	if !slices.Equal(kept, want) {
		t.Errorf("kept %+v\nwant %+v", kept, want)
	}
	wantText := fmt.Sprintf("DB_PASSWORD=[secret:DB_PASSWORD], [secret:%[1]s] twice [secret:%[1]s], "+
		"DB_PASSWORD=[secret:%s] redis://:[secret:%s]@h --token=[secret:token]", want[1].Name, want[2].Name, want[3].Name)
	if text != wantText {
		t.Errorf(" got %s\nwant %s", text, wantText)
	}
	if again := scrub(text); again != (privacy.Result{Text: text}) {
		t.Errorf("the references were scrubbed: %+v", again)
	}
}

func TestVaultFailureMasks(t *testing.T) {
	got := new(privacy.Scrubber).Vault("password=falcon77 ok", func(privacy.Secret) error { return errors.New("no key") })
	if got != "password=[redacted] ok" {
		t.Errorf("got %q", got)
	}
}

func TestVaultKeepsNothingPrivate(t *testing.T) {
	text, kept := vault(new(privacy.Scrubber), "<private>"+githubToken()+" falcon77 HERON_9X</private>password=falcon77x HERON_9X_TOKEN=osprey88")
	name := hashed("assignment", "osprey88")
	if want := []privacy.Secret{{Name: name, Kind: "assignment", Value: "osprey88"}}; !slices.Equal(kept, want) {
		t.Errorf("kept %+v", kept)
	}
	if want := "password=[redacted] [private]_TOKEN=[secret:" + name + "]"; text != want {
		t.Errorf("got %q, want %q", text, want)
	}
}

func TestHint(t *testing.T) {
	for value, want := range map[string]string{
		"": "…", "falcon77": "…", "abcdefghijkl": "…ijkl", "äbcdefghijklmnopqrstü": "äbc…rstü",
	} {
		if got := privacy.Hint(value); got != want {
			t.Errorf("Hint(%q) = %q, want %q", value, got, want)
		}
	}
}
