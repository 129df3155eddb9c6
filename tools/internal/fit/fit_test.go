package fit_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/extract"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/tools/internal/dataset"
	"github.com/tacit/tacit/tools/internal/fit"
)

const (
	first  = "The zebrafish importer reads rows in pages."
	second = "The zebrafish exporter writes rows in blocks."
	other  = "Would you like a walrus option? Maybe several?"
)

// turns teaches a preference that no rule has: the line of a report that holds its fact, and its pattern.
func turns(keyLine int, kind memory.Trigger) []dataset.Turn {
	var all []dataset.Turn
	for i := range 100 {
		session := fmt.Sprint(i)
		all = append(all,
			dataset.Turn{Session: session, Reply: first + "\n" + second, Keep: true, Type: string(kind), KeyLines: []int{keyLine}},
			dataset.Turn{Session: session, Reply: other, Type: "none"})
	}
	return all
}

func TestAModelLearnsItsLabels(t *testing.T) {
	for keyLine, kind := range []memory.Trigger{memory.TriggerLearning, memory.TriggerImplementation} {
		model := fit.Model(turns(keyLine, kind))
		v := model.Judge(memory.Exchange{Reply: first + "\n" + second}, memory.DefaultCaptureRules())
		if opening := []string{first, second}[keyLine]; v.Trigger != kind || !strings.HasPrefix(v.Gist, opening) {
			t.Errorf("verdict %+v, want a %s that opens with %q", v, kind, opening)
		}
		if v := model.Judge(memory.Exchange{Reply: other}, memory.DefaultCaptureRules()); v.Keep {
			t.Errorf("kept %q: %s", other, v.Reason)
		}
	}
}

func TestFittingIsReproducibleAndLearnsNoSubjectMatter(t *testing.T) {
	model := fit.Model(turns(0, memory.TriggerError))
	if !reflect.DeepEqual(model, fit.Model(turns(0, memory.TriggerError))) {
		t.Error("two fits differ")
	}
	for _, table := range []extract.Table{model.Line, model.Keep, model.Kind} {
		if text := table.String(); strings.Contains(text, "zebrafish") || strings.Contains(text, "walrus") {
			t.Errorf("a table weighs a project's word:\n%s", text)
		}
	}
}
