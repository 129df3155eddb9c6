package recall

import (
	"context"
	"slices"

	"github.com/tacit/tacit/internal/store"
)

// Elsewhere names the projects of a wider scope in which a query that found nothing would find something, the best first.
func (s Service) Elsewhere(ctx context.Context, q Query, within store.Scope) ([]string, error) {
	const hitsRead, mostNamed = 20, 3
	q.Filter.Scope, q.Filter.Limit, q.Filter.Offset, q.Root = within, hitsRead, 0, ""
	hits, err := s.Search(ctx, q)
	var projects []string
	for _, hit := range hits {
		if !slices.Contains(projects, hit.Memory.Project) {
			projects = append(projects, hit.Memory.Project)
		}
	}
	return first(projects, mostNamed), err
}
