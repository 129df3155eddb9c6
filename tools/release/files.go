package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

// writeFiles fills filesDir with what is packed beside the binary and is not in the checkout.
func writeFiles(version string, platforms []platform) error {
	files, err := completions()
	if err != nil {
		return err
	}
	files["package.json"] = launcherManifest(version, platforms).encode()
	for _, p := range platforms {
		dir := p.system + "_" + p.arch + "/"
		files[dir+"package.json"] = binaryManifest(version, p).encode()
		files[dir+noticesName], err = notices(p)
		if err != nil {
			return err
		}
	}
	for name, data := range files {
		path := filepath.Join(filesDir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, data, 0o644); err != nil {
			return err
		}
	}
	return nil
}

// completions asks a build for this machine for its scripts, and names them as the shells expect.
func completions() (map[string][]byte, error) {
	const binary = workDir + "/tacit.exe" // a name that runs on every system
	host := platform{runtime.GOOS, runtime.GOARCH}
	if _, err := host.goCommand("build", "-trimpath", "-ldflags", "-s -w", "-o", binary, mainPackage); err != nil {
		return nil, err
	}
	scripts := map[string][]byte{}
	for shell, name := range map[string]string{"bash": "tacit.bash", "zsh": "_tacit", "fish": "tacit.fish", "powershell": "tacit.ps1"} {
		script, err := exec.Command(binary, "completion", shell).Output()
		if err != nil {
			return nil, fmt.Errorf("complete for %s: %w", shell, err)
		}
		scripts["completions/"+name] = script
	}
	return scripts, nil
}
