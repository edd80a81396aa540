package main

import (
	"bytes"
	"os"
	"testing"
)

func TestExecuteIsUpToDate(t *testing.T) {
	want, err := generate()
	if err != nil {
		t.Fatal(err)
	}
	got, err := os.ReadFile("../execute.go")
	if err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(got, want) {
		t.Error("execute.go is out of date; run go generate ./...")
	}
}
