// Package scenarios holds the scenarios that are built into simrun.
package scenarios

import "embed"

// Files is this folder.
//
//go:embed *
var Files embed.FS
