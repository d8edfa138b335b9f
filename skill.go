// Package verabrowser holds the skill that teaches an agent this tool. The Go API is in package actions.
package verabrowser

import _ "embed"

// Skill is SKILL.md.
//
//go:embed SKILL.md
var Skill string
