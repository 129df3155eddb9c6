package claim_test

import (
	"slices"
	"testing"
	"time"

	"github.com/tacit/tacit/internal/extract/claim"
	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/search"
)

func note(text, session string) claim.Claim {
	return claim.Read(memory.Memory{ID: text, Content: text, Gist: text, SourceRef: session})
}

func relation(earlier, later claim.Claim) string {
	displaced := later.Displaces([]claim.Claim{earlier})
	switch {
	case later.Repeats(earlier):
		return "noop"
	case len(displaced) == 0:
		return "add"
	case displaced[0].Retracted:
		return "invalidate"
	}
	return "update"
}

func finds(probes [][]string, c claim.Claim) bool {
	held := slices.Collect(search.Terms(search.Index(c.Memory)))
	return slices.ContainsFunc(probes, func(probe []string) bool {
		return !slices.ContainsFunc(probe, func(term string) bool { return !slices.Contains(held, term) })
	})
}

const (
	redis   = "We chose Redis for the queue."
	redisDE = "Wir haben uns bei der Queue für Redis entschieden."
	moved   = "We moved from Redis to Postgres for the queue."
	flaky   = "The flaky login test is caused by the session cache."
	jobs    = "We chose Postgres for the jobs queue because jobs and orders must commit together."
	webpack = "We chose Webpack over Vite because of better plugin support."
	timeout = "The API timeout is 30 seconds."
)

func TestRelations(t *testing.T) {
	for want, pairs := range map[string][][2]string{
		"noop": {
			{redis, "we  chose **Redis** for the queue"},
			{redis, "We decided on Redis for our queue!"},
			{"We chose Redis for the queue, because it already runs.", redis},
			{"Do not deploy on Fridays.", "Don’t deploy on Fridays."},
			{"Wir haben Redis für die Queue gewählt.", "Wir haben Redis fuer die Queue gewaehlt"},
		},
		"update": {
			{jobs, "We moved the jobs queue to SQS because the single database is gone."},
			{jobs, "We chose SQS for the jobs queue because the single database is gone."},
			{jobs, "We decided to use RabbitMQ for the job queue."},
			{"The session cache runs on Redis.", "Migrated the session cache to Memcached, because Redis lost its licence."},
			{"We picked Jest as the test runner.", "We settled on Vitest as the test runner."},
			{webpack, "We switched to Vite because cold starts are ten times faster than with Webpack."},
			{webpack, "We switched to Vite because cold starts matter more."},
			{"We chose Hugo for the docs site.", "We moved the docs site to Astro, because it builds faster than Hugo."},
			{"We chose Redis for the queue. Postgres was too slow.", moved},
			{redis, "We moved from Redis to Postgres for the queue and kept Redis for the cache."},
			{"We decided to use Redis for the job queue.", "Decision: we'll use Postgres instead of Redis for the job queue."},
			{redis, moved},
			{"We chose Redis for the jobs queue, because the shop already runs it for sessions. Checkout now only enqueues the mail.",
				"We moved from Redis to Postgres for the jobs queue, because jobs and orders must commit together."},
			{"We chose Redis over Postgres for the background jobs queue.", moved},
			{"The queue runs on Redis.", "Migrated the queue from Redis to Postgres."},
			{redis, "We switched the queue to Postgres from Redis."},
			{redis, "We replaced Redis with Postgres for the queue."},
			{redis, "Replaced the Redis queue with a Postgres table."},
			{redis, "Redis was replaced by Postgres for the queue."},
			{redis, "Postgres replaces Redis as the queue."},
			{redis, "We now use Postgres instead of Redis for the queue."},
			{redis, "We stopped using Redis for the queue."},
			{redis, "We chose Postgres over Redis for the queue."},
			{redis, "Use Postgres for the queue, not Redis."},
			{"We chose Jest for the tests.", "The tests now run on Vitest, not Jest."},
			{redisDE, "Für die Queue nutzen wir Postgres, nicht Redis."},
			{moved, "We moved back from Postgres to Redis for the queue."},
			{"We use npm as the package manager.", "We switched from npm to pnpm."},
			{timeout, "The API timeout is 60 seconds."},
			{timeout, "We raised the API timeout from 30 to 60 seconds."},
			{"Always squash commits on merge.", "Never squash commits on merge."},
			{"The worker uses a connection pool.", "The worker does not use a connection pool."},
			{redisDE, "Wir sind bei der Queue von Redis auf Postgres umgestiegen."},
			{redisDE, "Wir haben die Queue von Redis zu Postgres migriert, weil Jobs und Bestellungen zusammengehören."},
			{redisDE, "Wir haben Redis für die Queue durch Postgres ersetzt."},
			{redisDE, "Für die Queue nutzen wir jetzt Postgres statt Redis."},
			{redis, "Wir haben die Queue von Redis auf Postgres umgestellt."},
			{"Das Timeout beträgt 30 Sekunden.", "Das Timeout beträgt 60 Sekunden."},
		},
		"invalidate": {
			{redis, "We no longer use Redis for the queue."},
			{redis, "Redis is no longer used for the queue."},
			{redis, "We don't use Redis for the queue anymore."},
			{redisDE, "Wir verwenden Redis nicht mehr für die Queue."},
			{redisDE, "Wir nutzen für die Queue kein Redis mehr."},
			{"Staging requires a VPN.", "Staging no longer requires a VPN."},
			{"The search index is rebuilt nightly from a snapshot.", "The search index is no longer rebuilt nightly from a snapshot."},
			{redis, "I was wrong about using Redis for the queue."},
			{redis, "Disregard my note on Redis for the queue."},
			{redis, "Correction: we use Postgres, not Redis, for the queue."},
			{flaky, "I was wrong about the session cache causing the flaky login test. It is the clock."},
			{flaky, "I was wrong about the cache: the login test is flaky because of the clock."},
			{flaky, "My earlier claim that the session cache causes the flaky test was wrong."},
			{flaky, "I was wrong. The flaky login test is not caused by the session cache."},
			{timeout, "Correction: the API timeout is 60 seconds, not 30."},
			{"Der Cache verursacht den Fehler beim Login.", "Ich lag falsch mit der Annahme, dass der Cache den Fehler verursacht."},
			{"Der Cache verursacht den Fehler beim Login.", "Meine Aussage, dass der Cache den Fehler verursacht, war falsch."},
			{"Das Limit für Uploads beträgt 10 MB.", "Korrektur: Das Limit für Uploads beträgt 25 MB."},
		},
		"add": {
			{jobs, "We chose SQS for the mail queue."},
			{jobs, "We chose Redis for the session cache because entries expire by themselves."},
			{jobs, "We moved the jobs queue to `internal/jobs`."},
			{jobs, "We moved the jobs queue to a separate process."},
			{jobs, "We moved the jobs queue to Kubernetes."},
			{jobs, "We could move the jobs queue to SQS."},
			{jobs, "We have not moved the jobs queue to SQS."},
			{jobs, "We decided against SQS for the jobs queue."},
			{jobs, "We chose JSON for the jobs queue."},
			{jobs, "We chose PostgreSQL for the jobs queue."},
			{jobs, "We chose River for the jobs queue because it runs on Postgres."},
			{jobs, "The jobs queue uses River."},
			{"We chose Hugo for the docs site.", "We moved the docs site to Netlify."},
			{"We chose Redis over Postgres for the cache.", "We switched to Postgres because orders need transactions."},
			{webpack, "We switched the docs to Vite because it starts faster than Webpack."},
			{webpack, "We switched to Vitest because it starts faster."},
			{"We chose Redis for the cache.", "We moved from Redis to Postgres for the queue and kept Redis for the cache."},
			{"Wir nutzen Redis für den Cache.", "Wir haben die Queue von Redis auf Postgres umgestellt, der Cache bleibt."},
			{"The upload timeout is 30 seconds.", "Correction: the API timeout is 60 seconds."},
			{"The upload timeout is 30 seconds.", "Correction: the API timeout is 60 seconds, not 30."},
			{redis, "We chose Redis for the queue, because it already runs."},
			{"We chose Redis over Postgres.", "We chose Postgres over Redis."},
			{"We chose React for the frontend.", "We chose TypeScript for the frontend."},
			{"Orders are in the table user.", "Orders are in the table users."},
			{"Retry while n < 3.", "Retry while n > 3."},
			{"We go with plan A first.", "We go with plan first."},
			{"Stop the worker. Run the migration.", "Run the migration. Stop the worker."},
			{"Do not use port 3000.", "Do not use port 5000."},
			{"Worker 1 sends the mail.", "Worker 2 sends the mail."},
			{"Billing listens on port 8080.", "Shipping listens on port 8081."},
			{"We chose Redis for the session cache.", moved},
			{"We chose Redis for the session cache.", "We moved from Redis to Postgres, because jobs and orders commit together."},
			{"We chose Redis for the mail queue.", "We moved from Redis to Postgres for the jobs queue."},
			{"We chose Redis for the queue and the cache.", moved},
			{"We chose Redis for the queue. We picked Stripe for payments.", moved},
			{"The Redis queue lost jobs at each restart.", moved},
			{"We chose Postgres over Redis for the queue.", moved},
			{"Never use Redis for the queue.", moved},
			{"We use Postgres for the queue, not Redis.", moved},
			{redis, "Use Postgres for the cache, not Redis."},
			{redis, "We use Redis for the queue, not Postgres."},
			{redis, "We use Redis for the queue, not the cache."},
			{redis, "We use Redis for the queue, not for the cache."},
			{redis, "We never use Postgres for the queue, not Redis either."},
			{redis, "We use Sidekiq for the queue, not just Redis."},
			{redisDE, "Für die Queue nutzen wir Postgres, nicht nur Redis."},
			{redis, "The queue runs TLS over Redis."},
			{"We switched the queue from Redis to Postgres.", moved},
			{redis, "Should we move from Redis to Postgres for the queue?"},
			{redis, "We could move from Redis to Postgres for the queue."},
			{redis, "We have not moved from Redis to Postgres for the queue."},
			{redis, "We decided against moving from Redis to Postgres for the queue."},
			{redis, "We moved from Postgres to Redis for the queue."},
			{redis, "The worker reads from Redis to fill the queue."},
			{redisDE, "Wir könnten die Queue von Redis auf Postgres umstellen."},
			{redisDE, "Wir haben die Queue nicht von Redis auf Postgres umgestellt."},
			{"The flaky login test is caused by the clock.", "I was wrong about the cache causing the flaky login test."},
			{"The cache does not cause the flaky test.", "I was wrong about the cache causing the flaky test."},
			{"The cache holds 500 entries.", "I was wrong about the cache."},
			{flaky, "If I was wrong about the session cache causing the flaky login test, tell me."},
			{timeout, "Correction: the API timeout is 30 seconds, not 60."},
			{"The API timeout is read from config.yaml.", "Correction: the API timeout is 60 seconds."},
		},
	} {
		for _, pair := range pairs {
			earlier, later := note(pair[0], "monday"), note(pair[1], "friday")
			if got := relation(earlier, later); got != want {
				t.Errorf("%q, then %q: %s, want %s", pair[0], pair[1], got, want)
			}
			if want != "add" && !finds(later.Probes(), earlier) {
				t.Errorf("the probes %q do not find %q", later.Probes(), pair[0])
			}
			if want != "add" && !finds(append(earlier.Probes(), earlier.SuccessorProbes()...), later) {
				t.Errorf("the probes of %q do not find its successor %q", pair[0], pair[1])
			}
		}
	}
}

func TestWithinASessionOnlyAStatedChangeReplaces(t *testing.T) {
	for _, c := range [][3]string{
		{timeout, "The API timeout is 60 seconds.", "add"},
		{"Always squash commits on merge.", "Never squash commits on merge.", "add"},
		{redis, moved, "update"},
		{redis, "We chose BullMQ for the queue.", "add"},
		{redis, "We moved the queue to SQS.", "update"},
		{"Staging requires a VPN.", "Staging no longer requires a VPN.", "invalidate"},
	} {
		if got := relation(note(c[0], "monday"), note(c[1], "monday")); got != c[2] {
			t.Errorf("%q, then %q: %s, want %s", c[0], c[1], got, c[2])
		}
	}
}

func TestAnAmbiguousStatementDisplacesNothing(t *testing.T) {
	uses := []claim.Claim{note(redis, "a"), note("We chose Redis for the cache.", "b")}
	suspects := []claim.Claim{note("The cache makes the login test flaky.", "a"), note("The cache makes the search test flaky.", "b")}
	for text, earlier := range map[string][]claim.Claim{
		"We moved from Redis to Postgres.": uses, "I was wrong about the cache making a test flaky.": suspects,
	} {
		if got := note(text, "c").Displaces(earlier); len(got) != 0 {
			t.Errorf("%q displaces %v", text, got)
		}
		if got := note(text, "c").Displaces(earlier[:1]); len(got) != 1 {
			t.Errorf("%q displaces %v of a single candidate", text, got)
		}
	}
}

func TestARetractionReachesTheSessionsLatestAdviceOutsideTheGist(t *testing.T) {
	advice := func(id, session string, hour int) claim.Claim {
		return claim.Read(memory.Memory{
			ID: id, SourceRef: session, CreatedAt: time.Unix(int64(hour)*3600, 0), Gist: "The upload is large.",
			Content: "The upload is large.\n\n## Try `--chunk-size`\nIt splits what the resume path sends.",
		})
	}
	wrong := note("I was wrong about `--chunk-size` helping the resume path — only a fresh upload reads it.", "monday")
	got := wrong.Displaces([]claim.Claim{advice("first", "monday", 1), advice("latest", "monday", 2), advice("other", "friday", 3)})
	if len(got) != 1 || got[0].ID != "latest" || !got[0].Retracted {
		t.Errorf("displaced %+v", got)
	}
}

func TestOtherCodeIsNoRepeat(t *testing.T) {
	with := func(code string) claim.Claim {
		return claim.Read(memory.Memory{Gist: "Start it so.", Content: "Start it so.\n```\n" + code + "\n```"})
	}
	if with("make dev").Repeats(with("make prod")) || !with("make dev").Repeats(with("make dev")) {
		t.Error("blocks of code must count to the letter")
	}
}

func FuzzClaims(f *testing.F) {
	f.Add(redis, moved)
	f.Add(flaky, "Correction: I was wrong about `x` — durch statt kein mehr, not.")
	f.Fuzz(func(t *testing.T, a, b string) {
		earlier, later := note(a, "s"), note(b, "s")
		relation(earlier, later)
		later.Reverses(earlier)
		withdrawn(b, a)
		for _, probe := range append(later.Probes(), later.SuccessorProbes()...) {
			if len(probe) == 0 || slices.Contains(probe, "") {
				t.Errorf("empty probe %q", probe)
			}
		}
	})
}

func TestResemblance(t *testing.T) {
	const known = "We chose Postgres for the jobs queue because jobs and orders must commit together."
	for text, want := range map[string]claim.Resemblance{
		"An earlier session decided on Postgres for the jobs queue, because jobs and orders have to commit together.": claim.SaysAsMuch,
		"The jobs queue is in Postgres.": claim.SaysLess,
		"We chose Postgres for the jobs queue because jobs and orders must commit together, in `jobs/queue.go`.": claim.SaysMore,
		"We chose Postgres for the mail queue.": claim.Different,
		"The jobs queue is not in Postgres.":    claim.Different,
	} {
		if got := note(text, "b").Resembles(note(known, "a")); got != want {
			t.Errorf("%q: got %d, want %d", text, got, want)
		}
	}
}

func TestOnlyAnObjectionDeniesTheAnswerBefore(t *testing.T) {
	finding := note("The export is slow because `loadOrders` runs one query for each customer.", "a")
	for want, prompts := range map[bool][]string{
		true: {"that's wrong", "no, that's not it", "incorrect. look again", "wrong again", "You're mistaken", "Nope, still wrong!", "nein, falsch"},
		false: {
			"wrong file, open the other", "nothing wrong with that, fix it", "That's not wrong, but fix it later", "what's wrong with the login page?",
			"No problem, go on", "incorrect totals show up too", "if that's not it, add an index", "tell me if you're mistaken",
		},
	} {
		for _, prompt := range prompts {
			if got := claim.ReadRemark(prompt, true).Denies(finding, true); got != want {
				t.Errorf("%q: %v", prompt, got)
			}
		}
	}
}

func TestAChoiceIsUndoneByNameOrInAnswerToIt(t *testing.T) {
	chosen := note("I chose Redis for the product cache because it expires keys by itself.", "a")
	chosen.Type = memory.TypeDecision
	for prompt, want := range map[string][2]bool{ // in answer to it, and later
		"revert that":                                    {true, false},
		"undo that, we don't need Redis":                 {true, true},
		"scrap the Redis idea, use an in-memory map":     {true, true},
		"no, not Redis. Use memcached":                   {true, true},
		"remove the Redis cache again":                   {true, true},
		"remove the Redis logging":                       {},
		"revert the README":                              {},
		"If they fail, revert it.":                       {},
		"If it gets slow, drop Redis.":                   {},
		"Undo that last change, the typo in the README.": {},
		"Not Redis, the login page is what is slow.":     {},
		"remove it":               {},
		"should we remove Redis?": {},
		"don't revert that":       {},
	} {
		remark := claim.ReadRemark(prompt, true)
		if got := [2]bool{remark.Undoes(chosen, true), remark.Undoes(chosen, false)}; got != want {
			t.Errorf("%q: %v", prompt, got)
		}
	}
}

func TestOnlyAToDoIsDoneByWorkThatMentionsIt(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"The backoff still needs a jitter.", "Added the jitter."}:                        true,
		{"The backoff still needs a jitter.", "Renamed the payment client."}:              false,
		{"The driver does not yet support arrays.", "Encoded the arrays for the driver."}: false,
	} {
		if got := claim.Mentions(pair[1], pair[0]); got != want {
			t.Errorf("%q, then %q: %v", pair[0], pair[1], got)
		}
	}
}
