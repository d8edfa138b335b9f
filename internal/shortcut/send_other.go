//go:build !linux

package shortcut

// Origin is empty where no line is ever sent.
func Origin() string { return "" }
