package privacy

import "strings"

const maxNameBytes = 80

func findCredentials(text string) (found []finding) {
	for i := 0; i < len(text); i++ {
		end := skip(text, i, word)
		name := strings.ToLower(text[i:end])
		for _, prefix := range [...]string{"akia", "ghp_", "gho_", "github_pat_", "glpat-", "xoxb-", "sk-"} {
			if len(name) >= 20 && strings.HasPrefix(name, prefix) && !strings.Contains(name, "xxxx") {
				found = append(found, finding{start: i, end: end, rule: "provider_token"})
			}
		}
		for _, suffix := range [...]string{"password", "secret", "token", "api_key"} {
			if strings.HasSuffix(name, suffix) && at(text, end) == '=' && is(at(text, end+1), alnum) {
				label := text[i:end]
				i, end = end+1, skipUntil(text, end, space)
				found = append(found, finding{start: i, end: end, rule: "assignment", label: label})
			}
		}
		i = end
	}
	return found
}
