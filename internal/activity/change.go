package activity

import (
	"path"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/memory"
)

// addChanges records what a step changed. Of a rewrite only the files are kept: its script is the body of an edit.
func (s *step) addChanges(o *memory.Occurrence) {
	files := s.changedFiles()
	for _, file := range files {
		o.Files = addItem(o.Files, file, maxPath)
	}
	remedy := memory.Remedy{Command: s.text}
	switch {
	case s.job == rewrites && len(files) == 0 && !slices.ContainsFunc(s.args, isTemporary):
		remedy = memory.Remedy{Command: s.words[0], Effect: memory.EffectSource}
	case s.job == prepares, s.job == migrates, s.job == commits && s.runner != "git commit",
		s.job == tests && hasOption(s.args, "-update --update --updateSnapshot --update-snapshots --snapshot-update -u"):
		remedy.Effect = memory.EffectEnvironment
	case s.job == formats, s.job == lints && (hasOption(s.args, "--fix --write --autocorrect -a -A") || strings.HasSuffix(s.task, "fix")):
		remedy.Effect = memory.EffectFormat
	case s.job == moves && len(s.args) > 0 && !isTemporary(s.at.resolve(s.args[len(s.args)-1])):
		remedy.Effect = memory.EffectFiles
	default:
		return
	}
	remedy.Command = oneLine(remedy.Command, maxName)
	if len(o.Remedies) < maxItems && !slices.Contains(o.Remedies, remedy) {
		o.Remedies = append(o.Remedies, remedy)
	}
}

// changedFiles returns the repository's files that the step wrote text into.
func (s *step) changedFiles() []string {
	var names []string
	switch {
	case s.job == rewrites && oneOf(s.words[0], "sed perl"):
		names = slices.DeleteFunc(operands(s.args, "-e -f"), func(word string) bool { return word == "" })
		if !hasOption(s.args, "-e -f") && len(names) > 1 { // the first is the script
			names = names[1:]
		}
	case s.words[0] == "tee":
		names = operands(s.args, "")
	case oneOf(s.words[0], "cat echo printf sed awk jq"):
		names = s.writes
	}
	var files []string
	for _, name := range names {
		file := s.at.resolve(name)
		if file != "" && !isAbsolute(file) && !strings.ContainsAny(file, "$*{}|;\\ \n") && !oneOf(path.Ext(file), ".log .out .tmp .bak") {
			files = append(files, file)
		}
	}
	return files
}
