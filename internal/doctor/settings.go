package doctor

import (
	"context"
	"time"

	"github.com/tacit/tacit/internal/config"
)

// Settings checks the settings that are in force in dir, whose repository's top is repoRoot.
func Settings(paths config.Paths, repoRoot, dir string) Check {
	return Check{Name: "settings", Run: func(context.Context) []Finding {
		settings, problems := config.Load(paths, repoRoot)
		var findings []Finding
		for _, problem := range problems {
			remedy := "Mend that line; until then it is ignored."
			if problem.BlocksCapture {
				remedy = "Mend the file. Nothing is captured until then, since it may be meant to keep something private."
			}
			findings = append(findings, Finding{Status: Fault, Message: problem.String(), Remedy: remedy})
		}
		warn := func(message, remedy string) {
			findings = append(findings, Finding{Status: Warning, Message: message, Remedy: remedy})
		}
		if settings.Disabled {
			warn("TACIT_DISABLE is set, so sessions started from this shell are neither captured nor given memories", "Unset it to turn Tacit back on.")
		}
		if settings.Pauses.Cover(time.Now()) {
			warn("Tacit is paused, so nothing is captured or recalled", "Run `tacit resume`.")
		}
		if !settings.AutoCapture.Enabled {
			warn("capture is turned off", "Change autoCapture.enabled at "+settings.Origin("autoCapture.enabled")+" to turn it on.")
		}
		if !settings.Recall.Enabled {
			warn("recall is turned off", "Change recall.enabled at "+settings.Origin("recall.enabled")+" to turn it on.")
		}
		if settings.Excludes(dir) {
			warn("this folder is excluded from capture", "Take it out of privacy.exclude to capture here.")
		}
		if findings == nil {
			return []Finding{Fine("valid")}
		}
		return findings
	}}
}
