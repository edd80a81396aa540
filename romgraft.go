// Package romgraft grafts mods onto a dump of a Mega Drive or PS2 game, proves what their code changes,
// and measures their effect with bots. The romgraft command is built on it.
//
// Work starts from an [Image], which is the user's dump, and a [Pack], which describes a game and its mods:
//
//   - [Pack.Plan] checks the pack's guards and works out every edit, and [Plan.Build] writes the result.
//   - [Pack.Prove] compares the old and the new code over the inputs that a proof lists.
//   - [Pack.Measure] plays an experiment on the game with and without the mods.
//   - [Pack.Publish] writes a site on which players mod their own dumps.
//   - [Image.Console] runs a Mega Drive image frame by frame.
//
// The package never prints and never exits. Warnings, progress and what scripts print go to the callbacks in [Options].
// [Messages] takes an error apart into places, notes and next steps.
//
// An Image, and the plans and consoles that are made from it, must be used by one goroutine at a time.
package romgraft

import (
	"romgraft/internal/base/diag"
	"romgraft/internal/mod/game"
	"romgraft/internal/mod/plan"
	"romgraft/internal/mod/step/generator"
	"romgraft/internal/mod/summary"
)

// Game is a pack that is built into a program, with the Go code that the pack needs. A pack in a folder needs none.
// Its methods are Name, Pack (the pack's files), Generators and StandIns.
type Game = game.Game

// StandIn is a small game that a [Game] can build, so that its pack can be tested without the real one.
type StandIn = game.StandIn

// Generator computes a mod's edits in Go. A [Game] supplies it, and a mod names it with its generator key.
type Generator = generator.Func

// Editor is the image as a [Generator] sees it. It accepts writes only where a guard has held, and in free space.
type Editor = plan.Editor

// Subject says which image, pack and release a result is about, whether the image is the release's exact dump,
// and whether it is a stand-in for the real game.
type Subject = summary.Subject

// Message is an error, a warning or a notice, with its Severity, Pos, Text, Notes and next Steps.
// Steps are worded for users of the command, so they may name its flags.
type Message = diag.Message

// The severities of a [Message].
const (
	SeverityError   = diag.Error
	SeverityWarning = diag.Warning
	SeverityNotice  = diag.Notice
)

// UsageError is an error in the options of a call, as opposed to one in an image or a pack.
type UsageError = diag.UsageError

// NoPackError is the error of [Image.FindPack] when no game's pack knows the image.
type NoPackError = game.NoPackError

// Messages returns the messages in an error. One error may hold several, such as one for each guard that failed.
func Messages(err error) []*Message { return diag.From(err) }
