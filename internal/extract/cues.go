package extract

import (
	"iter"
	"math/bits"
	"slices"
	"strings"
)

// A cue is a kind of thing that a sentence can say, in English or German. The
// model sees cues, so what it learns from English turns carries over to German.
type cue int

// The cues that rules depend on come first.
const (
	cueDecided cue = iota
	cueRootCause
	cueDiscovery
	cueRule
	cueReversal
	cueBecause
	cueContrast
	cueFault
	cueFix
	cueConsequence
	cueObligation
	cueIntention
	cueNarration
	cueOffer
	cueProposal
	cueHedge
	cueSupposition
	cueAgreement
	cueRecap
	cueStatus
	cueHandover
	cueUnknown
	cueBackReference
	cueChange
	cueNow
	cueBefore
	cueMechanism
	cueCondition
	cueNegation
	cueLimit
	cueBut
	cueTests
	cueTidying
	cueReader
	cueSelf
	cueGeneral
	cueMeasure
	cueApproval
	cuePending
	cuePurpose
	cueChoice
	cueErrand
	cueAdvice
	cueOpinion
	cueFuture
	cueAccomplished
	cueRequest
	cueCount
)

// cueWords is indexed by cue. A list's name is its feature in the model.
var cueWords = phraseMatcher{lists: []phraseList{
	cueDecided: `decided:
	decided to/on/against/that/not, we/i/we've/i've/team ~ decided/chose/chosen/picked/opted/standardized/standardised
	^chose/decided/opted, was/were chosen, settled/agreed on, we/we've agreed, is/it's settled $, machen wir nicht $, opted/opting for/to/against
	^decision $, the/our/final/design decision is/was, ^design/key/final decision/decisions $, we/i went with/for, ^went with, we've/i've/have gone with/for, we're/are standardizing/standardising/dropping/abandoning/adopting/retiring/deprecating, we'll/will stay/remain on, we're/i'm/are/am going/sticking/staying with
	^going/sticking/staying with, we'll/i'll/will/let's go/stick/stay with, we'll/let's use/adopt/standardize/standardise, we will use/adopt
	we/i/we've/i've/we're ~ moved/switched/migrated/moving/switching/migrating ~ from ~ to, we/we've/i/i've switched/migrated ~ to
	^switched/migrated ~ to, we/we've ~ replaced/dropped ~ with/for/favor/favour, we now use/store/keep/run/deploy
	we use/keep/store ~ because/instead/rather, we're using ~ because/instead/rather, we/we've adopted/rejected/abandoned, ruled out ~ because/for, we will/shall store/keep/support/drop/require, we'll store/support/drop/require
	entschieden/entschied/entschlossen/beschlossen/geeinigt/festgelegt/gewaehlt, ^entscheidung $, entscheidung fiel/ist/lautet, wahl fiel
	wir nehmen/verwenden/nutzen/benutzen/waehlen/verzichten/entscheiden, nehmen/verwenden/nutzen/benutzen/verzichten wir
	wir bleiben/setzen ~ bei/beim/auf, bleiben wir ~ bei/beim, es bleibt bei/beim, umgestiegen/verworfen, auf ~ umgestellt, ab jetzt/sofort, kuenftig, from now on, going forward, von ~ auf/zu ~ gewechselt`,

	cueRootCause: `rootcause:
	root cause/causes ~ is/was/are/were/turned, ^root cause/causes, ^the root cause $, found/identified/see/here's/that's/there's/is ~ root cause $, caused by, the/real/actual/underlying cause/culprit ~ is/was, found the cause/culprit, ^culprit $, ^cause $, stems/stemmed from, traced ~ to
	the/real/actual/core/underlying bug/problem/issue/reason/trouble is/was, reason ~ is/was that
	^the bug/problem/issue/cause $, real/actual/core/underlying bug/problem/issue $, found/see/here's/there's the bug/problem/issue $, ^bug/problem $, that's/is why, which/this/that caused/explains
	fail/fails/failed/failing/failure/failures/broke/breaks/broken/crashed/crashes/crash/crashing ~ because/due
	hang/hangs/hung/hanging/flaky/slow/happens/happened/occurs/occurred/panicked/panics/leaked/leaks/error/bug ~ because/due
	timed/times/timing out ~ because/due, was/were causing, was/were due to, boils/boiled down to, comes/came down to, to blame
	error/errors/crash/crashes/failure/failures/bug/leak/problem/issue/regression/slowdown/timeout/hang/deadlock came/comes/come/arose/arises/originates/originated/resulted/results from/in
	ursache/ursachen/fehlerursache/grundursache/ausloeser/verursacht/verursachte/schuld, lag/liegt/lagen ~ daran, lag/liegt es/das an/am
	es/das/fehler/problem lag/liegt, der grund ~ war/ist, ^grund, problem/fehler/bug/absturz war/entstand/entsteht/kam/kommt/ruehrt, problem/fehler ist ; dass, zurueckzufuehren, fehl ; weil/da, bricht/brach/brechen/brachen/stuerzt/stuerzte/stuerzen/stuerzten ~ ab ; weil/da`,

	cueDiscovery: `discovery:
	turns/turned out, i/we/i've/we've ~ learned/learnt/discovered/realized/realised, found out, ^til, gotcha/gotchas/pitfall/quirk/footgun, ^caveat, one caveat
	^note that, please note, worth noting/knowing/remembering, keep in mind, ^beware/careful, watch out, key insight/finding/takeaway, ^lesson/takeaway $, undocumented
	herausgestellt/herausgefunden/gelernt/festgestellt/entdeckt/erkenntnis/stolperfalle/stolperstein/fallstrick/undokumentiert
	stellte/stellt/zeigte/zeigt sich, ^achtung/vorsicht/merke/wichtig, zu beachten, gut zu wissen`,

	cueRule: `rule:
	must/mustn't, should/can/may/we/will never/always/only, may not, ^constraint/invariant/convention/rule/requirement/policy $
	the/a/one/our/hard constraint/invariant/convention/rule/requirement/policy is/here, by convention, not allowed/permitted/supported, forbidden/mandatory/prohibited
	only works/work/supports/accepts/allows/runs, has/have to be/stay/run/remain/match, ^don't ever, do not ever, requires ~ or newer/later/higher
	is/are limited/capped/pinned, at most #, ^important $
	darf/duerfen ~ nicht/nie/niemals/nur/kein/keine/keinen/hoechstens/maximal, vorher/zuerst muss/muessen, muss/muessen ~ immer/stets/vor/vorher/zuerst/mindestens/bleiben/sein/werden
	niemals/zwingend/verboten/pflicht/ausschliesslich/grundsaetzlich, ^nie/immer, ^regel/konvention/vorgabe/einschraenkung, funktioniert/laeuft/geht nur, es gilt`,

	cueReversal: `reversal:
	i/we was/were wrong/mistaken/incorrect, ^correction, i misread/misspoke/misunderstood/misdiagnosed/retract, ^scratch/disregard that/my/what
	earlier/previous/last/original/first ~ claim/diagnosis/answer/statement/analysis/explanation/assumption ~ wrong/incorrect/mistaken/false
	we/we're/are no longer, we don't ~ anymore, no longer use/uses/true/applies/holds/valid/supported, contrary to what, take that back
	geirrt/getaeuscht/irrtum, lag ich ~ falsch/daneben, ich lag ~ falsch/daneben, ^korrektur, aussage/annahme/diagnose ~ falsch, gilt/stimmt nicht mehr, wir ~ nicht mehr`,

	cueBecause: `because:
	because, ^since, since the/it/it's/they/there/we/a/an/no/its/this/that, ^as the/it/they/there/we, due/owing to, the reason, ^reason/why/rationale, given that, weil/denn/wegen/aufgrund/begruendung/naemlich, ^da`,

	cueContrast: `contrast:
	instead, rather than, in favor/favour of, as opposed to, unlike/whereas/versus/vs/tradeoff/tradeoffs, trade off/offs, ^not
	statt/anstatt/anstelle/stattdessen/sondern/zugunsten/gegenueber, ^nicht`,

	cueFault: `fault:
	bug/bugs/crash/crashes/crashed/crashing/panic/panics/panicked/segfault/outage/froze/broken/broke/breaks/regression/race/deadlock/leak/leaks/leaked/leaking
	fail/fails/failed/failing/failure/failures/error/errors/exception/hang/hangs/hung/flaky/corrupt/corrupted/overflow/vulnerability/problem
	wrong/wrongly/incorrect/incorrectly/stale/missing/mismatch/lost/silently/truncated/truncates/overwritten/overwrote/swallowed/invalid/infinite
	fehler/fehlers/fehlern/absturz/abgestuerzt/stuerzte/stuerzt/kaputt/fehlgeschlagen/fehl/scheitert/scheiterte/falsch/falsche/falschen
	fehlte/fehlt/fehlten/fehlende/fehlenden/veraltet/veraltete/verloren/stillschweigend/haengt/hing/leck/speicherleck/doppelt/brach/bricht`,

	cueFix: `fix:
	fix/fixed/fixes/resolved/solved/patched/solution/workaround/corrected/repaired, behoben/behebt/gefixt/geloest/repariert/korrigiert/loesung/abhilfe`,

	cueConsequence: `consequence:
	^so, which/this/that means/meant, ^meaning/causing/leaving/making, therefore/thus/hence/otherwise, as a result, causes/caused, leads/led to, results/resulted/resulting in
	deshalb/daher/deswegen/darum/dadurch/sodass/somit/folglich/sonst/andernfalls/wodurch/weshalb, das heisst/bedeutet, fuehrt/fuehrte ~ zu/dazu`,

	cueObligation: `obligation:
	need/needs/needed/require/requires/required/cannot/can't/never/always/should/shouldn't, has/have/had to
	muss/muessen/musste/braucht/brauchen/benoetigt/erfordert/verlangt/immer/nie/stets/darf/duerfen/soll/sollen`,

	cueIntention: `intention:
	intentional/intentionally/deliberate/deliberately, by design, on purpose, design/approach/architecture/invariant/contract/convention/semantics
	bewusst/absichtlich/absicht/ansatz/architektur/entwurf/konvention`,

	cueNarration: `narration:
	let me, ^let's/i'll, now/first/next/then let's/i'll, i will, i'm going to, i need/want/should/have to, i'm ~ checking/looking/running/reading/waiting
	^checking/looking/reading/starting/waiting/searching/trying/investigating/committing, one moment
	ich schaue/pruefe/sehe/lese/starte/suche/werde/fuehre/teste/beginne/fange/mache/melde/untersuche/gucke
	schaue/pruefe/lese/starte/suche/werde/fuehre/teste/melde/untersuche ich, lass/lasst mich/uns, ^moment, einen moment/augenblick, als naechstes`,

	cueOffer: `offer:
	want me to, would you, do you want/prefer/have, should/shall i/we, let me know, if you want/like/prefer, if you'd, happy to, i can, say the word, your call
	could/can you, which ~ you, please, tell me, sound/sounds/look good/right
	soll/sollen ich/wir, moechtest/willst/kannst/koenntest du, moechten/wollen/koennen sie, sag/gib/sagen ~ bescheid, sag mir, wenn du willst/moechtest/magst, bitte`,

	cueProposal: `proposal:
	would/could/i'd/we'd/option/options/alternative/alternatively/recommend/recommendation/suggest/suggestion/propose/proposed/proposal/consider/plan
	wuerde/wuerden/koennte/koennten/waere/optionen/variante/varianten/moeglichkeit/moeglichkeiten/vorschlag/empfehle/empfehlung/schlage`,

	cueHedge: `hedge:
	might/maybe/perhaps/probably/possibly/likely/seems/seem/appears/suspect/guess/hypothesis/unclear, may/could be/have, i think, not sure, looks like
	vielleicht/vermutlich/wahrscheinlich/moeglicherweise/eventuell/scheint/vermute/vermutung/unklar, koennte`,

	cueSupposition: `supposition:
	^if/once/whether/suppose/assuming, whether, ^falls/sobald/ob/angenommen`,

	cueAgreement: `agreement:
	you're/are ~ right/correct, good/great/nice/fair/excellent catch/point/question/call/idea/find/news, makes sense, got it, i see $, my bad/mistake, thank you
	^perfect/great/excellent/good/nice/yes/yep/yeah/ok/okay/sure/right/exactly/agreed/understood/thanks/sorry/absolutely/correct/indeed/noted/interesting/ah/hmm $
	apologize/apologies, du hast ~ recht, guter/gute punkt/frage/hinweis/idee, alles klar, ^perfekt/super/prima/gut/ja/genau/stimmt/gerne/gern/danke/verstanden/klar/entschuldigung`,

	cueRecap: `recap:
	here's, here is/are, summary/recap/overview, the following, as follows, changes made/are/were, files changed/modified/created, what i/was did/done/changed/found
	hier ist/sind/die/der/eine, zusammenfassung/ueberblick/uebersicht/folgende/folgenden/folgendes`,

	cueStatus: `status:
	test/tests/checks/suite/ci/lint/build/everything/all ~ pass/passes/passed/passing/green/clean/succeeds/succeeded, ^done/complete/completed/finished/fixed/clean $, all done/set/good
	builds/compiles cleanly/successfully/now/fine, successfully, 0/no issues/errors/failures/warnings, is/are complete/done/ready, up to date, ready to/for
	^erledigt/fertig, gruen/erfolgreich/bestanden/fehlerfrei/durchgelaufen, laufen/laeuft ~ durch, keine/ohne fehler/warnungen/probleme, kein problem`,

	cueHandover: `handover:
	committed/pushed/rebased/merged/staged/uncommitted/amended/stashed/pr/prs/replied/posted/ticket, pull request, working tree/directory, commit ` + "`" + `/#/message, ahead of, saved/written to
	committet/gepusht/gemergt/eingecheckt/gemerged/rebase/hochgeladen`,

	cueUnknown: `unknown:
	find/identify/investigate/determine/understand/trace/confirm/locate/finding/investigating/know ~ cause/reason/why/culprit, look/looking/search for
	not/haven't/hasn't ~ yet, still unknown/unclear/investigating/looking/open, is unknown/unclear, don't know, can't/couldn't/cannot/not reproduce/tell, undecided
	noch ~ nicht/nichts/unklar/offen/unbekannt/keine, weiss ~ nicht, ursache ~ finden/suchen/eingrenzen/einzugrenzen, suche/untersuche ~ ursache`,

	cueBackReference: `backreference:
	^this/that/these/those/it/it's/that's/they/they're/both/same/also, above/below, ^das/dies/dieser/diese/dieses/es/beide/ausserdem, oben/unten`,

	cueChange: `change:
	added/implemented/created/built/introduced/refactored/replaced/removed/moved/changed/updated/extracted/rewrote/wired/configured/switched/made/converted/adds
	hinzugefuegt/implementiert/erstellt/gebaut/eingebaut/eingefuehrt/ersetzt/entfernt/verschoben/geaendert/angepasst/ergaenzt/eingerichtet/konfiguriert/umgebaut/angelegt/ausgelagert`,

	cueNow: `now:
	now, no longer, jetzt/nun/kuenftig/neuerdings, nicht mehr, ab sofort`,

	cueBefore: `before:
	previously/originally/formerly/old/wasn't/weren't/didn't/was/were/had, used to, vorher/zuvor/bisher/frueher/alte/alten/war/waren/wurde/wurden/hatte`,

	cueMechanism: `mechanism:
	uses/calls/returns/reads/writes/stores/checks/runs/handles/sends/takes/sets/creates/keeps/skips/treats/loads/parses/compares/expects/ignores/holds/tracks/derives
	accepts/rejects/resolves/passes/emits/contains/lives/wraps/computes/filters/detects/triggers/fires/via/through, falls/fall back, fallback, defaults to, by default
	nutzt/verwendet/ruft/liefert/liest/schreibt/speichert/prueft/sendet/schickt/setzt/erzeugt/haelt/laedt/vergleicht/erwartet/ignoriert/akzeptiert/behandelt/standardmaessig/ueber/per/wird/werden/legt/holt/dient/gibt/liegt/liegen/kommt/geht/nimmt/startet/enthaelt/verweigert/verschickt`,

	cueCondition: `condition:
	when/whenever/unless/until/before/after/while/during/if, wenn/sobald/solange/bevor/nachdem/waehrend/beim/erst/vor/nach`,

	cueNegation: `negation:
	not/doesn't/don't/isn't/aren't/won't/didn't/wasn't/never/without/no/nothing, nicht/kein/keine/keinen/nie/ohne/nichts`,

	cueLimit: `limit:
	only/even/regardless/every/same/exactly/actually/entirely/directly, nur/sogar/selbst/jede/jeder/jedem/jeden/dieselbe/denselben/tatsaechlich/unabhaengig`,

	cueBut: `but:
	but/however/although/though/despite, aber/jedoch/allerdings/obwohl/trotzdem`,

	cueTests: `tests:
	test/tests/testing/tested/coverage/assert/asserts/assertion/assertions/verifies/covers/covering/subtests, testfall/testfaelle/getestet/abdeckung/regressionstest`,

	cueTidying: `tidying:
	comment/comments/readme/docs/doc/documentation/typo/typos/renamed/rename/unused/imports/formatting/formatted/whitespace/wording/lint/linter/linting/nit/cleanup/conflict/conflicts
	kommentar/kommentare/doku/dokumentation/tippfehler/umbenannt/ungenutzte/ungenutzten/importe/formatierung/formatiert/einrueckung/aufgeraeumt/konflikte`,

	cueReader: `reader:
	you/your/you're/you'll/you'd/you've, du/dir/dich/dein/deine/deinen/deiner/ihnen`,

	cueSelf: `self:
	i/i'm/i've/my/me, ich/mir/mich/mein/meine`,

	cueGeneral: `general:
	in general, generally/typically/usually/commonly/often, for example/instance, best practice/practices
	allgemein/allgemeinen/generell/typischerweise/ueblicherweise/normalerweise/meist/oft/beispielsweise, zum beispiel, in der regel, ^man`,

	cueMeasure: `measure:
	faster/slower/speedup/latency/throughput/performance/benchmark/bottleneck/memory/ms/mb/gb/kb/seconds/timeout/limit
	schneller/langsamer/latenz/durchsatz/engpass/speicher/sekunden/minuten/laufzeit`,

	cueApproval: `approval:
	looks/look good/fine/correct/solid/great, lgtm/approve/approved/strengths, is/are fine/correct, no changes/change/action needed/required, nothing to, well
	sieht ~ gut, in ordnung, passt`,

	cuePending: `pending:
	next step/steps, remaining/todo/later/pending/waiting/yet/phase/task/tasks, follow up, naechste/naechsten/naechster schritt/schritte, offen/spaeter/ausstehend/danach/anschliessend`,

	cuePurpose: `purpose:
	so that, ensures/ensuring/prevents/preventing/avoids/avoiding/allows/allowing/preserves/guarantees, to avoid/prevent/ensure/keep/preserve
	damit/verhindert/vermeidet/ermoeglicht/garantiert, um ~ zu`,

	cueChoice: `choice:
	i'll/we'll/let's, i/we will, ^use/using/used/keep/keeping/kept/prefer, i/we/i'm/we're use/using/used/keep/keeping/kept/store/prefer, should use
	ich nehme/verwende/nutze/benutze/setze/behalte, nehme/verwende/nutze/benutze/behalte ich, habe/haben ~ genommen/verwendet/benutzt/behalten/beibehalten, wir speichern/setzen/behalten/lassen`,

	cueErrand: `errand:
	let me, ^checking/looking/reading/searching/waiting/trying/investigating, shall/should ~ proceed/continue, ^proceed/continue, go ahead
	i'll/let's/will ~ help/stage/check/look/read/search/grep/try/rerun/inspect/investigate/verify/examine/explore/wait/start/begin/see/review/debug/retry/ask/continue
	decided/chose to check/look/read/search/grep/try/rerun/inspect/investigate/verify/examine/explore/wait/start/ask, i'll/let's/will ~ run ~ test/tests/it/that/them/first/again
	i'll/let's/will use ~ tool/agent/skill/subagent/grep/glob, i'll/let's/will use ~ to find/search/check/look/see/inspect/explore/read/verify/track
	ich schaue/lese/suche/gucke/untersuche/pruefe, schaue/lese/suche/gucke/untersuche/pruefe ich, lass/lasst mich`,

	cueAdvice: `advice:
	^try/run/rerun/retry/check/open/paste/share/pick/click/install/restart/make/ask/send/go/do, you can/could/should/need/may/might/want/have/can't/don't, you'll/you'd, if/when/once you
	^probiere/probier/versuche/versuch/oeffne/klicke, du kannst/koenntest/solltest/musst, kannst/solltest/musst du, wenn/falls du`,

	cueOpinion: `opinion:
	i'd, honestly/honest/opinion/lean/leaning/instinct/arguably/fair/worth, my take/recommendation/preference/vote/suggestion/guess
	better/best/easier/easiest/simplest/cleanest/fastest/harder/worse/nice/reasonable/overkill/pros/cons/downside/downsides/upside/risk/risks/risky/idea/fine
	ehrlich/meinung/besser/beste/besten/einfacher/einfachste/sinnvoll/vorteil/vorteile/nachteil/nachteile/risiko/idee/lohnt`,

	cueFuture: `future:
	will/won't/it'll/that'll/they'll/we'll/i'll/you'll, going to, should see/show/work/pass, werde/wirst, sollte/sollten`,

	cueAccomplished: `accomplished:
	i/i've/we've ~ added/implemented/created/built/introduced/refactored/replaced/moved/changed/extracted/wired/configured/switched/fixed/set
	^added/implemented/created/built/introduced/refactored/replaced/moved/changed/extracted/wired/configured/switched/fixed
	is/are now, has/have been, now uses/use/returns/checks/calls/handles/has/takes/shows/supports/includes/runs/works/only/correctly/properly, the fix, fixed by
	habe/haben ~ hinzugefuegt/implementiert/erstellt/gebaut/eingebaut/eingefuehrt/ersetzt/umgestellt/eingerichtet/behoben, ist/sind/wird/werden/nutzt/verwendet/schreibt/liest/prueft/liefert/laeuft/setzt jetzt/nun, der fix
	ist/sind ~ implementiert/eingebaut/eingerichtet/umgesetzt/behoben`,

	cueRequest: `request:
	give/show/tell me, how do/can/would/should i, what do you think, what's next, thoughts/brainstorm/draft/list, do we need/want, should we/i, what about/if
	gib/zeig/zeige mir, wie kann ich, was meinst/denkst/haeltst du, sollen/sollten wir`,
}}

// A cueSet says which cues occur.
type cueSet uint64

func (s cueSet) has(cues ...cue) bool {
	for _, c := range cues {
		if s&(1<<c) != 0 {
			return true
		}
	}
	return false
}

func (s cueSet) all() iter.Seq[cue] {
	return func(yield func(cue) bool) {
		for rest := uint64(s); rest != 0 && yield(cue(bits.TrailingZeros64(rest))); {
			rest &= rest - 1
		}
	}
}

func (c cue) name() string { return cueWords.lists[c].name() }

// commands reports whether a clause gives an order with "always" or "never".
func commands(tokens []string) bool {
	const noVerbs = "`/#/0/,/a/an/the/mind/first/second/last/true/false/on/off/in/at/with/good/seen/been/had/got/ran/went/saw/did/sent/done/hit/nil/null/empty/again/before"
	for i := 0; i+1 < len(tokens); i++ {
		if (tokens[i] == "nie" || tokens[i] == "immer" || tokens[i] == "niemals") && endsInInfinitive(tokens[i+1:]) && (i == 0 || !oneOf(tokens[i-1], "noch/war/waren/wurde/wurden/hat/habe/haben/kann/koennen")) {
			return true
		}
		if tokens[i] != "always" && tokens[i] != "never" || i > 0 && tokens[i-1] != pause && tokens[i-1] != "please" {
			continue
		}
		verb := tokens[i+1]
		inflected := strings.HasSuffix(verb, "ed") && verb != "embed" || strings.HasSuffix(verb, "ly") && verb != "apply" && verb != "rely" ||
			strings.HasSuffix(verb, "s") && !strings.HasSuffix(verb, "ss")
		if !inflected && !oneOf(verb, noVerbs) && i+2 < len(tokens) {
			return true
		}
	}
	return false
}

// endsInInfinitive reports whether a German clause ends as an order does: "nie von Hand ändern".
func endsInInfinitive(tokens []string) bool {
	if end := slices.Index(tokens, pause); end >= 0 {
		tokens = tokens[:end]
	}
	if len(tokens) == 0 || len(tokens) > maxGap || oneOf(tokens[0], "noch/wieder") {
		return false
	}
	verb := tokens[len(tokens)-1]
	participle := strings.Contains(verb[:min(len(verb), 6)], "ge") || oneOf(verb, "worden/werden")
	return !participle && (strings.HasSuffix(verb, "en") || strings.HasSuffix(verb, "ern") || strings.HasSuffix(verb, "eln"))
}

// surmises reports whether a "must" guesses, as in "that must be it", and does not oblige.
func surmises(tokens []string) bool {
	i := slices.Index(tokens, "must")
	if i < 1 || i+2 >= len(tokens) {
		return false
	}
	return oneOf(tokens[i-1], "that/i/you/there/something") && oneOf(tokens[i+1], "be/have") ||
		tokens[i+1] == "be" && oneOf(tokens[i+2], "somewhere/elsewhere/something/missing/wrong/broken/stale/coming/failing/why/mistaken") ||
		tokens[i+1] == "have" && (oneOf(tokens[i+2], "been/gone/got/already") || strings.HasSuffix(tokens[i+2], "ed") && len(tokens) < 2*maxGap)
}

// cuesOf finds the cues among masked words.
func cuesOf(tokens []string) cueSet {
	var found cueSet
	for m := range cueWords.matches(tokens) {
		c := cue(m.list)
		deniable := c == cueFault || c == cueDecided || c == cueFix || c == cueRootCause
		if !deniable || !negated(tokens, m.start) {
			found |= 1 << c
		}
	}
	if found.has(cueRule) && surmises(tokens) {
		found = found&^(1<<cueRule) | 1<<cueHedge
	}
	if commands(tokens) {
		found |= 1 << cueRule
	}
	return found
}
