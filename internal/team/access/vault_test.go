package access_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/store/storetest"
	"github.com/tacit/tacit/internal/team/access"
)

func TestMain(m *testing.M) {
	_, _ = os.Unsetenv("TACIT_VAULT_KEY"), os.Unsetenv("ZEKRA_SECRETS_KEY")
	os.Exit(storetest.Main(m))
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestOfReplicasThatStartTogetherOneGetsTheFirstToken(t *testing.T) {
	storetest.Both(t, func(t *testing.T, s *store.Store) {
		service, tokens := &access.Service{Store: s}, make([]string, 8)
		var starting sync.WaitGroup
		for i := range tokens {
			starting.Go(func() {
				var err error
				if tokens[i], err = service.FirstToken(t.Context()); err != nil {
					t.Error(err)
				}
			})
		}
		starting.Wait()
		admin, err := service.Authenticate(t.Context(), strings.Join(tokens, ""))
		if err != nil || !admin.Admin {
			t.Fatalf("the tokens %q give %+v, %v", tokens, admin, err)
		}
		_, err = service.RevokeToken(t.Context(), admin, admin.TokenID)
		check(t, err)
		if again, err := service.FirstToken(t.Context()); again != "" || err != nil {
			t.Errorf("after revoking it, a start gave %q, %v", again, err)
		}
	})
}

func TestTheKeyOpensOnlyWhatItSealed(t *testing.T) {
	s, keyFile := storetest.SQLite(t), filepath.Join(t.TempDir(), access.KeyFile)
	ctx, owner, shop := t.Context(), access.Owner(memory.LocalOrg), storetest.Project(t, s, "shop")
	check(t, access.OpenVault(ctx, s, keyFile).Put(ctx, owner, shop, privacy.Secret{Name: "A", Value: "first value"}))
	reveal := func(name string) (string, error) {
		return access.OpenVault(ctx, s, keyFile).Reveal(ctx, owner, shop, name)
	}
	refused := func(name, why string) {
		t.Helper()
		if value, err := reveal(name); !errors.Is(err, access.ErrSealed) || !strings.Contains(err.Error(), why) {
			t.Errorf("reveal = %q, %v; want a refusal saying %q", value, err, why)
		}
	}

	digits, err := os.ReadFile(keyFile)
	check(t, err)
	check(t, os.WriteFile(keyFile, []byte("\uFEFF"+strings.ToUpper(strings.TrimSpace(string(digits)))+"\r\n"), 0o600))
	if value, err := reveal("A"); value != "first value" || err != nil {
		t.Errorf("with the key as an editor saves it: %q, %v", value, err)
	}

	moved, err := s.Secret(ctx, shop.ID, "A")
	check(t, err)
	moved.Name = "B"
	storetest.Write(t, s, func(tx *store.Tx) error { return tx.PutSecret(ctx, moved) })
	refused("B", "has been altered")

	if runtime.GOOS != "windows" {
		check(t, os.Chmod(keyFile, 0o644))
		refused("A", "chmod 600")
	}

	t.Setenv("ZEKRA_SECRETS_KEY", strings.Repeat("5a", 32))
	refused("A", "another key")
	if err := access.OpenVault(ctx, s, keyFile).Put(ctx, owner, shop, privacy.Secret{Name: "C", Value: "x"}); !errors.Is(err, access.ErrSealed) {
		t.Errorf("a second key added a secret: %v", err)
	}
}

func TestSecretsPastTheLimitOfOneTextAreMasked(t *testing.T) {
	s := storetest.SQLite(t)
	var raw strings.Builder
	for i := range 103 {
		fmt.Fprintf(&raw, "DB%d_PASSWORD=hT7vq2Lx9RmZ%d\n", i, i)
	}
	vault := access.OpenVault(t.Context(), s, filepath.Join(t.TempDir(), access.KeyFile))
	text, names, err := vault.Extract(t.Context(), access.Owner(memory.LocalOrg), storetest.Project(t, s, "shop"), raw.String(), "")
	if len(names) != 100 || err == nil || strings.Contains(text, "hT7vq2") || strings.Count(text, privacy.SecretMask) != 3 {
		t.Errorf("%d names, %v, and the text:\n%s", len(names), err, text)
	}
}
