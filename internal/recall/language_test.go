package recall_test

import (
	"slices"
	"testing"

	"golang.org/x/text/unicode/norm"

	"github.com/tacit/tacit/internal/recall"
	"github.com/tacit/tacit/internal/store/storetest"
)

func TestGermanRulesApplyToGermanOnly(t *testing.T) {
	s := newShop(t, storetest.SQLite(t), "shop")
	const english, german = "The build ships a WAR under the MIT licence.", "Das Paket war bisher mit der MIT-Lizenz versehen."
	s.note(english, "The orders table is partitioned.", "Das war nicht mit uns besprochen.")
	for _, query := range []string{"MIT", "WAR", "mit", "war"} {
		wantGists(t, query, s.search(query), english)
	}
	wantGists(t, "tablet", s.search("tablet"))
	wantGists(t, "tablet, while typing", s.query(recall.Query{Text: "tablet", Prefix: true}))
	s.note(german)
	if got := gists(s.search("MIT")); !slices.Contains(got, german) {
		t.Errorf("an acronym in German: found %q", got)
	}
}

// Each language has a memory, another form of its words, a prompt that is about it, and one that shares only grammar.
func TestRecallInOtherLanguages(t *testing.T) {
	cases := []struct{ gist, query, about, unrelated string }{
		{
			"Die Rechnungen werden nicht vor dem Monatsende verschickt", "Rechnung",
			"Wann wird die Rechnung verschickt?", "Die Knöpfe werden nicht vor dem Laden angezeigt",
		},
		{
			"El despliegue se hace los martes para que soporte esté disponible", "disponibles",
			"¿el despliegue se hace los martes?", "Cambia el color del botón para que se vea mejor en el móvil",
		},
		{
			"Il ne faut pas que l'application redémarre pendant les sauvegardes", "redémarrer",
			"Pourquoi ne pas redémarrer pendant la sauvegarde ?", "Il ne faut pas que le bouton change pendant les clics",
		},
		{
			"Os pagamentos são conciliados de noite para que não haja bloqueios", "conciliar",
			"Quando o pagamento é conciliado?", "Mude a cor do botão para que não fique escuro",
		},
		{
			"Le fatture non devono essere modificate dopo che sono state inviate", "fattura",
			"Perché non posso modificare una fattura inviata?", "I pulsanti non devono essere grigi dopo che sono premuti",
		},
		{
			"Платёжную страницу проверяем перед каждой выкладкой", "платёжная страница",
			"Когда проверять платёжные страницы?", "Поставь отступ перед каждой кнопкой",
		},
		{"결제는 금요일에만 정산한다", norm.NFD.String("결제"), "결제 정산은 금요일에 하나요?", "버튼 색상을 변경한다"},
		{"ฐานข้อมูลสำรองทุกคืน ไม่ต้องทำเอง", "สำรอง", "สำรองฐานข้อมูลเมื่อไหร่", "ไม่ต้องเปลี่ยนสีของปุ่มทุกหน้า"},
	}
	inBoth(t, func(t *testing.T, s *shop) {
		s.scene.DryRun = true
		for _, c := range cases {
			s.note(c.gist)
		}
		for _, c := range cases {
			hits := s.search(c.query)
			wantGists(t, c.query, hits, c.gist)
			if len(hits) > 0 && !slices.ContainsFunc(hits[0].Snippet, func(s recall.Span) bool { return s.Match }) {
				t.Errorf("%s highlights nothing: %v", c.query, hits[0].Snippet)
			}
			wantGists(t, c.about, s.prompt(c.about).Hits, c.gist)
			wantGists(t, c.unrelated, s.prompt(c.unrelated).Hits)
		}
	})
}
