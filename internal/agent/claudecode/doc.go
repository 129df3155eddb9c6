// Package claudecode is all that Tacit knows of Claude Code: its hook payloads,
// its transcripts and its settings.
//
// [ReadPayload] and [Transcripts] turn the first two into the same
// [memory.Observation] values, so that nothing else depends on their shapes.
// Unknown fields, events and line types are ignored.
package claudecode
