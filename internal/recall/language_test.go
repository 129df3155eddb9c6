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

// A store of one memory is the hardest case, since every word of it looks rare.
func TestSharedGrammarRecallsNothing(t *testing.T) {
	for _, c := range []struct{ gist, about, unrelated string }{
		{"결제는 금요일에만 정산해야 합니다", "결제 정산은 언제 하나요?", "로그인 화면을 수정해야 합니다"},
		{"배포하기 전에 백업이 있는지 확인해 주세요", "배포 전에 백업 확인", "오타가 있는지 봐 주세요"},
		{"ต้องสำรองฐานข้อมูลทุกคืนเพราะว่าไม่สามารถกู้คืนได้", "สำรองฐานข้อมูลเมื่อไหร่", "เปลี่ยนสีปุ่มเพราะว่าไม่สามารถมองเห็นได้"},
		{"デプロイは火曜日に行うようにしてください", "デプロイは何曜日ですか", "ボタンの色を青くするようにしてください"},
		{"我们需要在每天晚上备份数据库，因为这个很重要", "数据库什么时候备份", "我们需要修改这个按钮的颜色，因为不好看"},
		{"O deploy deve ser feito às terças para que o suporte possa ajudar", "quando é feito o deploy com suporte?", "isso deve ser feito depois"},
		{"Il faut toujours faire les migrations avant de lancer le serveur", "quand lancer la migration du serveur ?", "Est-ce qu'il faut toujours faire ça avant ?"},
		{"Миграции всегда нужно делать до выкладки", "когда делать миграции и выкладку?", "Это всегда нужно делать?"},
		{"We use the CAN bus for sensors", "which sensors are on the CAN bus?", "yes you CAN"},
	} {
		s := newShop(t, storetest.SQLite(t), "shop")
		s.scene.DryRun = true
		s.note(c.gist)
		wantGists(t, c.about, s.prompt(c.about).Hits, c.gist)
		wantGists(t, c.unrelated, s.prompt(c.unrelated).Hits)
	}
}

func TestAcronymsThatSpellStopWordsAreFound(t *testing.T) {
	s := newShop(t, storetest.SQLite(t), "shop")
	const bus, department = "We use the CAN bus for sensors.", "Ask IT for access."
	s.note(bus, department, "You can restart it.", "The cache is shared. DO NOT DO IT.")
	wantGists(t, "CAN", s.search("CAN"), bus)
	wantGists(t, "IT", s.search("IT"), department)
	wantGists(t, "can", s.search("can"))
	wantGists(t, "a shout", s.search("DO NOT DO IT"))
}
