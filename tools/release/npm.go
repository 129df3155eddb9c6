package main

import (
	"encoding/json"
	"strings"
)

// npmName is the package that people install. It holds packaging/npm/tacit.js, and depends
// on a package with the binary for each platform, of which npm installs the one that fits.
const npmName = "@tacit/tacit"

// An npmManifest is a package.json. It has no scripts, so installing runs nothing.
type npmManifest struct {
	Name                 string            `json:"name"`
	Version              string            `json:"version"`
	Description          string            `json:"description"`
	License              string            `json:"license"`
	Bin                  map[string]string `json:"bin,omitempty"`
	OptionalDependencies map[string]string `json:"optionalDependencies,omitempty"`
	OS                   []string          `json:"os,omitempty"`
	CPU                  []string          `json:"cpu,omitempty"`
	// PreferUnplugged has Yarn unpack the package, since a binary cannot run from inside a zip file.
	PreferUnplugged bool `json:"preferUnplugged,omitempty"`
}

func launcherManifest(version string, platforms []platform) npmManifest {
	binaries := map[string]string{}
	for _, p := range platforms {
		binaries[binaryManifest(version, p).Name] = version
	}
	return npmManifest{
		Name: npmName, Version: version, Description: "Automatic memory for coding agents", License: "MIT",
		Bin: map[string]string{"tacit": "tacit.js"}, OptionalDependencies: binaries,
	}
}

func binaryManifest(version string, p platform) npmManifest {
	inNode := strings.NewReplacer("windows", "win32", "amd64", "x64").Replace
	system, cpu := inNode(p.system), inNode(p.arch)
	return npmManifest{
		Name: npmName + "-" + system + "-" + cpu, Version: version, Description: "Tacit's binary for " + system + " on " + cpu, License: "MIT",
		OS: []string{system}, CPU: []string{cpu}, PreferUnplugged: true,
	}
}

func (m npmManifest) encode() []byte {
	data, _ := json.MarshalIndent(m, "", "  ") // strings always encode
	return append(data, '\n')
}
