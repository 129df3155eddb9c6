package remote

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tacit/tacit/internal/memory"
	"github.com/tacit/tacit/internal/store"
)

var _ replacer = mcpMemory{}

func (s mcpMemory) replace(ctx context.Context, m memory.Memory, known *store.Copy) (done bool, err error) {
	held, err := s.hashesOf(ctx, known.Ref)
	if err != nil {
		return false, err
	}
	hash := memory.ContentHash(m.Content)
	old := slices.DeleteFunc(slices.Clone(held), func(other string) bool { return other == hash })
	// The server stores a hash once, so what the two texts share would be deleted with the old one.
	if len(old) == 0 || len(old) > 1 && utf8.RuneCountInString(m.Content) > splitChars {
		return false, nil
	}
	var next store.Copy
	if len(old) < len(held) { // an earlier attempt may have stored it
		next.Ref = allHashes + hash
	}
	answer, err := s.post(ctx, m, &next)
	switch {
	case err == nil:
		err = s.retract(ctx, store.Copy{Remote: known.Remote, MemoryID: known.MemoryID, Base: known.Base, Ref: allHashes + strings.Join(old, " ")})
	case ownFault(err) && !mayHaveArrived(err) && !answer.resemblesOtherThan(old):
		return false, nil
	}
	if err == nil {
		known.Ref = next.Ref
	} else if next.Ref != "" { // it may hold both, so the base must match no text
		known.Ref = allHashes + strings.Join(append(old, strings.TrimPrefix(next.Ref, allHashes)), " ")
		known.Base = unanswered + unanswered + strings.TrimLeft(known.Base, unanswered)
	}
	return err == nil, err
}

// resemblesOtherThan reports whether a text was refused as similar to a memory that has none of these hashes.
// The server may name only the start of one.
func (a mcpMemoryAnswer) resemblesOtherThan(hashes []string) bool {
	_, rest, _ := strings.Cut(a.Message, "similar to ")
	named := strings.TrimSuffix(rest, strings.TrimLeft(rest, "0123456789abcdef"))
	return named != "" && !slices.ContainsFunc(hashes, func(hash string) bool { return strings.HasPrefix(hash, named) })
}
