// Package oracle_test holds Tacit's scrubber against gitleaks. It is a module
// of its own, so that gitleaks is no dependency of Tacit.
package oracle_test

import (
	"math/rand/v2"
	"regexp/syntax"
	"slices"
	"strings"
	"testing"

	"github.com/zricethezav/gitleaks/v8/config"
	"github.com/zricethezav/gitleaks/v8/detect"

	"github.com/tacit/tacit/internal/privacy"
)

const (
	samplesPerRule = 25
	triesPerRule   = 400
)

// exempt returns why Tacit need not mask what a rule of gitleaks generates, or "".
func exempt(rule string) string {
	switch rule {
	case "adobe-client-id", "asana-client-id", "bitbucket-client-id", "discord-client-id", "linkedin-client-id",
		"looker-client-id", "messagebird-client-id", "new-relic-user-api-id", "plaid-client-id", "sendbird-access-id",
		"sumologic-access-id", "flutterwave-public-key", "lob-pub-api-key", "mailgun-pub-key":
		return "an identifier or a public key"
	case "pkcs12-file", "hashicorp-tf-password", "kubernetes-secret-yaml", "nuget-config-password", "freemius-secret-key":
		return "gitleaks applies it only to files of certain names"
	case "facebook-access-token":
		return "two numbers with no mark, which Tacit masks only after a name"
	case "curl-auth-header", "curl-auth-user", "generic-api-key", "private-key", "jwt", "jwt-base64",
		"sourcegraph-access-token", "square-access-token", "vault-service-token":
		return "the pattern allows much that is no token, so TestWrittenSamples has the issued form"
	}
	return ""
}

// TestEveryRule draws tokens from each pattern of gitleaks. Those that
// gitleaks itself then reports must not survive scrubbing.
func TestEveryRule(t *testing.T) {
	detector := newDetector(t)
	tested := 0
	for id, rule := range detector.Config.Rules {
		if exempt(id) != "" {
			continue
		}
		tested++
		t.Run(id, func(t *testing.T) {
			random, confirmed := rand.New(rand.NewPCG(1, 2)), 0
			for try := 0; try < triesPerRule && confirmed < samplesPerRule && !t.Failed(); try++ {
				if check(t, detector, id, sample(t, random, rule)) {
					confirmed++
				}
			}
			if confirmed < samplesPerRule && !t.Failed() {
				t.Errorf("gitleaks confirmed only %d samples", confirmed)
			}
		})
	}
	t.Logf("%d of %d rules, %d samples each", tested, len(detector.Config.Rules), samplesPerRule)
}

func TestWrittenSamples(t *testing.T) {
	detector, random := newDetector(t), rand.New(rand.NewPCG(3, 4))
	for _, c := range []struct{ rule, pattern string }{
		{"curl-auth-header", `curl -H "Authorization: (Bearer|Basic|Token) [A-Za-z0-9]{32}" localhost`},
		{"curl-auth-header", `curl -H 'X-Api-Key: [a-f0-9]{32}' localhost`},
		{"curl-auth-user", `curl -u me0:[A-Za-z0-9]{20} localhost`},
		{"generic-api-key", `(app_secret|authToken|SIGNING_KEY|db-password|credentials)( = |: |=)"[A-Za-z0-9]{32}"`},
		{"jwt", `eyJ[A-Za-z0-9]{33}\.eyJ[A-Za-z0-9_-]{60}\.[A-Za-z0-9_-]{43}`},
		{"jwt-base64", `ZXlKaGJHY2lPaU[A-Za-z0-9]{120}`},
		{"sourcegraph-access-token", `sgp_([a-f0-9]{16}_)?[a-f0-9]{40}`},
		{"square-access-token", `EAAA[\w-]{60}|sq0atp-[\w-]{22}`},
		{"vault-service-token", `hvs\.[\w-]{91}|VAULT_TOKEN=s\.[A-Za-z0-9]{24}`},
		{"private-key", `-{5}BEGIN RSA PRIVATE KEY-{5}\n([A-Za-z0-9+/]{64}\n){4}-{5}END RSA PRIVATE KEY-{5}`},
	} {
		confirmed := 0
		for range samplesPerRule {
			if check(t, detector, c.rule, generate(random, parse(t, c.pattern))) {
				confirmed++
			}
		}
		if confirmed == 0 {
			t.Errorf("gitleaks confirmed no sample of %s", c.pattern)
		}
	}
}

func newDetector(t *testing.T) *detect.Detector {
	t.Helper()
	detector, err := detect.NewDetectorDefaultConfig()
	if err != nil {
		t.Fatal(err)
	}
	return detector
}

// check reports whether gitleaks finds a secret in text by the rule, and fails if Tacit leaves any of it.
func check(t *testing.T, detector *detect.Detector, rule, text string) (confirmed bool) {
	t.Helper()
	const telling = 12 // bytes of a secret that must not survive
	text = "Here it is:\n" + text + "\nThanks."
	for _, finding := range detector.DetectString(text) {
		if finding.RuleID != rule {
			continue
		}
		confirmed = true
		got, secret := new(privacy.Scrubber).Scrub(text), finding.Secret
		// A format may open with a constant, such as the host of a webhook.
		middle, end := secret[len(secret)/2:], secret[max(0, len(secret)-telling):]
		if got.Rule == "" || strings.Contains(got.Text, end) || len(middle) >= 2*telling && strings.Contains(got.Text, middle[telling:2*telling]) {
			t.Errorf("%q became %q", text, got.Text)
		}
	}
	return confirmed
}

// sample draws a token for a rule. Some rules know a token only by its provider's
// name before it: those get an assignment to a variable named after the rule or its keyword.
func sample(t *testing.T, random *rand.Rand, rule config.Rule) string {
	t.Helper()
	pattern := parse(t, rule.Regex.String())
	if !strings.Contains(rule.Regex.String(), `|\?=|,)`) {
		return strings.Join(rule.Keywords, " ") + "\n" + generate(random, pattern)
	}
	name := strings.ToUpper(strings.ReplaceAll(rule.RuleID, "-", "_"))
	if random.IntN(2) == 0 {
		name = strings.ToUpper(rule.Keywords[0]) + name[strings.LastIndex(name, "_"):]
	}
	return name + "=" + generate(random, lastGroup(pattern))
}

func parse(t *testing.T, pattern string) *syntax.Regexp {
	t.Helper()
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func lastGroup(re *syntax.Regexp) *syntax.Regexp {
	if re.Op == syntax.OpCapture {
		return re
	}
	for _, sub := range slices.Backward(re.Sub) {
		if group := lastGroup(sub); group != nil {
			return group
		}
	}
	return nil
}

// generate returns a random text that re matches.
func generate(random *rand.Rand, re *syntax.Regexp) string {
	least, most := 1, 1
	switch re.Op {
	case syntax.OpLiteral:
		return literal(re)
	case syntax.OpCharClass:
		return pick(random, re.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return "."
	case syntax.OpAlternate:
		return generate(random, re.Sub[random.IntN(len(re.Sub))])
	case syntax.OpQuest:
		least = 0
	case syntax.OpStar, syntax.OpPlus:
		least, most = 10, 12
	case syntax.OpRepeat:
		least, most = re.Min, max(re.Min, re.Max)
	}
	var text strings.Builder
	for range least + random.IntN(most-least+1) {
		for _, sub := range re.Sub {
			text.WriteString(generate(random, sub))
		}
	}
	return text.String()
}

// literal undoes the parser's folding of a literal to capitals: providers issue these prefixes in small letters.
func literal(re *syntax.Regexp) string {
	text := string(re.Rune)
	switch {
	case re.Flags&syntax.FoldCase == 0, text == "CLOJARS_":
		return text
	case text == "EYJRIJOI":
		return "eyJrIjoi"
	}
	return strings.ToLower(text)
}

// pick returns a printable ASCII character within the ranges.
func pick(random *rand.Rand, ranges []rune) string {
	var choices []rune
	for bounds := range slices.Chunk(ranges, 2) {
		for r := max(bounds[0], ' '); r <= min(bounds[1], '~'); r++ {
			choices = append(choices, r)
		}
	}
	if len(choices) == 0 {
		return string(ranges[0])
	}
	return string(choices[random.IntN(len(choices))])
}
