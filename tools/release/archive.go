package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// packages builds a platform's archive and, for Linux, its Debian package.
func (r release) packages(p platform) ([]file, error) {
	files, err := r.contents(p)
	if err != nil {
		return nil, err
	}
	pack, extension := r.tarball, "tar.gz"
	if p.system == "windows" {
		pack, extension = r.zipped, "zip"
	}
	archive := file{name: fmt.Sprintf("tacit_%s_%s_%s.%s", r.version, p.system, p.arch, extension)}
	if archive.data, err = pack(files); err != nil || p.system != "linux" {
		return []file{archive}, err
	}
	deb, err := r.debian(p.arch, files)
	return []file{archive, deb}, err
}

// contents lists what a platform's archive holds.
func (r release) contents(p platform) ([]file, error) {
	binaryPath, err := r.build(p)
	if err != nil {
		return nil, err
	}
	binary, err := os.ReadFile(binaryPath)
	if err != nil {
		return nil, err
	}
	thirdParty, err := notices(p)
	if err != nil {
		return nil, err
	}
	files := append([]file{{name: p.binaryName(), data: binary, executable: true}, {name: noticesName, data: thirdParty}}, r.completions...)
	patterns := []string{"LICENSE", "README.md", "docs/*.*", "docs/*/*.*"}
	if p.system == "linux" {
		patterns = append(patterns, "packaging/tacit.service")
	}
	for _, pattern := range patterns {
		names, _ := filepath.Glob(pattern)
		for _, name := range names {
			data, err := os.ReadFile(name)
			if err != nil {
				return nil, err
			}
			files = append(files, file{name: filepath.ToSlash(name), data: data})
		}
	}
	return files, nil
}

func (f file) mode() fs.FileMode {
	if f.executable {
		return 0o755
	}
	return 0o644
}

// tarball packs files, each after the folders above it, which dpkg insists on.
func (r release) tarball(files []file) ([]byte, error) {
	var packed bytes.Buffer
	compressor := gzip.NewWriter(&packed)
	archive := tar.NewWriter(compressor)
	var headers []*tar.Header
	var bodies [][]byte
	add := func(kind byte, name string, mode fs.FileMode, data []byte) {
		if !slices.ContainsFunc(headers, func(h *tar.Header) bool { return h.Name == name }) {
			headers = append(headers, &tar.Header{Typeflag: kind, Name: name, Mode: int64(mode), Size: int64(len(data)), ModTime: r.date, Uname: "root", Gname: "root"})
			bodies = append(bodies, data)
		}
	}
	for _, f := range files {
		for i, c := range f.name {
			if c == '/' {
				add(tar.TypeDir, f.name[:i+1], 0o755, nil)
			}
		}
		add(tar.TypeReg, f.name, f.mode(), f.data)
	}
	for i, header := range headers {
		if err := archive.WriteHeader(header); err != nil {
			return nil, err
		}
		if _, err := archive.Write(bodies[i]); err != nil {
			return nil, err
		}
	}
	err := errors.Join(archive.Close(), compressor.Close())
	return packed.Bytes(), err
}

func (r release) zipped(files []file) ([]byte, error) {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, f := range files {
		header := &zip.FileHeader{Name: f.name, Method: zip.Deflate, Modified: r.date}
		header.SetMode(f.mode())
		member, err := archive.CreateHeader(header)
		if err != nil {
			return nil, err
		}
		if _, err := member.Write(f.data); err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return packed.Bytes(), err
}
