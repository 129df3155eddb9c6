package main_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tacit/tacit/internal/store/storetest"
	"github.com/tacit/tacit/internal/testenv"
)

// killedWhileForgetting returns a home in which `forget --project shop` was killed halfway through memories that say "zqxjkv".
func killedWhileForgetting(t *testing.T) *testenv.Home {
	t.Helper()
	home := testenv.NewHome(t)
	home.Repo("shop")
	home.Repo("blog")
	home.Tacit("blog", "remember", "Posts are written in Markdown.")
	var rows strings.Builder
	for n := range 3000 {
		fmt.Fprintf(&rows, `{"content":"The zqxjkv ledger of branch %d rounds down.","type":"decision","pinned":true}`+"\n", n)
	}
	home.Tacit("shop", "import", home.WriteFile("rows.jsonl", rows.String()))
	if brief := home.Play(home.NewSession("before", "shop").Start("startup"))[0].Context; !strings.Contains(brief, "zqxjkv") {
		t.Fatalf("the brief before forgetting: %q", brief)
	}

	db, forget := storetest.Open(t, filepath.Join(home.TacitDir, "tacit.db")), home.Command("shop", "forget", "--yes", "--project", "shop")
	if err := forget.Start(); err != nil {
		t.Fatal(err)
	}
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		if job, err := db.Job(t.Context()); err != nil || job.Done > 0 {
			break
		}
	}
	if err := errors.Join(forget.Process.Kill(), forget.Wait()); forget.ProcessState.Success() || home.FilesHolding("zqxjkv") == nil {
		t.Fatalf("it was not killed halfway: %v", err)
	}
	return home
}

func TestAKilledForgetInjectsNothingAndIsResumed(t *testing.T) {
	t.Parallel()
	home := killedWhileForgetting(t)
	for _, answer := range home.Play(home.NewSession("after", "shop").Start("startup").Prompt("Why does the zqxjkv ledger of branch 2999 round down?")) {
		if strings.Contains(answer.Context, "zqxjkv") {
			t.Errorf("%s gave %q", answer.Event, answer.Context)
		}
	}
	if out := home.Tacit("shop", "export", "--all") + home.Tacit("shop", "search", "--all", "ledger"); strings.Contains(out, "zqxjkv") {
		t.Errorf("it can still be read: %.300s", out)
	}
	if out := home.Tacit("shop", "forget", "--yes", "--project", "shop"); !strings.Contains(out, "Erased 3000 memories") {
		t.Errorf("the second run said %q", out)
	}
	if holding := home.FilesHolding("zqxjkv"); holding != nil || !strings.Contains(home.Tacit("blog", "search", "markdown"), "Posts are") {
		t.Errorf("the text is still in %q, or another project's is lost", holding)
	}
}
