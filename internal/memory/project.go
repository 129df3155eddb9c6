package memory

import "strings"

// LocalOrg is the organisation of a personal store, and the first of a server.
const LocalOrg int64 = 1

// A Project is a repository, with all its worktrees and clones.
type Project struct {
	ID      int64    `json:"id"`
	OrgID   int64    `json:"-"`
	Name    string   `json:"name"`
	Aliases []string `json:"aliases,omitempty"`
}

// Prefixes that say what an alias is.
const (
	AliasPath   = "path:"   // the main worktree's folder
	AliasRemote = "remote:" // a remote, as host/path without credentials

	AliasPersonal = "personal:" // the whole alias of [PersonalProject]

	// Fingerprints, which survive moving the folder.
	AliasReflog  = "git:"     // a hash of the first line of git's reflog
	AliasCreated = "created:" // when the repository was made or cloned
	AliasCommit  = "commit:"  // an early commit
)

// A Place is what a directory says about the project it belongs to.
type Place struct {
	Name   string // the lower-cased folder name, or the name that was asked for
	Named  bool   // Name was asked for, and selects the project alone
	Root   string // the top of this worktree
	Branch string

	// Aliases identify the project, the surest first.
	Aliases []string
	// Fingerprints find it after a move, and tell it from another repository in its folder.
	Fingerprints []string
	// FormerAliases are those of the plain folder that earlier versions took it for.
	FormerAliases []string
}

// IsRemoteAlias reports whether an alias names a repository's remote.
func IsRemoteAlias(alias string) bool { return strings.HasPrefix(alias, AliasRemote) }
