package faultlog_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tacit/tacit/internal/faultlog"
)

func TestTheLogIsBoundedAndScrubbedAndKeepsTheLatest(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "tacit.log")
	const entries = 600
	for i := range entries {
		message := fmt.Sprint(i, " postgres://app:h8Kq2mZp9x@db/app ", strings.Repeat("x", 5000))
		if err := faultlog.Append(path, faultlog.Entry{Level: faultlog.Fault, Message: message}); err != nil {
			t.Fatal(err)
		}
	}
	faults, err := faultlog.Read(path, faultlog.Fault, time.Time{})
	if err != nil || len(faults) < 100 || len(faults) > 300 {
		t.Fatalf("got %d entries, %v", len(faults), err)
	}
	if last := faults[len(faults)-1].Message; !strings.HasPrefix(last, fmt.Sprint(entries-1)) || strings.Contains(last, "h8Kq2mZp9x") {
		t.Errorf("the last entry is %.80q", last)
	}
	if files, _ := os.ReadDir(dir); len(files) != 2 {
		t.Errorf("got files %v", files)
	}
	if others, _ := faultlog.Read(path, faultlog.Debug, time.Time{}); len(others) > 0 {
		t.Errorf("got %d entries of another level", len(others))
	}
}
