package retain_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
	"github.com/tacit/tacit/internal/retain"
	"github.com/tacit/tacit/internal/store"
	"github.com/tacit/tacit/internal/store/storetest"
)

func (d desk) export() string {
	var out strings.Builder
	must(d.Export(d.t.Context(), &out, store.Filter{Scope: store.In(d.project)}))
	return out.String()
}

// restore returns the counts, and the problems as "line: problem".
func (d desk) restore(file string) (retain.Imported, []string) {
	var problems []string
	return must(d.Import(d.t.Context(), strings.NewReader(file), retain.ImportOptions{
		Place:  memory.Place{Name: d.project.Name, Named: true},
		Report: func(line int, problem error) { problems = append(problems, fmt.Sprint(line, ": ", problem)) },
	})), problems
}

func pick[T any](r *rand.Rand, values ...T) T { return values[r.IntN(len(values))] }

func randomMemory(r *rand.Rand, n int) memory.Memory {
	text := func() string {
		text := "w"
		for range r.IntN(8) {
			text += pick(r, " ", "\n", "\r\n", "\t", `"`, `\`, "<b>&", "größe", "日本語", "🙂", "\u2028", "\x1b[2J", "// c", "/*", "%s", "'", "queue")
		}
		return text + "z"
	}
	at := day(0).Add(time.Duration(r.Int64N(1e12)) * time.Microsecond)
	return memory.Memory{
		ID: memory.DeriveID(fmt.Sprint(n)), Project: "shop", Type: pick(r, memory.Types()...), Trigger: pick(r, memory.Patterns()...),
		Status: pick(r, memory.Statuses()...), Title: text(), Gist: text(), Content: "parse_order " + text(),
		Tags: pick(r, []string{}, []string{text(), "b"}), Files: pick(r, []string{}, []string{text()}), Branch: pick(r, "", text()),
		Importance: pick(r, 0, 1, r.Float64()), SourceKind: text(), SourceRef: pick(r, "", text()),
		CreatedAt: at, UpdatedAt: at.Add(pick(r, 0, time.Hour)), Reason: pick(r, "", text()), TurnID: pick(r, "", text()),
		Author: pick(r, "", text()), Origin: memory.OriginImport, Pinned: pick(r, true, false), Vouched: pick(r, true, false),
		SupersededBy: pick(r, "", memory.DeriveID("successor")), Reinforced: r.IntN(3), Helpful: r.IntN(3), Unhelpful: r.IntN(3),
		Signature: pick(r, "", text()), Anchors: pick(r, nil, []string{"parse_order"}),
		Form: pick(r, memory.FormNote, memory.FormTurn), Unnoted: pick(r, true, false), WrittenBy: pick(r, memory.Writers()...), Scope: memory.ScopeProject,
		Agent: pick(r, "", "codex"), KeptTurnID: pick(r, "", memory.DeriveID("turn")), Cues: pick(r, nil, []string{text()}),
		Metadata: pick(r, nil, json.RawMessage(`{"z":12345678901234567890,"a":["<é>",null]}`)),
	}
}

func TestEveryFieldSurvivesExportAndImport(t *testing.T) {
	onBoth(t, func(t *testing.T, to desk) {
		from, r := newDesk(t, storetest.SQLite(t), "shop"), rand.New(rand.NewPCG(1, 2))
		var originals []memory.Memory
		unset := map[string]bool{}
		for field := range reflect.TypeFor[memory.Memory]().Fields() {
			unset[field.Name] = !slices.Contains([]string{"Stale", "Replaces", "CapturedAt", "Wording"}, field.Name) // none is stored as given
		}
		storetest.Write(t, from.Store, func(tx *store.Tx) error {
			for n := range 120 {
				m := randomMemory(r, n)
				m.ProjectID = from.project.ID
				for field, value := range reflect.ValueOf(m).Fields() {
					unset[field.Name] = unset[field.Name] && value.IsZero()
				}
				originals = append(originals, m)
				must(retain.Put(t.Context(), tx, new(privacy.Scrubber).Memory(m)))
			}
			return nil
		})
		for field, never := range unset {
			if never {
				t.Errorf("randomMemory never sets %s", field)
			}
		}
		file := from.export()
		if got, problems := to.restore(file); got != (retain.Imported{Added: len(originals)}) {
			t.Fatalf("imported %+v: %q", got, problems)
		}
		for _, original := range originals {
			want := from.get(original.ID)
			if want.ProjectID = to.project.ID; !reflect.DeepEqual(to.get(want.ID), want) {
				t.Fatalf("got  %#v\nwant %#v", to.get(want.ID), want)
			}
		}
		if got, _ := to.restore(file); got != (retain.Imported{Present: len(originals)}) || to.export() != file {
			t.Errorf("a second import gave %+v, or the exports differ", got)
		}
	})
}

func TestFilesAsEditorsSaveThem(t *testing.T) {
	t.Parallel()
	const first, second = `{"content":"Die Größe zählt. // kein Kommentar"}`, `{"content":"Deploy on Tuesdays.","tags":["ops"]}`
	const clean = first + "\n" + second + "\n"
	utf16 := func(order unicode.Endianness) string {
		return must(unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(clean))
	}
	d := newDesk(t, storetest.SQLite(t), "shop")
	d.restore(clean)
	for name, file := range map[string]string{
		"BOM":                  "\ufeff" + clean,
		"two files joined":     "\ufeff" + first + "\n\ufeff" + second,
		"CRLF":                 strings.ReplaceAll(clean, "\n", "\r\n"),
		"blank lines":          "\n  \n" + first + "\n\n\t" + second + " \n\n",
		"comments":             "// notes\n# more\n/* over\nlines */ " + first + " // why\n" + second + " /* end */",
		"trailing commas":      first + ",\n" + `{"content":"Deploy on Tuesdays.","tags":["ops",],},`,
		"a list, a row a line": "[\n" + first + ",\n" + second + "\n]",
		"UTF-16 LE":            utf16(unicode.LittleEndian),
		"UTF-16 BE":            utf16(unicode.BigEndian),
	} {
		if got, problems := d.restore(file); got != (retain.Imported{Present: 2}) || problems != nil {
			t.Errorf("%s: %+v, %q", name, got, problems)
		}
	}
}

func TestSpellingsOfATime(t *testing.T) {
	t.Parallel()
	d := newDesk(t, storetest.SQLite(t), "shop")
	for _, at := range []string{"2026-03-01T12:00:00Z", "2026-03-01 12:00:00.000Z", "2026-03-01T13:00:00+0100", "2026-03-01 14:00:00+02"} {
		_, problems := d.restore(fmt.Sprintf(`{"id":%q,"content":"x","created_at":%q}`, memory.DeriveID(at), at))
		if problems != nil || !d.get(memory.DeriveID(at)).CreatedAt.Equal(day(0)) {
			t.Errorf("%s: %q", at, problems)
		}
	}
}

func TestFaultyRowsAreNamedAndTheRestIsRead(t *testing.T) {
	t.Parallel()
	for row, want := range map[string]string{
		`{"content":"x","tags":"ops"}`:          `"tags" must be a list of strings`,
		`{"contnet":"x"}`:                       `did you mean "content"`,
		`{"title":"x"}`:                         `no "content"`,
		`{"content":"x","created_at":"1/2/26"}`: "RFC 3339",
		`{"content":"x","status":"gone"}`:       "unknown status",
		`{"content":"cut off`:                   "not a JSON object",
		"{\"content\":\"Gr\xf6\xdfe\"}":         "UTF-8",
		`{"content":"` + strings.Repeat("a", memory.MaxContentBytes+1) + `"}`: "1 MiB",
	} {
		got, problems := newDesk(t, storetest.SQLite(t), "shop").restore("\n" + row + "\n" + `{"content":"fine"}`)
		if got != (retain.Imported{Added: 1, Refused: 1}) || !strings.HasPrefix(problems[0], "2: ") || !strings.Contains(problems[0], want) {
			t.Errorf("%.40s: %+v, %q, want %q", row, got, problems, want)
		}
	}
}

func TestRowsAreRestoredUnmergedAndTheForgottenStayOut(t *testing.T) {
	onBoth(t, func(t *testing.T, d desk) {
		d.restore(fmt.Sprintf("{\"content\":%q}\n{\"content\":%q}", chose, moved))
		d.wantLive(moved, chose)
		file := d.export()
		if err := d.Forget(t.Context(), must(d.Store.MemoryIDs(t.Context(), store.Filter{}))[0]); err != nil {
			t.Fatal(err)
		}
		if got, _ := d.restore(file + fmt.Sprintf(`{"content":%q,"tags":["new"]}`, chose)); got != (retain.Imported{Present: 1, Forgotten: 2}) {
			t.Errorf("imported %+v", got)
		}
		d.wantLive(moved)
		d.keep(d.turn(61, chose)) // said anew, after it was forgotten
		d.wantLive(chose, moved)
	})
}

func TestANewerRowKeepsWhatItReplacesUnlessThatWasMasked(t *testing.T) {
	onBoth(t, func(t *testing.T, d desk) {
		id := memory.NewID()
		for n, step := range []struct {
			fields string
			want   []string
		}{
			{`"content":"First.","tags":["pelican42"]`, nil},
			{`"content":"Second.","tags":["pelican42"]`, []string{"First."}},
			{fmt.Sprintf(`"content":"Second.","tags":[%q]`, privacy.SecretMask), nil},
		} {
			d.restore(fmt.Sprintf(`{"id":%q,"created_at":"2026-01-01T00:00:00Z","updated_at":%q,%s}`, id, day(n).Format(time.RFC3339), step.fields))
			var got []string
			for _, r := range must(d.History(t.Context(), id)) {
				got = append(got, r.Previous.Content)
			}
			if !slices.Equal(got, step.want) || !d.get(id).UpdatedAt.Equal(day(n)) {
				t.Errorf("after %s the history holds %q, want %q", step.fields, got, step.want)
			}
		}
	})
}

func TestARowThatCouldNotLeaveAgainIsRefused(t *testing.T) {
	onBoth(t, func(t *testing.T, d desk) {
		for _, field := range []string{
			`"updated_at":"9999-12-31T23:59:59-05:00"`,
			`"source_kind":"` + strings.Repeat("<", 1001) + `"`,
			`"helpful":4000000000`,
			`"anchors":[` + strings.Repeat(`"a",`, 64) + `"a"]`,
			`"anchors":["` + strings.Repeat("a", memory.MaxContentBytes+1) + `"]`,
		} {
			if got, problems := d.restore(`{"content":"A fact.",` + field + `}`); got != (retain.Imported{Refused: 1}) {
				t.Errorf("%.40s: %+v, %q", field, got, problems)
			}
		}
	})
}
