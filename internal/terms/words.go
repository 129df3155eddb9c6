package terms

// isStopWord reports whether a folded word is English or German grammar, which says nothing of a text's subject.
// German words that programmers use in English, such as bin and man, are not listed.
func isStopWord(word string) bool {
	switch word {
	case "a", "about", "above", "after", "again", "against", "all", "also", "am", "an", "and", "any", "are", "as", "at",
		"be", "because", "been", "before", "being", "below", "between", "both", "but", "by", "can", "cannot", "cant",
		"could", "did", "didnt", "do", "does", "doesnt", "doing", "done", "dont", "down", "during", "each", "eg",
		"either", "else", "etc", "few", "for", "from", "further", "had", "has", "have", "having", "he", "her", "here",
		"hers", "herself", "him", "himself", "his", "how", "i", "ie", "if", "im", "in", "into", "is", "isnt", "it",
		"its", "itself", "ive", "just", "may", "me", "might", "more", "most", "much", "must", "my", "myself", "neither",
		"no", "nor", "not", "now", "of", "off", "on", "once", "only", "onto", "or", "other", "our", "ours", "ourselves",
		"out", "over", "own", "please", "same", "shall", "she", "should", "so", "some", "such", "than", "that", "the",
		"their", "theirs", "them", "themselves", "then", "there", "these", "they", "this", "those", "though", "through",
		"to", "too", "under", "until", "up", "upon", "us", "very", "via", "was", "we", "were", "what", "when", "where",
		"whether", "which", "while", "who", "whom", "whose", "why", "will", "with", "within", "without", "wont",
		"would", "yet", "you", "your", "yours", "yourself":
		return true
	case "aber", "alle", "allem", "allen", "aller", "alles", "als", "auch", "auf", "aus", "bei", "beim", "bis", "bitte",
		"da", "dabei", "dafuer", "dafur", "damit", "dann", "darauf", "das", "dass", "dazu", "dein", "deine", "dem",
		"den", "denn", "der", "des", "dich", "die", "dies", "diese", "diesem", "diesen", "dieser", "dieses", "dir",
		"doch", "dort", "du", "durch", "ein", "eine", "einem", "einen", "einer", "eines", "er", "es", "etwas", "euch",
		"fuer", "fur", "habe", "haben", "hast", "hat", "hatte", "hatten", "hier", "ich", "ihm", "ihn", "ihnen", "ihr",
		"ihre", "ist", "jetzt", "kann", "kannst", "kein", "keine", "keinen", "koennen", "konnen", "konnte", "mal",
		"mein", "meine", "mich", "mir", "mit", "muessen", "muss", "mussen", "nach", "nicht", "nichts", "noch", "nun",
		"nur", "ob", "oder", "ohne", "schon", "sehr", "sein", "seine", "sich", "sie", "sind", "soll", "sollen",
		"sollte", "sondern", "uber", "ueber", "um", "und", "uns", "unser", "unsere", "unter", "vom", "von", "vor",
		"war", "waren", "warum", "weil", "welche", "welchem", "welchen", "welcher", "welches", "wenn", "wer", "werden",
		"wie", "wieder", "wieso", "wir", "wird", "wo", "worden", "wurde", "wurden", "zu", "zum", "zur":
		return true
	}
	return false
}

// isOwnStem reports whether a word would become another one by losing what looks like a German ending.
func isOwnStem(word string) bool {
	switch word {
	case "broker", "counter", "docker", "driver", "folder", "footer", "header", "listen", "manner", "market", "packet",
		"planet", "pointer", "printer", "server", "socket", "ticket", "timer", "wallet", "worker":
		return true
	}
	return false
}

// regular returns the plain form of a folded word whose ending no rule removes.
func regular(word string) string {
	switch word {
	case "added", "adding":
		return "add"
	case "began", "begun":
		return "begin"
	case "bought":
		return "buy"
	case "broke", "broken":
		return "break"
	case "brought":
		return "bring"
	case "built":
		return "build"
	case "rebuilt":
		return "rebuild"
	case "came":
		return "come"
	case "caught":
		return "catch"
	case "children":
		return "child"
	case "chose", "chosen":
		return "choose"
	case "decision", "decisions":
		return "decide"
	case "drew", "drawn":
		return "draw"
	case "drove", "driven":
		return "drive"
	case "ate", "eaten":
		return "eat"
	case "failure", "failures":
		return "fail"
	case "felt":
		return "feel"
	case "flew", "flown":
		return "fly"
	case "forgot", "forgotten":
		return "forget"
	case "found":
		return "find"
	case "froze", "frozen":
		return "freeze"
	case "gave", "given":
		return "give"
	case "got", "gotten":
		return "get"
	case "grew", "grown":
		return "grow"
	case "held":
		return "hold"
	case "hid", "hidden":
		return "hide"
	case "hung":
		return "hang"
	case "indices":
		return "index"
	case "kept":
		return "keep"
	case "knew", "known":
		return "know"
	case "lost":
		return "lose"
	case "made":
		return "make"
	case "meant":
		return "mean"
	case "met":
		return "meet"
	case "overrode", "overridden":
		return "override"
	case "overwrote", "overwritten":
		return "overwrite"
	case "paid":
		return "pay"
	case "ran":
		return "run"
	case "rewrote", "rewritten":
		return "rewrite"
	case "said":
		return "say"
	case "saw", "seen":
		return "see"
	case "sent":
		return "send"
	case "shown":
		return "show"
	case "slept":
		return "sleep"
	case "sold":
		return "sell"
	case "spent":
		return "spend"
	case "spoke", "spoken":
		return "speak"
	case "taught":
		return "teach"
	case "thought":
		return "think"
	case "threw", "thrown":
		return "throw"
	case "told":
		return "tell"
	case "took", "taken":
		return "take"
	case "understood":
		return "understand"
	case "won":
		return "win"
	case "wrote", "written":
		return "write"
	case "entschied", "entschieden":
		return "entscheiden"
	case "gefunden", "fand":
		return "finden"
	case "geschrieben", "schrieb":
		return "schreiben"
	case "genommen", "nimmt":
		return "nehmen"
	case "gebrochen", "bricht":
		return "brechen"
	case "behoben":
		return "beheben"
	case "verloren":
		return "verlieren"
	case "getestet":
		return "testen"
	}
	return word
}
