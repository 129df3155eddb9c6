package privacy_test

import (
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/privacy"
)

func TestSecretsOnStandardInput(t *testing.T) {
	for _, frame := range []string{
		"echo '§' | sudo -S systemctl restart shop", "echo § |sudo -kS true", `ssh h "echo § | sudo -u app -S ls"`, "cd x && echo -n \"§\" \\\n  | sudo --stdin ls",
		`printf '%s\n' '§' | docker login -u me --password-stdin ghcr.test`, "echo § | base64 -d | helm registry login h --password-stdin",
		"echo 'root:§' | chpasswd", "RUN echo app:§ | sudo chpasswd -c SHA512", `echo "§" | passwd --stdin app`, "yes § | smbpasswd -s -a app", "echo § | psql -W shop",
		"echo § | ssh host sudo -S reboot", "echo § | gh auth login --with-token", "echo § | gpg --batch --passphrase-fd 0 -d a.gpg",
		"echo -n § | docker secret create db -", "echo § | kinit app", `{"command": "echo \"§\" | sudo -S ls"}`,
		"(echo §; echo §) | smbpasswd -s", `{ echo "§"; sleep 1; echo '§'; } | passwd app`, "( echo § && echo \"§\")|sudo passwd app",
		"(echo started77; echo § | sudo -S ls)", "echo § | vercel env add DB_PASSWORD production", "printf § | npx convex env set API_TOKEN",
		"sudo -S ls <<< '§'", "sudo -S <<<§ ls", `make; docker login -u me --password-stdin <<< "§"`, "chpasswd <<< app:§",
		"sudo -S ls <<EOF\n§\nEOF\nls", "passwd app <<'END'\n§\n§\nEND", "cat <<EOF | chpasswd\napp:§\nroot:§\nEOF",
	} {
		for _, secret := range []string{"Kp7vWq2x9Lm", "swordfish", "Зимний", generated(base62, 500)} {
			wantMasked(t, "stdin", frame, secret)
		}
	}
	wantMasked(t, "stdin", `echo -e "§" | passwd app`, `falcon77\nfalcon77`)
	wantUntouched(t, `echo "$PASSWORD" | sudo -S ls; echo $TOKEN | docker login --password-stdin; echo "app:${PW}" | chpasswd
echo 'deb http://h stable' | sudo tee /etc/apt/sources.list
yes please | sudo pacman -S git
echo app77 | grep passwd; echo done77 || sudo -S ls; echo hello77; sudo -S ls
echo '<password>' | sudo -S ls; echo "your_password" | sudo -S ls
printf '%s\n' "$(cat token.txt)" | docker login --password-stdin
(echo first77; echo second77) | sort; echo release77 | vercel env add CHANNEL; echo hello77 | grep DB_PASSWORD
cat key.txt | docker login --password-stdin
sort <<< "falcon77"; x = a << shift77
`)
}

func TestPasswordFiles(t *testing.T) {
	for _, frame := range []string{
		"db.example.com:5432:shop:app:§", "a\nlocalhost:6432:*:postgres:§\r\nb", "*:*:*:app:§", `echo "db:5433:shop:app:§" >> x`,
		"My ~/.pgpass has\ndb:7001:shop:app:§", "echo 'db:7001:shop:app:§' > ~/.pgpass", `"db:5432:a:b:§\ndb:5432:c:d:§\n"`,
		"userlist.txt:\n\"app\" \"§\"\n\"web\" \"§\"", "/etc/rsyncd.secrets\nbackup:§", "cat sasl_passwd\n[smtp.test]:587 me@corp.test:§\n",
		"jmxremote.password\nmonitorRole §",
	} {
		wantMasked(t, "password_file", frame, "Kp7vWq2x9Lm")
	}
	wantMasked(t, "password_file", "db:5432:shop:app:§", `sword\:fish`)
	wantMasked(t, "password_file", ".htpasswd\napp:§", "$apr1$"+generated(base62, 8)+"$"+generated(base62, 22))
	wantUntouched(t, `hostname:port:database:username:password
db:5432:shop:app:$PGPASSWORD db:5432:shop:app:password db:5432:shop:app:<password>
site.css:1234:a:hover:focus main.go:5432:12:undefined:name
2001:db8:5432:a1:b2:c3d4 arn:aws:*:iam:role:admin77 -p 127.0.0.1:5432:5432
`)
	if raw := "In .pgpass, use\nlocalhost:5432\nhttps://h.test/a1\nmain.go:12"; scrub(raw).Text != raw {
		t.Errorf("%q became %q", raw, scrub(raw).Text)
	}
}

func TestKubernetesSecrets(t *testing.T) {
	for _, frame := range []string{
		"apiVersion: v1\ndata:\n  DATABASE_URL: §\n  # old\n  dsn: \"§\" # new\nkind: Secret\nmetadata:\n  name: shop-db\ntype: Opaque",
		"Apply this:\r\n```yaml\r\nkind: Secret\r\nstringData:\r\n  config: |\r\n    §\r\n    §\r\n  b: '§'\r\n```\r\nThen restart.",
		"kind: ConfigMap\ndata:\n  a: visible77\n---\nkind: Secret\ndata:\n  a: §\n---\ndata:\n  b: visible77\nkind: ConfigMap",
		"items:\n- data:\n    a: §\n  kind: Secret\n- data:\n    b: visible77\n  kind: ConfigMap\nkind: List",
		"     1→kind: Secret\n     2→data:\n     3→  a: §\n     4→type: Opaque", "+kind: Secret\n+data:\n+  a: §", "kind: \"Secret\"\ndata: {a: §, b: \"§\"}",
		"She wrote:\n> kind: Secret\n> data:\n>   a: §\n>\n>   b: §\nThanks", ">> data:\n>>   a: §\n>> kind: Secret",
		`{"data": {"a": "§", "b": "§"}, "kind": "Secret", "metadata": {"name": "shop-db"}}`,
		"{\"items\": [\n{\"kind\": \"ConfigMap\", \"data\": {\"a\": \"visible77\"}},\n{\"kind\":\"Secret\",\"stringData\":{\"a\":\"§\"",
		`{"applied": "{\"data\":{\"a\":\"§\"},\"kind\":\"Secret\"}\n"}`, `"apiVersion: v1\nkind: Secret\ndata:\n  a: §\n"`,
	} {
		wantMasked(t, "kubernetes_secret", frame, generated(base64, 44))
		wantMasked(t, "kubernetes_secret", frame, "swordfish")
	}
	wantMasked(t, "flag", "kubectl create secret generic db --from-literal=dsn=§ --from-literal 'a=§' -n shop", "swordfish")
	for _, text := range []string{
		"kind: Secret\ndata:\n  {{- range .Values.all }}\n  a: {{ .Values.a | b64enc }}\n  b: <base64>\n  c: ${DSN}\n  d: \"\"",
		"kind: ConfigMap\ndata:\n  a: visible77\nref:\n  kind: Secret\n  name: shop-db",
		"kubectl create configmap c --from-literal=mode=release",
	} {
		if got := scrub(text); got.Text != text {
			t.Errorf("%q became %q", text, got.Text)
		}
	}
}

func TestCiphertextIsNoSecret(t *testing.T) {
	body := generated(base64, 80)
	for _, text := range []string{
		"kind: SealedSecret\nspec:\n  encryptedData:\n    password: AgB" + body + "\n    API_TOKEN: AgC" + body,
		`{"encryptedData": {"password": "AgA` + body + `"}}`, "password: AgB" + generated(base64, 700),
		"kind: Secret\ndata:\n  password: ENC[AES256_GCM,data:" + body + ",type:str]", `"password": "ENC[AES256_GCM,data:` + body + `]"`,
		"db.password=ENC(" + body + ")", "password: '{cipher}" + body + "'", `DB_PASSWORD="encrypted:` + body + `"`, "token: vault:v1:" + body,
		"password: !vault |\n  $ANSIBLE_VAULT;1.1;AES256\n  " + generated(hexDigits, 80),
	} {
		if got := scrub(text); got != (privacy.Result{Text: text}) {
			t.Errorf("%q became %+v", text, got)
		}
	}
	wantMasked(t, "assignment", "password: §", "AgB"+body)
	wantMasked(t, "assignment", "encryptedData:\n  password: §", "falcon77")
}

func TestTerminalCodesHideNothing(t *testing.T) {
	for _, code := range []string{"\x1b[0m", "\x1b[38;5;208m", "\x1b[01;31m\x1b[K", "\x1b(B\x1b[m", "\x1b]8;;file:///a\x1b\\", `\u001b[1m`, `\033[0m`, "^[[32m", "␛[32m", "[36m", "[01;31m[K"} {
		for _, c := range []struct{ before, secret, after string }{
			{"DB_PASSWORD=", "Kp7vWq2x9Lm", " next"}, {"the password for it is ", "Kp7vWq2x9Lm", "."}, {"see ", githubToken(), "."},
			{"postgres://app:", "falcon77", "@db"}, {"card ", "4111 1111 1111 1111", "."}, {"kind: Secret\ndata:\n  a: ", "swordfish", "\n"},
		} {
			plain := c.before + c.secret + c.after
			for i := range len(plain) {
				raw := plain[:i] + code + plain[i:]
				got := scrub(raw).Text
				if rest := strings.ReplaceAll(got, privacy.SecretMask, ""); strings.Contains(rest, c.secret[:4]) || strings.Contains(rest, c.secret[len(c.secret)-4:]) {
					t.Errorf("%q became %q", raw, got)
				}
			}
		}
	}
	wantMasked(t, "assignment", "The log says \x1b[36mDB_PASSWORD\x1b[0m=\x1b[32m§\x1b[0m", "Kp7vWq2x9Lm")
	if got := scrubberThatSaw("\x1b[1mfalcon\x1b[0m-77").Scrub("falcon-77 fal\x1b[31mcon-77").Text; got != "[private] [private]" {
		t.Errorf("private tokens: %q", got)
	}
}

func TestCardNumbersAndIBANsAreMaskedAndCostNothingElse(t *testing.T) {
	for _, number := range []string{
		"4111 1111 1111 1111", "4111-1111-1111-1111", "4111111111111111", "5555 5555 5555 4444", "2223003122003222", "3782 822463 10005", "378282246310005",
		"3056 930902 5904", "6011\u00a01111\u00a01111\u00a01117", "6205 5000 0000 0000 004", "4111.1111.1111.1111",
		"DE89 3704 0044 0532 0130 00", "DE89370400440532013000", "GB82 WEST 1234 5698 7654 32", "gb82 west 1234 5698 7654 32", "NO9386011117947",
		"FR14 2004 1010 0505 0001 3M02 606", "de89370400440532013000", "nl91abna0417164300",
	} {
		for _, frame := range []string{"§", "paid with §.", `{"n":"§"}`, "7,§,ok", "卡号§已过期", "§ 12/29", `a\n§\n`} {
			wantMasked(t, "", frame, number)
		}
	}
	wantMasked(t, "", "card_§", "4111111111111111")
	wantMasked(t, "", "IBAN§", "DE89370400440532013000")
	wantMasked(t, "assignment", "password=§", "4111111111111111")
	wantUntouched(t, `4111 1111 1111 1112 and DE88 3704 0044 0532 0130 00 fail their checks.
0.4111111111111111 4111111111111111.5 id_4111111111111111 41111111111111110 a4111111111111111
1767323045000006 is a time, 00000000-4111-1111-1111-111100000000 an id, and de583f04a0440c32013b00 a hash.
4111 11 11 1111 1111, https://h.test/feature/4111111111111111 and 4e00 4111 1111 1111 1111 7b00
`)
}

func TestPwIsShortForPassword(t *testing.T) {
	for _, frame := range []string{"user: app, pw: §", "DB_PW=§"} {
		wantMasked(t, "assignment", frame, "Kp7vWq2x9Lm")
	}
	wantUntouched(t, "pr, pw := io.Pipe()\nw := &writer{pw: pw}")
}
