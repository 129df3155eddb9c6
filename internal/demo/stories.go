package demo

import "github.com/tacit/tacit/internal/agent/claudecode/scripted"

type story struct {
	name    string
	daysAgo int
	tell    func(*scripted.Session)
}

func stories() []story {
	return []story{
		{"queue", 24, queue}, {"rounding", 19, rounding}, {"habits", 16, habits}, {"webhooks", 12, webhooks},
		{"queue-again", 8, queueAgain}, {"staging", 5, staging}, {"search", 2, search}, {"discounts", 0, discounts},
	}
}

const (
	passed       = "ok  \texample.com/shop/cart\t0.005s"
	staleQueries = "# example.com/shop/api\napi/orders.go:48:17: q.OrderByReference undefined (type *db.Queries has no field or method OrderByReference)"
)

// The replies below are as long, as chatty and as often wrong at first as real ones, so that the demo shows what Tacit makes of those.

func commit(message string) string {
	return "git add -A && git commit -m \"$(cat <<'EOF'\n" + message + "\nEOF\n)\""
}

func queue(s *scripted.Session) {
	s.Prompt("checkout is slow, i think its the order confirmation mail? can you take a look").
		Say("I'll look at how mail is sent today.").Run("grep -rn mail.Send .", "api/orders.go:88: mail.Send(order)").
		Reply("You're right. `placeOrder` calls `mail.Send` before it answers, so every checkout waits for the SMTP server.\n\nThere are a few options:\n\n" +
			"1. **A goroutine** - simplest, but a restart would lose the mail\n2. **A Redis list** - we already run Redis\n3. **A hosted queue** - probably overkill\n\nWhich would you prefer?")
	s.Prompt("2").Say("Great, let me set that up.").
		Write("jobs/queue.go", "package jobs").Write("jobs/worker.go", "package jobs").Say("Now I'll update the handler.").
		Edit("api/orders.go", "mail.Send(order)", "jobs.Enqueue(ctx, order)").Run("go test ./...", passed).
		Reply("Done! Here's a summary of the changes:\n\n## Changes\n\n- **`jobs/queue.go`** - new `Enqueue` function\n- **`jobs/worker.go`** - worker loop\n" +
			"- **`api/orders.go`** - calls `Enqueue`\n\nWe chose Redis for the jobs queue, because the shop already runs it for sessions.\n\n" +
			"All tests pass. Let me know if you'd like me to add metrics!")
	s.Prompt("thanks").Reply("You're welcome!")
}

func rounding(s *scripted.Session) {
	s.Prompt("CI is red again:\n\n"+FailingOutput+"\n\nwhy?").Fail(FailingCommand, FailingOutput).
		Say("The total is one cent short. Let me look at the fixtures.").
		Reply("The issue is that the fixture in `cart_test.go` has an outdated price for the grinder, so the expected total is off by one cent. Want me to update it?")
	s.Prompt("no thats not the cause, the fixture is right. look at the sum").
		Say("You're right, I apologize. Let me look at `Total` itself.").
		Edit("cart/cart.go", "int(total * 100)", "toCents(total)").
		Edit("cart/cart.go", "var total float64", "var cents int64").
		Edit("cart/cart.go", "import \"fmt\"", "import \"math\"").
		Run(FailingCommand, passed).
		Reply("Found it! The root cause was that `Total` summed prices as floats and then truncated, so 59.97 became 5996 cents.\n\n" +
			"**What I changed:**\n- Added a `toCents` helper\n- Switched the accumulator to `int64`\n- Removed an unused import\n\nThe test passes now. Should I commit?")
	s.Prompt("yes").
		Run(commit("Round each price to cents before summing\n\nRounding only the total still drifts on large carts, because the float\nerror grows with every line."),
			"[main 4d63aee] Round each price to cents before summing").
		Reply("Committed as `4d63aee`.")
}

func habits(s *scripted.Session) {
	s.Prompt("#remember We deploy on Tuesdays only, because support is short-staffed on Fridays.").Reply("Noted.")
	s.Prompt("Add the address form to the checkout.").Say("I'll add a schema library first.").Run("npm install zod", "added 1 package").
		Interject("no, always use pnpm in this repository").
		Run("pnpm add zod", "+ zod 4.1.0").Edit("web/checkout.ts", "// address", "const address = z.object({})").
		Run("pnpm build", "✓ built in 1.21s").
		Reply("Perfect! I've successfully added the address form:\n\n✅ Street, city and postcode fields\n✅ Validation messages\n✅ The build passes\n\nThe form is now ready to use!")
	s.Prompt("move the postcode above the city. and dont commit anything unless I ask").Edit("web/checkout.ts", "city, postcode", "postcode, city").
		Reply("Moved it. I won't commit.")
}

func webhooks(s *scripted.Session) {
	s.Branch = "webhooks"
	s.Prompt("Some customers were charged once but got two orders. Why?").
		Say("Let me start by looking at the webhook handler.").Say("Interesting. The two orders were created 5 seconds apart. Let me check the provider's logs.").
		Reply("## What is happening\n\nIt turns out the payment provider resends a webhook when we take longer than 5 seconds to answer, and each delivery created an order.\n\n" +
			"| Order | Delivery | Answered after |\n|---|---|---|\n| 1041 | first | 6.2 s |\n| 1042 | second | 0.3 s |\n\n" +
			"This explains why it only happens at peak times. I could answer first and work afterwards, or make the handler idempotent. I'd lean towards the latter. Thoughts?")
	s.Prompt("ok do that").
		Edit("db/queries.sql", "-- orders", "-- name: OrderByReference :one").Edit("api/orders.go", "q.Insert(", "q.OrderByReference(").
		Fail("go build ./...", staleQueries).Say("Hmm, that should exist. Let me try the handler first.").
		Edit("api/webhook.go", "create(order)", "createOnce(event.ID, order)").
		Fail("go build ./...", staleQueries).
		Say("The build fails because the Go query code is generated from `db/queries.sql`, and I have not regenerated it.").
		Run("sqlc generate", "").Run("go build ./...", "").Run("go test ./api/...", "ok  \texample.com/shop/api\t0.412s").
		Reply("Done. `api/webhook.go` now stores the event id under a unique constraint, so a second delivery returns the first order.\n\nBuild and tests are green.")
}

func queueAgain(s *scripted.Session) {
	s.Prompt("we sent confirmation mails for orders that got rolled back during the deploy. can that be made atomic?").
		Say("Let me look at where the job is enqueued.").
		Write("db/migrations/014_jobs.sql", "CREATE TABLE jobs ();").Run("goose up", "OK   014_jobs.sql (12.4ms)").
		Edit("jobs/queue.go", "redis.LPush(", "tx.ExecContext(").Say("Now the worker.").Edit("jobs/worker.go", "redis.BRPop(", "claimNext(").
		Run("go test ./jobs/...", "ok  \texample.com/shop/jobs\t0.820s").
		Reply("Yes. We moved from Redis to Postgres for the jobs queue, because jobs and orders must commit together.\n\n### Details\n\n" +
			"- New migration `014_jobs.sql`\n- `Enqueue` takes the transaction\n- The worker claims a job with `FOR UPDATE SKIP LOCKED`, so a retry never runs it twice at once.\n\n" +
			"### Testing\n\nAll 14 tests in `jobs` pass.\n\nOne thing to consider: you might want to drain the old list before the next deploy.")
	s.Prompt("its empty already").Reply("Then there's nothing more to do.")
}

func staging(s *scripted.Session) {
	s.Prompt("Set up staging. <private>The admin login is quartz-4471-heron.</private> It sits behind the office proxy.").
		Write("deploy/staging.env", "ADMIN=quartz-4471-heron").
		Reply("We'll use port 8443 for staging, because the office proxy only forwards TLS on that port. The admin login quartz-4471-heron is in `deploy/staging.env`.")
	s.Prompt("#skip Draft a note about the takeover offer.").Write("note.md", "offer").Reply("I decided to put the note in note.md.")
}

func search(s *scripted.Session) {
	s.Prompt("Searching for Müsli finds nothing, although we sell it.").
		Fail("go test ./search/...", "--- FAIL: TestUmlauts (0.00s)\n    index_test.go:58: 0 hits for \"Müsli\", want 3\nFAIL").
		Edit("search/index.go", "strings.ToLower(name)", "norm.NFC.String(strings.ToLower(name))").
		Run("go test ./search/...", "ok  \texample.com/shop/search\t0.031s").
		Reply("The cause was that the supplier's feed sends umlauts as two code points, while browsers send one. " +
			"`search/index.go` now normalises names to NFC before indexing them.")
	s.Prompt("What time is it in Lisbon?").Reply("I can't see a clock from here.")
}

func discounts(s *scripted.Session) {
	s.Prompt("Add percentage discount codes to the cart.").Say("I'll start with the data model.").
		Write("cart/discount.go", "package cart").Edit("cart/cart.go", "return cents", "return cents - discount").
		Run(FailingCommand, passed).
		Reply("I've implemented discount codes. Here's what was added:\n\n1. **`Discount` type** in `cart/discount.go`\n2. **`Apply` method** on the cart\n3. **Six new tests**\n\n" +
			"We apply a discount per line rather than to the total, because tax rates differ by product and the invoice must show each line's net price.\n\n" +
			"## Next steps\n\n- Allow stacking several codes\n- Add the input field to the checkout")
}
