package memory

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// MaxNoteChars is the length of the longest note that Tacit makes.
const MaxNoteChars = 300

// Form says whether a memory is told to later sessions, or only searched.
type Form string

// The forms.
const (
	FormNote Form = "note" // one lasting fact that a reader understands without the conversation
	FormTurn Form = "turn" // the archive: a kept turn, a subagent's report, or a draft that nobody has approved
)

// ParseForm reads a form's name in any letter case.
func ParseForm(name string) (Form, error) { return parseName("form", name, []Form{FormNote, FormTurn}) }

// Writer says whose words a memory is.
type Writer string

// The writers, from the one who counts most.
const (
	ByUser      Writer = "user"
	ByAgent     Writer = "agent" // a Memory: line, the MCP tool, or the agent's own memory files
	ByDistiller Writer = "distiller"
	ByCommit    Writer = "commit" // the message of a commit or a pull request
	ByReply     Writer = "reply"  // sentences picked from what the agent said
)

// Writers lists every [Writer], from the one who counts most.
func Writers() []Writer { return []Writer{ByUser, ByAgent, ByDistiller, ByCommit, ByReply} }

// ParseWriter reads a writer's name in any letter case.
func ParseWriter(name string) (Writer, error) { return parseName("writer", name, Writers()) }

// Outranks reports whether w's words stay where other says the same.
func (w Writer) Outranks(other Writer) bool {
	return slices.Index(Writers(), w) < slices.Index(Writers(), other)
}

// Scope says where a memory applies.
type Scope string

// The scopes.
const (
	ScopeProject  Scope = "project"
	ScopePersonal Scope = "personal" // in every project of this user
)

// ParseScope reads a scope's name in any letter case.
func ParseScope(name string) (Scope, error) {
	return parseName("scope", name, []Scope{ScopeProject, ScopePersonal})
}

// PersonalProject holds the memories whose scope is personal.
const PersonalProject = "(personal)"

// ScopeOf returns the scope of a project's memories.
func ScopeOf(project string) Scope {
	if project == PersonalProject {
		return ScopePersonal
	}
	return ScopeProject
}

// PersonalPlace selects [PersonalProject]. Its alias keeps a folder of that name from adopting it.
func PersonalPlace() Place { return Place{Name: PersonalProject, Aliases: []string{AliasPersonal}} }

// Released returns the type as released clients and the upstream protocols know it.
func (t Type) Released() Type {
	if t == TypeRule {
		return TypeContext
	}
	return t
}

// IsUsersRule reports whether a memory is an instruction of this user's, in their words or with their approval. A teammate's is not.
func (m Memory) IsUsersRule() bool {
	return m.Type == TypeRule && m.Status == StatusActive && (m.WrittenBy == ByUser || m.Vouched) && m.Origin != OriginSync && m.Author == ""
}

// IsPersons reports whether a person wrote a memory or stands behind it, so that only a person may overrule it.
func (m Memory) IsPersons() bool {
	return m.WrittenBy == ByUser || m.Vouched || m.Pinned || m.Trigger == TriggerRemember
}

// Unsupported reports whether a model wrote a note in the user's name that nothing they typed supports. It waits for their review.
func (m Memory) Unsupported() bool {
	return m.Status == StatusDraft && m.Form == FormNote && m.TurnID != "" && (m.WrittenBy == ByAgent || m.WrittenBy == ByDistiller)
}

// A Replacement names a memory that a new note takes out of use.
type Replacement struct {
	ID    string
	Wrong bool // it was never true
}

// Classified fills in the form and the writer of a memory from a source that knows neither.
// Whatever a person has vouched for or pinned is a note.
func (m Memory) Classified() Memory {
	asked := m.SourceKind == SourceManual || m.SourceKind == SourceMCP
	if m.Form == "" {
		whole := m.TurnID == "" && m.Gist == m.Content && utf8.RuneCountInString(m.Content) <= MaxNoteChars && !strings.HasPrefix(m.Content, PromptLabel)
		m.Form, m.Unnoted = FormTurn, !m.Type.Promoted()
		if asked || whole && !m.Type.Promoted() || m.Type.Promoted() && m.Status == StatusActive {
			m.Form = FormNote
		}
	}
	if m.Vouched || m.Pinned {
		m.Form = FormNote
	}
	m.Unnoted = m.Unnoted && m.Form == FormTurn
	switch {
	case m.WrittenBy != "":
	case m.Trigger == TriggerManual && m.Vouched:
		m.WrittenBy = ByUser
	case asked:
		m.WrittenBy = ByAgent
	default:
		m.WrittenBy = ByReply
	}
	m.Scope = ScopeOf(m.Project)
	return m
}

// TagOvertaken marks a note that describes code which its own session went on to change.
const TagOvertaken = "overtaken"

// Overtaken reports whether a memory has [TagOvertaken], and no person has vouched for it since.
func (m Memory) Overtaken() bool { return !m.Vouched && slices.Contains(m.Tags, TagOvertaken) }
