package claim

import (
	"slices"
	"strings"
	"unicode"
)

// A pick names a product and its purpose, and not what it follows: "We moved the jobs queue to SQS".
type pick struct {
	name     phrase
	purpose  phrase // its content words; there may be none
	rejected phrase // in "chose A over B", or in a reason such as "faster than B"
	moves    bool   // it has a verb of change
	decides  bool   // it has that or a verb of deciding, and does not only say what is in use
	role     bool   // the purpose is one that a single product serves
}

// roles are filled by one product. Other purposes have room for many: React and TypeScript may both be for the frontend.
const roles = "queue cache database db store storage broker bus bundler compiler runner framework orm driver router logger logging " +
	"formatter parser manager provider host hosting cdn proxy scheduler engine ci datenbank warteschlange"

// traits are chosen for a role beside the product that fills it.
const traits = "json yaml xml protobuf avro fifo lifo lru lfu ttl tls ssl http grpc tcp utc uuid uuids wal sql " +
	"go rust python typescript javascript java ruby docker kubernetes linux aws gcp azure terraform"

// readPick reads a gist that holds one choice, in its first sentence.
func (c Claim) readPick() (pk pick, ok bool) {
	if len(c.gist) == 0 || c.gist[0].asks {
		return pk, false
	}
	main := c.gist[0].main()
	_, _, goesTo := main.find("to")
	pk.moves = goesTo && main.has(isMove)
	pk.decides = pk.moves || main.has(isPick)
	if !pk.decides && !main.has(isChoice) || main.has(isHedge) || main.hasAmong("also too additionally auch") ||
		slices.ContainsFunc(c.gist[1:], func(s sentence) bool { return s.main().has(isPick) }) {
		return pk, false
	}
	clause, _ := affirmed(main)
	start := 0
	for start < len(clause) && (!clause[start].isProduct() || start > 0 && isArticle(clause[start-1].text)) {
		start++
	}
	end := start
	for end < len(clause) && clause[end].isProduct() {
		end++
	}
	rest := slices.Concat(clause[:start], clause[end:])
	pk.name, pk.purpose = clause[start:end], rest.contentWords()
	head := slices.DeleteFunc(rest, func(w word) bool { return !w.isContentWord() && !w.among(roles) })
	pk.role = len(head) > 0 && len(pk.purpose) > 0 && head[len(head)-1].among(roles) && !pk.name.hasAmong(traits)
	if _, after, compares := c.gist[0].find("over", "instead of", "than with", "than"); compares {
		pk.rejected, _ = after.leading()
		pk.rejected = slices.DeleteFunc(slices.Clone(pk.rejected), func(w word) bool { return !w.isProduct() })
	}
	return pk, len(pk.name) > 0
}

func (w word) isProduct() bool {
	return w.isContentWord() && !w.opens && !w.code && !w.among(roles) && unicode.IsUpper([]rune(w.raw)[0]) && !strings.ContainsAny(w.raw, "_/")
}

// probe returns words that an earlier pick has if this one replaces it, or none.
func (pk pick) probe() phrase {
	switch {
	case pk.role:
		return pk.purpose
	case !pk.moves:
		return nil
	case len(pk.rejected) > 0:
		return pk.rejected
	}
	return pk.name
}

// choosesAnew reports whether c picks another product for the purpose that an earlier memory picked one for.
func (c Claim) choosesAnew(old Claim) bool {
	now, ok := c.pick()
	if !ok || !now.decides {
		return false
	}
	if changes, _ := c.edits(); slices.ContainsFunc(changes, func(ch change) bool { return ch.explicit }) {
		return false // it says itself what it replaces
	}
	then, ok := old.pick()
	if !ok || now.name.isVariantOf(then.name) {
		return false
	}
	samePurpose := now.purpose.terms().same(then.purpose.terms())
	beatsIt, lostBefore := now.rejected.isVariantOf(then.name), then.rejected.isVariantOf(now.name)
	if now.moves && (samePurpose && (beatsIt || lostBefore) || len(now.purpose) == 0 && beatsIt && lostBefore) {
		return true
	}
	// Without a word of change, one product may build on the other: "We chose BullMQ for the queue, because it runs on Redis."
	layered := !now.moves && !beatsIt && (c.sameSession(old) || then.name.terms().within(c.terms()))
	return samePurpose && now.role && then.role && !layered
}

// isVariantOf reports whether two names may mean one product, as Postgres and PostgreSQL do, or SQS and Amazon SQS.
func (p phrase) isVariantOf(other phrase) bool {
	return slices.ContainsFunc(p, func(a word) bool {
		return slices.ContainsFunc(other, func(b word) bool {
			const stem = 6 // Vite is not Vitest
			return a.text == b.text || min(len(a.text), len(b.text)) >= stem && a.text[:stem] == b.text[:stem]
		})
	})
}
