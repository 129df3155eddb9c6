package activity

import (
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/memory"
)

// Committed returns the messages of the commits and pull requests that a call made, and the subject of its last commit.
// Git's own report counts first, since the exit status may be that of a push or a pipe.
func Committed(call memory.ToolCall) (messages []string, subject string) {
	ran := call.Ending == memory.Succeeded || call.Ending == memory.Failed
	if !ran || !containsAny(call.Command, "commit| create|describe") {
		return nil, ""
	}
	s, failed := parseScript(call.Command, workdir{}), call.Ending == memory.Failed
	var reported []string
	made := !failed
	if slices.ContainsFunc(s.steps, isCommit) {
		for l := range strings.Lines(call.Output) {
			if sha, said := commitReport(strings.TrimSpace(l)); sha != "" {
				reported, subject = append(reported, said), said
			}
		}
		made = evaluate(s.steps, readOutput(call.Output, s.ruleSets(failed)), failed).madeAllCommits(len(reported))
	}
	for _, m := range writtenMessages(call.Command) {
		first, _, _ := strings.Cut(m.text, "\n")
		// A hook may have added to the subject.
		isReported := slices.ContainsFunc(reported, func(said string) bool { return strings.Contains(said, strings.TrimSpace(first)) }) || isLogged(first, call.Output)
		if m.pullRequest && failed || !m.pullRequest && !made && !isReported {
			continue
		}
		messages = append(messages, m.text)
		if !m.pullRequest && len(reported) == 0 {
			subject = first
		}
	}
	return messages, subject
}

// isLogged reports whether output lists a commit as `git log --oneline` does, which is how agents check one whose report they hid.
func isLogged(subject, output string) bool {
	for l := range strings.Lines(output) {
		if sha, rest, _ := strings.Cut(strings.TrimSpace(l), " "); isSHA(sha) && strings.HasSuffix(rest, strings.TrimSpace(subject)) {
			return true
		}
	}
	return false
}

func isSHA(s string) bool {
	return len(s) >= 7 && len(s) <= 64 && strings.Trim(s, "0123456789abcdef") == ""
}

func isCommit(s step) bool { return s.runner == "git commit" && s.job == commits }

// madeAllCommits reports whether each of the script's commits was made, when git has reported so many.
func (r *run) madeAllCommits(reported int) bool {
	all, made := 0, 0
	for i, s := range r.steps {
		if isCommit(s) {
			all++
			if r.madeCommit(i) {
				made++
			}
		}
	}
	return max(reported, made) >= all
}

// madeCommit judges a commit without git's report of it.
func (r *run) madeCommit(i int) bool {
	s := &r.steps[i]
	switch {
	case r.outcomes[i] != pass:
		return false
	case !s.masked && !r.failed:
		return true
	case s.silenced || s.grepArgs != "" || hasOption(s.args, "--quiet") || slices.ContainsFunc(s.args, isQuietFlag):
		// A `git status` after a commit says the same, but its short form does not.
		return !containsAny(r.out.text, nothingToCommit) || slices.ContainsFunc(r.steps, func(s step) bool {
			return s.runner == "git status" && !hasOption(s.args, "-s -sb --short --porcelain")
		})
	}
	// The end of the report is left where a pipe has cut off its start.
	return s.piped && containsAny(r.out.text, " file changed| files changed|create mode |delete mode |mode change |%)")
}

func isQuietFlag(arg string) bool {
	return len(arg) <= len("-qam") && strings.HasPrefix(arg, "-") && strings.Contains(arg, "q")
}

const nothingToCommit = "nothing to commit|no changes added to commit|nothing added to commit"

// commitIn returns the last commit that git reports having made.
func commitIn(lines []line) string {
	for _, l := range slices.Backward(lines) {
		if sha, _ := commitReport(l.text); sha != "" {
			return strings.Clone(sha)
		}
	}
	return ""
}

// commitReport reads a line such as "[main 4d63aee] Subject". For any other, sha is empty.
func commitReport(text string) (sha, subject string) {
	inside, subject, closed := strings.Cut(text, "] ")
	sha = inside[strings.LastIndexByte(inside, ' ')+1:]
	if !closed || !strings.HasPrefix(inside, "[") || !isSHA(sha) {
		return "", ""
	}
	return sha, subject
}
