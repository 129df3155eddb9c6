package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const noticesName = "THIRD-PARTY-NOTICES.txt"

var legalFile = regexp.MustCompile(`(?i)^(.*licen[cs]e[^.]*|copying|notice|patents)(\.md|\.txt)?$`)

// notices gathers the licences of Go and of every module that is linked into the platform's binary.
func notices(p platform) ([]byte, error) {
	modules, err := p.goCommand("list", "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}\t{{.Dir}}{{end}}{{end}}", mainPackage)
	if err != nil {
		return nil, err
	}
	goRoot, err := p.goCommand("env", "GOROOT")
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(filepath.Join(goRoot, "LICENSE")); err != nil { // Homebrew keeps it one folder up
		goRoot = filepath.Dir(goRoot)
	}
	lines := append(strings.Split(modules, "\n"), "Go and its standard library\t"+goRoot)
	slices.Sort(lines)
	text := []byte("Tacit is built with the software below, each under its own terms.\n")
	for _, line := range slices.Compact(lines) {
		name, dir, _ := strings.Cut(line, "\t")
		terms, err := licences(dir)
		if err != nil {
			return nil, fmt.Errorf("licence of %s: %w", name, err)
		}
		text = fmt.Appendf(text, "\n%s\n%s\n%[1]s\n%[3]s", strings.Repeat("=", 78), name, terms)
	}
	return text, nil
}

func licences(dir string) ([]byte, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var text []byte
	for _, entry := range entries {
		if entry.IsDir() || !legalFile.MatchString(entry.Name()) {
			continue
		}
		data, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			return nil, err
		}
		text = fmt.Appendf(text, "\n--- %s ---\n\n%s", entry.Name(), data)
	}
	if text == nil {
		return nil, fmt.Errorf("no licence file in %s", dir)
	}
	return text, nil
}
