//go:build linux

package main

import (
	"testing"

	"github.com/vera-browser/vera-browser/actions"
)

func TestEveryOperationIsTimed(t *testing.T) {
	timed := map[string]bool{}
	for _, w := range works() {
		for _, s := range w.ours {
			timed[s.name] = true
		}
	}
	for _, op := range actions.Catalog() {
		if !timed[op.Name] {
			t.Errorf("no work runs %s", op.Name)
		}
	}
}
