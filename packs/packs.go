// Package packs holds the packs that come with the program.
package packs

import "embed"

// Files has a folder for each pack.
//
//go:embed nhl94 lmast
var Files embed.FS
