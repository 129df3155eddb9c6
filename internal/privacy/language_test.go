package privacy_test

import (
	"os"
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/privacy"
)

// wantUntouched checks each line of a list.
func wantUntouched(t *testing.T, lines string) {
	t.Helper()
	for line := range strings.Lines(lines) {
		for _, text := range []string{line, strings.TrimSpace(line)} {
			if got := scrub(text); got != (privacy.Result{Text: text}) {
				t.Errorf("%q became %+v", text, got)
				break
			}
		}
	}
}

func TestEveryListedNameIntroducesAValue(t *testing.T) {
	list, err := os.ReadFile("names.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(list)) {
		label, names, ok := strings.Cut(strings.TrimSpace(line), ": ")
		if !ok || line[0] == '#' {
			continue
		}
		secret := map[string]string{"password": "falcon77", "secret": generated(base62, 20), "key": generated(base62, 32)}[label]
		for name := range strings.SplitSeq(strings.ReplaceAll(names, "*", ""), ", ") {
			chars := []rune(name)
			capitalised := strings.ToUpper(string(chars[:1])) + string(chars[1:])
			for _, frame := range []string{name + ": §", capitalised + "：§", `{"` + strings.ReplaceAll(name, " ", "_") + `": "§"}`} {
				wantMasked(t, "assignment", frame, secret)
			}
		}
	}
}

func TestNamesOfOtherLanguagesInCode(t *testing.T) {
	for _, frame := range []string{"DB_SENHA=§", "SENHA_BANCO=§", "MOT_DE_PASSE='§'", "ПАРОЛЬ=§", `dbSenha = "§"`, "CONTRASEÑA=§", "数据库密码:§", "Mot de passe : §"} {
		wantMasked(t, "assignment", frame, "falcon77")
	}
	wantMasked(t, "assignment", "DB_SENHA=§", "swordfish")
	wantMasked(t, "assignment", "PASSWORD=§", "MiClaveSegura")
	wantMasked(t, "flag", "deploy --senha § now", "falcon77")
}

func TestPasswordsInSentences(t *testing.T) {
	for _, frame := range []string{
		"the password for the staging database is §, not the one in the env file", "The password of the admin user was `§`.",
		"the password we use on db-01 is now **§**", "password for admin: §", "Password (for staging): §", "the password has been changed to §.",
		"I set the password for root to §", "DB_PASSWORD in production should be §", `the password for "shop" is "§"`, "The password to the wifi is “§”.",
		"the password (staging) is §", "the password (the old one, not ours) for db-01: §", "the password I set yesterday is §",
		"the password that was reset last week is §", "The password for the staging database, which Anna rotated, is §",
		"Das Passwort, das ich gesetzt habe, ist §", "The staging password's §", "the password’s now §.",
		"the password for Ana's account is §", "la contraseña de staging es §", "La clave del servidor es ahora §.", "a senha do banco é §",
		"mudei a senha para §", "le mot de passe de l'utilisateur admin est §", "la password del database è §", "Das Passwort für die Datenbank lautet §.",
		"het wachtwoord voor de database is §", "hasło do bazy to §", "пароль от базы — §", "пароль для входа: §", "Поменял пароль на §",
		"数据库的密码是§，别外传", "密码改成了§请保密", "password是§", "パスワードは§です", "パスワードを「§」に変更した", "비밀번호는 §입니다", "รหัสผ่านคือ §",
		"mật khẩu của admin là §", "kata sandi untuk admin adalah §", "كلمة المرور هي §", "הסיסמה היא §", "ο κωδικός για τη βάση είναι §",
	} {
		for _, secret := range []string{"Kp7vWq2x9Lm", "falcon77", "Winter2026", "Tr0ub&3xy", generated(base62, 300)} {
			wantMasked(t, "statement", frame, secret)
		}
	}
	// With no word for "is", the value's looks must tell.
	for _, frame := range []string{
		"пароль от стейджинга §", "с паролем § всё работает", "veritabanı şifresi §", "पासवर्ड § है", "§ is the staging password.",
		"Use `§` as the password", "the password (§) is wrong", "the password's § I think",
	} {
		wantMasked(t, "statement", frame, "Kp7vWq2x9Lm")
		wantMasked(t, "statement", frame, "Winter2026")
	}
	wantMasked(t, "statement", "The password for staging is:\n\n```\n§\n```", "Kp7vWq2x9Lm")
	wantMasked(t, "statement", "la contraseña es §.", "123456")
	wantMasked(t, "statement", `the password for the demo is "§"`, "swordfish")
	wantMasked(t, "statement", "machine h login me password §", "swordfish")
	for _, frame := range []string{"the token for the staging API is §", "the API key of the shop is §.", "el token de acceso es §", "トークンは§です"} {
		wantMasked(t, "statement", frame, generated(hexDigits, 32))
	}
}

func TestValuesInAnyScript(t *testing.T) {
	for _, password := range []string{"ЗимнийЛес2026", "зимнийлес7", "ЗимнийЛес", "Καλοκαίρι24", "冬天的森林2026", "ひみつのもり777", "חורף2026", "겨울숲2026", "contraseña2026"} {
		for _, frame := range []string{"password: §", "DB_PASSWORD=§", `"password": "§"`, "password：§"} {
			wantMasked(t, "assignment", frame, password)
		}
		wantMasked(t, "url_password", "mysql://app:§@db/shop", password)
	}
	wantMasked(t, "assignment", "PASSWORD=§", "зимнийлес")
	wantMasked(t, "assignment", "пароль: §", "ЗимнийЛес2026")
	wantMasked(t, "statement", "the password is §.", "ЗимнийЛес2026")
	wantMasked(t, "statement", "пароль от базы — §", "ЗимнийЛес2026")
}

func TestTalkOfPasswordsIsLeftAlone(t *testing.T) {
	wantUntouched(t, `The password field is input2Field, and the password hash is 9f86d081884c.
The password for staging is stored in vault01.
The password for the app is wrong and the user is admin123.
I changed the password for staging, the host is server01.
Copy the password for the database to server01.
The password's SHA256 hash is 9f86d081884c.
The password (hashed) column is hash256.
The password changed and the user is admin123.
I reset the password, restarted it, set server01 to idle.
The password, which Anna rotated, is stored in vault01.
The password on server01a expired.
The password for login is handled by Auth0Client.
The password for hashing is PBKDF2-SHA256 now.
The password for the admin is ana77@corp.test's business.
The password for it is incorrect!
password authentication failed for user "shop2026"
Password for 'https://git.test': 
The token for the next page is 9f86d081.
The key of the cache is 9f86d081884c7d659a2feaa0c55ad015.
TestE2EOAuth2Login is the password test.
"senha": "obrigatória", "contraseña": "Contraseña", "password": "Пароль", "password": "Забыли?"
La contraseña es obligatoria. La clave primaria es user_id2.
PASSWORD=ваш_пароль API_KEY=你的密钥 SENHA=sua_senha
пароль: 8-значный
密码：至少8个字符
密码：使用BCrypt加密，长度60
密码字段是password2hash
token: 最多4096个
パスワードはSHA256でハッシュ化する
암호화는 Seed128cbc 방식
consenha12=abcdef12 enclave: sgx2node1
`)
}
