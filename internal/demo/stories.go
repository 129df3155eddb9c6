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

func queue(s *scripted.Session) {
	s.Prompt("Order confirmation mails slow the checkout down. Move them to a background queue.").
		Say("I'll look at how mail is sent today.").
		Write("jobs/queue.go", "package jobs").Edit("api/orders.go", "mail.Send(order)", "jobs.Enqueue(ctx, order)").
		Run("go test ./...", passed).
		Reply("We chose Redis for the jobs queue, because the shop already runs it for sessions. Checkout now only enqueues the mail.")
	s.Prompt("thanks").Reply("You're welcome!")
}

func rounding(s *scripted.Session) {
	s.Prompt("The cart total test is failing. Find out why, fix it and commit.").
		Fail(FailingCommand, FailingOutput).
		Say("The total is one cent short. Let me look at the sum.").
		Edit("cart/cart.go", "int(total * 100)", "toCents(total)").
		Edit("cart/cart.go", "var total float64", "var cents int64").
		Edit("cart/cart.go", "import \"fmt\"", "import \"math\"").
		Run(FailingCommand, passed).
		Run(`git commit -am "Round each price to cents before summing"`, "[main 4d63aee] Round each price to cents before summing").
		Reply("The root cause was that `Total` summed prices as floats and then truncated, so 59.97 became 5996 cents. " +
			"I decided to round each price to integer cents before summing, because rounding only the total still drifts on large carts.\n\n" +
			"The test passes, and the fix is committed.")
}

func habits(s *scripted.Session) {
	s.Prompt("#remember We deploy on Tuesdays only, because support is short-staffed on Fridays.").Reply("Noted.")
	s.Prompt("Add the address form to the checkout.").Run("npm install zod", "added 1 package").
		Interject("no, always use pnpm in this repository").
		Run("pnpm add zod", "+ zod 4.1.0").Edit("web/checkout.ts", "// address", "const address = z.object({})").
		Run("pnpm build", "✓ built in 1.21s").Reply("Done.")
}

func webhooks(s *scripted.Session) {
	s.Branch = "webhooks"
	s.Prompt("Some customers were charged once but got two orders. Why?").
		Edit("db/queries.sql", "-- orders", "-- name: OrderByReference :one").Edit("api/orders.go", "q.Insert(", "q.OrderByReference(").
		Fail("go build ./...", staleQueries).
		Edit("api/webhook.go", "create(order)", "createOnce(event.ID, order)").
		Fail("go build ./...", staleQueries).
		Say("The build fails because the Go query code is generated from `db/queries.sql`, and I have not regenerated it.").
		Run("sqlc generate", "").Run("go build ./...", "").Run("go test ./api/...", "ok  \texample.com/shop/api\t0.412s").
		Reply("It turns out the payment provider resends a webhook when we take longer than 5 seconds to answer, and each delivery created an order. " +
			"`api/webhook.go` now stores the event id under a unique constraint, so a second delivery returns the first order.")
}

func queueAgain(s *scripted.Session) {
	s.Prompt("We lost confirmation mails when a deploy rolled an order back. Can that be made atomic?").
		Write("db/migrations/014_jobs.sql", "CREATE TABLE jobs ();").Run("goose up", "OK   014_jobs.sql (12.4ms)").
		Edit("jobs/queue.go", "redis.LPush(", "tx.ExecContext(").Edit("jobs/worker.go", "redis.BRPop(", "claimNext(").
		Run("go test ./jobs/...", "ok  \texample.com/shop/jobs\t0.820s").
		Reply("We moved from Redis to Postgres for the jobs queue, because jobs and orders must commit together. " +
			"The worker claims a job with `FOR UPDATE SKIP LOCKED`, so a retry never runs it twice at once.")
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
	s.Prompt("Add percentage discount codes.").
		Write("cart/discount.go", "package cart").Edit("cart/cart.go", "return cents", "return cents - discount").
		Run(FailingCommand, passed).
		Reply("Discount codes are in `cart/discount.go`. We apply a discount per line rather than to the total, because tax rates differ by product " +
			"and the invoice must show each line's net price. Stacking several codes is still to do.")
}
