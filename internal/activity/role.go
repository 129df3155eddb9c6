package activity

import (
	"path"
	"slices"
	"strings"

	"github.com/tacit/tacit/internal/memory"
)

// A job is what a step is for.
type job uint8

const (
	runs     job = iota // anything else, which may show that its earlier failure is gone
	looks               // changes nothing
	prints              // changes nothing, and shows stored text: an error in its output is not its own
	ours                // Tacit itself
	stashes             // git stash
	restores            // git stash pop
	moves               // copies, moves or removes files
	rewrites            // changes the text of files
	formats
	prepares // installs, generates, starts or checks out
	commits
	migrates
	lints
	typechecks
	compiles
	tests
)

func (j job) activity() memory.Activity {
	switch j {
	case tests:
		return memory.ActivityTest
	case lints, typechecks, compiles:
		return memory.ActivityBuild
	case migrates:
		return memory.ActivityMigration
	case commits:
		return memory.ActivityGit
	default:
		return memory.ActivityOther
	}
}

// inert reports whether the job leaves nothing worth recording, unless it fails.
func (j job) inert() bool { return j == looks || j == prints || j == ours }

// A role is what is known of a step from its words.
type role struct {
	job      job
	runner   string   // the program, with its verb if it has one
	language string   // empty if it could be any
	task     string   // the name of the project's own script that it runs
	args     []string // what follows the runner
}

const globalOptions = packageOptions + " -c -f --file --config --project --profile --env --schema --knexfile --manifest-path --app -chdir"

func roleOf(s *step, docs []heredoc) role {
	program, args := s.words[0], s.words[1:]
	r := role{runner: program, args: args}
	switch {
	case program == "tacit":
		r.job = ours
	case program == "git":
		r = gitRole(s)
	case asksForHelp(args), program == "go" && slices.Equal(args, []string{"clean", "-testcache"}):
		r.job = looks
	case oneOf(program, "sed perl") && (hasShort(args, 'i') || hasOption(args, "--in-place -i.bak")), program == "patch":
		r.job = rewrites
	default:
		r = programRole(s, docs)
	}
	return refine(r)
}

func asksForHelp(args []string) bool {
	return hasOption(args, "--help --version") || len(args) == 1 && oneOf(args[0], "version -version help")
}

func programRole(s *step, docs []heredoc) role {
	program, args := s.words[0], s.words[1:]
	if r, ok := migrationRole(program, args); ok {
		return r
	}
	rest := skipOptions(args, globalOptions)
	verb := wordAt(rest, 0)
	second := skipOptions(rest[min(1, len(rest)):], globalOptions)
	pair := verb + "/" + wordAt(second, 0)
	for i := range tools {
		t := &tools[i]
		if !oneOf(program, t.programs) {
			continue
		}
		r := role{job: t.job, runner: program, language: t.language, args: args}
		switch {
		case t.verbs == "":
			return r
		case oneOf(pair, t.verbs):
			r.runner, r.args = program+" "+verb+" "+second[0], second[1:]
		case oneOf(verb, t.verbs):
			r.runner, r.args = program+" "+verb, rest[1:]
		default:
			continue
		}
		s.follow(args[:len(args)-len(rest)])
		return r
	}
	if r, ok := taskRole(s); ok {
		return r
	}
	return scriptRole(s, docs)
}

// refine applies the options that turn one job into another.
func refine(r role) role {
	switch r.job {
	case tests:
		switch {
		case hasOption(r.args, "--collect-only --co --listTests --list --list-tests -list --showConfig --show-only --fixtures --markers --dry-run"):
			r.job = runs
		case hasOption(r.args, "--no-run") || r.runner == "go test" && slices.Contains(r.args, "-c"):
			r.job = compiles
		}
	case formats:
		if hasOption(r.args, "--check -check --check-only --check-formatted --verify-no-changes --set-exit-if-changed --list-different --dry-run --test") ||
			r.language == "go" && hasOption(r.args, "-l -d") && !hasOption(r.args, "-w") {
			r.job = lints
		}
	case migrates:
		if hasOption(r.args, "--dry-run --plan --sql --pretend --create-only --check --list") {
			r.job = runs
		}
	case typechecks, compiles:
		if hasOption(r.args, "--init --showConfig") {
			r.job = runs
		}
	default:
	}
	return r
}

func gitRole(s *step) role {
	rest := skipOptions(s.words[1:], "-C -c --git-dir --work-tree")
	s.follow(s.words[1 : len(s.words)-len(rest)])
	verb, args := wordAt(rest, 0), rest[min(1, len(rest)):]
	r := role{runner: "git " + verb, args: args}
	switch sub := operand(args, 0); {
	case hasOption(args, "--help --dry-run"):
		r.job = looks
	case oneOf(verb, "commit merge rebase cherry-pick"):
		r.job = commits
	case verb == "stash" && oneOf(sub, "pop apply"):
		r.job = restores
	case verb == "stash" && !oneOf(sub, "list show drop clear branch create store"):
		r.job = stashes
	case oneOf(verb, "checkout switch") && hasOption(args, "-b -B -c -C"):
		r.job = looks
	case oneOf(verb, "push fetch clone lfs"):
		r.job = runs
	case oneOf(verb, "checkout switch restore reset revert pull apply am clean submodule"),
		verb == "config" && operand(args, 1) != "":
		r.job = prepares
	case oneOf(verb, "mv rm"):
		r.job = moves
	case oneOf(verb, "show diff grep blame cat-file"):
		r.job = prints
	default:
		r.job = looks
	}
	return r
}

// migrationRole knows the tools whose verb comes after a driver, an address or a folder.
func migrationRole(program string, args []string) (role, bool) {
	r := role{job: migrates, runner: program}
	switch {
	case oneOf(program, "migrate goose dbmate sql-migrate db-migrate node-pg-migrate migrate-mongo tern pgroll soda geni"):
		return r, anyOf(args, "up down redo reset up-to down-to up-by-one goto migrate rollback")
	case program == "dotnet" && wordAt(args, 0) == "ef", program == "dotnet-ef":
		return r, slices.Contains(args, "database") && slices.Contains(args, "update")
	case oneOf(program, "wrangler edgedb gel"):
		return r, anyOf(args, "migrations migration") && slices.Contains(args, "apply")
	case oneOf(program, "psql mysql sqlite3"):
		return r, strings.Contains(optionValue(args, "-f --file"), "migrat")
	case program == "cargo" && wordAt(args, 0) == "sqlx":
		return r, slices.Contains(args, "migrate") && anyOf(args, "run revert")
	}
	return r, false
}

// scriptRole judges a script by its name, or an inline one by whether it writes files.
func scriptRole(s *step, docs []heredoc) role {
	program, args := s.words[0], s.words[1:]
	r := role{runner: program, args: args}
	var file string
	switch {
	case oneOf(program, "node tsx") && hasOption(args, "--test"):
		return role{job: tests, runner: "node --test", language: "js", args: args}
	case oneOf(program, "node bash sh php ruby") && oneOf(wordAt(args, 0), "--check -n -l") || program == "ruby" && wordAt(args, 0) == "-c":
		return role{job: typechecks, runner: program + " " + args[0], args: args[1:]}
	case oneOf(program, "python node ruby perl php bash sh zsh tsx ts-node bun deno pwsh Rscript julia lua elixir"):
		rest := skipOptions(args, "-r --require --import --loader -I -W -X")
		if hasOption(args[:len(args)-len(rest)], "-c -e -p --eval") || len(rest) == 0 || rest[0] == "-" {
			return inlineRole(r, docs)
		}
		if rest[0] == "run" && len(rest) > 1 {
			rest = rest[1:]
		}
		file, r.args = rest[0], rest[1:]
	case program == "go" && wordAt(args, 0) == "run":
		r.runner = "go run"
		if strings.Contains(operand(args, 1), "migrat") {
			r.job = taskJob(strings.Join(append([]string{"migrate"}, operands(args[2:], "")...), ":"))
		}
		return r
	case strings.Contains(s.path, "/") || path.Ext(program) != "":
		file = s.path
	default:
		return r
	}
	name := baseName(file)
	r.runner, r.task = name, strings.TrimSuffix(name, path.Ext(name))
	switch r.job = taskJob(r.task); {
	case isTemporary(s.at.resolve(file)):
		r.job, r.task = runs, "" // a throwaway experiment, whatever it is called
	case r.job == runs && oneOf(wordAt(r.args, 0), "test migrate build lint"), r.job == migrates:
		r.job = taskJob(r.task + ":" + strings.Join(operands(r.args, ""), ":"))
	case r.job.activity() == memory.ActivityBuild && !oneOf(path.Ext(name), ".sh .ps1") && !containsAny(name, "build|lint"):
		r.job = runs // check_users.py checks no code
	}
	return r
}

func inlineRole(r role, docs []heredoc) role {
	const writers = `.write_text(|writeFileSync(|, "w")|, 'w')|,"w")|,'w')|File.write(`
	if containsAny(strings.Join(r.args, " "), writers) || slices.ContainsFunc(docs, func(d heredoc) bool { return containsAny(d.body, writers) }) {
		r.job = rewrites
	}
	return r
}
