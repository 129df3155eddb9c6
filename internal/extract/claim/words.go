package claim

import "strings"

func isArticle(w string) bool {
	switch w {
	case "a", "an", "the", "our", "der", "die", "das", "den", "dem", "des", "ein", "eine", "einen", "einem", "einer",
		"unser", "unsere", "unseren", "unserem", "unserer":
		return true
	}
	return false
}

// isFiller reports whether a word can be left out of any sentence without changing what it claims.
func isFiller(w string) bool {
	switch w {
	case "please", "now", "currently", "do", "does", "bitte", "jetzt", "nun", "derzeit":
		return true
	}
	return isArticle(w)
}

func isReason(w string) bool {
	switch w {
	case "because", "since", "so", "which", "although", "but", "whereas", "weil", "da", "denn", "damit", "sodass", "obwohl", "aber":
		return true
	}
	return false
}

func isNegation(w string) bool {
	switch w {
	case "not", "no", "never", "cannot", "nicht", "nie", "niemals", "kein", "keine", "keinen", "keinem", "keiner":
		return true
	}
	return strings.HasSuffix(w, "n't")
}

// isHedge reports whether a word makes its clause a possibility, a plan or a thing tried, and so no fact.
func isHedge(w string) bool {
	switch w {
	case "if", "unless", "whether", "when", "once", "until", "before", "could", "should", "would", "might", "may", "can",
		"maybe", "perhaps", "probably", "consider", "considered", "considering", "discussed", "evaluated", "plan", "planned",
		"planning", "propose", "proposed", "suggest", "suggested", "recommend", "option", "try", "tried", "want", "wants",
		"almost", "against", "rejected", "temporarily", "later", "eventually", "someday", "next", "todo", "i'd", "we'd",
		"falls", "wenn", "ob", "sobald", "bevor", "koennte", "koennten", "koennen", "kann", "sollte", "sollten", "wuerde",
		"wuerden", "waere", "vielleicht", "eventuell", "ueberlegen", "ueberlegt", "erwogen", "planen", "geplant", "wollen",
		"vorschlag", "versucht", "testweise", "voruebergehend", "spaeter":
		return true
	}
	return false
}

func isPick(w string) bool {
	switch w {
	case "chose", "chosen", "picked", "selected", "decided", "settled", "opted", "gewaehlt", "ausgewaehlt", "entschieden":
		return true
	}
	return false
}

// isChoice reports whether a word says that something was chosen or is in use.
func isChoice(w string) bool {
	switch w {
	case "choose", "decision", "use", "uses", "used", "using", "adopted", "prefer", "went", "going", "runs", "run", "backed",
		"stored", "store", "lives", "live", "entscheidung", "nutzen", "nutzt", "nutze", "genutzt", "verwenden", "verwendet",
		"verwende", "benutzen", "benutzt", "benutze", "nehmen", "setzen", "laeuft", "laufen", "liegen", "liegt":
		return true
	}
	return isPick(w)
}

// isMove reports whether a word is a verb that goes from one thing to another.
func isMove(w string) bool {
	switch w {
	case "moved", "moving", "move", "switched", "switching", "switch", "migrated", "migrating", "migrate", "changed", "ported",
		"upgraded", "downgraded", "bumped", "raised", "increased", "lowered", "reduced", "decreased", "renamed",
		"umgestellt", "gewechselt", "wechseln", "migriert", "migrieren", "umgestiegen", "umgezogen", "geaendert", "erhoeht",
		"gesenkt", "reduziert", "verschoben", "aktualisiert", "umbenannt", "stellen", "steigen":
		return true
	}
	return false
}

// isLight reports whether a word says nothing of a claim's subject, although search would count it.
func isLight(w string) bool {
	switch w {
	case "always", "never", "currently", "today", "yesterday", "finally", "actually", "really", "back", "away", "instead",
		"rather", "longer", "anymore", "everywhere", "project", "repo", "repository", "team", "set", "replaced", "replaces",
		"swapped", "dropped", "abandoned", "stopped", "immer", "nie", "niemals", "heute", "gestern", "derzeit", "zurueck",
		"statt", "anstatt", "anstelle", "mehr", "ueberall", "projekt", "ersetzt", "abgeloest", "betraegt":
		return true
	}
	return isChoice(w) || isMove(w)
}

// opensValue reports whether a number after this word is the value of something, and not part of its name.
func opensValue(w string) bool {
	switch w {
	case "is", "are", "to", "at", "=", "after", "every", "port", "ist", "sind", "betraegt", "auf", "nach", "alle":
		return true
	}
	return false
}

func isException(w string) bool {
	switch w {
	case "keep", "keeps", "kept", "keeping", "still", "stay", "stays", "remain", "remains", "leaving", "left", "except",
		"bleibt", "bleiben", "weiter", "weiterhin", "behalten", "ausser":
		return true
	}
	return false
}

// isNoLonger reports whether a word, in a negated clause, says that things were otherwise before.
func isNoLonger(w string) bool { return w == "longer" || w == "anymore" || w == "mehr" }

func isConjunction(w string) bool { return w == "and" || w == "und" || w == "sowie" }
