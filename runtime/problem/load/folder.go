package load

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"geak/runtime/problem/files"
)

// folder loads the instance files of a folder by name or, if it has none, those of its folders.
func (l *loader) folder(dir string) {
	before := len(l.instances) + len(l.refusals)
	l.walk(dir)
	if len(l.instances)+len(l.refusals) > before {
		return
	}
	what := "instance"
	if l.Kinds != nil {
		what = strings.Join(l.Kinds, " or ") + " instance"
	}
	l.keep(dir, nil, errors.New("the folder holds no "+what+" files"))
}

func (l *loader) walk(dir string) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		l.keep(dir, nil, err)
		return
	}
	var folders []string
	found := false
	for _, entry := range entries {
		switch path := filepath.Join(dir, entry.Name()); {
		case strings.HasPrefix(entry.Name(), ".") || sameFile(path, l.Matrix):
		case entry.IsDir():
			folders = append(folders, path)
		case l.mayBeInstance(path):
			instances, err := l.file(path, "")
			if !isOtherFile(path, err) {
				found = true
				l.keep(path, slices.DeleteFunc(instances, l.unwanted), err)
			}
		}
	}
	if !found {
		for _, folder := range folders {
			l.walk(folder)
		}
	}
}

// isOtherFile reports whether an error only shows that a file was never meant as an instance.
func isOtherFile(path string, err error) bool {
	fault, ok := errors.AsType[*files.Error](err)
	anyUse := slices.Contains([]string{"", ".txt", ".npy", ".npz"}, files.Ext(path))
	return errors.Is(err, files.ErrUnknownFormat) || anyUse && ok && fault.Foreign
}

// mayBeInstance passes over the solutions, lists and notes that lie among instances.
func (l *loader) mayBeInstance(path string) bool {
	name := strings.ToLower(filepath.Base(path))
	for _, prefix := range []string{"readme", "license", "licence", "makefile", "best"} {
		if strings.HasPrefix(name, prefix) {
			return false
		}
	}
	return !strings.Contains(name, ".solution.") && (files.IsInstanceExt(files.Ext(name)) || l.format(path) != nil)
}
