package extract

import (
	"golang.org/x/text/unicode/norm"

	"slices"
	"strings"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/text"
)

// Lengths below which the keyword rules keep nothing.
const (
	minCodeLength   = 600
	minMarkerLength = 40
	markerWindow    = 6000 // markers count only this far into a reply
)

// patternWords has Smart Auto-Capture's words and their inflections, in the order of [memory.Patterns].
var patternWords = phraseMatcher{lists: []phraseList{
	`decide/decides/decided/deciding, choose/chooses/chose/chosen/choosing, will use, let's go with, i'll/we'll use
	settle/settles/settled/settling on, going with, picked/picks/picking, selected/selects/selecting, opt/opts/opted/opting for
	entschieden/entschied/entscheiden/entscheidet/entscheide, nehmen/verwenden/machen/nutzen wir
	gewaehlt/gewaehlte/gewaehlten/gewaehlter/gewaehltes/gewaehltem
	ausgewaehlt/ausgewaehlte/ausgewaehlten/ausgewaehlter/ausgewaehltes/ausgewaehltem`,

	`error/errors/errored, exception/exceptions, fail/fails/failed/failing, fix/fixes/fixed/fixing, bug/bugs, issue/issues
	crash/crashes/crashed/crashing, broken/broke, resolve/resolves/resolved/resolving, solve/solves/solved/solving
	debugging/debugged, patched/patches/patching
	fehler/fehlern/fehlers, behoben/behobene/behobenen/behobener/behobenes, gefixt/gefixte/gefixten/gefixter/gefixtes
	problem/probleme/problemen/problems, kaputt/kaputte/kaputten/kaputter/kaputtes
	geloest/geloeste/geloesten/geloester/geloestes, repariert/reparierte/reparierten/reparierter/repariertes
	fehlerbehebung/fehlerbehebungen`,

	`learn/learns/learned/learnt/learning, discover/discovers/discovered/discovering
	realize/realizes/realized/realizing/realise/realises/realised/realising, found out, turns/turned out
	interestingly, til, understanding now, now i see, aha, insight/insights
	gelernt/gelernte/gelernten/gelerntes, entdeckt/entdeckte/entdeckten/entdeckter/entdecktes
	herausgefunden, stellte/stellt sich heraus, interessanterweise, jetzt verstehe ich`,

	`implement/implements/implemented/implementing, creates/created/creating, built, adds/added/adding
	refactor/refactors/refactored/refactoring, set/sets/setting up, configures/configured/configuring
	deploys/deployed/deploying, develops/developed/developing, wrote/written, coding/coded, programmed
	implementiert/implementierte/implementierten, erstellt/erstellte/erstellten, gebaut/gebaute/gebauten
	hinzugefuegt/hinzugefuegte/hinzugefuegten, konfiguriert/konfigurierte/konfigurierten
	eingerichtet/eingerichtete/eingerichteten, refaktoriert/refaktorierte/refaktorierten
	entwickelt/entwickelte/entwickelten, programmiert/programmierte/programmierten`,

	`critical, important, remember/remembers/remembered/remembering, note/notes/noted, key/keys, essential
	must, never, always, crucial, vital, significant
	wichtig/wichtige/wichtigen/wichtiger/wichtiges/wichtigem/wichtigste/wichtigsten, merken/merke/gemerkt, notiz/notizen
	niemals, immer, kritisch/kritische/kritischen/kritischer/kritisches, unbedingt
	wesentlich/wesentliche/wesentlichen/wesentlicher/wesentliches
	entscheidend/entscheidende/entscheidenden/entscheidender/entscheidendes`,

	`function/functions, class/classes, component/components, api/apis, endpoint/endpoints, database/databases
	schema/schemas/schemata, test/tests/tested/testing, config/configs, module/modules, interface/interfaces, method/methods
	funktion/funktionen, klasse/klassen, komponente/komponenten, datenbank/datenbanken
	schnittstelle/schnittstellen, konfiguration/konfigurationen, modul/modulen/moduls`,
}}

// markerWords has Zekra's markers of choice, of cause, and the rest.
var markerWords = phraseMatcher{lists: []phraseList{
	`decide/decides/decided/deciding, choose/chooses/chose/chosen/choosing, instead of, rather than
	should use, prefer/prefers/preferred/preferring`,
	`because, turns/turned out, the reason/reasons/issue/issues/fix/fixes, the root cause/causes, corrected`,
	`should not, shouldn't, constraint/constraints, gotcha/gotchas, note that, important
	endpoint/endpoints, schema/schemas/schemata, contract/contracts, convention/conventions`,
}}

// keywords returns, for each of its lists, its first phrase in text that is not denied.
func (b *phraseMatcher) keywords(text string) []string {
	tokens := words(text)
	found := make([]string, len(b.lists))
	for m := range b.matches(tokens) {
		if found[m.list] == "" && !negated(tokens, m.start) {
			found[m.list] = strings.Join(tokens[m.start:m.end], " ")
		}
	}
	return found
}

// composedLength counts a letter and its combining accent as one, so that a minimum length does not depend on how text was saved.
func composedLength(s string) int { return text.Length(norm.NFC.String(s)) }

// byPatterns applies the six patterns to a turn's prompt and reply.
func byPatterns(content string, usedTools bool, rules memory.CaptureRules) outcome {
	size := composedLength(content)
	if !usedTools {
		return dropped("the turn edited nothing and ran no command, which the patterns mode requires")
	}
	if size < rules.MinLength {
		return dropped("its %d characters are fewer than minLength, %d", size, rules.MinLength)
	}
	found := patternWords.keywords(content)
	for i, trigger := range memory.Patterns() {
		if found[i] == "" || !slices.Contains(rules.Patterns, trigger) {
			continue
		}
		if trigger == memory.TriggerCode && size < minCodeLength {
			return dropped("only the code pattern matches, and that needs %d characters, not %d", minCodeLength, size)
		}
		return kept(typeOf(trigger), trigger, "%q matches the %s pattern", found[i], trigger)
	}
	return dropped("no enabled pattern matches")
}

// byMarkers applies the markers to a reply.
func byMarkers(reply string) outcome {
	if size := composedLength(reply); size < minMarkerLength {
		return dropped("its %d characters are fewer than the %d that the markers mode requires", size, minMarkerLength)
	}
	kinds := [...]memory.Type{memory.TypeDecision, memory.TypeError, memory.TypeContext}
	meanings := [...]string{"a choice", "a cause", "a lasting fact"}
	for i, keyword := range markerWords.keywords(text.Head(reply, markerWindow)) {
		if keyword != "" {
			return kept(kinds[i], memory.TriggerMarker, "%q marks %s", keyword, meanings[i])
		}
	}
	return dropped("the reply has no marker of a choice, a cause or a lasting fact")
}

// typeOf gives the type of the memories that a pattern keeps.
func typeOf(pattern memory.Trigger) memory.Type {
	switch pattern {
	case memory.TriggerDecision:
		return memory.TypeDecision
	case memory.TriggerError:
		return memory.TypeError
	case memory.TriggerLearning, memory.TriggerImplementation:
		return memory.TypeLearning
	default:
		return memory.TypeContext
	}
}
