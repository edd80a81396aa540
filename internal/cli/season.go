package cli

import "github.com/spf13/cobra"

func (s *shell) season() *cobra.Command {
	return parent(help{"season", "Not written yet", "romgraft nhl94 season"})
}
