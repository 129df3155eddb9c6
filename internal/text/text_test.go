package text_test

import (
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tacit/tacit/internal/text"
)

func TestTokens(t *testing.T) {
	for s, want := range map[string]string{
		"It's read-only, see cmd/api/main.go.": "It's read-only , see cmd/api/main.go .",
		"rm -rf --no-preserve-root a - b":      "rm -rf --no-preserve-root a - b",
		"C++, C# and x#y: 1,000 at 12:30":      "C++ , C# and x # y : 1,000 at 12:30",
		"use `a b` or ``c ` d`` or `open":      "use ` <a> <b> <`> or `` <c> <`> <d> <``> or ` open",
		"用Redis做数据库。cafe\u0301":                "用 Redis 做数据库 。 cafe\u0301",
		"हिन्दी में":                           "हिन्दी में",
	} {
		var got []string
		for token := range text.Tokens(s) {
			if token.Code {
				token.Text = "<" + token.Text + ">"
			}
			got = append(got, token.Text)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("Tokens(%q) = %q", s, got)
		}
	}
}

func TestPairs(t *testing.T) {
	for s, want := range map[string]string{"数据库": "数据 据库", "库": "库", "カ\u3099ス": "カ\u3099ス", "สำรอง": "สำร รอ อง", "ไม่ได้": "ไม่ได้"} {
		var got []string
		for token := range text.Tokens(s) {
			for pair := range text.Pairs(token) {
				got = append(got, s[pair.Start:pair.End()])
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("Pairs(%q) = %q", s, got)
		}
	}
}

// Each case is a text with "¦" where its sentences end.
func TestSentences(t *testing.T) {
	for _, marked := range []string{
		"We chose Go.¦ Why?¦ It builds fast!¦ no capital here.¦ nor a stop",
		"Edit main.go and .env first.¦ Go 1.26.8 is needed, or v2.¦ The port is 5433.¦ Use 2.¦ Done.",
		"Use a queue, e.g. Redis (vs. Kafka), etc. and so on.¦ Pins, tags, etc.¦ Dr. Lee agrees.",
		"Nimm z. B. Redis bzw. Kafka.¦ Es läuft ca. 3 Minuten.",
		"Run `make. Then? Go` twice.¦ Wait... then go.¦ So x ? a : b holds.",
		`It printed "Stop. Now." and quit.¦ It said "No."¦ (Really. Twice.)¦ We left (see above. It is long) early.`,
		"**It is fixed.**¦ Steps: 1. Build it.¦ 2. Ship it.",
		"数据库很慢。¦为什么？¦他说「好。」就走了。",
		"यह ठीक है।¦ هل يعمل؟¦ Да.",
		"A line that was wrapped at some width goes on with a\nName in the next one.¦ And ends.¦\nA short line¦\nstands alone",
		"An open ( bracket.¦ An open ` tick.¦ A 5\" disk.¦ A 3\" one.",
	} {
		var got, want []string
		for _, s := range text.Sentences(strings.ReplaceAll(marked, "¦", "")) {
			got = append(got, s.Text)
		}
		for s := range strings.SplitSeq(marked, "¦") {
			want = append(want, strings.TrimSpace(s))
		}
		if !slices.Equal(got, want) {
			t.Errorf("got %q\nwant %q", got, want)
		}
	}
}

const reply = "## The fix\n\nIt works. Run:\n```sh\nmake. Now\n\n~~~\n```\n- [x] One. Two\n  1. Inner\n> Quoted.\n\n---\n" +
	"| Name | Why |\n|---|---|\n| a | It is. So |\n**Next steps:**\n**Cause**: none\n```\nunclosed"

func TestSentencesKnowTheirBlocks(t *testing.T) {
	type found struct {
		text string
		kind text.BlockKind
		line int
	}
	want := []found{
		{"The fix", text.Heading, 0}, {"It works.", text.Paragraph, 2}, {"Run:", text.Paragraph, 2},
		{"One.", text.Item, 8}, {"Two", text.Item, 8}, {"Inner", text.Item, 9}, {"Quoted.", text.Quote, 10},
		{"| Name | Why |", text.TableHead, 13}, {"| a | It is. So |", text.TableRow, 15},
		{"**Next steps:**", text.Heading, 16}, {"**Cause**: none", text.Paragraph, 17},
	}
	for _, newline := range []string{"\n", "\r\n"} {
		var got []found
		for _, s := range text.Sentences(strings.ReplaceAll(reply, "\n", newline)) {
			got = append(got, found{s.Text, s.Block.Kind, s.Block.Line})
		}
		if !slices.Equal(got, want) {
			t.Errorf("with %q: %v", newline, got)
		}
	}
	if b := text.Blocks(reply); b[2].Kind != text.Code || b[2].Info != "sh" || b[2].Text != "make. Now\n\n~~~" || b[3].Indented || !b[4].Indented {
		t.Errorf("blocks: %+v", b)
	}
}

func TestPlain(t *testing.T) {
	const s, want = "✅ **Done**: see [the *docs*](a/b.md),\n `a **b**`, *.go and 2 * 3", "Done: see the docs, `a **b**`, *.go and 2 * 3"
	if got := text.Plain(s); got != want {
		t.Errorf("got %q", got)
	}
}

func TestPlainKeepsTheStarsOfPatterns(t *testing.T) {
	for s, want := range map[string]string{
		"Files like *_test.go in src/**/gen":   "Files like *_test.go in src/**/gen",
		"Both *args and a*b, and docs/*":       "Both *args and a*b, and docs/*",
		"**Skip *.go and src/**/gen** for now": "Skip *.go and src/**/gen for now",
		"**a *b* c**, **d *e*** and ***f***":   "a b c, d e and f",
		"**Note:**see **src/** and *`a*` b*":   "Note:see src/ and `a*` b",
	} {
		if got := text.Plain(s); got != want {
			t.Errorf("%q: got %q", s, got)
		}
	}
}

func TestFold(t *testing.T) {
	for _, spellings := range []string{
		"cafe café CAFÉ cafe\u0301 ｃａｆｅ", "gewaehlt gewählt GEWA\u0308HLT", "strasse Straße", "naive naïve", "it's It’s",
		"결제 \u1100\u1167\u11af\u110c\u1166", "ガス ｶﾞｽ カ\u3099ス", "еще Ещё",
	} {
		words := strings.Fields(spellings)
		for _, word := range words {
			if got := text.Fold(word); got != words[0] {
				t.Errorf("Fold(%q) = %q, want %q", word, got, words[0])
			}
		}
	}
}

func TestDetect(t *testing.T) {
	for s, want := range map[string]string{
		"mit": "", "war file": "", "MIT WAR": "", "kafka consumer": "", "`und nicht`": "", "数据库": "",
		"The process will die in the war room": "en", "Ask Jürgen about the build": "en",
		"Wir sichern die Datenbank nicht": "de", "wählen": "de", "Cambia el color de la tabla": "es",
		"No hay que tocar el archivo generado": "es", "Il faut redémarrer l'application": "fr", "Mude a cor do botão": "pt",
		"Non modificare il file che viene generato": "it", "Het bestand wordt niet bewaard": "nl",
		"Filen sparas inte och det är fel": "sv", "Hvad sker der efter en fejl": "da", "Hva skjer etter en feil": "no",
		"Tiedostoa ei tallenneta, koska se on liian suuri": "fi", "A fájl nem kerül mentésre, mert túl nagy": "hu",
		"Fișierul nu este salvat pentru că e mare": "ro", "Bu dosya için yedek alınmıyor": "tr",
		"Chiffrer les journaux": "fr", "Betalningarna sparas i databasen": "sv", "Usar transacciones en pagos": "es",
		"Le fatture vengono generate dai pagamenti": "it", "Zahlungen abgleichen": "de", "Deploy to the Bordeaux region": "en",
		"платёжная страница": "ru", "قاعدة البيانات": "ar",
	} {
		if got := text.Detect(s).String(); got != want {
			t.Errorf("Detect(%q) = %q, want %q", s, got, want)
		}
	}
}

func TestFormsOfAWordHaveOneStem(t *testing.T) {
	forms := map[string][]string{
		"en": {"retry retries retried Retrying", "choose chose chosen", "cache cached caching", "add adds added"},
		"de": {
			"wählen gewählt gewaehlt wählt", "Entscheidung Entscheidungen entscheiden entschieden", "Fehler Fehlern Fehlers",
			"speichern gespeichert speichert", "Änderung Aenderungen ändern geändert", "konfigurieren konfiguriert", "testen getestet",
		},
		"es": {"configuración configuraciones configurar"}, "fr": {"déployer déployé déployées"}, "pt": {"pagamento pagamentos"},
		"it": {"pagamento pagamenti"}, "nl": {"bestand bestanden"}, "sv": {"fil filen filerna", "databas databasen databaser"}, "da": {"fil filen filerne"},
		"no": {"fil filen filene"}, "fi": {"tiedosto tiedostossa"}, "hu": {"adatbázis adatbázisban"}, "ro": {"fișier fișierul"},
		"tr": {"dosya dosyalar dosyaları", "ödeme ödemeler", "sunucu sunucusunda"},
		"ru": {
			"платёжная платежную", "страница страницу СТРАНИЦЕЙ", "журнал журналы журнала журналом", "канал каналы",
			"система систем системы", "лимит лимиты",
		},
		"ar": {"ملف الملف ملفات الملفات والملفات", "بيانات البيانات للبيانات", "خادم الخادم", "فاتورة الفاتورة", "مستخدم المستخدمين"},
	}
	for _, l := range text.Languages() {
		if len(forms[l.String()]) == 0 {
			t.Errorf("no case for %s", l)
		}
		for _, group := range forms[l.String()] {
			words := strings.Fields(group)
			for _, word := range words[1:] {
				if got, want := l.Stem(word), l.Stem(words[0]); got != want {
					t.Errorf("%s: %s gives %q, but %s gives %q", l, word, got, words[0], want)
				}
			}
		}
	}
}

func TestStopWords(t *testing.T) {
	if text.English.IsStopWord("mit") || text.German.IsStopWord("MIT") || !text.German.IsStopWord("Mit") || !text.German.IsStopWord("the") {
		t.Error("German stop words must hold in German only, and not for acronyms")
	}
	for _, name := range []string{"words/stop.txt", "words/light.txt"} {
		list, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(list)) {
			if line[0] != '#' && text.Fold(line) != line {
				t.Errorf("not folded: %s", line)
			}
		}
	}
}

func TestClip(t *testing.T) {
	for _, c := range []struct {
		s     string
		limit int
		want  string
	}{
		{"short", 5, "short"}, {"äöüäö", 5, "äöüäö"}, {"one two, three", 12, "one two…"}, {"one two three", 8, "one two…"}, {"abcdefghij", 5, "abcd…"},
		{"数据库很慢", 3, "数据…"}, {"abe\u0301cd", 4, "ab…"}, {"a👩‍👩‍👧b", 4, "a…"}, {"ab", 1, "…"}, {"ab", 0, ""},
	} {
		if got := text.Clip(c.s, c.limit); got != c.want {
			t.Errorf("Clip(%q, %d) = %q, want %q", c.s, c.limit, got, c.want)
		}
	}
}

func FuzzOffsetsAndLimits(f *testing.F) {
	for _, seed := range []string{reply, "a_b.C++ -f it's --", "数据\u3099库。½ ﷺ ㈱ \xff", "```\n\n```\nx", "„a.“ (b?) เ", "```"} {
		f.Add(seed, 7)
	}
	f.Fuzz(func(t *testing.T, s string, limit int) {
		end := 0
		for token := range text.Tokens(s) {
			if token.Start < end || token.Text == "" || s[token.Start:token.End()] != token.Text {
				t.Fatalf("token %+v", token)
			}
			end = token.End()
			for _, l := range text.Languages() {
				l.Stem(token.Text)
			}
		}
		end = 0
		for _, sentence := range text.Sentences(s) {
			if sentence.Start < end || sentence.Text == "" || s[sentence.Start:sentence.End()] != sentence.Text {
				t.Fatalf("sentence %+v", sentence)
			}
			end = sentence.End()
		}
		for _, short := range []string{text.Clip(s, limit), text.Head(s, limit), text.HeadBytes(s, limit)} {
			if text.Length(short) > max(limit, 0) || utf8.ValidString(s) && !utf8.ValidString(short+text.Plain(s)) {
				t.Fatalf("%q to %d is %q", s, limit, short)
			}
		}
	})
}
