package privacy_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/privacy"
)

// wantMasked checks that exactly the secret is masked, where frame has a §.
func wantMasked(t *testing.T, rule, frame, secret string) {
	t.Helper()
	raw := strings.ReplaceAll(frame, "§", secret)
	want := privacy.Result{Text: strings.ReplaceAll(frame, "§", privacy.SecretMask), Rule: rule}
	if got := scrub(raw); got != want {
		t.Errorf("%q\n got %+v\nwant %+v", raw, got, want)
	}
}

func TestCredentialsByTheirSurroundings(t *testing.T) {
	for rule, frames := range map[string][]string{
		"assignment": {
			"password=§", "secret: §", "token=§", "api_key=§", "Use password=§ for staging.", "It is token=§.",
			"export STRIPE_SECRET=§\nnext", `NAME_SECRET="§" ./run`, "PGPASSWORD='§' psql", "DB_PASS=§;", "SECRET_KEY_BASE=§",
			"DB_PASSWORD_PROD=§", "$env:API_KEY = '§'", "TOKEN ?= §", "//registry.test/:_authToken=§",
			`{"password":"§","user":"a"}`, `{\"client_secret\": \"§\"}`, `"A=1\nTOKEN=§\nB=2"`, "db:\n  password: §\r\n  port: 1",
			"- name: DB_PASSWORD\n  value: §", `{"name": "API_KEY", "value": "§"}`, `<add key="Password" value="§" />`,
			`apiKey := "§"`, `const accessToken = '§';`, `password: str = "§"`, `'secret' => '§',`, `SECRET_KEY = b"§"`,
			`os.environ["API_TOKEN"] = "§"`, `os.Setenv("API_TOKEN", "§")`, `if password == "§":`, `connect(password="§")`,
			"<password>§</password>", "Server=db;Password=§;Port=1", "https://h/cb?access_token=§&state=1",
			`curl -H "X-API-Key: §"`, "PRIVATE-TOKEN: §", "**Password:** §", "- **API key**: `§`", "Passwort: §", "password = §",
			"password:§", "Password:\n§\n", "secret: |\n  §\nport: 1", "./gradlew -Pstore.password=§", "密码 password=§。",
		},
		"flag": {
			"psql --password § db", "deploy --token=§", "cli --api-key '§'", "keytool -storepass §", "mysql -uroot -p§ shop",
			"docker exec db mysqldump -p'§' shop", "sshpass -p § ssh host", "redis-cli -h cache -a § ping", "redis-cli -h auth -a § ping",
			"openssl pkcs12 -in a.p12 -passin pass:§ -passout pass:§ -nodes",
			"docker login -u me \\\n  -p § registry.test", "sqlcmd -U sa -P §",
			"gh secret set DEPLOY --repo a/b --body '§'", "az keyvault secret set --name db --value §",
		},
		"url_password": {
			"postgres://app:§@db:5432/shop", "redis://:§@cache", "git clone https://me:§@git.test/a/b.git", "(amqps://a:§@mq),",
			"mongodb+srv://me@corp.test:§@cluster/x?to=a@b", "curl -s -u me:§ https://h", `curl --user "me:§" h`, "app:§@tcp(db:3306)/shop",
		},
		"authorization": {
			"Authorization: Bearer §", `curl -H 'authorization: Basic §' h`, `{"Authorization": "token §"}`, "Proxy-Authorization: §",
			`Header.Set("Authorization", "Bearer §")`, "send Bearer § with it",
		},
		"cookie":    {"Cookie: theme=dark; sid=§; lang=en", "Set-Cookie: sid=§; Path=/; HttpOnly", "curl --cookie 'sid=§' h"},
		"statement": {"The password is §.", "machine h login me password §", "CREATE USER a WITH PASSWORD '§';", "IDENTIFIED BY '§'"},
	} {
		for _, frame := range frames {
			for _, secret := range []string{"falcon77", generated(base62, 24), generated(hexDigits, 40), generated(base62, 500)} {
				wantMasked(t, rule, frame, secret)
			}
		}
	}
}

func TestPasswordsAsPeopleChooseThem(t *testing.T) {
	for _, password := range []string{
		"swordfish", "Swordfish", "123456", "Secure123", "password123", "F@lc0n!", "Tr0ub&3xy", "fa$$c0n#1", "supersecretvalue",
		"blue-horse-staple", "geheimwört1", "a/b+c9==", "Fa(lc)on77", "BLUE_FALCON_77", "bluehorsebatterystaple",
		"Hausschlüssel1987!",
	} {
		for _, frame := range []string{"DB_PASSWORD=§", "password=§ and so on", "password: §", `"password": "§"`} {
			wantMasked(t, "assignment", frame, password)
		}
		wantMasked(t, "flag", "cli --password § -v", password)
		wantMasked(t, "url_password", "mysql://app:§@db/shop", password)
	}
	wantMasked(t, "assignment", "PASSWORD=§", "blue.falcon77")
	wantMasked(t, "assignment", "PASSWORD=§", "Notenschlüssel")
	wantMasked(t, "assignment", `PASSPHRASE="§"`, "Blue horse 4 staple")
	wantMasked(t, "assignment", `"password": "§"`, "blue horse battery staple")
	wantMasked(t, "assignment", `"password": "§"`, `fal\"con77`)
}

func TestAPasswordAsTheLastArgument(t *testing.T) {
	for _, frame := range []string{
		"redis-cli -h cache AUTH §", "run `redis-cli AUTH default §` first", "htpasswd -b -c -B users me §", "htpasswd -nbBC 10 me §", "htpasswd -b /etc/nginx/users admin '§' && reload",
		"htpasswd -nbB admin § > users\nnext", "htpasswd -c -b users me §; ls",
	} {
		for _, secret := range []string{"falcon77", "F@lc0n!", generated(base62, 24)} {
			wantMasked(t, "flag", frame, secret)
		}
	}
	for _, prose := range []string{
		"redis-cli AUTH fails on v7.2.1", "redis-cli AUTH $REDIS_PASSWORD", "redis-cli HGET auth a8F3k2L9x0Qz", "htpasswd -b needs apache2-utils",
		"htpasswd -b users admin <password>", "htpasswd -b is fine, and by now it hashes with sha512", "gh secret set takes --body instead of stdin",
		"gh secret set REGION --body eu-central-1", "gh secret set A --body \"$VALUE\"",
	} {
		if got := scrub(prose); got.Rule != "" {
			t.Errorf("%q became %q", prose, got.Text)
		}
	}
}

func TestShorthandsForAPassword(t *testing.T) {
	wantMasked(t, "statement", "the root pwd is §", "Kp7vWq2x9Lm")
}

func TestWeakNamesNeedARandomValue(t *testing.T) {
	for _, frame := range []string{"MAPS_KEY=§", `"auth": "§"`, "https://h/?key=§", "GITHUB_TOKEN_CI=§", "?sv=1&sig=§"} {
		wantMasked(t, "assignment", frame, generated(base62, 32))
		if raw := strings.ReplaceAll(frame, "§", "falcon77"); scrub(raw).Rule != "" {
			t.Errorf("%q fired", raw)
		}
	}
	wantMasked(t, "statement", "aws configure set aws_secret_access_key §", generated(base64, 40))
	wantMasked(t, "statement", "my API key is §, keep it", generated(base62, 32))
	wantMasked(t, "url_password", "https://§@git.test/a", generated(hexDigits, 40))
	wantMasked(t, "url_password", "curl -u §: https://h", generated(base62, 32))
}

func TestTokensByTheirShape(t *testing.T) {
	for rule, token := range map[string]string{
		"aws_access_key": "AKIA" + generated(base32, 16),
		"github_token":   githubToken(),
		"gitlab_token":   "glpat-" + generated(base62, 20),
		"anthropic_key":  "sk-ant-api03-" + generated(base62, 93) + "AA",
		"openai_key":     "sk-proj-" + generated(base62, 120),
		"slack_token":    "xoxb-" + generated("123456789", 12) + "-" + generated(base62, 24),
		"stripe_key":     "sk_live_" + generated(base62, 24),
		"service_token":  "cbt_" + generated(hexDigits, 48),
		"tacit_token":    "tacit_" + generated(hexDigits, 48),
		"telegram_token": generated("123456789", 10) + ":AA" + generated(base62, 33),
		"jwt":            jwt(),
	} {
		for _, frame := range []string{"§", "Use §.", "(`§`)", `"a\n§\n"`, "TOKEN=§ make", "\x1b[32m§\x1b[0m", "§ and §", "是§。"} {
			if rule != "telegram_token" || !strings.ContainsAny(frame, "\x1b\\") {
				wantMasked(t, rule, frame, token)
			}
		}
	}
	wantMasked(t, "github_token", "?next=%2Fa%3Ft%3D§", githubToken())
}

func TestRandomValuesAreNotMistakenForWords(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		wantMasked(t, "assignment", "SERVICE_SECRET=§", draw(random, base64, 40))
		wantMasked(t, "assignment", "token: §", draw(random, base62+"-_", 32))
		wantMasked(t, "assignment", "MAPS_KEY=§", draw(random, hexDigits, 32))
		wantMasked(t, "gitlab_token", "a §", "glpat-"+draw(random, base62+"-_", 20))
	}
}

func TestPrivateKeys(t *testing.T) {
	block := func(kind, separator string) string {
		return armor("BEGIN", kind) + separator + keyLines(separator) + separator + armor("END", kind)
	}
	for _, key := range []string{
		block("", "\n"), block("RSA ", "\r\n"), block("OPENSSH ", " "), block("EC ", `\n`), block("", "\n    12→"), block("", "\" +\n\t\""),
		armor("BEGIN", "RSA ") + "\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC," + generated(base32, 32) + "\n\n" + keyLines("\n") + "\n" + armor("END", "RSA "),
		strings.ReplaceAll(block("PGP ", "\n"), "KEY-", "KEY BLOCK-"),
		armor("BEGIN", "") + "\n" + keyLines("\n"),
		armor("BEGIN", "") + `\n` + keyLines(`\n`),
		armor("BEGIN", "RSA "),
		keyLines("\n") + "\n" + armor("END", ""),
		"PuTTY-User-Key-File-3: ssh-ed25519\nEncryption: none\nPrivate-Lines: 1\n" + generated(base64, 48),
	} {
		wantMasked(t, "private_key", "Here it is:\n§\nKeep it safe.", key)
	}
	wantMasked(t, "private_key", `{"private_key": "§\n", "type": "account"}`, block("", `\n`))
}

func TestProseCodeAndPlaceholdersAreLeftAlone(t *testing.T) {
	for _, text := range []string{"if token:\n    count2 += 1", "secret:\n  oauth2client:\n    a: b", "Enter password:\nWelcome"} {
		if got := scrub(text); got.Rule != "" {
			t.Errorf("%q became %+v", text, got)
		}
	}
	wantUntouched(t, harmless)
}

const harmless = `We use a token bucket, and password hashing with bcrypt.
The secret: always validate input first.
Here is the secret: consistency.
The password is required, and the token is expired.
Store the password argon2id hash; the password is SHA-256 hashed; password PBKDF2-SHA256.
Pass the --token flag, or use --password instead.
Bearer authentication needs an Authorization: Bearer header on each call.
Authorization: role-based, with OAuth2.
Das Passwort ist abgelaufen. Token: ungültig
Error: invalid token: unexpected end of input
API_KEY: missing
--- PASS: TestToken2 (0.00s)
Set ` + "`password=` or `token:` and `API_KEY=`" + ` accordingly.
TOKEN=$GH_TOKEN
TOKEN="${GH_TOKEN:-}" SECRET=$(cat secret.txt) PASSWORD=%DB_PASSWORD% API_KEY=$E2E_KEY
: "${API_TOKEN:?missing}"
token: ${{ secrets.GITHUB_TOKEN }}
password: "{{ vault_db_password }}"
API_KEY=your-key
api_key=dein-schluessel API_KEY=IHR_API_KEY_HIER TOKEN=dein-API-Schlüssel KEY_SECRET=IHR_SCHLÜSSEL PASSWORD=mein_passwort SECRET=platzhalter
API_KEY=your_api_key_here TOKEN=<token> SECRET=changeme PASSWORD=******** TOKEN=... API_KEY=phc_test_key
ghp_xxxx… ghp_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx AKIAXXXXXXXXXXXXXXXX sk-ant-api03-... sk-your-openai-key-goes-here
GITHUB_TOKEN=ghp_xxxx…
postgres://user:password@localhost/db postgres://postgres:postgres@db redis://:${PASS}@h https://u:<pw>@h https://u:***@h
http://localhost:3000/@vite/client https://registry.test/@scope/pkg ssh://git@host:22/a http://[::1]:80/@a
Authorization: Bearer $TOKEN, Authorization: Bearer <token>, Authorization: Bearer YOUR_TOKEN
headers = {"Authorization": "Bearer " + token, "X-API-Key": api_key}
Authorization: OAuth realm="Photos"
Cookie: theme=dark; lang=en-US
token := getToken()
token, err := lexer.Next()
password: string
password?: string; token: CancellationToken; secret: bytes32
token: map[string]int64
private_key = ed25519.Ed25519PrivateKey.generate()
CLIENT_AUTH = ExtendedKeyUsageOID.CLIENT_AUTH
password: Optional[str] = None
token=self.token
connect(password=password, token=access_token, secret=cfg.secret, api_key=args.key)
const apiKey = process.env.API_KEY
password = request.form["password"]
self.password = hashed
Password: hashedPassword,
if token == "identifier" {
url := base + "?token=" + token + "&a=b"
fmt.Sprintf("password=%s", p)
const tokenKey = "access_token"
serviceAccountKey = "service_account"
"password": "Password is required"
fields = ["password", "username"]
"jsonwebtoken": "^9.0.2"
Token: '#d0d0d0'
max_tokens=100000 input_tokens: 123456 eos_token="</s>" nextPageToken: "CiAKGjBpNDd2"
PASSWORD_MIN_LENGTH=12 TOKEN_URL=https://h/token SECRET_NAME=prod-db-2 PASSWORD_FILE=/run/secrets/db
private_key: ~/.ssh/id_ed25519
PWD=/home/dev/shop2
cache_key=9f86d081884c7d659a2feaa0c55ad015 key: 9f86d081-884c-7d65-9a2f-eaa0c55ad015
id-token: write
internal/token:12:func next() {
      --token string   the token to use
cli --password PASSWORD --token "$TOKEN" --password-stdin --no-password shop22
docker build --secret id=npmrc,src=.npmrc .
mysql -u root -p shop
openssl rsa -passin env:KEY_PASS -passout file:out1.txt
redis-cli says auth failed, so move the secret into Vault and start with git checkout -b vault-migration
the creds are in vault2/prod and the root pwd is unchanged
docker run --name mysql -p3306:3306 mysql
mkdir -p build2024 && curl -u "$USER:$PASS" h | sort -u a:bcd
sk-learn-compatible-estimator-api task-0123456789abcdefghij0123 npm_package_version hf_hub_download
-----BEGIN CERTIFICATE----- -----BEGIN PUBLIC KEY-----
commit 9f86d081884c7d659a2feaa0c55ad015a3bf4f1b
password=[redacted] token=[private] SECRET=[secret:SECRET] https://u:[secret:url_password_9f86d081]@h
`
