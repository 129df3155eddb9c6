package memory

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"github.com/google/uuid"
)

// ShortIDLength is how much of an id is shown.
const ShortIDLength = 8

// NewID returns a random UUID.
func NewID() string { return uuid.NewString() }

// DeriveID returns the UUID that always belongs to these parts,
// so that writing the same thing twice leaves one row.
func DeriveID(parts ...string) string {
	return uuid.NewHash(sha256.New(), uuid.Nil, []byte(strings.Join(parts, "\x00")), 8).String()
}

// ShortID returns the prefix of id that people see and type.
func ShortID(id string) string { return id[:min(len(id), ShortIDLength)] }

// ShortSessionID is [ShortID] for a session, whose id its agent chose. Any but a random UUID may begin with a time, so more of it is shown.
func ShortSessionID(id string) string {
	const pastTheTime, version = 18, 14
	if len(id) > version && id[ShortIDLength] == '-' && id[version] == '4' {
		return ShortID(id)
	}
	return id[:min(len(id), pastTheTime)]
}

// ContentHash identifies a text whatever its letter case and surrounding space.
// It is the hash that MCP Memory Service uses as a memory's id.
func ContentHash(content string) string {
	return hashHex(strings.ToLower(strings.TrimSpace(content)))
}

// EventHash identifies an event within its session.
func EventHash(sessionID, tool, summary string) string {
	return hashHex(sessionID + "\x00" + tool + "\x00" + summary)
}

func hashHex(s string) string {
	sum := sha256.Sum256([]byte(s))
	return hex.EncodeToString(sum[:])
}

// AgentMemoryRef is the source of what was imported from a file of an agent's own memory. It names no folder of this machine.
func AgentMemoryRef(folder, file string) string {
	return "memory-" + ShortID(hashHex(folder)) + "/" + file
}
