package app

import (
	"context"

	"romgraft/internal/megadrive"
	"romgraft/internal/script"
)

// Emulator is what runs a ROM. The zero value is our own console.
type Emulator struct{}

// open switches on a console. The caller defers Close.
func (e Emulator) open(_ context.Context, _ []byte, cart *megadrive.Cartridge, options megadrive.Options) (script.Console, error) {
	return script.Builtin{Console: megadrive.New(cart, options)}, nil
}

func isState(file []byte) bool { return megadrive.IsState(file) }
