package main_test

import (
	"bytes"
	"crypto/x509"
	"database/sql"
	"encoding/json"
	"encoding/pem"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/tacit/tacit/internal/testenv"
)

// postJSON sends a body to a server, and decodes the answer into result.
func postJSON(t *testing.T, web *http.Client, url, token string, body, result any) (status int) {
	encoded, _ := json.Marshal(body)
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, url, bytes.NewReader(encoded))
	if err != nil {
		t.Error(err)
		return 0
	}
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := web.Do(request)
	if err != nil {
		t.Error(err)
		return 0
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err != nil || result != nil && json.Unmarshal(answer, result) != nil {
		t.Errorf("%s: %v: %s", url, err, answer)
	}
	return response.StatusCode
}

func retainAt(t *testing.T, web *http.Client, server *testenv.Server, token string) int {
	return postJSON(t, web, server.URL+"/api/brain/retain", token, map[string]string{"namespace": "shop", "content": "Refunds run on the queue."}, nil)
}

func TestServeFromFirstStartToShutdown(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	first := home.Serve()
	if status := retainAt(t, http.DefaultClient, first, ""); status != http.StatusUnauthorized {
		t.Errorf("without a token: %d", status)
	}
	if busy := home.Run(".", "", "serve", "--addr", strings.TrimPrefix(first.URL, "http://")); busy.ExitCode == 0 || !strings.Contains(busy.Stderr, "choose another address") {
		t.Errorf("on a busy port: %+v", busy)
	}
	ended := first.Stop(syscall.SIGTERM)
	if !regexp.MustCompile(`\Atacit_[0-9a-f]{48}\n\z`).MatchString(ended.Stdout) {
		t.Fatalf("the first start printed %q", ended.Stdout)
	}
	admin := strings.TrimSpace(ended.Stdout)
	if runtime.GOOS != "windows" && (ended.ExitCode != 0 || !strings.Contains(ended.Stderr, `"msg":"stopped"`)) || strings.Contains(ended.Stderr, admin) {
		t.Errorf("after SIGTERM: %+v", ended)
	}

	home.Env = append(home.Env, "MCP_API_KEY=an-old-api-key")
	second := home.Serve()
	late := strings.TrimSpace(home.Tacit(".", "token", "create", "late", "--write", "shop"))
	for _, token := range []string{admin, "an-old-api-key", late} {
		if status := retainAt(t, http.DefaultClient, second, token); status != http.StatusOK {
			t.Errorf("with %s: %d", token, status)
		}
	}
	home.Tacit(".", "token", "revoke", "late")
	if status := retainAt(t, http.DefaultClient, second, late); status != http.StatusUnauthorized {
		t.Errorf("with a token that was just revoked: %d", status)
	}
	if ended = second.Stop(os.Kill); ended.Stdout != "" {
		t.Errorf("the second start printed %q", ended.Stdout)
	}
	for line := range strings.Lines(ended.Stderr) {
		if !json.Valid([]byte(line)) || strings.Contains(line, "Refunds") || strings.Contains(line, "an-old-api-key") {
			t.Errorf("in the log: %s", line)
		}
	}
	if files := home.FilesHolding(strings.TrimPrefix(admin, "tacit_")); len(files) > 0 {
		t.Errorf("the token is in %v", files)
	}
	if found := home.Tacit(".", "search", "refunds", "--project", "shop"); !strings.Contains(found, "Refunds run on the queue") {
		t.Errorf("search = %q", found)
	}
}

func TestServeFromABackup(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	token := strings.TrimSpace(home.Tacit(".", "token", "create", "laptop", "--write", "shop"))
	retainAt(t, http.DefaultClient, home.Serve(), token)
	live, err := sql.Open("sqlite", filepath.Join(home.TacitDir, "tacit.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer live.Close()
	if _, err := live.Exec("VACUUM INTO ?", home.Path("backup.db")); err != nil {
		t.Fatal(err)
	}

	var found struct{ Results []struct{ Content string } }
	postJSON(t, http.DefaultClient, home.Serve("--db", "backup.db").URL+"/api/brain/search", token, map[string]string{"query": "refunds"}, &found)
	if len(found.Results) != 1 {
		t.Errorf("the backup has %+v", found)
	}
	if _, err := os.Stat(home.Path("backup.db-wal")); err != nil {
		t.Errorf("without a write-ahead log, each write would lock the readers out: %v", err)
	}
}

func TestServeAnonymouslyOverTLS(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	lender := httptest.NewTLSServer(nil) // of a certificate for 127.0.0.1, and a client that trusts it
	defer lender.Close()
	key, err := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	if err != nil {
		t.Fatal(err)
	}
	server := home.Serve("--allow-anonymous",
		"--tls-cert", home.WriteFile("cert.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw}))),
		"--tls-key", home.WriteFile("key.pem", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}))))
	if status := retainAt(t, lender.Client(), server, ""); status != http.StatusOK || !strings.HasPrefix(server.URL, "https://") {
		t.Errorf("%s: %d", server.URL, status)
	}
}

func TestTheRealClientUsesMCPOverHTTP(t *testing.T) {
	t.Parallel()
	home := testenv.NewHome(t)
	client, repo := home.NewClient(), home.Repo("shop")
	server := home.Serve()
	token := strings.TrimSpace(home.Tacit(".", "token", "create", "agent", "--write", "shop"))
	retainAt(t, http.DefaultClient, server, token)
	if added := client.Run(repo, "mcp", "add", "--transport", "http", "team", server.URL+"/mcp?project=shop", "--header", "Authorization: Bearer "+token); added.ExitCode != 0 {
		t.Fatalf("mcp add: %+v", added)
	}
	session := client.Prompt(repo, "What do we know?", testenv.Call("mcp__team__recall", "query", "refunds"), testenv.Say("Found it."))
	if last := session.Requests[len(session.Requests)-1]; !strings.Contains(last, "Refunds run on the queue") {
		t.Errorf("the model was told:\n%s", last)
	}
}
