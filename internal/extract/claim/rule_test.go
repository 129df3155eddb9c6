package claim_test

import (
	"testing"

	"github.com/tacit/tacit/internal/extract/claim"
)

const (
	noCommit = "Never commit unless I ask."
	noPush   = "Never push to main."
	tabs     = "Always use tabs for indentation."
	runTests = "Always run the tests before committing."
	noMocks  = "Never use mocks in tests."
)

func TestARuleIsReversedOnlyOnItsOwnSubject(t *testing.T) {
	for want, pairs := range map[bool][][2]string{
		true: {
			{"Always run make lint before committing.", "From now on run make check instead of make lint before committing."},
			{"Always open PRs against develop.", "From now on open PRs against main, not develop."},
			{"Always use Node 18.", "Always use Node 22 from now on."},
			{"Always use 4-space indentation.", "From now on use 2-space indentation."},
			{"Always keep lines under 80 characters.", "From now on keep lines under 120 characters."},
			{"Don't commit anything unless I ask.", "From now on you can commit without asking."},
			{"Always squash commits.", "Please stop squashing commits."},
			{noCommit, "From now on, commit after every change without asking."},
			{"Commit after each step.", noCommit},
			{"Always ask before pushing.", "From now on push without asking."},
			{"Only commit when I tell you to.", "Always commit without my approval."},
			{"Always ask me before you deploy.", "Don't ask before deploying anymore."},
			{runTests, "You don't need to run the tests before committing anymore."},
			{tabs, "Actually, always use spaces for indentation instead."},
			{tabs, "Indent with spaces, not tabs."},
			{"Use British spelling in all my repos", "Use American spelling in all my repos"},
			{"Use British English.", "Always use American spelling."},
			{"I like short PR descriptions", "I prefer long, detailed PR descriptions"},
			{"Keep answers brief.", "Always give detailed answers."},
			{"Always use `pnpm` in this repo.", "From now on use yarn."},
			{"Use single quotes in Python.", "Use double quotes in Python."},
			{"Write commit messages in German.", "Write commit messages in English."},
			{"Always use zap for logging.", "From now on use slog for logging instead."},
			{"Immer Tabs verwenden.", "Ab jetzt immer Leerzeichen verwenden."},
		},
		false: {
			{noPush, "Always push to your branch."},
			{noPush, "Never push to release."},
			{noCommit, "Always sign your commits."},
			{noCommit, "Always ask before committing."},
			{noCommit, "Only commit when I ask."},
			{noCommit, "Always commit without a co-author line."},
			{"Never push without asking.", "Push to feature branches without asking."},
			{"Never commit without running the tests.", "Always commit without asking."},
			{"Never commit without running the tests.", "Commit after every change."},
			{runTests, "Never commit before running the tests."},
			{runTests, "Never run the tests after committing."},
			{"Never merge the feature branch into main.", "Always merge main into the feature branch."},
			{runTests, "Always run the linter before committing."},
			{runTests, "Actually, always run the linter before committing."},
			{runTests, "You don't need to run the browser tests before committing anymore."},
			{"Never use mocks in unit tests.", "Always use mocks in browser tests."},
			{"Always use tabs in Makefiles", "Always use spaces in YAML"},
			{tabs, "Always use spaces in YAML instead."},
			{tabs, "Always use spaces for alignment."},
			{tabs, "Never use spaces for indentation."},
			{tabs, "Use tabs, not spaces, for indentation."},
			{"Use British spelling in the docs.", "Use American spelling in identifiers."},
			{"I like short PR descriptions", "I prefer detailed commit messages"},
			{"I like short PR descriptions", "I like concise PR descriptions"},
			{"I like short PR descriptions", "I like friendly PR descriptions"},
			{"Always use pnpm in this repo.", "Always use uv in this repo."},
			{"Always use zap for logging.", "Always use JSON for logging."},
			{"Always use zap for logging.", "Use slog for tracing instead."},
			{"Always open hotfix PRs against develop.", "From now on open PRs against main, not develop."},
			{"Always use Node 18.", "Always use Python 3.12."},
			{"Always run the tests on Node 20.", "From now on run the tests on Node 22 too."},
			{"Always follow RFC 3339.", "Always follow RFC 7807."},
			{"Always use pytest.", "Always use behave, not pytest, for the acceptance tests."},
			{"Never use port 80.", "Never use port 8080."},
			{"Always keep lines under 80 characters.", "Always keep functions under 40 lines."},
		},
	} {
		for _, pair := range pairs {
			if got := note(pair[1], "b").Reverses(note(pair[0], "a")); got != want {
				t.Errorf("%q, then %q: %v", pair[0], pair[1], got)
			}
		}
	}
}

func withdrawn(prompt string, rules ...string) (n int) {
	var claims []claim.Claim
	for _, rule := range rules {
		claims = append(claims, note(rule, "a"))
	}
	for _, w := range claim.Withdrawals(prompt) {
		n += len(w.Targets(claims))
	}
	return n
}

func TestARuleIsWithdrawnOnlyForGood(t *testing.T) {
	for want, pairs := range [][][2]string{
		1: {
			{noPush, "You can push to main now."},
			{noPush, "ok, feel free to push directly to main from now on"},
			{noPush, "The branch protection is gone. You may push to main again."},
			{noPush, "forget what I said about pushing to main"},
			{noMocks, "Forget the rule about mocks."},
			{noMocks, "Scrap the no mocks rule"},
			{noCommit, "You can commit without asking from now on."},
			{runTests, "You don't need to run the tests before committing anymore."},
			{runTests, "You no longer have to run the tests before committing."},
			{"Always use pnpm", "We don't use pnpm anymore, use bun"},
			{"Always use pnpm", "We switched to bun, don't use pnpm anymore"},
			{"Always use pnpm", "We moved to bun. Stop using pnpm."},
			{"Always use pnpm", "We no longer use pnpm"},
			{"Never use lodash", "I changed my mind, you can use lodash"},
			{"Niemals auf main pushen.", "Du darfst jetzt auf main pushen."},
		},
		0: {
			{noPush, "Just this once, push to main."},
			{noPush, "We don't push to main anymore"},
			{"Always use pnpm", "We no longer use pnpm in the docs site"},
			{"Always use pnpm", "Do we no longer use pnpm?"},
			{"Always use pnpm", "The build doesn't use pnpm anymore, fix it"},
			{"Always use pnpm", "Stop using pnpm for now"},
			{"Always use pnpm", "In the docs folder, stop using pnpm."},
			{"Always use pnpm", "Stop using pnpm, in the Dockerfile only."},
			{"Always use pnpm", "The README says, we no longer use pnpm, which is false."},
			{runTests, "I changed my mind, no need to run the tests before committing this."},
			{noPush, "You can push to main now. Just this once."},
			{noPush, "You can push to main for now."},
			{noPush, "You can push to main."},
			{noPush, "You can push now."},
			{noPush, "You can push to release now."},
			{noPush, "Can you push to main now?"},
			{noPush, "You can push to main now if CI is green."},
			{noPush, "You can not push to main now."},
			{noPush, "The banner says: You can push to main now."},
			{"Never push to main unless I ask.", "You can push to main now."},
			{noCommit, "You can commit now."},
			{noMocks, "Don't forget the rule about mocks."},
			{noMocks, "Forget the rule about mocks for this test."},
			{noMocks, "Forget about mocks."},
			{noMocks, "Forget the rule about tabs."},
			{runTests, "You don't need to run the tests before committing."},
			{runTests, "Don't run the tests now, just commit."},
			{runTests, "You can run the tests before committing now."},
			{tabs, "You can use spaces for indentation now."},
		},
	} {
		for _, pair := range pairs {
			if got := withdrawn(pair[1], pair[0]); got != want {
				t.Errorf("%q, then %q: %d withdrawn", pair[0], pair[1], got)
			}
		}
	}
	if withdrawn("Forget the rule about mocks.", noMocks, "Keep mocks in their own package.") > 0 {
		t.Error("a name that fits two rules withdraws one")
	}
}
