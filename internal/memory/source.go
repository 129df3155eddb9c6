package memory

// UpstreamSourceKind is the source kind as the upstream protocols know it. They have one for all that is captured from sessions.
func (m Memory) UpstreamSourceKind() string {
	if m.Agent != "" && m.SourceKind != SourceManual && m.SourceKind != SourceMCP {
		return SourceClaudeCode
	}
	return m.SourceKind
}
