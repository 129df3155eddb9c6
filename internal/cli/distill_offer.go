package cli

import (
	"context"
	"errors"
	"io"
	"strings"

	"github.com/tacit/tacit/internal/config"
	"github.com/tacit/tacit/internal/distill"
)

const distillOffer = `Tacit keeps better notes if Claude Haiku reads each session after it ends: the scrubbed prompts, replies
and commit messages go to Anthropic through your Claude Code login. That costs about 5,000 tokens a session,
from your plan or your API key.`

// offerDistilling asks a person who has not chosen a backend. Either answer is saved, so that they are asked once.
func offerDistilling(ctx context.Context, a *env) error {
	paths, err := a.paths()
	if err != nil || !isTerminal(a.stdin) || !isTerminal(a.stderr) {
		return err
	}
	const key = "distill.backend"
	settings, problems := config.Load(paths, "")
	available := distill.Check(config.Distill{Backend: config.BackendClaude}) == nil
	if len(problems) > 0 || settings.Origin(key) != config.OriginDefault || !available {
		return nil
	}
	a.notef("\n%s", distillOffer)
	answer, err := a.ask(ctx, "Turn that on? [y/N]")
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if !strings.EqualFold(answer, "y") && !strings.EqualFold(answer, "yes") {
		a.notef("It stays off. `tacit config set %s claude` turns it on.", key)
		return config.Set(paths, key, string(config.BackendOff))
	}
	a.notef("It is on for new sessions. `tacit distill --all` does the earlier ones.")
	return config.Set(paths, key, string(config.BackendClaude))
}
