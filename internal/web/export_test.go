package web

import (
	"maps"
	"slices"
)

// Routes lists the patterns that need a sign-in.
func (d *Dashboard) Routes() []string { return slices.Sorted(maps.Keys(d.routes())) }
