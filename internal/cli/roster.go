package cli

import "github.com/spf13/cobra"

func (s *shell) roster() *cobra.Command {
	return parent(help{"roster", "Not written yet", "romgraft nhl94 roster"})
}
