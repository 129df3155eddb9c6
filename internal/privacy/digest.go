package privacy

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"hash"
	"math/bits"
	"slices"
)

// A Digest stands for a distinctive token without holding it. It is the
// token's HMAC-SHA-256, cut short to make room for a keyed hash of its first
// bytes and for its length. Those two let one pass find the token anywhere,
// even inside a longer word. Digests are stored, so their layout is fixed.
type Digest int64

// Overflow stands in a list of digests for the tokens that a limit kept out of it.
// A [Scrubber] that is given it masks every distinctive word, since any may be private.
const Overflow Digest = 0

// The limits on what is learned from the private spans of one text.
const (
	MaxTextTokens   = 2048
	maxPrivateBytes = 256 << 10
)

// From the top, a digest has 16 bits of filter, 6 of length and 42 of HMAC.
const (
	filterShift = 48
	lengthShift = 42
	lengthMask  = 1<<(filterShift-lengthShift) - 1

	headBytes     = 8  // what the filter hashes: no token is shorter
	maxPieceBytes = 64 // a longer token is remembered in pieces
)

// A tokenSet finds tokens by their digests, in any ASCII letter case.
type tokenSet struct {
	key        []byte
	overflowed bool   // there are more private tokens than it knows
	multiplier uint64 // makes the filter's hash depend on the key
	pad        uint64 // hides the stored lengths from anyone without the key
	digests    map[Digest]struct{}
	lengths    map[uint16]uint64     // by filter value, a bit for each length known
	filter     *[1 << 16 / 64]uint64 // a bit for each key of lengths
}

func newTokenSet(key []byte) *tokenSet { return &tokenSet{key: slices.Clone(key)} }

// prepare is put off until there is a token, which most sessions never have.
func (t *tokenSet) prepare() {
	if t.digests != nil {
		return
	}
	mac := hmac.New(sha256.New, t.key)
	mac.Write([]byte("private token sieve")) // no token has a space, so this is no token's HMAC
	seed := mac.Sum(nil)
	t.multiplier, t.pad = binary.BigEndian.Uint64(seed)|1, binary.BigEndian.Uint64(seed[8:])
	t.digests, t.lengths, t.filter = map[Digest]struct{}{}, map[uint16]uint64{}, new([1 << 16 / 64]uint64)
}

func (t *tokenSet) add(digest Digest) {
	if digest == Overflow {
		t.overflowed = true
		return
	}
	t.prepare()
	t.digests[digest] = struct{}{}
	fields := uint64(digest) ^ t.pad
	slot := uint16(fields >> filterShift)
	t.lengths[slot] |= 1 << (fields >> lengthShift & lengthMask)
	t.filter[slot/64] |= 1 << (slot % 64)
}

// learn adds the tokens of raw's private spans, and returns their digests.
func (t *tokenSet) learn(raw string) []Digest {
	if !hasPrivateTag(raw) {
		return nil
	}
	t.prepare()
	pieces, complete := privatePieces(storable(raw))
	digester := t.newDigester()
	digests := make([]Digest, 0, len(pieces)+1)
	for _, piece := range pieces {
		digests = append(digests, digester.digest(piece))
	}
	if !complete {
		digests = append(digests, Overflow)
	}
	for _, digest := range digests {
		t.add(digest)
	}
	return digests
}

// privatePieces returns what to remember of raw's private spans: each distinctive
// token once, a long one in pieces. It is not complete if it stopped at a limit.
func privatePieces(raw string) (pieces []string, complete bool) {
	private, complete := privateText(raw, maxPrivateBytes)
	if shown := withoutTerminalCodes(private); len(shown.edits) > 0 {
		private = shown.text
	}
	seen := map[string]bool{}
	for token := range distinctiveTokens(private) {
		for _, piece := range piecesOf(token) {
			if seen[piece] {
				continue
			}
			if len(pieces) == MaxTextTokens {
				return pieces, false
			}
			seen[piece] = true
			pieces = append(pieces, piece)
		}
	}
	return pieces, complete
}

// piecesOf cuts a token to the length that a digest can have. The last piece overlaps the one before.
func piecesOf(token string) (pieces []string) {
	for done := 0; done < len(token); done += maxPieceBytes {
		end := min(done+maxPieceBytes, len(token))
		pieces = append(pieces, token[max(0, end-maxPieceBytes):end])
	}
	return pieces
}

// find returns where text repeats a known token. The filter picks the places where one may start, and an HMAC
// confirms each. Once the budget of HMACs is used up, what passes the filter is masked unconfirmed.
func (t *tokenSet) find(text string, budget *int) (found []finding) {
	if t == nil || len(t.digests) == 0 {
		return nil
	}
	digester := t.newDigester()
	var head uint64
	wordEnd := 0
	for i := range len(text) {
		head = head<<8 | uint64(lower(text[i]))
		slot, start := t.slot(head), i+1-headBytes
		if t.filter[slot/64]&(1<<(slot%64)) == 0 || start < 0 {
			continue
		}
		if start >= wordEnd {
			wordEnd = skipUntil(text, start, space)
		}
		for lengths := t.lengths[slot]; lengths != 0; {
			longest := bits.Len64(lengths) - 1
			lengths &^= 1 << longest
			end := start + headBytes + longest
			if end > wordEnd || end-start > maxPieceBytes {
				continue
			}
			*budget--
			if *budget < 0 || digester.knows(text[start:end]) {
				found = appendToken(found, text, start, end)
				break
			}
		}
	}
	return found
}

// appendToken widens a match to whole characters, and joins it to one that it touches.
func appendToken(found []finding, text string, start, end int) []finding {
	for start > 0 && isContinuation(text[start]) {
		start--
	}
	for end < len(text) && isContinuation(text[end]) {
		end++
	}
	if n := len(found); n > 0 && start <= found[n-1].end {
		found[n-1].end = max(found[n-1].end, end)
		return found
	}
	return append(found, finding{start: start, end: end, private: true})
}

func (t *tokenSet) hasOverflowed() bool { return t != nil && t.overflowed }

func (t *tokenSet) slot(head uint64) uint16 { return uint16(head * t.multiplier >> filterShift) }

// A digester holds the state of one scan, so that scans can share a set.
type digester struct {
	set     *tokenSet
	mac     hash.Hash
	scratch []byte
}

func (t *tokenSet) newDigester() *digester { return &digester{set: t} }

func (d *digester) knows(token string) bool {
	_, known := d.set.digests[d.digest(token)]
	return known
}

func (d *digester) digest(token string) Digest {
	if d.mac == nil {
		d.mac, d.scratch = hmac.New(sha256.New, d.set.key), make([]byte, maxPieceBytes)
	}
	folded := d.scratch[:len(token)]
	for i := range folded {
		folded[i] = lower(token[i])
	}
	fields := uint64(d.set.slot(binary.BigEndian.Uint64(folded)))<<filterShift | uint64(len(token)-headBytes)<<lengthShift
	d.mac.Reset()
	d.mac.Write(folded)
	fields |= binary.BigEndian.Uint64(d.mac.Sum(d.scratch[:0])) >> (64 - lengthShift)
	return Digest(fields ^ d.set.pad)
}
