// Package filelock keeps processes from doing one job at once. The system releases the lock of a process that dies.
package filelock

import (
	"errors"
	"os"
	"path/filepath"
)

// Try locks a file in dir. It returns nil if another process has the lock.
func Try(dir, name string) (release func() error, err error) {
	file, err := os.OpenFile(filepath.Join(dir, name), os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return nil, err
	}
	if got, err := lockFile(file); !got {
		return nil, errors.Join(err, file.Close())
	}
	return file.Close, nil
}
