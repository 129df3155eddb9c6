package distill

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/tacit/tacit/internal/config"
)

// A backend puts one request to a model. It reports the tokens spent even when the answer is of no use.
type backend interface {
	ask(ctx context.Context, request Request) (reply, error)
}

type reply struct {
	answer string // JSON, if the model did as it was asked
	tokens int    // in and out; 0 if the backend does not say
}

// The limits of an answer. That on tokens leaves room for a model that reasons first.
const (
	maxAnswerTokens = 8000
	maxReplyBytes   = 4 << 20
)

// ErrOff says that no backend is chosen.
var ErrOff = errors.New("distilling is off; `tacit config set distill.backend claude` turns it on, or `openai` for a server such as Ollama")

func newBackend(settings config.Distill) (backend, error) {
	switch settings.Backend {
	case config.BackendClaude:
		return newClaude(settings.Model)
	case config.BackendOpenAI:
		if settings.URL == "" || settings.Model == "" {
			return nil, errors.New("the openai backend needs the settings distill.url and distill.model")
		}
		key := strings.TrimSpace(os.Getenv(settings.KeyEnv))
		if settings.KeyEnv != "" && key == "" {
			// The name is not shown, in case the key itself was put there.
			return nil, errors.New("the environment variable that distill.keyEnv names is not set")
		}
		return openAI{url: strings.TrimRight(settings.URL, "/") + "/chat/completions", model: settings.Model, key: key}, nil
	default:
		return nil, ErrOff
	}
}

// Check says what keeps the chosen backend from being used. It sends nothing.
func Check(settings config.Distill) error {
	_, err := newBackend(settings)
	return err
}

// Recipient says in words who gets the requests.
func Recipient(settings config.Distill) string {
	if settings.Backend == config.BackendClaude {
		return claudeModel(settings.Model) + ", through your Claude Code login"
	}
	return settings.Model + " at " + settings.URL
}

// schema returns the JSON Schema of an answer whose notes must have these fields.
func schema(required ...string) string {
	const list = `{"type":"array","items":{"type":"string"}}`
	return fmt.Sprintf(`{"type":"object","additionalProperties":false,"required":["notes"],"properties":{"notes":{"type":"array","items":`+
		`{"type":"object","additionalProperties":false,"required":["%s"],"properties":{`+
		`"type":{"type":"string","enum":["rule","decision","error","learning","context"]},"text":{"type":"string"},`+
		`"turn":{"type":"integer"},"importance":{"type":"number"},"cues":%s,"replaces":%[2]s}}}}}`, strings.Join(required, `","`), list)
}
