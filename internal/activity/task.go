package activity

import (
	"slices"
	"strings"
	"unicode"
)

// A taskRunner runs a project's own scripts, of which only the names are known.
type taskRunner struct {
	programs string
	language string
	valued   string // its options that take a value
	several  bool   // every operand is a task, and not an argument to the first
	bare     job    // what it does with no task
}

var taskRunners = [...]taskRunner{
	{programs: "npm", language: "js", valued: packageOptions + " -w"},
	{programs: "pnpm bun deno", language: "js", valued: packageOptions},
	{programs: "yarn", language: "js", valued: packageOptions, bare: prepares},
	{programs: "turbo nx lerna rush gulp grunt moon", language: "js", valued: "--filter -F --scope --projects -p --concurrency", several: true},
	{programs: "make gmake ninja", valued: "-C -f --directory --file", several: true, bare: compiles},
	{programs: "just task mise mage invoke inv poe hatch earthly", valued: "-d --dir -f --justfile -C"},
	{programs: "rake rails", language: "ruby", several: true},
	{programs: "gradle gradlew", language: "jvm", valued: "-p -x --tests --exclude-task --project-dir", several: true},
	{programs: "mvn mvnw mvnd", language: "jvm", valued: "-pl -f -P -T -s --projects", several: true},
	{programs: "sbt mill ant", language: "jvm", several: true},
	{programs: "xcodebuild", valued: "-scheme -project -workspace -destination -configuration -sdk -target -derivedDataPath", several: true, bare: compiles},
	{programs: "composer artisan console yii", language: "php"},
	{programs: "mix", language: "elixir"},
	{programs: "typeorm typeorm-ts-node-commonjs typeorm-ts-node-esm sequelize sequelize-cli mikro-orm ace payload medusa", language: "js", valued: "-d --dataSource --env"},
}

func taskRole(s *step) (role, bool) {
	program, args := s.words[0], s.words[1:]
	if oneOf(program, "tox nox") {
		r := role{job: tests, runner: program, language: "python", task: "test", args: args}
		if name := optionValue(args, "-e -s --session"); name != "" && taskJob(name) != runs {
			r.job, r.task = taskJob(name), name
		}
		return r, true
	}
	i := slices.IndexFunc(taskRunners[:], func(t taskRunner) bool { return oneOf(program, t.programs) })
	if i < 0 {
		return role{}, false
	}
	t := &taskRunners[i]
	rest := skipOptions(args, t.valued)
	for len(rest) > 0 && (isAssignment(rest[0]) || oneOf(rest[0], "run run-script r task run-many affected recursive workspaces foreach")) {
		rest = skipOptions(rest[1:], t.valued)
	}
	options := args[:len(args)-len(rest)]
	r := role{job: t.bare, runner: program, language: t.language, args: options}
	if len(rest) == 0 {
		if t.bare == compiles {
			r.task = "all"
		}
		s.follow(options)
		return r, true
	}
	if oneOf(program, "pnpm yarn bun deno") && isProgram(rest[0]) {
		if oneOf(program, "bun deno") && strings.Contains(rest[0], ".") {
			return role{}, false
		}
		s.follow(options)
		s.words, s.setup = rest, append(s.setup, program)
		s.name()
		return programRole(s, nil), true
	}
	s.follow(args)
	r.task, r.job, r.args = rest[0], t.job(rest[0], args), slices.Concat(options, rest[1:])
	if r.job == migrates || r.job == runs && oneOf(rest[0], "db typeorm sequelize") {
		r.job = taskJob(strings.Join(operands(rest, t.valued), ":"))
	}
	if t.several {
		for _, name := range operands(rest[1:], t.valued) {
			if job := t.job(name, args); job > r.job && !isAssignment(name) && !strings.Contains(name, ".") {
				r.task, r.job = name, job
			}
		}
	}
	if r.task == "t" {
		r.task = "test"
	}
	r.runner = "task " + r.task
	return r, true
}

// isProgram reports whether a package manager's operand names an installed tool or a file, and not a script.
func isProgram(word string) bool {
	if oneOf(word, "build test check lint format") {
		return false
	}
	return strings.HasSuffix(word, ".ts") || strings.HasSuffix(word, ".js") || oneOf(word, "tsx ts-node node turbo nx typeorm sequelize sequelize-cli") ||
		slices.ContainsFunc(tools[:], func(t tool) bool {
			return (t.language == "js" || t.job == migrates) && oneOf(word, t.programs) && word != "migrate"
		})
}

func (t *taskRunner) job(name string, args []string) job {
	switch {
	case t.programs == "npm" && name == "t":
		return tests
	case t.language == "jvm" && oneOf(name, "verify check install package") && !hasOption(args, "-DskipTests -Dmaven.test.skip -x"):
		if oneOf(name, "verify check") {
			return tests
		}
		return compiles
	case t.language == "jvm" && oneOf(name, "verify install package"):
		return compiles
	}
	return taskJob(name)
}

// taskJob guesses a task's job from its name: "test:e2e", "db-migrate", "assembleDebug".
// The first word that names a job decides, unless another says that the task only gets it ready.
func taskJob(name string) job {
	words := nameWords(name)
	found := runs
	for _, word := range words {
		found = wordJob(word)
		if found != runs {
			break
		}
	}
	switch {
	case anyOf(words, "help list status show info pending history current version report open"):
		return runs
	case oneOf(wordAt(words, 0), "make create new"):
		return prepares
	case found == migrates:
		if anyOf(words, "make create new generate gen diff check add") {
			return prepares
		}
	case found == formats && anyOf(words, "check verify"):
		return lints
	case found == lints && anyOf(words, "type types ts"):
		return typechecks
	case anyOf(words, "db schema database") && anyOf(words, "push reset rollback upgrade downgrade load deploy"):
		return migrates
	case anyOf(words, "clean setup prepare seed generate gen codegen deps bootstrap"):
		return prepares
	}
	return found
}

func wordJob(word string) job {
	switch {
	case oneOf(word, "test tests spec specs e2e unittest unittests runtests pytest jest vitest rspec coverage cover cov itest"):
		return tests
	case oneOf(word, "build rebuild compile precompile assemble bundle dist package jar all"):
		return compiles
	case oneOf(word, "typecheck typechecks tsc mypy pyright typing types"):
		return typechecks
	case oneOf(word, "lint lints vet check checks clippy eslint ruff flake8 rubocop analyze analyse phpstan detekt ktlint checkstyle verify validate ci knip"):
		return lints
	case oneOf(word, "migrate migration migrations flyway liquibase"):
		return migrates
	case oneOf(word, "fmt format prettier spotless fix"):
		return formats
	case oneOf(word, "install configure tidy vendor proto mocks"):
		return prepares
	}
	return runs
}

// nameWords splits a name at punctuation and at capitals.
func nameWords(name string) []string {
	var b strings.Builder
	lower := false
	for _, r := range name[:min(len(name), maxName)] {
		if unicode.IsUpper(r) && lower {
			b.WriteByte(' ')
		}
		lower = unicode.IsLower(r)
		b.WriteRune(unicode.ToLower(r))
	}
	return strings.FieldsFunc(b.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}
