package main

import (
	"bytes"
	"os"
	"testing"
)

func TestRoutinesAreUpToDate(t *testing.T) {
	want, err := generate()
	if err != nil {
		t.Fatal(err)
	}
	got, err := os.ReadFile("../routines.go")
	if err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(got, want) {
		t.Error("routines.go is out of date; run go generate ./...")
	}
}
