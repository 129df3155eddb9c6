package claudecode_test

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/tacit/tacit/internal/agent/claudecode"
)

func TestPluginSubscribesToWhatInstallDoes(t *testing.T) {
	data, err := os.ReadFile("../../../plugin/hooks/hooks.json")
	if err != nil {
		t.Fatal(err)
	}
	var plugin struct {
		Hooks map[string][]struct{ Matcher string }
	}
	if err := json.Unmarshal(data, &plugin); err != nil {
		t.Fatal(err)
	}
	for _, want := range claudecode.Subscriptions() {
		if groups := plugin.Hooks[want.Event]; len(groups) != 1 || groups[0].Matcher != want.Matcher {
			t.Errorf("%s: the plugin has %v, want the matcher %q", want.Event, groups, want.Matcher)
		}
		delete(plugin.Hooks, want.Event)
	}
	if len(plugin.Hooks) > 0 {
		t.Errorf("only the plugin has %v", plugin.Hooks)
	}
}

func TestPluginHasTheCommandThatInstallWrites(t *testing.T) {
	plugin, pluginErr := os.ReadFile("../../../plugin/commands/tacit.md")
	installed, err := os.ReadFile("command.md")
	if err != nil || pluginErr != nil || string(plugin) != string(installed) {
		t.Errorf("plugin/commands/tacit.md differs from command.md: %v %v", pluginErr, err)
	}
}
