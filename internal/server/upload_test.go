package server

import (
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
)

func TestUploadsShareALimit(t *testing.T) {
	var all atomic.Int64
	limits := Limits{Memory: 16 * 150, Upload: 100}
	first, second := upload{all: &all, limits: limits}, upload{all: &all, limits: limits}
	if _, err := first.Write(make([]byte, 100)); err != nil {
		t.Fatal(err)
	}
	if _, err := second.Write(make([]byte, 100)); !errors.Is(err, errUploads) {
		t.Errorf("beside the first, the second gets %v", err)
	}
	first.drop()
	if _, err := second.Write(make([]byte, 100)); err != nil {
		t.Errorf("after the first, the second gets %v", err)
	}
	second.drop()
	if _, err := second.Write(make([]byte, 1)); err == nil || all.Load() != 0 {
		t.Errorf("a late write gets %v, and %d bytes are counted", err, all.Load())
	}
}

func TestAnUploadOfTextIsHeldToTheMemory(t *testing.T) {
	f := serve(t, func(c *Config) { c.Limits.Memory = 64 << 20 })
	table := []string{"a,b,c,y"}
	for i := range 4000 {
		table = append(table, fmt.Sprintf("a%d,b%d,c%d,%d", i%200, i%199, i%197, i))
	}
	_, errs, _ := f.run("- -x a,b,c -y y", strings.Join(table, "\n"))
	wantWords(t, errs, "596 indicators", "the limit here is 16 MiB")
}
