package activity

import (
	"slices"
	"strings"
)

// A wrapper is a program that runs the rest of its arguments as a command.
type wrapper struct {
	programs string
	verbs    string // the subcommands that do so, if it needs one
	valued   string // its options that take a value
	skip     int    // operands before the command, such as a container's name
	neutral  bool   // it does not change how the command behaves
}

const (
	containerOptions = "-e --env --env-file -u --user -w --workdir -v --volume -p --publish --name --network --entrypoint --platform --mount " +
		"-f --file --profile --project-name --project-directory -n --namespace -c --container --context"
	packageOptions = "--filter -F -C --dir --cwd --prefix --workspace --package -p --loglevel --reporter"
	dirOptions     = "-C --dir --directory --cwd --prefix --chdir"
)

var wrappers = [...]wrapper{
	{programs: "time nohup exec command builtin caffeinate stdbuf unbuffer chronic setsid noglob rtk", valued: "-f -o", neutral: true},
	{programs: "nice ionice xargs watch", valued: "-n -c -I -P -L -d", neutral: true},
	{programs: "timeout gtimeout", valued: "-s -k --signal --kill-after", skip: 1, neutral: true},
	{programs: "env cross-env", valued: "-u -C --chdir", neutral: true},
	{programs: "sudo doas", valued: "-u -g"},
	{programs: "xvfb-run dotenv env-cmd valgrind nyc c8 wsl", valued: "-s -e -f -n -r --reporter"},
	{programs: "npx pnpx bunx", valued: "-p --package"},
	{programs: "uvx", valued: "--from --with --python -p"},
	{programs: "uv", verbs: "run", valued: "--with --python -p --project --directory --package --group --extra --env-file --with-requirements"},
	{programs: "poetry pipenv pdm rye pipx pixi dotenvx doppler op infisical devbox", verbs: "run", valued: "-C --directory -e -f --env --env-file --spec"},
	{programs: "conda mamba micromamba", verbs: "run", valued: "-n --name -p --prefix"},
	{programs: "coverage", verbs: "run", valued: "--source --rcfile --omit --include"},
	{programs: "npm pnpm yarn bun", verbs: "exec dlx x", valued: packageOptions},
	{programs: "bundle asdf rbenv pyenv fnm composer opam", verbs: "exec", valued: "--using"},
	{programs: "direnv", verbs: "exec", skip: 1},
	{programs: "rustup", verbs: "run", skip: 1},
	{programs: "docker podman nerdctl docker-compose podman-compose kubectl oc", verbs: "exec run", valued: containerOptions, skip: 1},
	{programs: "ssh", valued: "-i -p -o -l -F -J", skip: 1},
	{programs: "sail ddev lando fvm spring xcrun"},
}

// unwrap takes the wrappers off a step. If what remains is shell text, it returns that.
func (s *step) unwrap() (inner string) {
	for range 16 {
		for len(s.words) > 1 && isAssignment(s.words[0]) {
			s.setup, s.words = append(s.setup, s.words[0]), s.words[1:]
		}
		s.name()
		if inner := s.shellText(); inner != "" {
			return inner
		}
		rest := s.wrapped()
		if len(rest) == 0 {
			return ""
		}
		if len(rest) == 1 && strings.Contains(rest[0], " ") && oneOf(s.words[0], "ssh watch npx") {
			return rest[0]
		}
		s.words = rest
	}
	return ""
}

// name reduces the first word to the name by which a program is known.
func (s *step) name() {
	s.path = s.words[0]
	name := baseName(s.path)
	if i := strings.LastIndexByte(name, '@'); i > 0 {
		name = name[:i]
	}
	for _, suffix := range [...]string{".exe", ".cmd", ".bat", ".phar"} {
		name = strings.TrimSuffix(name, suffix)
	}
	if unversioned := strings.TrimRight(name, "0123456789.-"); oneOf(unversioned, "python pypy pip php gcc g++ clang clang++ clang-tidy ruby") && name != unversioned {
		name, s.setup = unversioned, append(s.setup, name)
	}
	if oneOf(name, "py pypy") || strings.HasPrefix(s.path, "$") && wordAt(s.words, 1) == "-m" {
		name = "python"
	}
	if strings.Contains(s.path, "env/bin/") {
		s.setup = append(s.setup, "venv")
	}
	s.words[0] = name
}

func (s *step) shellText() string {
	program, args := s.words[0], s.words[1:]
	switch {
	case oneOf(program, "bash sh zsh dash ash fish") && hasShort(args, 'c'):
		text := wordAt(skipOptions(args, "-o -eo -euo"), 0)
		if slices.Contains(args, "pipefail") {
			return "set -o pipefail; " + text
		}
		return text
	case oneOf(program, "pwsh powershell cmd"):
		if i := slices.IndexFunc(args, func(arg string) bool { return oneOf(strings.ToLower(arg), "-command -c /c //c") }); i >= 0 {
			return strings.Join(args[i+1:], " ")
		}
	case program == "nix-shell":
		return optionValue(args, "--run --command")
	}
	return ""
}

// wrapped returns the command that the step's program would run, if it is a wrapper.
func (s *step) wrapped() []string {
	program, args := s.words[0], s.words[1:]
	if rest := s.interpreted(); rest != nil {
		return rest
	}
	if program == "command" && hasOption(args, "-v -V") {
		return nil
	}
	if oneOf(program, "docker podman nerdctl") && wordAt(args, 0) == "compose" {
		args = args[1:]
	}
	for i := range wrappers {
		w := &wrappers[i]
		if !oneOf(program, w.programs) {
			continue
		}
		rest := w.command(args)
		if len(rest) == 0 {
			return nil
		}
		own := args[:len(args)-len(rest)]
		if oneOf(program, "docker podman") && hasOption(own, "-d --detach") {
			return nil
		}
		s.follow(own)
		if !w.neutral {
			s.setup = append(s.setup, program)
		}
		return rest
	}
	return nil
}

func (w *wrapper) command(args []string) []string {
	if w.verbs != "" {
		args = skipOptions(args, w.valued)
		if !oneOf(wordAt(args, 0), w.verbs) {
			return nil
		}
		args = args[1:]
	}
	for range w.skip {
		args = skipOptions(args, w.valued)
		if len(args) > 0 {
			args = args[1:]
		}
	}
	return skipOptions(args, w.valued)
}

// follow moves the step to the folder or workspace that options name.
func (s *step) follow(options []string) {
	if dir := optionValue(options, dirOptions); dir != "" {
		s.at = s.at.enter(dir)
	}
}

// interpreted returns the tool that an interpreter or a version manager is asked to run.
func (s *step) interpreted() []string {
	program, args := s.words[0], s.words[1:]
	after := func(markers string) []string {
		if i := slices.IndexFunc(args, func(arg string) bool { return oneOf(arg, markers) }); i >= 0 {
			s.setup = append(s.setup, program)
			return args[i+1:]
		}
		return nil
	}
	switch verb := wordAt(args, 0); {
	case program == "python" && slices.Contains(args[:len(args)-len(skipOptions(args, "-W -X"))], "-m"):
		return after("-m")
	case program == "mise" && oneOf(verb, "exec x"), program == "aws-vault":
		return after("--")
	case program == "nix" && oneOf(verb, "develop shell"):
		return after("-c --command")
	case program == "go" && verb == "tool":
		return skipOptions(args[1:], "")
	case program == "uv" && verb == "tool":
		return skipOptions(after("run"), "--from --with")
	case program == "go" && verb == "run" && strings.Contains(operand(args, 1), "@"):
		return skipOptions(args[1:], "")
	case program == "yarn" && verb == "workspace" && len(args) > 2:
		s.at = s.at.enter(args[1])
		return append([]string{"yarn"}, args[2:]...)
	case oneOf(program, "python php node ruby bash sh"):
		rest := skipOptions(args, "-d -W -X -r")
		if tool := wordAt(rest, 0); oneOf(baseName(tool), "manage.py artisan console yii setup.py gradlew mvnw") || strings.Contains(tool, "bin/") {
			return rest
		}
	}
	return nil
}
