package main

import (
	"fmt"
	"io/fs"
	"log"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
)

var licenceName = regexp.MustCompile(`(?i)^(third_party_)?(licen[cs]e|copying|notice|patents)`)

// licences returns those of Go and of every module that is linked into the program, a folder for each.
func (p platform) licences(program string) ([]file, error) {
	const line = `{{with .Module}}{{if not .Main}}{{.Path}}	{{.Dir}}	{{$.ImportPath}}{{end}}{{else}}go	{{$.Root}}	go{{end}}`
	out, err := p.command("list", "-deps", "-f", line, program).Output()
	if err != nil {
		return nil, fmt.Errorf("the modules of %s/%s cannot be listed: %w", p.os, p.arch, err)
	}
	found := map[string][]byte{}
	for _, entry := range slices.Compact(slices.Sorted(strings.Lines(string(out)))) {
		fields := strings.Split(strings.TrimSpace(entry), "\t")
		module, tree := fields[0], os.DirFS(fields[1])
		names := licencesOver(tree, path.Clean("."+strings.TrimPrefix(fields[2], module)))
		if len(names) == 0 {
			log.Printf("%s has no licence file; any README stands for one", module)
			names, _ = fs.Glob(tree, "README*")
		}
		for _, name := range names {
			if found[path.Join("licences", module, name)], err = fs.ReadFile(tree, name); err != nil {
				return nil, err
			}
		}
	}
	var files []file
	for _, name := range slices.Sorted(maps.Keys(found)) {
		files = append(files, file{name, 0o644, found[name]})
	}
	return files, nil
}

// licencesOver returns the licences in a package's folder and in those above it.
func licencesOver(tree fs.FS, folder string) (names []string) {
	if folder != "." {
		names = licencesOver(tree, path.Dir(folder))
	}
	entries, _ := fs.ReadDir(tree, folder)
	for _, entry := range entries {
		switch name := path.Join(folder, entry.Name()); {
		case !licenceName.MatchString(entry.Name()) || path.Ext(name) == ".go":
		case entry.IsDir():
			inside, _ := fs.Glob(tree, name+"/*")
			names = append(names, inside...)
		default:
			names = append(names, name)
		}
	}
	return names
}
