package activity_test

import (
	"strings"
	"testing"

	"github.com/tacit/tacit/internal/activity"
	"github.com/tacit/tacit/internal/memory"
)

func verdict(call memory.ToolCall) string {
	o, ok := activity.Classify(call, root, root)
	if !ok {
		return "other pass"
	}
	return string(o.Activity) + " " + string(o.Outcome)
}

func TestKinds(t *testing.T) {
	for kind, commands := range map[string]string{
		"test": `cd api && uv run pytest
			env -u A B=1 time timeout -s KILL 60 sudo -u ci nice -n 5 go test ./...
			uv run --with pytest-cov python3.12 -m pytest -q
			.venv/bin/python -W error -m unittest discover
			coverage run -m pytest
			python tests/test_cart.py
			python manage.py test
			tox -e py312
			hatch run test
			npx --yes jest@29
			npm t
			npm -w web run test:unit -- --silent
			pnpm --filter web test
			yarn workspace web jest
			yarn test
			bun test
			bun run test
			deno task test
			node --test
			node node_modules/.bin/mocha
			npx playwright test
			npx nx run-many -t test
			npx nx run web:test
			turbo run lint test
			bundle exec rake spec
			bin/rails test
			ruby -Itest test/cart_test.rb
			docker compose -f ci.yml exec -T -e A=1 web pytest
			docker run --rm -v .:/src golang:1 go test ./...
			kubectl exec -it pod -- pytest
			ssh -p 22 box 'cd app && cargo test'
			bash -lc "cd a && (make -j 4 -C b test)"
			nix develop -c cargo test
			mise exec go@1 -- go test
			mise run test:ci
			just test
			make clean test V=1
			./scripts/run-tests.sh
			.\gradlew.bat :app:testDebugUnitTest
			powershell -Command "dotnet test"
			mvn -pl core clean test
			sbt "testOnly a.B"
			xcodebuild -scheme App -destination 'platform=iOS' test
			swift test
			flutter test
			mix test
			php artisan test
			composer test
			ctest --output-on-failure
			zig build test
			bazel test //...
			for i in 1 2; do go test; done; go test
			go build ./... && go test ./... && git commit -m x
			python -c "print(1 << n)" && pytest
			go test 'unclosed`,
		"build": `make
			make -C src all
			cmake --build build
			ninja -C out
			gcc-13 -o a a.c
			go vet ./...
			go test -c ./cart
			go tool staticcheck ./...
			go run honnef.co/go/tools/cmd/staticcheck@latest ./...
			cargo test --no-run
			cargo fmt --check
			uvx ruff check .
			python -m py_compile a.py
			tox -e lint
			npm run build:test
			npm run lint:tests
			npm run type-check
			npm run format:check
			pnpm lint
			pnpm tsc --noEmit
			yarn next build
			npx prettier --check .
			node --check a.js
			./gradlew assembleDebug
			./gradlew compileTestJava
			mvn install -DskipTests
			docker build -t test .
			docker compose build
			xcodebuild -scheme Tests build
			pre-commit run -a
			./build.sh
			npx prisma migrate dev && tsc`,
		"migration": `alembic -c a.ini upgrade head
			flask db upgrade
			bin/rails db:rollback
			php artisan migrate:fresh --seed
			php bin/console doctrine:migrations:migrate
			mix ecto.migrate
			npx drizzle-kit push
			npx typeorm -d src/db.ts migration:run
			npx sequelize-cli db:migrate:undo
			pnpm db:push
			goose -dir db postgres "$DSN" up
			migrate -path db -database "$DSN" up
			sqlx migrate run
			diesel migration run
			flyway migrate
			./gradlew flywayMigrate
			make migrate-up
			go run ./cmd/migrate up
			psql -f migrations/002.sql
			npx wrangler d1 migrations apply db`,
		"git": `git -C ../a -c user.name=x commit --amend --no-edit
			GIT_EDITOR=true git rebase --continue
			git add . && git commit -m "run go test && make" && git push
			git merge main
			git cherry-pick abc`,
		"other": `grep -r "go test" .
			test -f a && echo test
			command -v pytest
			pip install pytest
			npm install -D jest
			npm run dev
			npm run test:report
			npm run db:test:prepare
			pytest --collect-only
			npx playwright install
			cargo run --bin test
			cargo fmt
			ruff format .
			make clean
			make help
			mkdir build
			python check_users.py
			python manage.py makemigrations
			alembic revision -m test
			npx prisma generate
			bin/rails db:migrate:status
			bin/rails g migration AddTests
			php artisan make:migration x
			php artisan make:test CartTest
			goose status
			docker compose up -d --build
			git merge-base a b
			git push
			git log --grep commit`,
	} {
		for command := range strings.Lines(commands) {
			if command = strings.TrimSpace(command); verdict(shell(command, "")) != kind+" pass" {
				t.Errorf("%s: got %s, want %s pass", command, verdict(shell(command, "")), kind)
			}
		}
	}
}

func TestWhatReallyRan(t *testing.T) {
	const (
		compileError = "# shop\n./main.go:10:19: undefined: cart.Total"
		goFailed     = "--- FAIL: TestA (0.00s)\nFAIL\nFAIL\tshop\t0.1s"
		goPassed     = "ok  \tshop\t0.1s"
	)
	for _, tc := range []struct{ command, output, want string }{
		{"go build && go test", "Exit code 1\n" + compileError, "build fail"},
		{"go build && go test", "Exit code 1\n" + goFailed, "test fail"},
		{"go build && go test | tail", "Exit code 1\n" + compileError, "build fail"},
		{"(go build && go test) 2>&1 | tail", compileError, "build fail"},
		{"set -e\ngo build\ngo test", "Exit code 1\n" + compileError, "build fail"},
		{"go test && golangci-lint run", "Exit code 1\n" + goPassed + "\na.go:1:2: bad (revive)\n1 issues:", "test pass"},
		{"go test ./a && go test ./b", "Exit code 1\n" + goPassed + "\n" + goFailed, "test fail"},
		{"go build && ./shop", "Exit code 2\npanic: no config", "build pass"},
		{"go build 2>&1 | head", "", "build pass"},
		{"go build 2>&1 | head", compileError, "build fail"},
		{"go build >/dev/null 2>&1; echo done", "done", "build unknown"},
		{"go test >log 2>&1; echo \"exit: $?\"", "exit: 1", "test fail"},
		{"go test >log 2>&1; echo $?", "0", "test pass"},
		{"go test | tail -1; echo \"exit: $?\"", "FAIL\nexit: 0", "test fail"},
		{"go test >log && echo good || echo bad", "bad", "test fail"},
		{"go test >log && echo good || echo bad", "good", "test pass"},
		{"if go test >log; then echo good; fi", "good", "test pass"},
		{"out=$(go test); echo \"$out\"", goFailed, "test fail"},
		{"go test || true", goFailed, "test fail"},
		{"set -o pipefail; go test | tail -0", "Exit code 1", "test fail"},
		{"go test | grep FAIL", "Exit code 1", "test pass"},
		{"go test -v | head -2", "=== RUN   TestA\n--- PASS: TestA (0.00s)", "test unknown"},
		{"go test -run Nothing", "ok  \tshop\t0.1s [no tests to run]", "test unknown"},
		{"go test -v", "=== RUN   TestA\nerror: logged on purpose\n--- PASS: TestA (0.00s)\nPASS\n" + goPassed, "test pass"},
		{"go test -v | tail", "Error: logged on purpose\n--- PASS: TestA (0.00s)\nPASS\n" + goPassed, "test pass"},
		{"pytest -m none", "Exit code 5\n===== 12 deselected in 0.1s =====", "test unknown"},
		{"cd nowhere && pytest", "Exit code 1\nbash: line 1: cd: nowhere: No such file or directory", "other fail"},
		{"cd nowhere && pytest", "Exit code 1\n(eval):cd:1: no such file or directory: nowhere", "other fail"},
		{"source venv/bin/activate && pytest", "Exit code 1\nbash: venv/bin/activate: No such file or directory", "other fail"},
		{"ruff check && pytest", "Exit code 127\nAll checks passed!\nbash: pytest: command not found", "test fail"},
		{"python -m pytest | tail", "/usr/bin/python: No module named pytest", "test fail"},
		{"npm ci && npm test", "Exit code 1\nnpm error code ERESOLVE\nnpm error ERESOLVE could not resolve", "other fail"},
		{"npm ci && npm test", "Exit code 1\nadded 3 packages\nnpm error Missing script: \"test\"", "test fail"},
		{"python gen.py && pytest", "Exit code 1\nTraceback (most recent call last):\nKeyError: 'a'", "other fail"},
		{"npm run build && git commit -m x", "Exit code 1\nsomething odd", "build fail"},
		{"npm run lint 2>&1 | tail", "  1:1  warning  Unexpected any  no-any\n\n✖ 1 problem (0 errors, 1 warning)", "build pass"},
		{"cargo build 2>&1 | tail", "warning: unused variable\n --> src/a.rs:1:2\n    Finished `dev` profile [unoptimized] target(s) in 1s", "build pass"},
		{"npm test 2>&1 | tail", "> tsc && jest\nsrc/a.ts(1,2): error TS2304: Cannot find name 'x'.", "test fail"},
		{"make check", "Exit code 2\n" + goFailed + "\nmake: *** [check] Error 1", "test fail"},
		{"make check", "Exit code 2\n" + compileError + "\nmake: *** [check] Error 1", "build fail"},
		{"./ci.sh", "===== 3 passed in 0.1s =====", "test pass"},
		{"git add x && git commit -m y", "Exit code 128\nfatal: pathspec 'x' did not match any files", "other fail"},
		{"git commit -m y && git push", "Exit code 1\n[main 4d63aee] y\n ! [rejected] main -> main (fetch first)", "git pass"},
		{"git commit -m y", "Exit code 1\nnothing to commit, working tree clean", "git fail"},
		{"git commit -m y", "Exit code 1\n" + goFailed, "git fail"},
		{"git merge b | tail", "CONFLICT (content): Merge conflict in a.go", "git fail"},
		{"alembic upgrade head 2>&1 | tail", "INFO  Running upgrade a -> b\nsqlalchemy.exc.ProgrammingError: no table", "migration fail"},
		{"python a.py 2>&1 | tail", "Traceback (most recent call last):\nKeyError: 'a'", "other fail"},
		{"python a.py 2>&1 | tail", "imported 3 rows, 0 errors", "other pass"},
		{"docker logs web | tail", "Traceback (most recent call last):\nKeyError: 'a'", "other pass"},
		{"TOKEN=[redacted] go test | tail", goFailed, "test fail"},
		{"curl -H [redacted]( && go test 2>&1 | tail", goFailed, "test fail"},
	} {
		if got := verdict(shell(tc.command, tc.output)); got != tc.want {
			t.Errorf("%q printing %q: got %s, want %s", tc.command, tc.output, got, tc.want)
		}
	}
}

func TestPassingSummaries(t *testing.T) {
	for _, summary := range []string{
		"==== 12 passed, 1 skipped, 2 xfailed, 3 warnings in 0.41s ====",
		"12 passed in 61.20s (0:01:01)",
		"Ran 3 tests in 0.001s\n\nOK",
		"Test Suites: 2 passed, 2 total\nTests:       9 passed, 9 total",
		"\x1b[2m      Tests \x1b[22m \x1b[1m\x1b[32m9 passed\x1b[39m\x1b[22m\x1b[90m (9)\x1b[39m",
		"web:test:  Tests  9 passed (9)",
		"  9 passing (20ms)",
		" 9 pass\n 0 fail\n 20 expect() calls",
		"ℹ tests 3\nℹ pass 3\nℹ fail 0",
		"# tests 3\n# pass 3\n# fail 0",
		"ok 1 - adds\nnot ok 2 - rounds # TODO\n1..2",
		"ok | 3 passed | 0 failed (20ms)",
		"test result: ok. 3 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.00s",
		"     Summary [   0.021s] 14 tests run: 14 passed, 0 skipped",
		"12 examples, 0 failures, 1 pending",
		"3 runs, 9 assertions, 0 failures, 0 errors, 0 skips",
		"1 doctest, 4 tests, 0 failures",
		"OK (3 tests, 9 assertions)",
		"[INFO] Tests run: 3, Failures: 0, Errors: 0, Skipped: 0",
		"Passed!  - Failed:     0, Passed:    12, Skipped:     0, Total:    12, Duration: 41 ms - Shop.Tests.dll (net8.0)",
		"Test summary: total: 12, failed: 0, succeeded: 12, skipped: 0, duration: 1.1s",
		"Executed 4 tests, with 0 failures (0 unexpected) in 0.004 (0.005) seconds",
		"100% tests passed, 0 tests failed out of 4",
		"00:02 +12: All tests passed!",
		"Results: 5 passed, 0 failed",
		"5/5 tests passed",
		"BUILD SUCCESSFUL in 4s",
	} {
		if got := verdict(shell("make test 2>&1 | tail", summary)); got != "test pass" {
			t.Errorf("%q: got %s", summary, got)
		}
	}
}
