package config

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
)

// RepoFile is the name of a repository's own settings, at its top.
const RepoFile = ".tacit.json"

// Paths says where Tacit's files are. None of them need exist.
type Paths struct {
	ConfigFile string `json:"config_file"`
	DataDir    string `json:"data_dir"`
	Database   string `json:"database"`
	Log        string `json:"log"`

	Home string `json:"-"`
	// ClaudeDir is Claude Code's configuration folder, which holds its settings and transcripts.
	ClaudeDir string `json:"claude_dir"`
	// LegacyConfig is the settings file of the MCP Memory Service hooks.
	LegacyConfig string `json:"legacy_config"`
}

// Locate works the paths out from the environment, without touching the disk.
func Locate() (Paths, error) {
	home, err := os.UserHomeDir()
	tacitHome := os.Getenv("TACIT_HOME")
	if err != nil && tacitHome == "" {
		return Paths{}, fmt.Errorf("find the home folder: %w; set TACIT_HOME to a folder for Tacit's data", err)
	}
	configDir, dataDir := userDirs(home)
	if tacitHome != "" {
		configDir, err = filepath.Abs(expandHome(tacitHome, home))
		if err != nil {
			return Paths{}, fmt.Errorf("resolve TACIT_HOME: %w", err)
		}
		dataDir = configDir
	}
	claudeDir := cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(cmp.Or(home, configDir), ".claude"))
	return Paths{
		ConfigFile:   filepath.Join(configDir, "config.json"),
		DataDir:      dataDir,
		Database:     filepath.Join(dataDir, "tacit.db"),
		Log:          filepath.Join(dataDir, "tacit.log"),
		Home:         home,
		ClaudeDir:    claudeDir,
		LegacyConfig: filepath.Join(claudeDir, "hooks", "config.json"),
	}, nil
}

// userDirs returns Tacit's folders for settings and for data. The XDG variables count on every system.
func userDirs(home string) (configDir, dataDir string) {
	switch runtime.GOOS {
	case "darwin":
		configDir = filepath.Join(home, "Library", "Application Support")
		dataDir = configDir
	case "windows":
		configDir = envDir("AppData", filepath.Join(home, "AppData", "Roaming"))
		dataDir = envDir("LocalAppData", filepath.Join(home, "AppData", "Local"))
	default:
		configDir, dataDir = filepath.Join(home, ".config"), filepath.Join(home, ".local", "share")
	}
	return filepath.Join(envDir("XDG_CONFIG_HOME", configDir), "tacit"), filepath.Join(envDir("XDG_DATA_HOME", dataDir), "tacit")
}

// envDir ignores a relative path, as the XDG specification asks.
func envDir(name, fallback string) string {
	if dir := os.Getenv(name); filepath.IsAbs(dir) {
		return dir
	}
	return fallback
}

func expandHome(path, home string) string {
	if path == "~" || len(path) > 1 && path[0] == '~' && os.IsPathSeparator(path[1]) {
		return filepath.Join(home, path[1:])
	}
	return path
}
