package demo

import "github.com/tacit/tacit/internal/agent/claudecode/scripted"

func restOfMonth() []story {
	return []story{
		{"layout", 28, layout}, {"sqlc", 27, generatedQueries}, {"invoices", 25, invoices}, {"stock", 22, stock},
		{"images", 21, images}, {"mail", 19, mail}, {"basket", 18, basket}, {"refunds", 15, refunds},
		{"limits", 14, limits}, {"stock-again", 11, stockAgain}, {"slow-orders", 9, slowOrders}, {"vat", 7, vat},
		{"partial-refunds", 4, partialRefunds}, {"basket-again", 1, basketAgain},
	}
}

const (
	apiPassed  = "ok  \texample.com/shop/api\t0.412s"
	noDatabase = "--- FAIL: TestReserve (0.01s)\n    reserve_test.go:22: dial tcp 127.0.0.1:5432: connect: connection refused\nFAIL\nFAIL\texample.com/shop/stock\t0.014s"
	noPrice    = "web/basket.ts(41,18): error TS2339: Property 'netCents' does not exist on type 'Line'."
)

// regenerate is the stumble of every session that changes a query.
func regenerate(s *scripted.Session) *scripted.Session {
	return s.Edit("db/queries.sql", "-- orders", "-- orders, by reference").
		Fail("go build ./...", staleQueries).Run("sqlc generate", "").Run("go build ./...", "")
}

func testStock(s *scripted.Session) *scripted.Session {
	return s.Fail("go test ./stock/...", noDatabase).Run("docker compose up -d db", "Container shop-db-1  Started").
		Run("go test ./stock/...", "ok  \texample.com/shop/stock\t1.203s")
}

func layout(s *scripted.Session) {
	s.Prompt("How does an order get from the checkout to the warehouse?").
		Reply("`api/orders.go` validates the cart and writes the order in one transaction. The warehouse has no API of its own: " +
			"it polls `/orders/ready` every minute, so an order must never be marked ready before its payment has settled.")
	s.Prompt("#remember Amounts are integer cents everywhere, in Go, in SQL and in the JSON API.").Reply("Noted.")
}

func generatedQueries(s *scripted.Session) {
	s.Prompt("Should we use an ORM for the new order queries?").
		Write("db/queries.sql", "-- orders").Edit("api/orders.go", "db.Query(", "q.Insert(").Run("go test ./api/...", apiPassed).
		Reply("We chose sqlc instead of an ORM, because the reports need window functions and we want every query checked against the schema at build time.")
}

func invoices(s *scripted.Session) {
	s.Prompt("The accountant says that invoice numbers 1041 and 1042 are missing.").
		Edit("invoice/number.go", "nextval('invoices')", "lockCounter(tx, year)").Run("go test ./invoice/...", "ok  \texample.com/shop/invoice\t0.210s").
		Reply("The root cause was that a Postgres sequence skips numbers when a transaction rolls back. " +
			"`invoice/number.go` now takes the next number from a locked counter row.")
	s.Prompt("Can the counter start again each year?").Edit("invoice/number.go", "counter", "counters[year]").
		Reply("We decided to number invoices per year, as 2026-0001, because the tax office only requires the series to be gapless within a year.")
}

func stock(s *scripted.Session) {
	s.Prompt("Two customers bought the last espresso grinder at the same time.").
		Edit("stock/reserve.go", "SELECT count", "UPDATE stock SET count = count - $1 WHERE count >= $1").Edit("api/orders.go", "check(", "reserve(")
	testStock(s).Reply("The bug was a race between reading the stock and writing it back. `stock/reserve.go` now does both in one conditional UPDATE, " +
		"and an order fails cleanly if no row changes.")
}

func images(s *scripted.Session) {
	s.Prompt("New product photos do not show up for a day. Why?").Edit("web/images.ts", "name + '.jpg'", "hash + '.jpg'").Run("pnpm build", "✓ built in 1.08s").
		Reply("I learned that the CDN ignores query strings when it builds its cache key, so `?v=2` has no effect. Image names now contain a hash of their content.")
}

func mail(s *scripted.Session) {
	s.Prompt("Confirmation mails to some providers land in spam.").Edit("mail/send.go", "noreply@", "orders@").
		Reply("It turns out those providers distrust mail with no plain-text part. `mail/send.go` now always sends both parts, from the orders address.")
}

func basket(s *scripted.Session) {
	s.Prompt("Show net prices in the basket for business customers.").
		Edit("cart/cart.go", "type Line struct {", "type Line struct { NetCents int64").Edit("web/basket.ts", "line.cents", "line.netCents").
		Fail("pnpm tsc --noEmit", noPrice).Run("pnpm generate", "wrote web/api.d.ts").Run("pnpm tsc --noEmit", "").
		Reply("Business customers now see net prices. Note that the types in `web/api.d.ts` are generated from the Go structs, so `pnpm generate` must run after any change to them.")
}

func refunds(s *scripted.Session) {
	s.Branch = "refunds"
	s.Prompt("Let support refund an order from the admin page.").Write("api/refunds.go", "package api").Edit("api/orders.go", "// routes", "refunds.Mount(mux)")
	regenerate(s).Run("go test ./api/...", apiPassed).
		Reply("We decided to record a refund as a new negative payment instead of changing the original, because the books must show both movements.")
	s.Prompt("What if support clicks twice?").Edit("api/refunds.go", "provider.Refund(id)", "provider.Refund(id, key)").
		Reply("Important: the payment provider forgets an idempotency key after 24 hours, so `api/refunds.go` also checks our own table before it calls out.")
}

func limits(s *scripted.Session) {
	s.Prompt("Somebody is trying stolen cards against the checkout.").Write("api/limits.go", "package api").Edit("api/orders.go", "mux.Handle(", "mux.Handle(limited(").
		Run("go test ./api/...", apiPassed).
		Reply("We chose to limit payment attempts per cart rather than per IP address, because whole offices share one address. A cart locks after five declined cards.")
}

func stockAgain(s *scripted.Session) {
	s.Prompt("Release the reserved stock when a payment is abandoned.").
		Edit("stock/reserve.go", "reserve(", "reserveUntil(").Edit("jobs/worker.go", "// kinds", "case releaseStock:")
	testStock(s).Reply("We'll keep a reservation for 20 minutes, because the slowest bank redirect in the logs took 14. A job releases it afterwards.")
}

func slowOrders(s *scripted.Session) {
	s.Prompt("The order list in the admin takes eight seconds.").Edit("api/orders.go", "for _, o := range orders { q.Lines(", "q.LinesOf(ids")
	regenerate(s).Run("go test ./api/...", apiPassed).
		Reply("The cause was one query for each order's lines, 400 in all. `api/orders.go` now fetches them together, and the page takes 90 ms.")
	s.Prompt("Would an index help too?").
		Reply("I found that Postgres does not index foreign keys by itself, so `order_lines.order_id` had none. Every new foreign key needs its own index.")
}

func vat(s *scripted.Session) {
	s.Prompt("Charge the destination country's VAT for orders within the EU.").
		Edit("cart/cart.go", "homeRate", "rateOf(country)").Fail(FailingCommand, FailingOutput).
		Edit("cart/cart.go", "cents * rate / 100", "roundHalfUp(cents, rate)").Run(FailingCommand, passed).
		Reply("We decided to store the VAT rate on each order line, because rates change and an old invoice must never be computed again.")
}

func partialRefunds(s *scripted.Session) {
	s.Branch = "refunds"
	s.Prompt("Support wants to refund single lines of an order.").
		Edit("api/refunds.go", "order.Cents", "line.Cents").Edit("api/refunds.go", "Refund(order", "Refund(lines").
		Edit("api/refunds.go", "// shipping", "if last {").Edit("api/orders.go", "Refunded bool", "RefundedCents int64").Run("go test ./api/...", apiPassed).
		Reply("We agreed to refund shipping only with the last line of an order, because the carrier charges per parcel.")
}

func basketAgain(s *scripted.Session) {
	s.Prompt("The basket empties itself in Safari after a week.").Edit("web/basket.ts", "localStorage.", "api.basket.").
		Fail("pnpm tsc --noEmit", noPrice).Run("pnpm generate", "wrote web/api.d.ts").Run("pnpm tsc --noEmit", "").
		Reply("It turns out Safari deletes script-written storage after seven days without a visit. The basket now lives on the server, behind an HttpOnly cookie.")
	s.Prompt("great, thanks").Reply("Glad to help.")
}
