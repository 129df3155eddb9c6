package store

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/tacit/tacit/internal/activity/insight"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/search"
	"github.com/tacit/tacit/internal/text"
)

// A SessionFilter selects sessions. Each empty field selects all.
type SessionFilter struct {
	Scope
	Since time.Time // active at this time or later
	Until time.Time // begun before this time
	Agent string
	// WithMemories and WithFixes ask for sessions that left any.
	WithMemories, WithFixes bool
	// Text is the start of an id, or plain words. All of them must be in the session's turns, or in one of its memories.
	Text   string
	Limit  int // 0: no limit
	Offset int
}

// A SessionDigest is a session with what a list shows of it.
type SessionDigest struct {
	memory.Session
	Opening                memory.Turn // zero if it has no turn
	Turns, Memories, Fixes int
}

// SessionDigests returns a page of the sessions that the filter selects, newest first, each with its title.
func (r Reader) SessionDigests(ctx context.Context, filter SessionFilter) ([]SessionDigest, error) {
	sessions, err := r.matchingSessions(ctx, filter)
	if err != nil {
		return nil, err
	}
	digests := make([]SessionDigest, len(sessions))
	for i, session := range sessions {
		d, err := one(ctx, r, func(d *SessionDigest) []any { return []any{&d.Turns, &d.Memories, &d.Fixes} },
			`SELECT (SELECT COUNT(*) FROM turns WHERE session_id = s.id AND stage <> 'skipped'),
			(SELECT COUNT(*) FROM memories m WHERE `+fromSession+` AND NOT `+isEditCount+`), (SELECT COUNT(*) FROM fixes WHERE session_id = s.id)
			FROM sessions s WHERE s.id = ?`, session.ID, session.ProjectID, session.ID)
		if err != nil {
			return nil, err
		}
		opening, err := r.firstTurns(ctx, session.ID, insight.TitleTurns)
		if err != nil {
			return nil, err
		}
		d.Session, d.Title = session, insight.Title(opening)
		if len(opening) > 0 {
			d.Opening = opening[0]
		}
		digests[i] = d
	}
	return digests, nil
}

func (r Reader) matchingSessions(ctx context.Context, filter SessionFilter) ([]memory.Session, error) {
	query := strings.TrimSpace(filter.Text)
	if query == "" {
		return r.sessions(ctx, filter)
	}
	skip, limit := max(filter.Offset, 0), filter.Limit
	filter.Limit, filter.Offset = 0, 0
	candidates, err := r.sessions(ctx, filter)
	if err != nil {
		return nil, err
	}
	remembered, err := r.sourcesHolding(ctx, filter.Scope, query)
	if err != nil {
		return nil, err
	}
	const batchSize, shortestID = 100, 4
	words := wordsToFind(query)
	var found []memory.Session
	for batch := range slices.Chunk(candidates, batchSize) {
		texts, err := r.foldedTurns(ctx, batch)
		if err != nil {
			return nil, err
		}
		for _, s := range batch {
			named := len(query) >= shortestID && strings.HasPrefix(strings.ToLower(s.ID), strings.ToLower(query))
			if named || remembered[s.ID] || holdsAll(texts[s.ID], words) {
				found = append(found, s)
			}
		}
		if limit > 0 && len(found)-skip >= limit {
			return found[skip : skip+limit], nil
		}
	}
	return found[min(skip, len(found)):], nil
}

// sourcesHolding returns the sources of the memories that hold all of a query's terms.
func (r Reader) sourcesHolding(ctx context.Context, scope Scope, query string) (map[string]bool, error) {
	const mostMemories, mostTerms = 2000, 16
	corpus, err := r.Corpus(ctx, scope)
	if err != nil {
		return nil, err
	}
	terms := search.Analyze(query)
	nums, err := corpus.WithAll(ctx, terms[:min(len(terms), mostTerms)], mostMemories)
	if err != nil || len(nums) == 0 {
		return nil, err
	}
	where := &conditions{}
	oneOf(where, "num", nums)
	refs, err := all(ctx, r, column[string], "SELECT DISTINCT source_ref FROM memories WHERE "+where.String(), where.args...)
	sources := make(map[string]bool, len(refs))
	for _, ref := range refs {
		sources[ref] = true
	}
	return sources, err
}

// foldedTurns returns, by session, what its turns asked, said and changed, and on which branch.
func (r Reader) foldedTurns(ctx context.Context, sessions []memory.Session) (map[string][]string, error) {
	ids := make([]string, len(sessions))
	for i, s := range sessions {
		ids[i] = s.ID
	}
	where := &conditions{}
	oneOf(where, "session_id", ids)
	turns, err := all(ctx, r, publicTurnFields, "SELECT detail, gist FROM turns WHERE stage <> 'skipped' AND "+where.String(), where.args...)
	texts := map[string][]string{}
	for _, t := range turns {
		texts[t.SessionID] = append(texts[t.SessionID], text.Fold(strings.Join(append(t.FilesModified, t.Request, t.Gist, t.Branch), " ")))
	}
	return texts, err
}

// wordsToFind returns a query's words folded, without their endings and without grammar.
func wordsToFind(query string) []string {
	language := text.Detect(query)
	var words []string
	for word := range strings.FieldsSeq(query) {
		word = strings.Trim(word, `"'?!,.`)
		if word == "" || language.IsStopWord(word) {
			continue
		}
		folded, stem := text.Fold(word), language.Stem(word)
		if strings.HasPrefix(folded, stem) {
			folded = stem
		}
		words = append(words, folded)
	}
	return words
}

func holdsAll(texts, words []string) bool {
	for _, word := range words {
		if !slices.ContainsFunc(texts, func(s string) bool { return strings.Contains(s, word) }) {
			return false
		}
	}
	return len(words) > 0
}
