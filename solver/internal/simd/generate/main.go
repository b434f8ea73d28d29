// Generate writes the amd64 assembly of the kernels that have a form for AVX2 and one for AVX-512.
//
// A kernel is described once, by a function that emits its instructions for any form. Signatures, layouts and
// constants are read from package simd. This is a module of its own so that regpath does not depend on avo.
//
//	go run -C solver/internal/simd/generate .           rewrite the assembly
//	go run -C solver/internal/simd/generate . -check    only see that it is current
package main

import (
	"bytes"
	"flag"
	"fmt"
	"go/types"
	"log"
	"os"
	"path/filepath"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/printer"
	"golang.org/x/tools/go/packages"
)

// simdFolder holds the package that the assembly belongs to.
const simdFolder = ".."

// files has what describes each file of assembly.
var files = map[string]func(*file){
	"distances_amd64.s": distancesFile,
	"exp_amd64.s":       expFile,
	"product_amd64.s":   productFile,
	"program_amd64.s":   programFile,
	"stairs_amd64.s":    stairsFile,
	"symv_amd64.s":      symvFile,
}

func main() {
	check := flag.Bool("check", false, "only see that the assembly is current")
	flag.Parse()
	log.SetFlags(0)
	if err := run(*check); err != nil {
		log.Fatal(err)
	}
}

func run(check bool) error {
	simd, err := loadSimd()
	if err != nil {
		return err
	}
	for name, describe := range files {
		text, err := assembly(simd, describe)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		path := filepath.Join(simdFolder, name)
		if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, text) {
			continue
		}
		if check {
			return fmt.Errorf("%s is out of date: run go generate ./solver/internal/simd", name)
		}
		if err := os.WriteFile(path, text, 0o644); err != nil {
			return err
		}
	}
	return nil
}

// loadSimd returns the declarations that package simd has on amd64.
func loadSimd() (*types.Package, error) {
	config := packages.Config{
		Mode: packages.NeedTypes | packages.NeedSyntax,
		Dir:  simdFolder,
		Env:  append(os.Environ(), "GOARCH=amd64"),
	}
	loaded, err := packages.Load(&config, ".")
	if err != nil {
		return nil, err
	}
	for _, problem := range loaded[0].Errors {
		if problem.Kind != packages.ListError { // which may come from the assembly that is about to be replaced
			return nil, problem
		}
	}
	return loaded[0].Types, nil
}

func assembly(simd *types.Package, describe func(*file)) ([]byte, error) {
	f := &file{Context: build.NewContext(), simd: simd}
	f.ConstraintExpr("!purego")
	describe(f)
	code, err := f.Result()
	if err != nil {
		return nil, err
	}
	if err := pass.Compile.Execute(code); err != nil {
		return nil, err
	}
	return printer.NewGoAsm(printer.Config{Name: "solver/internal/simd/generate"}).Print(code)
}
