package extract

// The parts that statements are built of, whatever their subject. Few of them
// say enough alone: [sentence.implies] puts them together.
const (
	isAboutTheChat = iota // the speaker's own tools, steps and manners
	isPassing             // true only for the moment
	isUnderWay
	isOpen // possible, or not yet so
	isOurs
	isExplained
	isAimed // says what for

	isChosen    // a choice, with no more said
	isSelecting // takes or leaves something, which is a choice if grounds are given
	isWeighed   // names what lost

	isDiagnosis // a cause, with no more said
	isSymptom
	isTraced // links an effect to its origin

	isBinding
	isBounding // a limit, if a quantity goes with it
	isWarning
)

var formWords = phraseMatcher{lists: []phraseList{
	isAboutTheChat: `^the/my/that edit/write/read/search/replacement/tool ~ failed/didn't, with your/that/this suggestion/approach/idea/plan/proposal/version/option/one $, with that/it $
	i couldn't/can't/cannot ~ access/run/see/open/read/reach/find, i could not ~ access/run/see/open/read/reach/find
	kept going/trying/waiting/looking, ich muss/musste/konnte, muss/musste/konnte ich`,

	isPassing: `now/still/yet/first/next/also/just/already/currently/worry/hesitate/forget, jetzt/noch/nun/zuerst/gerade/gleich/schon`,

	isUnderWay: `is/are/it's ~ running/building/loading/installing, a while/moment/minute, dauert`,

	isOpen: `^we can/may, up for discussion/debate, ^ideally, haven't/hasn't/not ruled/landed/agreed/tracked/narrowed, ^wir koennen, koennen wir, ^no/none ~ came/come/caused/appeared`,

	isOurs: `^we/we'll/we're/we've/wir, ^the team, ^das team, deshalb/daher/darum/also ~ wir`,

	isExplained: `as the/a/an/its ~ was/were/had, ^as the/a/an/its, ^as ~ would/is/are/was/were/has/have/had/can/can't/cannot/doesn't/don't, ^da der/die/das/es/er/sie
	since ~ is/are/has/have/can/can't/cannot/doesn't/don't/needs/need/lacks/already`,

	isAimed: `to cut/reduce/save/limit/stay/stop/simplify/speed/protect/isolate/guarantee/allow/support/spare/minimize/minimise/halve/decouple
	for simplicity/speed/safety/portability/consistency/compatibility, for ~ reasons, so ~ can/don't/doesn't/never/stay/stays/remain/remains, to drop/remove/lose a/an/one, aus ~ gruenden`,

	isChosen: `by design, on purpose, deliberately/intentionally/consciously/bewusst/absichtlich, ^agreed/settled/verdict/outcome/resolution/beschluss/festlegung ;
	we're/we'll ~ keeping/keep/using/removing, we won't ~ support/use/add/build/ship/migrate/upgrade/adopt, we're/are not ~ supporting/using/adopting/migrating/upgrading
	ruled ~ out, landed/converged/standardized/standardised/standardizing/standardising on, agreed to/that, voted for/against/to, ^picked/rejected/adopted/abandoned/shelved
	^final/my/our call/choice/pick ;, the/our choice/winner/pick is/was, ^choice/approach/winner ;, made the call, wins/won over/out, ended up using/with/choosing/keeping/going
	we stay/stick/remain/go with/on, ^staying on, out of scope, source of truth
	wir ~ ersetzt/abgeschafft/eingefuehrt/behalten/wechseln/migrieren, wir steigen/stellen/ziehen ~ um, steigen/stellen/ziehen wir ~ um, wir fuehren ~ ein, fuehren wir ~ ein
	wir schaffen/loesen ~ ab, schaffen/loesen wir ~ ab, wir halten ~ fest, wir gehen mit, gehen wir mit, schalten wir ~ ab, ^es wird ~ ; wegen/weil/da, ausgeschlossen, scheidet/scheiden ~ aus, macht das rennen, den zuschlag/vorzug`,

	isSelecting: `pinned/pinning/dropped/dropping/ditched/ditching/swapped/swapping/replaced/replacing/switched/switching/selected/choosing/picking/preferred/favoured/favored/vendored/inlined/deferred/postponed
	kept/keeping the/a/an/it/them, stay/stays/retained, left/leaving ~ out/off/disabled/enabled/synchronous, went ~ route/way, wins/beats
	gepinnt/ersetzt/ersetzen/belassen/beibehalten/bleibt/bleiben/verzichte/verzichtet/bevorzugt/genommen/weggelassen/gestrichen/entfaellt, speichern/lagern/bauen/legen/halten/lassen/trennen/hosten/betreiben/schreiben wir`,

	isWeighed: `in favor/favour of, rather than, instead of, zugunsten/anstelle/anstatt/statt`,

	isDiagnosis: `^found it ;, was/is/were triggered/introduced by, it/this/that was a/an ~ race/deadlock/leak/overflow/mismatch/collision/conflict/bug/regression
	bug/leak/deadlock/crash/race/error/failure/hang/regression is/was/lies/sits in, ^gefunden ;, ausgeloest, hing/hingen/scheiterte/scheiterten ~ wegen/an
	^the slowdown/crash/failure/outage/regression/flakiness/hang/leak was a/an/the, ^what broke/caused/triggered, is/was/that's what broke/caused/triggered/produced, ^diagnosis/diagnose/rca ;, at fault, uebeltaeter/verursacher
	is/was a/an ~ deadlock/overflow/underflow/race, segfault/crash/panic/hang/leak is/was a/an, tracked/narrowed/bisected ~ down/to, the offender/trigger was/is, ^hence the
	occurs/occurred/happens/happened/crashes/panics/hangs/deadlocks/fails/breaks only/when/whenever, tritt/trat/treten/traten ~ auf ; wenn/sobald/als`,

	isSymptom: `timeout/timeouts/slowdown/slowness/flakiness/flake/flakes/spike/spikes/oom/duplicate/duplicates/duplicated/twice/blank/garbled/stall/stalls/stalled/freeze/freezes/lag/drift
	pointer/warning/warnings/corruption/downtime/glitch/flicker/flickering/discrepancy/exceptions/deadlocks/hangs/died/dies/vanished/disappeared/threw/throws/exhausted/starved, timed/times/timing out, off by, the #
	abstuerze/abstuerzen/ausfall/ausfaelle/abbruch/abbrueche/haenger/doppelte/doppelten/duplikate/verzoegerung/verzoegerungen/langsam/datenverlust/fehlermeldung/fehlschlag/zeitueberschreitung/abweichung`,

	isTraced: `was/is/were/are down to, trace/traces/traced/goes/go/went back to, come/comes/came/coming/stem/result/results/resulted/arise/arises from, originate/originates/originated
	caused/causes/causing/triggered/triggers/explains/broke, explained/produced by, led/leads to, responsible/accounts for, a/the symptom/result/consequence/artifact/artefact of, side effect of
	appears/appear/appeared/occur/happen/started/began/broke when/whenever/after/once, shows/show up when/whenever/after
	geht/gehen/ging/gingen ~ zurueck, kommt/kommen/kam/kamen/stammt/stammen/stammte/ruehrt/ruehrte ~ von/vom/aus/daher/durch, entsteht/entstehen/entstand/entstanden
	fuehrt/fuehrte/fuehrten ~ zu/zum/zur, loest/loeste/loesten ~ aus, sorgt/sorgte ~ fuer, steckt/steckte ~ in/im/dahinter, folge von/des/der/eines/einer, verantwortlich`,

	isBinding: `cannot/can't, can only, works/work/runs only, need/needs two/three/#, ^keep ~ until, noetig/erforderlich/notwendig, is/are not ~ allowed/permitted, need/needs/has/have to, require/requires, is/are required
	only allowed/permitted/supported/valid/available/possible, ^don't, ^do not, no more than, maximum/minimum of, at least #, is/are read only
	doesn't/don't/not support/allow/accept/permit, allows/accepts/supports/permits/takes only, only accept/support/allow/permits/handles, no support for, unsupported/incompatible/immutable, not/isn't/aren't ~ safe/compatible/reentrant
	won't ~ without/unless, off limits, is/are restricted, hard limit/cap, ^limitation/limit/restriction/prerequisite/precondition/voraussetzung/bedingung ;, order matters, ^only ~ may/can, ^ohne ~ nicht/kein/keine, ^nur ~ darf/duerfen
	muss/muessen/erfordert/erfordern/benoetigt/benoetigen/verlangt/verlangen/hoechstens/maximal/mindestens/begrenzt/beschraenkt/tabu/inkompatibel, nur/nicht ~ erlaubt/zulaessig/gestattet/moeglich/unterstuetzt/kompatibel/threadsicher, setzt/setzen ~ voraus
	kann/koennen/laesst/lassen ~ nicht/nur, unterstuetzt/unterstuetzen/erlaubt/erlauben/akzeptiert/akzeptieren/vertraegt/versteht ~ nur/kein/keine/keinen/nicht`,

	isBounding: `caps/limits/restricts/throttles/allows/permits/expire/expires/maximum/minimum/max/quota/ceiling, limit/cap is/of, rejects/refuses/drops/truncates ~ over/above/beyond/than, tops/maxes out, valid for
	obergrenze/hoechstgrenze/verfaellt/verfallen/gueltig, limit ~ liegt/betraegt, laeuft/laufen nach ~ ab, lehnt ~ ab`,

	isWarning: `^heads up, ^warning/caution/warnung/obacht ;, ^be aware/careful, bear in mind`,
}}

func (s sentence) form() cueSet { return formWords.listsIn(s.words) }
