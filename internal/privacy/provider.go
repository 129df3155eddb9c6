package privacy

import "strings"

// A provider is a token format: one of some marks, then a body.
type provider struct {
	rule  string
	marks string // space-separated, of three bytes or more
	body  class
	least int // bytes of body
	most  int // 0: any number
	lead  int // bytes of token that come before the mark, at least
}

const (
	upperAlnum = capital | digit
	dotted     = word | dot
	padded     = word | base64Sign
)

// Where a mark is unmistakable, the least length is below the real one, so that a token that was cut short is masked too.
var providers = [...]provider{
	{rule: "1password_key", marks: "A3-", body: upperAlnum | dash, least: 36, most: 37},
	{rule: "1password_token", marks: "ops_eyJ", body: padded, least: 40},
	{rule: "adobe_secret", marks: "p8e-", body: word, least: 32},
	{rule: "age_key", marks: "AGE-SECRET-KEY-1 AGE-SECRET-KEY-PQ-1", body: upperAlnum, least: 40},
	{rule: "airtable_token", marks: "pat", body: alnum | dot, least: 79, most: 79},
	{rule: "alibaba_key", marks: "LTAI", body: alnum, least: 12, most: 20},
	{rule: "anthropic_key", marks: "sk-ant-", body: word, least: 16},
	{rule: "artifactory_token", marks: "AKCp cmVmd", body: alnum, least: 59, most: 69},
	{rule: "atlassian_token", marks: "ATATT3 ATCTT3", body: padded, least: 40},
	{rule: "authress_key", marks: ".acc- .acc_", body: padded | dot, least: 41, lead: 10},
	{rule: "aws_access_key", marks: "AKIA", body: upperAlnum, least: 16},
	{rule: "aws_access_key", marks: "ASIA ABIA ACCA A3T", body: upperAlnum, least: 16, most: 17},
	{rule: "aws_bedrock_key", marks: "ABSK bedrock-api-key-", body: base64Std, least: 28},
	{rule: "azure_secret", marks: "0Q~ 1Q~ 2Q~ 3Q~ 4Q~ 5Q~ 6Q~ 7Q~ 8Q~ 9Q~", body: dotted | tilde, least: 31, most: 35, lead: 3},
	{rule: "clickhouse_secret", marks: "4b1d", body: alnum, least: 38, most: 38},
	{rule: "clojars_token", marks: "CLOJARS_", body: alnum, least: 60},
	{rule: "cloudflare_key", marks: "v1.0-", body: alnum | dash, least: 171},
	{rule: "databricks_token", marks: "dapi", body: small | digit | dash, least: 32, most: 34},
	{rule: "digitalocean_token", marks: "dop_v1_ doo_v1_ dor_v1_", body: alnum, least: 32},
	{rule: "docker_token", marks: "dckr_pat_ dckr_oat_", body: word, least: 20},
	{rule: "doppler_token", marks: "dp.pt. dp.st. dp.sa. dp.ct.", body: dotted, least: 40},
	{rule: "duffel_token", marks: "duffel_live_ duffel_test_", body: padded, least: 40},
	{rule: "dynatrace_token", marks: "dt0c01.", body: alnum | dot, least: 80},
	{rule: "easypost_key", marks: "EZAK EZTK", body: alnum, least: 54},
	{rule: "facebook_token", marks: "EAAM EAAC", body: alnum, least: 100},
	{rule: "flutterwave_key", marks: "FLWSECK- FLWSECK_TEST-", body: word, least: 12},
	{rule: "fly_token", marks: "fo1_ fm1a_ fm1r_ fm2_", body: padded, least: 43},
	{rule: "frameio_token", marks: "fio-u-", body: padded, least: 64},
	{rule: "github_token", marks: "ghp_ gho_ ghu_ ghs_ ghr_", body: alnum, least: 16},
	{rule: "github_token", marks: "github_pat_", body: alnum | underscore, least: 20},
	{rule: "gitlab_token", marks: "glpat- gldt- glrt- glcbt- glptt- glft- glffct- glimt- glagent- gloas- glsoat- GR1348941", body: dotted, least: 16},
	{rule: "gitlab_token", marks: "_gitlab_session=", body: alnum, least: 32},
	{rule: "google_key", marks: "AIza", body: word, least: 30, most: 40},
	{rule: "google_token", marks: "ya29. GOCSPX-", body: dotted, least: 24},
	{rule: "grafana_token", marks: "glc_ glsa_ eyJrIjoi", body: padded, least: 32},
	{rule: "groq_key", marks: "gsk_", body: alnum, least: 40},
	{rule: "harness_key", marks: "pat. sat.", body: dotted, least: 68, most: 68},
	{rule: "hashicorp_token", marks: ".atlasv1.", body: padded, least: 60, lead: 14},
	{rule: "hashicorp_token", marks: "hvs. hvb. hvr.", body: word, least: 24},
	{rule: "heroku_key", marks: "HRKU-", body: word, least: 36},
	{rule: "huggingface_token", marks: "hf_ api_org_", body: alnum, least: 30},
	{rule: "infracost_key", marks: "ico-", body: alnum, least: 32, most: 32},
	{rule: "intra42_secret", marks: "s-s4t2ud- s-s4t2af-", body: alnum, least: 64},
	{rule: "jwt", marks: "ZXlKaGJHY2lPaU ZXlKMGVYQWlPaU", body: padded, least: 40}, // in base64 once more
	{rule: "langsmith_key", marks: "lsv2_pt_ lsv2_sk_", body: word, least: 32},
	{rule: "linear_key", marks: "lin_api_ lin_oauth_", body: alnum, least: 32},
	{rule: "mailchimp_key", marks: "-us", body: digit, least: 1, most: 2, lead: 32},
	{rule: "maxmind_key", marks: "_mmk", lead: 36},
	{rule: "netlify_token", marks: "nfp_", body: alnum, least: 32},
	{rule: "newrelic_key", marks: "NRAK- NRII-", body: word, least: 27},
	{rule: "notion_token", marks: "ntn_ secret_", body: alnum, least: 43, most: 50},
	{rule: "npm_token", marks: "npm_", body: alnum, least: 30},
	{rule: "octopus_key", marks: "API-", body: upperAlnum, least: 26},
	{rule: "openai_key", marks: "sk-", body: word, least: 20}, // and the many that copy its format
	{rule: "openshift_token", marks: "sha256~", body: word, least: 43},
	{rule: "perplexity_key", marks: "pplx-", body: alnum, least: 40},
	{rule: "planetscale_token", marks: "pscale_tkn_ pscale_oauth_ pscale_pw_", body: padded | dot, least: 32},
	{rule: "postman_key", marks: "PMAK-", body: word, least: 50},
	{rule: "prefect_key", marks: "pnu_ pnb_", body: alnum, least: 36},
	{rule: "pulumi_token", marks: "pul-", body: alnum, least: 40},
	{rule: "pypi_token", marks: "pypi-AgE", body: word, least: 40},
	{rule: "readme_key", marks: "rdme_", body: alnum, least: 70},
	{rule: "replicate_token", marks: "r8_", body: alnum, least: 37},
	{rule: "rubygems_key", marks: "rubygems_", body: alnum, least: 48},
	{rule: "scalingo_token", marks: "tk-us-", body: word, least: 48},
	{rule: "sendgrid_key", marks: "SG.", body: padded | dot, least: 60},
	{rule: "sendinblue_key", marks: "xkeysib- xsmtpsib-", body: word, least: 64},
	{rule: "sentry_token", marks: "sntrys_ sntryu_", body: padded, least: 60},
	{rule: "service_token", marks: "cbt_ os_pat_", body: word, least: 20},
	{rule: "settlemint_token", marks: "sm_aat_ sm_pat_ sm_sat_", body: alnum, least: 16},
	{rule: "shippo_token", marks: "shippo_live_ shippo_test_", body: alnum, least: 40},
	{rule: "shopify_token", marks: "shpat_ shpca_ shppa_ shpss_", body: alnum, least: 32},
	{rule: "slack_token", marks: "xoxb- xoxp- xoxa- xoxr- xoxs- xoxo- xoxc- xoxe- xoxe. xapp-", body: word, least: 8},
	{rule: "sonar_token", marks: "squ_ sqp_ sqa_", body: alnum, least: 40},
	{rule: "sourcegraph_token", marks: "sgp_", body: word, least: 40},
	{rule: "square_token", marks: "sq0atp- sq0csp-", body: word, least: 22},
	{rule: "square_token", marks: "EAAA", body: word, least: 60, most: 60},
	{rule: "stripe_key", marks: "sk_live_ sk_test_ sk_prod_ rk_live_ rk_test_ rk_prod_ whsec_", body: alnum, least: 10},
	{rule: "supabase_key", marks: "sbp_ sb_secret_", body: word, least: 30},
	{rule: "tacit_token", marks: "tacit_", body: small | digit, least: 48},
	{rule: "tailscale_key", marks: "tskey-", body: word, least: 24},
	{rule: "telegram_token", marks: ":AA", body: word, least: 32, most: 33, lead: 8},
	{rule: "twilio_key", marks: "SK0 SK1 SK2 SK3 SK4 SK5 SK6 SK7 SK8 SK9 SKa SKb SKc SKd SKe SKf SKA SKB SKC SKD SKE SKF", body: alnum, least: 31, most: 31},
	{rule: "webhook_url", marks: "hooks.slack.com/services/ hooks.slack.com/workflows/ hooks.slack.com/triggers/", body: padded, least: 40},
	{rule: "webhook_url", marks: "discord.com/api/webhooks/ discordapp.com/api/webhooks/", body: padded, least: 60},
	{rule: "webhook_url", marks: "/webhookb2/", body: word, least: 36},
	{rule: "webhook_url", marks: "/IncomingWebhook/", body: padded, least: 60, lead: 36},
	{rule: "xai_key", marks: "xai-", body: alnum, least: 60},
	{rule: "yandex_key", marks: "AQVN", body: word, least: 35, most: 38},
	{rule: "jwt", marks: jwtMarks, body: padded | dot, least: 24},
}

// jwtMarks are `{"`, `{ ` and `{` before a line break, in base64.
const jwtMarks = "eyJ eyAi ewog"

// A providerMark is one mark of a provider.
type providerMark struct {
	text string
	*provider
}

// indexProviderMarks files the marks under their first three bytes, in the order of the table.
func indexProviderMarks() map[uint32][]providerMark {
	marks := make(map[uint32][]providerMark, 2*len(providers))
	for i := range providers {
		for mark := range strings.SplitSeq(providers[i].marks, " ") {
			marks[trigram(mark)] = append(marks[trigram(mark)], providerMark{mark, &providers[i]})
		}
	}
	return marks
}

// providerToken finds the token whose mark is at i.
func (s *scanner) providerToken(i int) {
	for _, mark := range s.marks[trigram(s.text[i:])] {
		if !strings.HasPrefix(s.text[i:], mark.text) {
			continue
		}
		if start, end, ok := s.matchProvider(mark.provider, i, i+len(mark.text)); ok {
			s.addByFormat(mark.rule, start, end)
			return
		}
	}
}

func (s *scanner) matchProvider(p *provider, mark, body int) (start, end int, ok bool) {
	const margin = 32 // how much more than its least length a body is judged by
	if p.lead == 0 && is(s.text[mark], alnum) && !s.startsWord(mark) {
		return 0, 0, false
	}
	start, end = mark, skip(s.upTo(body, p.least+margin), body, p.body)
	sample := s.text[body:end]
	if len(sample) < p.least || p.most > 0 && (len(sample) > p.most || is(at(s.text, end), alnum)) {
		return 0, 0, false
	}
	if p.lead > 0 {
		from := max(0, mark-p.lead-margin)
		start = from + skipBack(s.text[from:], mark-from, alnum|underscore|p.body&(dash|dot|tilde))
		sample = s.text[start:end]
		if mark-start < p.lead || !isRandom(sample) {
			return 0, 0, false
		}
	}
	if isMaskedOut(sample) || isJoinedWords(sample) || p.body&dot != 0 && !isRandom(sample) && len(sample) > margin {
		return 0, 0, false
	}
	end = skipBack(s.text, skip(s.text, end, p.body), dot)
	if p.marks == jwtMarks && !strings.Contains(s.text[start:end], ".") {
		s.formatEnd = end // JSON in base64, which may be long
		return 0, 0, false
	}
	return start, end, true
}
