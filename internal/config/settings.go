package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/memory"
)

// MaxInjection is the most that every agent passes on from one hook.
const MaxInjection = 10000

// A setting ties a key to its field of one Config.
type setting struct {
	key     string
	doc     string
	value   any // the field
	decode  func(raw json.RawMessage) error
	inRepo  string // the only JSON that a repository may give it, or anyValue, or noValue
	private bool   // it keeps things out of the store, so a fault in it stops capture
}

const (
	anyValue = ""
	noValue  = "-"
)

func (s setting) repoMay(value string) setting { s.inRepo = value; return s }
func (s setting) guardsPrivacy() setting       { s.private = true; return s }

// settings lists every key but the remotes, in the order of the reference.
func (c *Config) settings() []setting {
	capture := &c.AutoCapture
	return slices.Concat([]setting{
		toggle("autoCapture.enabled", &capture.Enabled, "Capture sessions.").guardsPrivacy(),
		choice("autoCapture.mode", &capture.Mode, "The rule that judges a turn: `auto`, `patterns` or `markers`.",
			memory.ModeAuto, memory.ModePatterns, memory.ModeMarkers),
		number("autoCapture.minLength", &capture.MinLength, 0, 1<<20, "Characters that a turn needs before patterns apply."),
		number("autoCapture.maxLength", &capture.MaxLength, 1, 1<<20, "Characters kept of a turn; it is cut at a sentence."),
		field("autoCapture.patterns", &capture.Patterns, "a list of "+join(memory.Patterns()), "The patterns to look for.", validPatterns),
		field("autoCapture.debugMode", &capture.DebugMode, "true or false", "Explain each decision on stderr and in the log.", nil),
		marker("autoCapture.userOverrides.forceRemember", &capture.UserOverrides.ForceRemember, "Typed in a prompt, keeps the turn."),
		marker("autoCapture.userOverrides.forceSkip", &capture.UserOverrides.ForceSkip, "Typed in a prompt, keeps nothing of the turn.").guardsPrivacy(),
		choice("privacy.onSecret", &c.Privacy.OnSecret, "`drop` the text of a turn that holds a credential, or `redact` the credential.",
			OnSecretDrop, OnSecretRedact).repoMay(`"drop"`).guardsPrivacy(),
		field(excludeKey, &c.Privacy.Exclude, "a list of folders", "Folders in which nothing is captured. `~` and `*` work.", nil).guardsPrivacy(),
		number("promotion.maxPerSession", &c.Promotion.MaxPerSession, 0, 1000, "Drafts that one session may yield."),
		number("promotion.iterativeEdits", &c.Promotion.IterativeEdits, 1, 1000, "Edits to one file that make a `pattern` draft."),
		number("promotion.recurringError", &c.Promotion.RecurringError, 1, 1000, "Occurrences of one error that make a `pitfall` draft."),
		number("promotion.testFixEdits", &c.Promotion.TestFixEdits, 0, 1000, "Edits between a failing and a passing run that make a `solution` draft."),
		toggle("recall.enabled", &c.Recall.Enabled, "Hand memories back to sessions."),
		toggle("recall.nearMisses", &c.Recall.NearMisses, "When nothing matches a prompt well, give one line with the titles that came closest, for the agent to fetch."),
	},
		budget("recall.brief", &c.Recall.Brief, "at the start of a session"),
		budget("recall.prompt", &c.Recall.Prompt, "on a prompt"),
		budget("recall.failure", &c.Recall.Failure, "on a failure"),
		budget("recall.edit", &c.Recall.Edit, "before an edit"),
		[]setting{
			toggle("recall.fixesFromOtherProjects", &c.Recall.FixesFromOtherProjects, "On a failure that is new to a project, offer its fix from another."),
			toggle("notices.enabled", &c.Notices, "Show a line in the session when something is kept or recalled.").repoMay(noValue),
			number("retention.eventDays", &c.Retention.EventDays, 0, 36500, "Days that events are kept; 0 keeps them. Memories never expire.").repoMay(noValue),
		},
		c.noteSettings())
}

// field makes a setting that changes its field only to a value of the right type that valid accepts.
func field[T any](key string, target *T, want, doc string, valid func(*T) bool) setting {
	return setting{key: key, doc: doc, value: target, decode: func(raw json.RawMessage) error {
		var value T
		if json.Unmarshal(raw, &value) != nil || valid != nil && !valid(&value) {
			return errors.New("must be " + want)
		}
		*target = value
		return nil
	}}
}

// toggle makes a switch, which a repository can only turn off.
func toggle(key string, target *bool, doc string) setting {
	return field(key, target, "true or false", doc, nil).repoMay("false")
}

func number(key string, target *int, least, most int, doc string) setting {
	want := fmt.Sprintf("a whole number from %d to %d", least, most)
	return field(key, target, want, doc, func(n *int) bool { return least <= *n && *n <= most })
}

func choice[T ~string](key string, target *T, doc string, allowed ...T) setting {
	return field(key, target, "one of "+join(allowed), doc, func(v *T) bool { return slices.Contains(allowed, *v) })
}

func marker(key string, target *string, doc string) setting {
	return field(key, target, "text that is not blank", doc, func(s *string) bool { return strings.TrimSpace(*s) != "" }).repoMay(noValue)
}

func budget(key string, b *memory.Budget, when string) []setting {
	return []setting{
		toggle(key+".enabled", &b.Enabled, "Recall "+when+"."),
		number(key+".maxChars", &b.MaxChars, 0, MaxInjection, "Characters of memories injected "+when+"."),
		number(key+".maxMemories", &b.MaxMemories, 0, 100, "Memories injected "+when+"."),
	}
}

func validPatterns(patterns *[]memory.Trigger) bool {
	for i, name := range *patterns {
		(*patterns)[i] = memory.Trigger(strings.ToLower(string(name)))
		if !slices.Contains(memory.Patterns(), (*patterns)[i]) {
			return false
		}
	}
	return true
}

func join[T ~string](names []T) string {
	words := make([]string, len(names))
	for i, name := range names {
		words[i] = string(name)
	}
	return strings.Join(words, ", ")
}

func find(settings []setting, key string) (setting, bool) {
	i := slices.IndexFunc(settings, func(s setting) bool { return s.key == key })
	if i < 0 {
		return setting{}, false
	}
	return settings[i], true
}
