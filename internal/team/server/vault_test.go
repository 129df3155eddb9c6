package server_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
)

// assertNotStored looks for a text, in any letter case, among the bytes of a SQLite store.
func assertNotStored(t *testing.T, r *rig, text string) {
	t.Helper()
	if r.store.Path() == "" {
		return
	}
	for _, file := range must(filepath.Glob(r.store.Path() + "*"))(t) {
		data := strings.ToLower(string(must(os.ReadFile(file))(t)))
		if i := strings.Index(data, strings.ToLower(text)); i >= 0 {
			t.Errorf("%s holds %q", filepath.Base(file), data[max(0, i-80):i+len(text)])
		}
	}
}

const password = "hT7vq2Lx9RmZ4wPe8sKd3"

func TestSecretsMoveToTheVault(t *testing.T) {
	onBoth(t, func(t *testing.T, r *rig) {
		writer, reader := r.member("writer", writes("shop")), r.member("reader", reads("shop"))
		id := writer.post("/api/brain/retain", `{"namespace":"shop","content":"Staging needs DB_PASSWORD=%s to start.","sourceRef":"s1"}`, password).text("id")
		reader.get("/api/brain/memory?namespace=shop&id=" + id).
			ok(`{"content":"Staging needs DB_PASSWORD=[secret:DB_PASSWORD] to start.","metadata":{"hasSecrets":true,"secrets":["DB_PASSWORD"]}}`)
		reader.get("/api/brain/secrets?namespace=shop").
			ok(`{"secrets":[{"namespace":"shop","name":"DB_PASSWORD","hint":"hT7…sKd3","sourceRef":"s1","createdBy":"writer"}]}`)

		const name = `{"namespace":"shop","name":"DB_PASSWORD"}`
		reader.post("/api/brain/secrets/reveal", name).refused(403, "may not write")
		writer.post("/api/brain/secrets/reveal", name).ok(`{"namespace":"shop","name":"DB_PASSWORD","value":%q}`, password)
		shop := must(r.store.ProjectNamed(t.Context(), memory.LocalOrg, "shop"))(t)
		if reveals := must(r.store.Reveals(t.Context(), shop.ID, 0))(t); len(reveals) != 1 || reveals[0].Actor != "writer" {
			t.Errorf("reveals = %+v", reveals)
		}
		if log := r.log.String(); !strings.Contains(log, "revealed a secret") || strings.Contains(log, password) {
			t.Errorf("log:\n%s", log)
		}
		assertNotStored(t, r, password)

		writer.post("/api/brain/secrets", `{"namespace":"shop","name":"DB_PASSWORD","value":"rotated"}`).ok(`{"stored":true}`)
		writer.post("/api/brain/secrets/reveal", name).ok(`{"value":"rotated"}`)
		writer.post("/api/brain/secrets/delete", name).ok(`{"deleted":true}`)
		writer.post("/api/brain/secrets/delete", name).ok(`{"deleted":false}`)
		writer.post("/api/brain/secrets/reveal", name).is(404, `{"error":{"code":"not_found"}}`)
	})
}

func TestEveryWayInUsesTheVault(t *testing.T) {
	onBoth(t, func(t *testing.T, r *rig) {
		c := r.member("writer", writes("shop"))
		c.post("/api/memories", `{"content":"Mail: MAIL_PASSWORD=%s1 <private>hidden-words</private>"}`, password).ok(`{"success":true}`)
		c.post("/api/v1/deposit", `{"kind":"CONTEXT","content":"Reports at zanzibar-42 use REPORT_PASSWORD=%s2","summary":"On <private>zanzibar-42</private>"}`, password).ok(`{}`)
		c.post("/mcp", toolCall("remember", `{"content":"Search takes SEARCH_PASSWORD=%s3"}`), password).ok(`{"result":{}}`)
		c.get("/api/brain/secrets?namespace=shop").ok(`{"secrets":[{"name":"MAIL_PASSWORD"},{"name":"REPORT_PASSWORD"},{"name":"SEARCH_PASSWORD"}]}`)
		for _, text := range []string{password, "hidden-words", "zanzibar-42"} {
			assertNotStored(t, r, text)
		}
	})
}

func TestASecretIsMaskedWhenTheVaultFails(t *testing.T) {
	onBoth(t, func(t *testing.T, r *rig) {
		r.post("/api/brain/secrets", `{"namespace":"shop","name":"FIRST","value":"sealed with the first key"}`).ok(`{}`)
		keyless := newRig(t, r.store) // a replica that was not given the key
		id := keyless.post("/api/brain/retain", `{"namespace":"shop","content":"Staging needs DB_PASSWORD=%s to start."}`, password).text("id")
		content := must(r.store.Memories(t.Context(), store.Filter{}))(t)[0].Content
		if strings.Contains(content, password) || strings.Contains(content, "[secret:") || !strings.HasPrefix(content, "Staging needs") {
			t.Errorf("memory %s = %q", id, content)
		}
		keyless.get("/api/brain/secrets?namespace=shop").ok(`{"secrets":[{"name":"FIRST","hint":""}]}`)
		keyless.post("/api/brain/secrets/reveal", `{"namespace":"shop","name":"FIRST"}`).is(503, `{"error":{"code":"unavailable"}}`)
		if log := keyless.log.String(); !strings.Contains(log, "masked a secret") || strings.Contains(log, password) {
			t.Errorf("log:\n%s", log)
		}
		assertNotStored(t, r, password)
	})
}
