package setup

import (
	"bytes"
	"errors"
	"slices"

	"github.com/tacit/tacit/internal/agent"
)

// AsksToRead reports whether one of the agents would ask the user each time before it recalls or reads a memory.
func (s *Setup) AsksToRead(options Options) bool {
	plans, _ := s.readingPlans(options) // an install has told of the files that cannot be read
	return slices.ContainsFunc(plans, func(plan registration) bool {
		return slices.ContainsFunc(plan.Edits, func(edit agent.Edit) bool { return !bytes.Equal(edit.Before, edit.After) })
	})
}

// AllowReading lets the agents use Tacit's read-only tools without asking.
func (s *Setup) AllowReading(options Options) error {
	plans, err := s.readingPlans(options)
	for _, plan := range plans {
		err = errors.Join(err, s.applyRegistration(plan, options, &Result{}))
	}
	return err
}

func (s *Setup) readingPlans(options Options) ([]registration, error) {
	installers, err := s.named(options.Agents)
	var plans []registration
	for _, in := range installers {
		if allower, ok := in.(agent.ToolAllower); ok {
			plan, planErr := allower.AllowReading(options.Scope)
			plans, err = append(plans, registration{plan, in}), errors.Join(err, planErr)
		}
	}
	return plans, err
}
