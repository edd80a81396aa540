package cli

import (
	"context"
	"fmt"
	"os"
	"sync"

	"romgraft/internal/diag"
	"romgraft/internal/script"
)

// withAbort lets a script's limits end the program. No output has its name before it is whole, so none is left in part.
func withAbort(ctx context.Context) context.Context {
	var once sync.Once
	return script.WithAbort(ctx, func(m *diag.Message) {
		once.Do(func() {
			fmt.Fprintln(os.Stderr, m)
			os.Exit(exitRefused)
		})
	})
}
