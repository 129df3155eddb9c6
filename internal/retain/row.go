package retain

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/google/uuid"
	"github.com/tailscale/hujson"

	"github.com/tacit/tacit/internal/jsonfile"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
	"github.com/tacit/tacit/internal/upstream/exports"
)

// A parsedRow is a row with what its line said beyond the values.
type parsedRow struct {
	row
	given   map[string]bool // our keys that it has
	foreign []string        // keys that are not ours, nor like any of ours

	outOfUse bool      // the program that wrote it had deleted or invalidated it
	endedAt  time.Time // when, if it says
}

// parseRow reads a row in Tacit's own format. Its errors name keys, and never quote a value.
func parseRow(values exports.Fields) (parsedRow, error) {
	p := parsedRow{given: map[string]bool{}}
	fields := p.fields()
	for _, written := range slices.Sorted(maps.Keys(values)) {
		key, value := snakeCase(written), values[written]
		field, ours := fields[key]
		switch {
		case key == "deleted_at" || key == "invalid_at" || key == "invalidated_at":
			p.noteEnd(value)
		case key == "deleted" || key == "is_deleted":
			p.outOfUse = p.outOfUse || string(value) == "true" || string(value) == "1"
		case !ours:
			if meant := meantKey(written, fields); meant != "" {
				return p, memory.InvalidError(fmt.Sprintf("unknown key %s: did you mean %q?", quoteKey(written), meant))
			}
			p.foreign = append(p.foreign, written)
		case string(value) == "null":
		case key == "id" && isNumber(value): // it means nothing outside its file, where another file's 7 would pass for the same row
		case key == "superseded_by" && isNumber(value):
			p.outOfUse = p.outOfUse || string(value) != "0"
		case decode(value, field) != nil:
			return p, memory.InvalidError(fmt.Sprintf("%q must be %s", key, expected(field)))
		default:
			p.given[key] = true
		}
	}
	if !p.given["content"] {
		return p, memory.InvalidError(`the row has no "content"`)
	}
	return p, nil
}

// snakeCase spells a key such as createdAt as Tacit does.
func snakeCase(key string) string {
	var snake strings.Builder
	previous := rune(0)
	for _, r := range key {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			snake.WriteByte('_')
			snake.WriteRune(unicode.ToLower(r))
		} else {
			snake.WriteRune(r)
		}
		previous = r
	}
	return snake.String()
}

func isNumber(value json.RawMessage) bool { return json.Unmarshal(value, new(float64)) == nil }

// noteEnd reads the time at which another program took a row out of use. One that cannot be read still says that it did.
func (p *parsedRow) noteEnd(value json.RawMessage) {
	at, err := exports.ParseTime(value)
	if err != nil && string(value) != "false" || !at.IsZero() {
		p.outOfUse = true
	}
	if at.After(p.endedAt) {
		p.endedAt = at
	}
}

func decode(value json.RawMessage, field any) (err error) {
	if at, isTime := field.(*time.Time); isTime {
		*at, err = exports.ParseTime(value)
		return err
	}
	return json.Unmarshal(value, field)
}

// members splits a line's object, which may have comments and trailing commas inside it and after it.
func members(line []byte) (exports.Fields, error) {
	if !utf8.Valid(line) {
		return nil, ErrEncoding
	}
	var values exports.Fields
	if json.Unmarshal(line, &values) == nil {
		return values, nil
	}
	var list []exports.Fields
	standard, err := hujson.Standardize(slices.Concat([]byte("["), line, []byte("\n]")))
	if err != nil || json.Unmarshal(standard, &list) != nil || len(list) != 1 {
		return nil, memory.InvalidError("not a JSON object: each memory is one object on a line of its own")
	}
	return list[0], nil
}

// fields returns a pointer to each of the row's fields, by its JSON key.
func (r *row) fields() map[string]any {
	fields := map[string]any{"project_aliases": &r.ProjectAliases, "cues": &r.Cues, "unnoted": &r.Unnoted}
	for field, value := range reflect.ValueOf(&r.Memory).Elem().Fields() {
		if key, _, _ := strings.Cut(field.Tag.Get("json"), ","); key != "-" {
			fields[key] = value.Addr().Interface()
		}
	}
	return fields
}

// meantKey returns the key of ours that an unknown one is a misspelling of, or "".
func meantKey(key string, fields map[string]any) string {
	best, least := "", min(jsonfile.MaxTypos, (len(key)+2)/3)+1
	for _, ours := range slices.Sorted(maps.Keys(fields)) {
		if len(key) <= len(ours)+jsonfile.MaxTypos {
			if d := jsonfile.Distance(key, ours); d < least {
				best, least = ours, d
			}
		}
	}
	return best
}

func quoteKey(key string) string {
	const shown = 60
	key = privacy.Mask(key)
	return strconv.Quote(key[:min(len(key), shown)])
}

func expected(field any) string {
	switch field.(type) {
	case *[]string:
		return "a list of strings"
	case *float64:
		return "a number"
	case *int:
		return "a whole number"
	case *bool:
		return "true or false"
	case *time.Time:
		return "an RFC 3339 time, such as 2026-01-31T09:30:00Z, a date, or seconds since 1970"
	default:
		return "a string"
	}
}

// restored returns the row's memory: as written, and completed where the row is silent.
func (p parsedRow) restored(now time.Time, byProgram bool) (memory.Memory, error) {
	m := p.Memory
	if p.outOfUse {
		m = exports.Retired(m, p.endedAt)
	}
	if byProgram && !p.isTacits() {
		m = asAnotherProgramsRow(m)
	}
	m, err := restored(m, now)
	if err != nil {
		return m, err
	}
	if p.given["importance"] {
		m.Importance = p.Importance
	}
	if !byProgram && !p.given["vouched"] && !p.given["source_kind"] && m.Status == memory.StatusActive {
		m.Vouched = true // no program wrote a line so bare
	}
	return m.Classified(), nil
}

// asAnotherProgramsRow takes back any claim that the user stands behind a memory, and finds the closest type to one that Tacit lacks.
func asAnotherProgramsRow(m memory.Memory) memory.Memory {
	m.Vouched, m.WrittenBy = false, ""
	if _, err := memory.ParseType(string(m.Type)); err != nil {
		return exports.Typed(m, string(m.Type))
	}
	return m
}

// isTacits reports whether a row has what Tacit writes on each of its own, as `tacit list --json` does in a list.
func (p parsedRow) isTacits() bool {
	return uuid.Validate(p.ID) == nil && p.given["trigger"] && p.given["source_kind"] && p.given["gist"] && p.given["created_at"]
}

// restored completes an imported memory, and puts its ids and times in the store's form.
func restored(m memory.Memory, now time.Time) (memory.Memory, error) {
	m, err := complete(m, now)
	if err != nil {
		return m, err
	}
	var scrubber privacy.Scrubber
	m.TurnID, m.Signature = scrubber.Scrub(m.TurnID).Text, scrubber.Scrub(m.Signature).Text
	m.ID, m.SupersededBy, m.KeptTurnID, m.Origin = asUUID(m.ID), asUUID(m.SupersededBy), asUUID(m.KeptTurnID), memory.OriginImport
	m.CreatedAt, m.UpdatedAt = m.CreatedAt.Truncate(time.Microsecond), m.UpdatedAt.Truncate(time.Microsecond)
	return m, nil
}

// derivedID is the id of a row that has none: the same each time that the row is read into a project.
func (p parsedRow) derivedID(project memory.Project) string {
	var canonical bytes.Buffer
	_ = json.NewEncoder(&canonical).Encode(p.Memory) //nolint:errchkjson // it was just decoded
	// Format 2 lacked these fields, and a file that it imported must not be imported twice.
	return memory.DeriveID("row", project.Name, strings.NewReplacer(`"form":"","written_by":"","scope":"",`, "", `"agent":"",`, "").Replace(canonical.String()))
}

// asUUID gives another program's id a UUID that always stands for it.
func asUUID(id string) string {
	if parsed, err := uuid.Parse(id); err == nil {
		return parsed.String()
	}
	if id == "" {
		return ""
	}
	return memory.DeriveID("row", id)
}
