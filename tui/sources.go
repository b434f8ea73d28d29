package tui

import (
	"cmp"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"regpath/datasets"
	"regpath/model"
	"regpath/tui/internal/text"
	"regpath/tui/internal/view"
)

// This file holds the pickers that open other data.

func opening(name, about string) option {
	return option{name: name, about: about, choose: func(x *Explorer) { x.open(x.exploration.Settings().WithData(name).ForExplorer()) }}
}

// open goes to other data. A file is read afresh, even if it has been open before.
func (x *Explorer) open(s model.Settings) {
	x.set(s)
	if x.exploration.Settings().Data == s.Data {
		x.exploration.Reload()
	}
}

func (x *Explorer) reload(s view.State) {
	if x.exploration.Reload() {
		x.say("reloaded " + s.Data.Source.Name)
	} else {
		x.say("there is no file of " + s.Data.Source.Name + " to read again")
	}
}

func matches(name, typed string) bool {
	return strings.Contains(strings.ToLower(name), strings.ToLower(typed))
}

func (x *Explorer) pickDataset(view.State) {
	var all []option
	for _, table := range x.exploration.Tables() {
		all = append(all, opening(table.Name, text.Count(table.Rows())+" rows"))
	}
	for _, entry := range datasets.Catalog() {
		all = append(all, opening(entry.Name, entry.About))
	}
	if home := x.home; home.Data != "" && !slices.ContainsFunc(all, func(o option) bool { return o.name == home.Data }) {
		all = slices.Insert(all, 0, option{name: filepath.Base(home.Data), about: "the data you opened", choose: func(x *Explorer) {
			now := x.exploration.Settings()
			home.Theme, home.Charset = now.Theme, now.Charset
			x.open(home)
		}})
	}
	x.overlay = newPicker("Datasets", "type to narrow, or as in sine(rows=500,noise=0.3)", "", func(typed string) []option {
		found := slices.DeleteFunc(slices.Clone(all), func(o option) bool { return !matches(o.name, typed) })
		// A name that is typed in full comes before those that only contain it.
		slices.SortStableFunc(found, func(a, b option) int {
			return cmp.Compare(strings.Index(a.name, typed), strings.Index(b.name, typed))
		})
		if len(found) == 0 {
			return []option{opening(strings.TrimSpace(typed), "open as typed")}
		}
		return found
	})
}

func (x *Explorer) pickFile(s view.State) {
	folder, _ := path.Split(filepath.ToSlash(s.Settings.Data))
	x.browse(folder)
}

// browse opens a picker on a folder, which is empty or ends in a slash.
func (x *Explorer) browse(folder string) {
	files := x.exploration.Files()
	x.overlay = newPicker("Open a file", "type a path, or choose below", folder, func(typed string) []option {
		found := listing(files, typed)
		if len(found) == 0 && typed != "" {
			return []option{opening(typed, "open as typed")}
		}
		return found
	})
}

// listing returns what a typed path could be completed to.
func listing(files fs.FS, typed string) []option {
	folder, start := path.Split(filepath.ToSlash(typed))
	entries, _ := fs.ReadDir(files, cmp.Or(strings.TrimSuffix(folder, "/"), folder, "."))
	entering := func(name string) option {
		return option{name: name + "/", typed: folder + name + "/", choose: func(x *Explorer) { x.browse(strings.TrimPrefix(path.Join(folder, name)+"/", "./")) }}
	}
	var tables, folders []option
	for _, entry := range entries {
		name := entry.Name()
		if !matches(name, start) || strings.HasPrefix(name, ".") && !strings.HasPrefix(start, ".") {
			continue
		}
		if entry.IsDir() {
			folders = append(folders, entering(name))
			continue
		}
		file := opening(folder+name, "")
		file.name, file.typed = name, file.name
		if name == start {
			tables = slices.Insert(tables, 0, file)
		} else {
			tables = append(tables, file)
		}
	}
	if start == "" && folder != "/" {
		folders = append(folders, entering(".."))
	}
	return append(tables, folders...)
}
