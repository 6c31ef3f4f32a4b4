// Package schemas embeds the standard role schemas, snapshots and portfolios.
package schemas

import "embed"

// FS holds NAME.gk for each std:NAME.
//
//go:embed *.gk
var FS embed.FS
