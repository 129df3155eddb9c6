package memory

// IsEditCount reports whether m is a draft that says only how often a file was edited.
// These are many and tell little, so lists and counts for people fold them into one line.
func (m Memory) IsEditCount() bool {
	return m.Type == TypePattern && m.Status == StatusDraft && !m.Vouched
}
