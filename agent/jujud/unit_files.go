package main

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"syscall"
)

const (
	clientFile = "operator-client.yaml"
	caFile     = "ca.crt"
)

var unitTag = regexp.MustCompile(`^unit-[a-z][a-z0-9]*(-[a-z0-9]+)*-(0|[1-9][0-9]*)$`)

func layOutUnit(request initRequest, log func(string)) error {
	if !unitTag.MatchString(request.Unit) {
		return fmt.Errorf("%q is not a unit tag, such as unit-web-0", request.Unit)
	}
	syscall.Umask(0)
	tools := filepath.Join(dataDir(), "tools", request.Unit)
	agent := filepath.Join(dataDir(), "agents", request.Unit)
	for _, folder := range []string{tools, agent} {
		if err := os.RemoveAll(folder); err != nil {
			return err
		}
		if err := os.MkdirAll(folder, 0o775); err != nil {
			return err
		}
	}
	if err := linkTools(tools); err != nil {
		return err
	}
	log("linked the hook commands in " + tools)
	copies := [][2]string{{request.OperatorFile, clientFile}, {request.CACertFile, caFile}, {request.CharmDir, "charm"}}
	for _, each := range copies {
		source, target := each[0], filepath.Join(agent, each[1])
		if source == "" {
			continue
		}
		if err := copyTree(source, target); err != nil {
			return err
		}
		log("copied " + target)
	}
	return nil
}

func linkTools(folder string) error {
	jujud := filepath.Join(dataDir(), "tools", "jujud")
	client := filepath.Join(dataDir(), "tools", "jujuc")
	if !exists(client) {
		client = jujud
	}
	for _, name := range hookCommands {
		if err := os.Symlink(client, filepath.Join(folder, name)); err != nil {
			return err
		}
	}
	return os.Symlink(jujud, filepath.Join(folder, "jujud"))
}

func copyTree(source, target string) error {
	return filepath.WalkDir(source, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		inside, _ := filepath.Rel(source, path)
		copied := filepath.Join(target, inside)
		switch mode := info.Mode(); {
		case mode.IsDir():
			return os.Mkdir(copied, mode.Perm()|0o700)
		case mode.IsRegular():
			return copyFile(path, copied, mode.Perm())
		case mode&fs.ModeSymlink != 0:
			link, err := os.Readlink(path)
			if err != nil {
				return err
			}
			return os.Symlink(link, copied)
		}
		return nil
	})
}

func copyFile(source, target string, mode fs.FileMode) error {
	from, err := os.Open(source)
	if err != nil {
		return err
	}
	defer from.Close()
	to, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if _, err := io.Copy(to, from); err != nil {
		to.Close()
		return err
	}
	return to.Close()
}
