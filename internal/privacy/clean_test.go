package privacy_test

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/privacy"
)

// fill sets every text within v, and fails on a kind of field that could hide one.
func fill(t *testing.T, v reflect.Value, path string, text func(field string) string) {
	t.Helper()
	switch {
	case v.Type() == reflect.TypeFor[json.RawMessage]():
		quoted, _ := json.Marshal(text(path))
		v.SetBytes([]byte(`{"note": ` + string(quoted) + `}`))
	case v.Type() == reflect.TypeFor[string]():
		v.SetString(text(path))
	case v.Type() == reflect.TypeFor[time.Time](), v.Kind() == reflect.String, v.Kind() <= reflect.Float64:
	case v.Kind() == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(t, v.Index(0), path, text)
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			fill(t, v.Field(i), v.Type().Field(i).Name, text)
		}
	default:
		t.Errorf("field %s is a %s, which the scrubber does not look into", path, v.Kind())
	}
}

func checkEveryField[T any](t *testing.T, clean func(T) privacy.Clean[T]) {
	t.Helper()
	identifiers := []string{"ID", "Project", "SessionID", "TurnID", "KeptTurnID", "CallID", "EventID", "MemoryID", "SupersededBy"}
	raw := " a<private>b</private> " + githubToken() + "\x00\n"
	filled := func(text string) (value T) {
		fill(t, reflect.ValueOf(&value).Elem(), "", func(field string) string {
			if slices.Contains(identifiers, field) {
				return raw
			}
			return text
		})
		return value
	}
	given, want := filled(raw), filled(" a [redacted]\uFFFD\n")
	if got := clean(given).Value(); !reflect.DeepEqual(got, want) {
		t.Errorf(" got %+v\nwant %+v", got, want)
	}
	if !reflect.DeepEqual(given, filled(raw)) {
		t.Errorf("the caller's %T was changed", given)
	}
	if got := clean(want).Value(); !reflect.DeepEqual(got, want) {
		t.Errorf("a clean value became %+v", got)
	}
	var zero T
	if got := clean(zero).Value(); !reflect.DeepEqual(got, zero) {
		t.Errorf("the zero value became %+v", got)
	}
}

func TestEveryTextFieldIsScrubbed(t *testing.T) {
	var s privacy.Scrubber
	checkEveryField(t, s.Memory)
	checkEveryField(t, s.Occurrence)
	checkEveryField(t, s.Turn)
	checkEveryField(t, s.Exchange)
	checkEveryField(t, s.Fix)
	checkEveryField(t, s.Text)
}

func TestCleanValueIsNotReachableFromTheCallers(t *testing.T) {
	m := memory.Memory{Tags: []string{"a"}, Files: []string{}, Metadata: json.RawMessage(`{"a":1}`)}
	clean := new(privacy.Scrubber).Memory(m)
	m.Tags[0], m.Metadata[2] = "b", 'b'
	if got := clean.Value(); got.Tags[0] != "a" || got.Files == nil || string(got.Metadata) != `{"a":1}` {
		t.Errorf("got %+v", got)
	}
}

func TestSpanInOneFieldMasksTheOthers(t *testing.T) {
	got := new(privacy.Scrubber).Exchange(memory.Exchange{Prompt: "On falcon-77", Earlier: []string{"<private>falcon-77"}}).Value()
	if got.Prompt != "On [private]" {
		t.Errorf("got %+v", got)
	}
}

func TestTextIsMadeStorable(t *testing.T) {
	if got := new(privacy.Scrubber).Text("a\xffb\x00c").Value(); got != "a\uFFFDb\uFFFDc" {
		t.Errorf("got %q", got)
	}
}

func TestMetadata(t *testing.T) {
	const untouched = "{ \"z\" : [1.50, -2e3, true, null],\n\"a\": \"<\\u00e9>\\/\", \"token\": {\"kind\": \"falcon77\"} }"
	for raw, want := range map[string]string{
		untouched:                        untouched,
		`{"a": [{"b": "x §"}],  "c": 1}`: `{"a": [{"b": "x [redacted]"}],  "c": 1}`,
		`{"§": 1}`:                       `{"[redacted]": 1}`,
		`{"password": "falcon77", "b": "falcon88"}`:      `{"password": "[redacted]", "b": "falcon88"}`,
		`{"password": 12345678}`:                         `{"password": "[redacted]"}`,
		`{"api_key": ["falcon77"]}`:                      `{"api_key": ["[redacted]"]}`,
		`{"Authorization": "Basic bWU6ZmFsY29u"}`:        `{"Authorization": "[redacted]"}`,
		`{"a": "x\u003cprivate>falcon77", "falcon77":1}`: `{"a": "x", "[private]":1}`,
		`{"a": "\u0000"}`:                                "{\"a\": \"\uFFFD\"}",
		`{"a": §`:                                        `{"a": [redacted]`,
	} {
		raw = strings.ReplaceAll(raw, "§", githubToken())
		got := new(privacy.Scrubber).Memory(memory.Memory{Metadata: json.RawMessage(raw)}).Value().Metadata
		if string(got) != want {
			t.Errorf("%s\n got %s\nwant %s", raw, got, want)
		}
	}
}

func TestAnOverflowLeavesLabelsAlone(t *testing.T) {
	s := privacy.NewScrubber(nil, []privacy.Digest{privacy.Overflow})
	got := s.Memory(memory.Memory{Content: "on falcon-77", SourceRef: "0b5e-41c2-9d07", Signature: "3fa85f6457174562"}).Value()
	if got.Content != "on [private]" || got.SourceRef != "0b5e-41c2-9d07" || got.Signature != "3fa85f6457174562" {
		t.Errorf("got %+v", got)
	}
}

func TestASecretOfOneFieldIsMaskedInTheOthers(t *testing.T) {
	got := new(privacy.Scrubber).Memory(memory.Memory{
		Content: "The staging password is Kp7vWq2x9Lm. Log in with Kp7vWq2x9Lm.", Gist: "Log in with Kp7vWq2x9Lm.", Title: "Log in with Kp7vW…",
		Tags: []string{"Kp7vWq2x9Lm", "staging"},
	}).Value()
	want := memory.Memory{
		Content: "The staging password is [redacted]. Log in with [redacted].", Gist: "Log in with [redacted].", Title: "Log in with [redacted]…",
		Tags: []string{"[redacted]", "staging"},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}
