package web

import (
	"net/http"
	"strconv"
	"strings"

	"github.com/tacit/tacit/internal/memory"
)

type thresholdsPage struct {
	memory.Thresholds
	Problem string
}

func (d *Dashboard) thresholds(v *visit) error {
	thresholds, err := d.access.Thresholds(v.ctx, v.Who)
	if err != nil {
		return err
	}
	return v.render(http.StatusOK, "thresholds", "Promotion thresholds", thresholdsPage{Thresholds: thresholds})
}

func (d *Dashboard) setThresholds(v *visit) error {
	t, err := v.thresholds()
	if err == nil || !v.Who.Admin { // whoever may not set them is told that first
		err = d.access.SetThresholds(v.ctx, v.Who, t)
	}
	switch {
	case statusOf(err) == http.StatusBadRequest:
		return v.render(http.StatusBadRequest, "thresholds", "Promotion thresholds", thresholdsPage{Problem: err.Error()})
	case err != nil:
		return err
	}
	return v.done("Saved. Members get the new thresholds when they next sync.", v.Link("/admin/thresholds"))
}

func (v *visit) thresholds() (t memory.Thresholds, err error) {
	for name, value := range map[string]*int{
		"maxPerSession": &t.MaxPerSession, "iterativeEdits": &t.IterativeEdits,
		"recurringError": &t.RecurringError, "testFixEdits": &t.TestFixEdits,
	} {
		*value, err = strconv.Atoi(strings.TrimSpace(v.Field(name)))
		if err != nil {
			return t, memory.InvalidError("the threshold " + name + " must be a whole number")
		}
	}
	return t, nil
}
